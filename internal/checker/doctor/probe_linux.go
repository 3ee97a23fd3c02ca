//go:build !static

package doctor

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/backends/gda"
	"github.com/rocshmem-go/rocshmem/backends/ipc"
	"github.com/rocshmem-go/rocshmem/backends/ro"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/amdsmi"
)

const sysfs = "/sys"

// Probe looks at this machine with the runtime's own code. It opens no connection.
func Probe(cfg config.Config) (Host, error) {
	h := Host{
		Driver: map[string]string{}, LockLimit: lockLimit(),
		Backends: []Backend{{config.BackendIPC, ipc.Check(cfg)}, {config.BackendGDA, gda.Check(cfg)}, {config.BackendRO, ro.Check(cfg)}},
	}
	h.findGPUs()
	for _, v := range driverVariables { // before openDevice, which sets some
		if value, set := os.LookupEnv(v.name); set {
			h.Driver[v.name] = value
		}
	}
	h.openDevice(cfg)
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // it fails only for a bad address
	h.Memory = info.Totalram * uint64(info.Unit)

	var err error
	if h.NICs, err = topology.NICs(sysfs); err != nil {
		return h, err
	}
	h.Addresses, err = netif.List()
	return h, err
}

// findGPUs takes AMD's GPUs from the compute driver, which has their order and their
// partitions, else from AMD SMI, else from the PCI bus. AMD SMI has the best names.
func (h *Host) findGPUs() {
	h.GPUs = topology.GPUs(sysfs)
	amd, _ := amdsmi.GPUs() // most hosts do not have it
	if compute := topology.ComputeGPUs(sysfs); len(compute) > 0 {
		for i, gpu := range compute {
			if j := slices.IndexFunc(amd, func(g topology.GPU) bool { return g.Address == topology.WholeDevice(gpu.Address) }); j >= 0 {
				compute[i].Name = amd[j].Name
			}
		}
		amd, h.Filters = topology.Visible(compute, os.LookupEnv)
	} else if len(amd) == 0 {
		return
	}
	h.GPUs = slices.Concat(amd, slices.DeleteFunc(h.GPUs, func(g topology.GPU) bool { return g.Vendor == "amd" }))
}

// openDevice opens the first PE's device. Its driver also knows what sysfs may
// not: an NVIDIA GPU's name and memory, or a GPU that a sandbox hides.
func (h *Host) openDevice(cfg config.Config) {
	device, err := hip.Open(hip.Options{Platform: string(cfg.HIP.Platform)})
	if err != nil {
		h.Device.Err = plain(err)
		return
	}
	defer device.Close()
	h.Device = Device{Platform: device.Platform(), Name: device.Name(), Memory: device.MemorySize()}
	if device.Platform() == "cpu" {
		return
	}
	h.Device.Unfit = plain(try(device, cfg))
	opened := topology.GPU{Vendor: device.Platform(), Name: device.Name(), Address: device.ID(), Memory: device.MemorySize()}
	i := slices.IndexFunc(h.GPUs, func(g topology.GPU) bool {
		return topology.WholeDevice(g.Address) == topology.WholeDevice(opened.Address)
	})
	if i < 0 {
		h.GPUs = append(h.GPUs, opened)
		return
	}
	model := h.GPUs[i].Name
	for i, gpu := range h.GPUs {
		if gpu.Name == model && gpu.Memory == 0 {
			h.GPUs[i].Name, h.GPUs[i].Memory = opened.Name, opened.Memory
		}
	}
}

// try does what the start of a PE does with a GPU.
func try(device *hip.Device, cfg config.Config) error {
	kind := string(cfg.HeapAllocator)
	if strings.HasPrefix(kind, "vmm_") { // the runtime takes the default for these
		kind = ""
	}
	if _, err := device.AllocKind(8, kind); err != nil {
		return err
	}
	_, err := device.Compile(hip.Source{Code: `extern "C" __global__ void nothing() {}`})
	return err
}

// plain drops the rank and the line of Go from an error, which would mean nothing here.
func plain(err error) error {
	e, ok := errors.AsType[*hip.Error](err)
	if !ok {
		return err
	}
	return fmt.Errorf("%s: %s", e.Name, e.Detail)
}

func lockLimit() uint64 {
	var capabilities [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &capabilities[0])
	exempt := err == nil && capabilities[0].Effective&(1<<unix.CAP_IPC_LOCK) != 0
	var limit unix.Rlimit
	if exempt || unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}
