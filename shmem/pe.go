//go:build linux

package shmem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/cleanup"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/heap"
	"github.com/rocshmem-go/rocshmem/internal/runtime/queue"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// PE is one processing element of a job.
type PE struct {
	rank, size int
	watch      watch.Watch
	traced     bool // calls are logged
	managed    bool // its Job closes it

	cfg     config.Config
	log     *slog.Logger
	group   *bootstrap.Group
	device  *hip.Device
	layout  layout
	memory  *region.Region // the heap, then the kernels' flags
	control *region.Region
	backend config.Backend
	near    backend.Mapper
	far     backend.Backend // nil if every PE is near
	isNear  []bool          // by rank
	queue   *queue.Queue    // from kernels to far
	kernels kernels
	scanner scanner
	events  atomic.Pointer[recorder] // nil while the synchronization log is off

	heap  *heap.Heap
	dirty uint64 // no byte of the heap from here on was ever handed out
	main  *Context
	world *Team
	teams map[int]*Team // by slot

	mutex    sync.Mutex
	contexts []*Context
	idle     []*Context // closed ones, whose parts are kept: freeing them could wait for kernels

	closed  chan struct{}
	cleanup cleanup.Stack
}

func newPE(cfg config.Config, group *bootstrap.Group) *PE {
	pe := &PE{
		rank: group.Rank(), size: group.Size(), cfg: cfg, group: group,
		log: newLogger(cfg.DebugLevel, group.Rank()), traced: cfg.DebugLevel.Enabled(config.LevelAPI),
		heap: heap.New(uint64(cfg.HeapSize)), closed: make(chan struct{}),
	}
	pe.watch.Timeout, pe.watch.Poll, pe.watch.OnFailure = cfg.WaitTimeout.Duration(), pe.pollKernels, pe.announce
	pe.watch.Annotate = pe.quoted
	go pe.listen()
	return pe
}

// listen learns of failures while the program is busy elsewhere.
func (pe *PE) listen() {
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for ticks := 1; pe.watch.Err() == nil; ticks++ {
		select {
		case <-pe.group.Failed():
			pe.pollKernels()
			_ = pe.watch.Fail(pe.group.Err())
		case <-ticker.C:
			pe.pollKernels()
			if ticks%10 == 0 {
				pe.events.Load().checkpoint()
			}
		case <-pe.closed:
			return
		}
	}
}

// Rank returns this PE's number, from 0.
func (pe *PE) Rank() int { return pe.rank }

// Size returns the number of PEs in the job.
func (pe *PE) Size() int { return pe.size }

// Backend returns the backend that the job uses.
func (pe *PE) Backend() config.Backend { return pe.backend }

// Device returns where this PE's kernels run. The PE closes it.
func (pe *PE) Device() *hip.Device { return pe.device }

// Abort fails the job, so that the waits of all PEs end with cause. Any goroutine
// may call it. A PE from [Init] must still be closed.
func (pe *PE) Abort(cause error) { _ = pe.watch.Fail(cmp.Or(cause, errors.New("aborted"))) }

var errClosed = errors.New("the PE is closed")

func (pe *PE) announce(failure error) {
	if !errors.Is(failure, errClosed) {
		pe.kernels.abort()
		pe.events.Load().write() // the program may exit without closing the PE
		pe.group.Fail(failure)
	}
}

// healthy is the first check of every call.
func (pe *PE) healthy(call string) error {
	if err := pe.watch.Err(); err != nil {
		return refused(call, err)
	}
	return nil
}

func refused(call string, failure error) error {
	if errors.Is(failure, errClosed) {
		return fmt.Errorf("%s: %w", call, failure)
	}
	return fmt.Errorf("%s: the job has already failed: %w", call, failure)
}

// Close waits for this PE's kernels and for the other PEs, then frees everything.
// It is collective. If the job has failed, it returns the first failure. Other
// goroutines must be done with the PE. For a PE of [Run] or [Start] it does nothing.
func (pe *PE) Close() error {
	if pe.managed || errors.Is(pe.watch.Err(), errClosed) {
		return nil
	}
	err := pe.finish()
	releaseErr := pe.release()
	return cmp.Or(err, releaseErr)
}

// finish ends the PE's part in the job. It does not use a barrier, for which a PE
// that has skipped one would be taken.
func (pe *PE) finish() error {
	if err := pe.watch.Err(); err != nil {
		return err
	}
	if err := pe.Synchronize(); err != nil {
		return err
	}
	for _, c := range slices.Clone(pe.contexts) {
		if err := c.quiet(); err != nil {
			return err
		}
	}
	// Peers that wait for this PE in vain should time out first: they know more.
	ctx, cancel := pe.bounded(context.Background(), time.Second)
	defer cancel()
	if _, err := pe.group.Allgather(ctx, "close", nil); err != nil {
		return pe.watch.Fail(pe.explain(err))
	}
	return nil
}

// bounded limits an exchange through the bootstrap as other waits are limited.
func (pe *PE) bounded(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	if pe.watch.Timeout < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, max(pe.watch.Timeout+grace, pe.watch.Timeout))
}

func (pe *PE) explain(err error) error {
	if _, late := errors.AsType[*bootstrap.TimeoutError](err); late && errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w (%w)", err, pe.watch.Expired())
	}
	return err
}

func (pe *PE) release() error {
	select {
	case <-pe.closed:
		return nil
	default:
		close(pe.closed)
	}
	failed := pe.watch.Err() != nil
	_ = pe.watch.Fail(errClosed)
	pe.mutex.Lock()
	shared := len(pe.contexts) > 1
	pe.mutex.Unlock()
	var errs []error
	// A leak is better than a fault in a kernel that does not stop, or in a
	// goroutine that a failure has left in the middle of a call.
	stopped := pe.kernels.drain(time.Second)
	pe.events.Load().write()
	if stopped && (!failed || !shared) {
		errs = append(errs, pe.cleanup.Run())
	}
	return errors.Join(append(errs, pe.group.Close())...)
}

func (pe *PE) job() backend.Job {
	return backend.Job{
		Config: pe.cfg, Group: pe.group, Device: pe.device, Heap: pe.memory, Control: pe.control, Near: pe.isNear, Watch: &pe.watch, Log: pe.log,
		Contexts: int(pe.cfg.MaxNumHostContexts) + 1 + pe.deviceContexts(),
	}
}
