package topology

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// GPU is an AMD or NVIDIA device that can run kernels.
type GPU struct {
	Vendor  string `json:"-"` // "amd" or "nvidia"
	Name    string `json:"name"`
	Address string `json:"address"` // on the PCI bus
	Memory  uint64 `json:"memory"`  // in bytes; 0 where it is not known
	// UniqueID is the number in an AMD GPU's UUID, or 0.
	UniqueID uint64 `json:"-"`
	// Used is the part of Memory that processes hold now; 0 where it is not known.
	Used uint64 `json:"used_memory"`
	// ComputePartition and MemoryPartition are an AMD GPU's modes, such as "CPX" and "NPS4", or empty.
	ComputePartition string `json:"compute_partition"`
	MemoryPartition  string `json:"memory_partition"`
}

// Complete takes what g lacks from another source's view of a GPU, which may be an unrelated one.
func (g *GPU) Complete(other GPU) {
	if WholeDevice(g.Address) != WholeDevice(other.Address) {
		return
	}
	g.ComputePartition = cmp.Or(g.ComputePartition, other.ComputePartition)
	g.MemoryPartition = cmp.Or(g.MemoryPartition, other.MemoryPartition)
	// The first partition has the address of the whole GPU, whose use says nothing of its own.
	sameMemory := max(g.Memory, other.Memory)-min(g.Memory, other.Memory) <= g.Memory/16
	if g.Address == other.Address && sameMemory && g.Used == 0 {
		g.Used = min(other.Used, g.Memory)
	}
}

// IsPartition reports whether g is one of several parts of a device.
func (g GPU) IsPartition() bool { return g.ComputePartition != "" && g.ComputePartition != "SPX" }

// GPUs returns the GPUs under sysfs, in the order of their addresses.
func GPUs(sysfs string) []GPU {
	bus := filepath.Join(sysfs, "bus", "pci", "devices")
	entries, _ := os.ReadDir(bus) // a host need not have a PCI bus
	var gpus []GPU
	for _, entry := range entries {
		dir := filepath.Join(bus, entry.Name())
		// Instinct GPUs are of the class of accelerators, and others of displays.
		if class := attribute(dir, "class"); !strings.HasPrefix(class, "0x03") && !strings.HasPrefix(class, "0x12") {
			continue
		}
		switch attribute(dir, "vendor") {
		case "0x1002":
			memory, _ := strconv.ParseUint(attribute(dir, "mem_info_vram_total"), 10, 64)
			used, _ := strconv.ParseUint(attribute(dir, "mem_info_vram_used"), 10, 64)
			gpus = append(gpus, GPU{
				Vendor: "amd", Name: amdName(dir), Address: entry.Name(), Memory: memory, Used: min(used, memory),
				ComputePartition: attribute(dir, "current_compute_partition"), MemoryPartition: attribute(dir, "current_memory_partition"),
			})
		case "0x10de":
			gpus = append(gpus, GPU{Vendor: "nvidia", Name: "NVIDIA GPU " + attribute(dir, "device"), Address: entry.Name()})
		}
	}
	return gpus
}

func amdName(dir string) string {
	return cmp.Or(attribute(dir, "product_name"), strings.TrimSpace("AMD GPU "+attribute(dir, "device")))
}

// HasAMDDriver reports whether the kernel has loaded amdgpu.
func HasAMDDriver(sysfs string) bool {
	_, err := os.Stat(filepath.Join(sysfs, "module", "amdgpu"))
	return err == nil
}

// ComputeGPUs returns the AMD GPUs as the compute driver has them, in the order in
// which ROCm numbers them. Each partition of a GPU counts as one. A container cannot
// read the properties of the GPUs that it was not given, so those are left out.
func ComputeGPUs(sysfs string) []GPU {
	nodes := filepath.Join(sysfs, "class", "kfd", "kfd", "topology", "nodes")
	entries, _ := os.ReadDir(nodes) // a host need not have the driver
	var gpus []GPU
	for i := range entries {
		node := filepath.Join(nodes, strconv.Itoa(i))
		facts := properties(node)
		if facts["simd_count"] == 0 { // a CPU
			continue
		}
		at := facts["location_id"]
		address := fmt.Sprintf("%04x:%02x:%02x.%x", facts["domain"], at>>8&0xff, at>>3&0x1f, at&7)
		gpus = append(gpus, GPU{
			Vendor: "amd", Name: amdName(filepath.Join(sysfs, "bus", "pci", "devices", WholeDevice(address))), Address: address,
			Memory: properties(filepath.Join(node, "mem_banks", "0"))["size_in_bytes"], UniqueID: facts["unique_id"],
		})
	}
	return gpus
}

// properties reads the driver's lines of a name and a number.
func properties(dir string) map[string]uint64 {
	facts := map[string]uint64{}
	for line := range strings.Lines(attribute(dir, "properties")) {
		name, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		facts[name], _ = strconv.ParseUint(number, 10, 64)
	}
	return facts
}
