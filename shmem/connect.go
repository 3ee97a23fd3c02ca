//go:build linux

package shmem

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rocshmem-go/rocshmem/backends/gda"
	"github.com/rocshmem-go/rocshmem/backends/ipc"
	"github.com/rocshmem-go/rocshmem/backends/ro"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/queue"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// choose returns the same backend on every PE: the one that is set, or else the
// first of IPC, GDA and RO that all can run.
func (pe *PE) choose(ctx context.Context, neighbours []int) (config.Backend, error) {
	candidates := []config.Backend{config.BackendIPC, config.BackendGDA, config.BackendRO}
	if pe.cfg.Backend != config.BackendAuto {
		candidates = []config.Backend{pe.cfg.Backend}
	}
	var errs []error
	for _, name := range candidates {
		var lack string
		if err := pe.lacks(name, neighbours); err != nil {
			lack = err.Error()
		}
		lacks, err := backend.Gather(ctx, pe.group, "choice of a backend", lack)
		if err != nil {
			return "", err
		}
		if lack = cmp.Or(lacks...); lack == "" {
			return name, nil
		}
		var ranks []int
		for rank, other := range lacks {
			if other == lack {
				ranks = append(ranks, rank)
			}
		}
		errs = append(errs, fmt.Errorf("the %s backend cannot run on %s: %s", name, ranges.Named("PE", ranks), lack))
	}
	return "", errors.Join(errs...)
}

func (pe *PE) lacks(backend config.Backend, neighbours []int) error {
	switch {
	case backend == config.BackendGDA:
		return gda.Check(pe.cfg)
	case backend == config.BackendRO:
		return ro.Usable(pe.group)
	case len(neighbours) < pe.size:
		return errors.New("the PEs are on more than one node")
	}
	return nil
}

// connect makes the heap, and opens the ways to the other PEs' heaps.
func (pe *PE) connect(ctx context.Context, neighbours []int) (err error) {
	if pe.backend, err = pe.choose(ctx, neighbours); err != nil {
		return err
	}
	networked := pe.backend != config.BackendIPC && pe.size > 1 && (pe.cfg.DisableMixedIPC || len(neighbours) < pe.size)
	if networked && pe.cfg.DisableMixedIPC {
		neighbours = []int{pe.rank}
	}
	pe.isNear = make([]bool, pe.size)
	for _, rank := range neighbours {
		pe.isNear[rank] = true
	}

	allocate := region.OnDevice
	if networked && region.IsGPU(pe.device) {
		allocate = region.OnHost
		pe.log.Warn("the heap is in mapped host memory, where the network can reach it", "backend", string(pe.backend))
	}
	if pe.memory, err = allocate(pe.layout.flags+pe.layout.slots*pe.layout.row, pe.device); err != nil {
		return fmt.Errorf("making a heap of %v (ROCSHMEM_HEAP_SIZE): %w", pe.cfg.HeapSize, err)
	}
	pe.onRelease(pe.memory.Close)
	if pe.control, err = region.OnHost(pe.layout.slots*controlRows*pe.layout.row, nil); err != nil {
		return err
	}
	pe.onRelease(pe.control.Close)
	if pe.near, err = ipc.Open(ctx, pe.job(), func(rank int) bool { return pe.isNear[rank] }); err != nil {
		return err
	}
	if pe.onRelease(pe.near.Close); !networked {
		if pe.backend != config.BackendIPC {
			pe.log.Info("IPC reaches every PE, so the network is not used; see ROCSHMEM_DISABLE_MIXED_IPC")
		}
		return nil
	}

	open := gda.Open
	if pe.backend == config.BackendRO {
		open = ro.Open
	}
	far, err := open(ctx, pe.job())
	if err != nil {
		return err
	}
	pe.far = far
	pe.onRelease(far.Close)
	pe.log.Info("connected", "backend", string(pe.backend), "by_ipc", ranges.Format(neighbours))
	return nil
}

// roDepth is that of the RO backend's queue, for which there is no variable.
const roDepth = 1024

func (pe *PE) openQueue() (err error) {
	options := queue.Options{Depth: int(pe.cfg.GDA.SQSize), OnHost: true, Buffers: int(pe.cfg.MaxWFBuffers), Pause: -1}
	if pe.backend == config.BackendRO {
		options.Depth, options.OnHost, options.Pause = roDepth, pe.cfg.RO.NetCPUQueue, pe.cfg.RO.ProgressDelay.Duration()
	}
	if pe.queue, err = queue.Open(pe.job(), pe.far, options); err != nil {
		return err
	}
	pe.onRelease(pe.queue.Close)
	pe.kernels.state.Queue = pe.queue.ForKernels()
	pe.log.Info("queue", "depth", options.Depth, "in_host_memory", options.OnHost, "result_buffers", options.Buffers)
	return nil
}
