//go:build !static

package doctor

import (
	"errors"
	"math"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/backends/gda"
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
		GPUs: gpus(), LockLimit: lockLimit(),
		Backends: []Backend{{config.BackendIPC, nil}, {config.BackendGDA, gda.Check(cfg)}, {config.BackendRO, ro.Check(cfg)}},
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

// gpus prefers what AMD SMI says of AMD's GPUs to what sysfs does.
func gpus() []topology.GPU {
	all := topology.GPUs(sysfs)
	amd, err := amdsmi.GPUs()
	if err != nil || len(amd) == 0 {
		return all
	}
	return append(amd, slices.DeleteFunc(all, func(g topology.GPU) bool { return g.Vendor == "amd" })...)
}

// openDevice opens the first PE's device. Its driver also knows what sysfs may
// not: an NVIDIA GPU's name and memory, or a GPU that a sandbox hides.
func (h *Host) openDevice(cfg config.Config) {
	device, err := hip.Open(hip.Options{Platform: string(cfg.HIP.Platform)})
	if err != nil {
		h.Device.Err = err
		if e, ok := errors.AsType[*hip.Error](err); ok && e.Detail != "" {
			h.Device.Err = errors.New(e.Detail) // the rank and the line of Go would mean nothing
		}
		return
	}
	defer device.Close()
	h.Device = Device{Platform: device.Platform(), Name: device.Name(), Memory: device.MemorySize()}
	if device.Platform() == "cpu" {
		return
	}
	opened := topology.GPU{Vendor: device.Platform(), Name: device.Name(), Address: device.ID(), Memory: device.MemorySize()}
	i := slices.IndexFunc(h.GPUs, func(g topology.GPU) bool { return g.Address == opened.Address })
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
