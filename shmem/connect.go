//go:build linux

package shmem

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/rocshmem-go/rocshmem/backends/gda"
	"github.com/rocshmem-go/rocshmem/backends/ipc"
	"github.com/rocshmem-go/rocshmem/backends/ro"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/queue"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// backends lists the backends in order of preference. The first maps memory, and
// every job uses it for the PEs that are near.
var backends = []backend.Driver{ipc.Driver(), gda.Driver(), ro.Driver()}

// choose returns the same backend on every PE: the one that is set, or else the
// first that all can run.
func (pe *PE) choose(ctx context.Context) (backend.Driver, error) {
	var errs []error
	for _, driver := range backends {
		if pe.cfg.Backend != config.BackendAuto && pe.cfg.Backend != driver.Name {
			continue
		}
		var lack string
		if err := driver.Usable(pe.cfg, pe.group); err != nil {
			lack = err.Error()
		}
		lacks, err := backend.Share(ctx, pe.job(), "choice of a backend", backend.Everyone, lack)
		if err != nil {
			return backend.Driver{}, err
		}
		first := slices.IndexFunc(lacks, func(l backend.Shared[string]) bool { return l.Value != "" })
		if first < 0 {
			return driver, nil
		}
		errs = append(errs, fmt.Errorf("the %s backend cannot run on %s: %s", driver.Name, ranges.Named("PE", lacks[first].Ranks), lacks[first].Value))
	}
	return backend.Driver{}, errors.Join(errs...)
}

// connect makes the heap, and opens the ways to the other PEs' heaps.
func (pe *PE) connect(ctx context.Context, neighbours []int) (err error) {
	if pe.driver, err = pe.choose(ctx); err != nil {
		return err
	}
	driver := pe.driver
	networked := driver.IsNetwork() && pe.size > 1 && (pe.cfg.DisableMixedIPC || len(neighbours) < pe.size)
	if networked && pe.cfg.DisableMixedIPC {
		neighbours = []int{pe.rank}
	}
	pe.nearPEs = neighbours
	pe.isNear = make([]bool, pe.size)
	for _, rank := range neighbours {
		pe.isNear[rank] = true
	}

	if pe.layout, err = newLayout(pe.cfg, pe.size, networked); err != nil {
		return err
	}
	allocate := pe.heapOnDevice
	if networked && region.IsGPU(pe.device) {
		allocate = region.OnHost
		pe.log.Warn("the heap is in mapped host memory, where the network can reach it", "backend", string(pe.driver.Name))
	}
	if pe.memory, err = allocate(pe.layout.heapBytes, pe.device); err != nil {
		return fmt.Errorf("making a heap of %v (ROCSHMEM_HEAP_SIZE): %w", pe.cfg.HeapSize, err)
	}
	pe.cleanup.Push(pe.memory.Close)
	if pe.control, err = region.OnHost(pe.layout.controlBytes, nil); err != nil {
		return err
	}
	pe.cleanup.Push(pe.control.Close)
	if pe.near, err = backends[0].Map(ctx, pe.job()); err != nil {
		return err
	}
	pe.cleanup.Push(pe.near.Close)
	if !networked {
		if driver.IsNetwork() {
			pe.log.Info("IPC reaches every PE, so the network is not used; see ROCSHMEM_DISABLE_MIXED_IPC")
		}
		return nil
	}

	pe.watch.SharesThread = runtime.GOMAXPROCS(0) == 1
	far, err := driver.Connect(ctx, pe.job())
	if err != nil {
		return err
	}
	pe.far = far
	pe.cleanup.Push(far.Close)
	pe.log.Info("connected", "backend", string(pe.driver.Name), "by_ipc", ranges.Format(neighbours))
	return nil
}

func (pe *PE) openQueue() (err error) {
	options := pe.driver.Queue(pe.cfg)
	if pe.queue, err = queue.Open(pe.job(), pe.far, options, pe.deviceContexts()); err != nil {
		return err
	}
	pe.cleanup.Push(pe.queue.Close)
	pe.kernels.state.Queue = pe.queue.ForKernels()
	pe.log.Info("queue", "depth", options.Depth, "in_host_memory", options.OnHost, "result_buffers", options.Buffers)
	return nil
}
