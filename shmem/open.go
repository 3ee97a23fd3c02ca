//go:build linux

package shmem

import (
	"context"
	"runtime"
	"slices"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
)

// open does all that follows the PEs' meeting. Each exchange in it has the time-out.
func (pe *PE) open(ctx context.Context) (err error) {
	pe.logSettings()
	defer func() { err = pe.explain(err) }()

	neighbours := pe.neighbours()
	pe.watch.Crowded = len(neighbours) > runtime.GOMAXPROCS(0) && runtime.NumCPU() > 1
	pe.device, err = hip.Open(hip.Options{
		Platform: string(pe.cfg.HIP.Platform), Ordinal: slices.Index(neighbours, pe.rank), Rank: pe.rank, SyncCheck: pe.cfg.HIP.SyncCheck,
	})
	if err != nil {
		return err
	}
	if pe.cfg.HIP.Sanitize { // which must outlast the device
		err = pe.openSanitizer(ctx)
	}
	pe.cleanup.Push(pe.device.Close)
	if err != nil {
		return err
	}
	if err := pe.connect(ctx, neighbours); err != nil {
		return err
	}
	if pe.main, err = pe.NewContext(); err != nil {
		return err
	}
	pe.world = pe.newTeam(barrier.Team{Stride: 1, Size: pe.size})
	if err := pe.openKernels(ctx); err != nil {
		return err
	}
	pe.group.Relay().OnCensus(pe.describe)
	pe.log.Info("started", "pes", pe.size, "backend", string(pe.driver.Name), "platform", pe.device.Platform(), "device", pe.device.Name(), "heap", pe.cfg.HeapSize.String())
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
