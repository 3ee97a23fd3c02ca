package topology

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// GPU is an AMD or NVIDIA device that can run kernels.
type GPU struct {
	Vendor  string // "amd" or "nvidia"
	Name    string
	Address string // on the PCI bus
	Memory  uint64 // in bytes; 0 where it is not known
}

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
		model := "GPU " + attribute(dir, "device")
		switch attribute(dir, "vendor") {
		case "0x1002":
			memory, _ := strconv.ParseUint(attribute(dir, "mem_info_vram_total"), 10, 64)
			gpus = append(gpus, GPU{"amd", cmp.Or(attribute(dir, "product_name"), "AMD "+model), entry.Name(), memory})
		case "0x10de":
			gpus = append(gpus, GPU{"nvidia", "NVIDIA " + model, entry.Name(), 0})
		}
	}
	return gpus
}
