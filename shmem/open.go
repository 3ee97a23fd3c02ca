//go:build linux

package shmem

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/heap"
)

// layout places the flags of barriers. Each team has a slot with a word for each
// PE: once after the heap for kernels, and in the control memory for the host,
// where more rows carry the offers of exchanges.
type layout struct {
	flags      uint64 // offset of the kernels' flags in the heap's memory
	slots, row uint64 // row is in bytes
}

const (
	controlRows = 1 + 2*offerBytes/8
	maxFlags    = 1 << 30
)

func newLayout(cfg config.Config, size int) (layout, error) {
	const line = 64
	l := layout{slots: uint64(cfg.MaxNumTeams) + 1, row: (8*uint64(size) + line - 1) &^ (line - 1)}
	if l.slots > maxFlags/l.row {
		return l, fmt.Errorf("the flags of %d teams of %d PEs would take over 1 GiB; lower ROCSHMEM_MAX_NUM_TEAMS", cfg.MaxNumTeams, size)
	}
	if cfg.HeapSize >= 1<<60 {
		return l, fmt.Errorf("no machine has room for a heap of %v; lower ROCSHMEM_HEAP_SIZE", cfg.HeapSize)
	}
	l.flags = (uint64(cfg.HeapSize) + heap.Alignment - 1) &^ (heap.Alignment - 1)
	return l, nil
}

func (l layout) control(slot, row int) backend.Address {
	return backend.Control + backend.Address(uint64(slot*controlRows+row)*l.row)
}

// startGrace is added to the time-out for what only a start has to do, such as
// waking a GPU.
const startGrace = time.Minute

// open does all that follows the PEs' meeting.
func (pe *PE) open(ctx context.Context) (err error) {
	pe.logSettings()
	ctx, cancel := pe.bounded(ctx, startGrace)
	defer cancel()
	defer func() { err = pe.explain(err) }()

	if pe.layout, err = newLayout(pe.cfg, pe.size); err != nil {
		return err
	}
	neighbours := pe.neighbours()
	pe.watch.Crowded = len(neighbours) > runtime.GOMAXPROCS(0) && runtime.NumCPU() > 1
	pe.device, err = hip.Open(hip.Options{
		Platform: string(pe.cfg.HIP.Platform), Ordinal: slices.Index(neighbours, pe.rank), Rank: pe.rank, SyncCheck: pe.cfg.HIP.SyncCheck,
	})
	if err != nil {
		return err
	}
	pe.cleanup.Push(pe.device.Close)
	if err := pe.connect(ctx, neighbours); err != nil {
		return err
	}
	if pe.main, err = pe.NewContext(); err != nil {
		return err
	}
	pe.world = &Team{pe: pe, stride: 1, size: pe.size, rank: pe.rank}
	pe.teams = map[int]*Team{0: pe.world}
	if err := pe.openKernels(ctx); err != nil {
		return err
	}
	pe.log.Info("started", "pes", pe.size, "backend", string(pe.backend), "platform", pe.device.Platform(), "device", pe.device.Name(), "heap", pe.cfg.HeapSize.String())
	return nil
}

// neighbours returns the PEs of this node, this one included.
func (pe *PE) neighbours() []int {
	var ranks []int
	for rank := range pe.size {
		if pe.group.Host(rank) == pe.group.Host(pe.rank) {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
