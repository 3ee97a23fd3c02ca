//go:build linux

package shmem

import (
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// heapOnDevice makes the heap of the kind that ROCSHMEM_HEAP_ALLOCATOR_TYPE names.
// Only an AMD GPU has more than one kind.
func (pe *PE) heapOnDevice(size uint64, device *hip.Device) (*region.Region, error) {
	kind := string(pe.cfg.HeapAllocator)
	switch {
	case kind == "vmm_posix" || kind == "vmm_fabric":
		pe.log.Warn("only the C++ library has this allocator, so the heap takes the default", "ROCSHMEM_HEAP_ALLOCATOR_TYPE", kind)
		kind = ""
	case kind == "coarsegrained" && device.Platform() == "amd":
		pe.log.Warn("a running kernel need not see what another GPU writes to this heap", "ROCSHMEM_HEAP_ALLOCATOR_TYPE", kind)
	}
	return region.OnDevice(size, device, kind)
}
