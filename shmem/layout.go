//go:build linux

package shmem

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/heap"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// layout places the runtime's own symmetric memory. Each team has a slot for its
// barriers twice: after the heap for kernels, and in the control memory for the
// host. The control memory ends with room for the offers of an exchange.
type layout struct {
	buffers      uint64 // bytes in which buffers lie
	slots        uint64
	barrierBytes uint64
	teams        uint64 // offset of the first slot in the heap's memory
	teamBytes    uint64 // of a slot there
	scratchBytes uint64 // of a slot there, after its barriers
	offers       uint64 // offset in the control memory

	heapBytes, controlBytes uint64
}

const maxTeamsBytes = 1 << 30

// On a network, kernels fetch the operands of a reduction into their team's scratch
// memory. The teams share scratchBudget, and each has at least minScratch.
const (
	scratchBudget = 8 << 20
	minScratch    = 4 << 10
	maxScratch    = 1 << 20
)

func newLayout(cfg config.Config, size int, networked bool) (layout, error) {
	l := layout{slots: uint64(cfg.MaxNumTeams) + 1, barrierBytes: barrier.Bytes(size)}
	l.scratchBytes = 16 * uint64(size) // for the counts of alltoallv
	if networked {
		l.scratchBytes = max(l.scratchBytes, min(max(scratchBudget/l.slots, minScratch), maxScratch))
	}
	l.scratchBytes = (l.scratchBytes + barrier.Line - 1) &^ (barrier.Line - 1)
	l.teamBytes = l.barrierBytes + l.scratchBytes
	if l.slots > maxTeamsBytes/l.teamBytes {
		return l, fmt.Errorf("%d teams of %d PEs would take over 1 GiB; lower ROCSHMEM_MAX_NUM_TEAMS", cfg.MaxNumTeams, size)
	}
	if cfg.HeapSize >= 1<<60 {
		return l, fmt.Errorf("no machine has room for a heap of %v; lower ROCSHMEM_HEAP_SIZE", cfg.HeapSize)
	}
	if l.buffers = uint64(cfg.HeapSize); cfg.HIP.Sanitize {
		l.buffers = heap.SpacedSize(l.buffers)
	}
	l.teams = (l.buffers + heap.Alignment - 1) &^ (heap.Alignment - 1)
	l.offers = l.slots * l.barrierBytes
	l.heapBytes, l.controlBytes = l.teams+l.slots*l.teamBytes, l.offers+uint64(size*region.SizeOf[offer]())
	return l, nil
}

func (l layout) hostTeam(slot int) uint64   { return uint64(slot) * l.barrierBytes }
func (l layout) kernelTeam(slot int) uint64 { return l.teams + uint64(slot)*l.teamBytes }
