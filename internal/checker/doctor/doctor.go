// Package doctor holds settings against a host.
package doctor

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Host is what a machine offers to a job with certain settings.
type Host struct {
	GPUs      []topology.GPU    // those that a process would see
	Filters   []topology.Filter // the variables that hide or reorder AMD's GPUs
	Driver    map[string]string // those of the driverVariables that the user has set
	NICs      []topology.NIC
	Addresses []netif.Address
	Device    Device
	Backends  []Backend
	Memory    uint64 // in bytes
	LockLimit uint64 // bytes that a process may lock; the largest value if there is no limit
	// Loads says of each file in [release.Release.Needs] whether it loads. It is nil if none was tried.
	Loads  map[string]bool
	DMABuf error // why the C++ library would not use dmabuf
}

// Device is where this module's runtime would run kernels.
type Device struct {
	Platform, Name string
	Memory         uint64
	Err            error // why there is none
	Unfit          error // why the device, though it opens, cannot run a kernel
}

// Backend says whether one of this module's backends can run.
type Backend struct {
	Name config.Backend
	Err  error // why not
}

// Closest returns the NIC that a PE on each GPU would get.
func (h Host) Closest(cfg config.Config) ([]topology.NIC, error) {
	addresses := make([]string, len(h.GPUs))
	for i, gpu := range h.GPUs {
		addresses[i] = gpu.Address
	}
	return topology.Assign(h.NICs, cfg, addresses)
}

// meets reports whether one of a need's files loads.
func (h Host) meets(need release.Need) bool {
	return slices.ContainsFunc(need.Files, func(file string) bool { return h.Loads[file] })
}

func (h Host) obstacle(backend config.Backend) error {
	for _, b := range h.Backends {
		if b.Name == backend {
			return b.Err
		}
	}
	return nil
}
