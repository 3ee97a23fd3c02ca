//go:build linux

package shmem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/cleanup"
	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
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

	cfg       config.Config
	log       *slog.Logger
	group     *bootstrap.Group
	device    *hip.Device
	layout    layout
	memory    *region.Region // the heap, then the teams' slots for kernels
	control   *region.Region
	driver    backend.Driver
	near      backend.Mapper
	far       backend.Network // nil if every PE is near
	nearPEs   []int
	isNear    []bool       // by rank
	queue     *queue.Queue // from kernels to far
	kernels   kernels
	scanner   scanner
	sanitizer *sanitizer.PE            // nil unless ROCSHMEM_HIP_SANITIZE is set
	events    atomic.Pointer[recorder] // nil while the synchronization log is off

	heap  books
	dirty uint64 // no byte of the heap from here on was ever handed out
	main  *Context
	world *Team

	mutex     sync.Mutex
	teams     map[int]*Team // by slot; the PE's own goroutine reads it without the mutex
	blocks    map[backend.Address]*block
	lingering bool // it is closed, and its memory awaits the Close of its contexts
	contexts  []*Context
	idle      []*Context // closed ones, whose parts are kept: freeing them could wait for kernels

	released sync.Once
	cleanup  cleanup.Stack
	freeing  sync.RWMutex // held to read its memory from outside its own calls
	freed    bool

	monitored sync.Once

	running context.Context // ends at the first failure, or the close
	stop    context.CancelCauseFunc
}

// books hands out the offsets of the heap.
type books interface {
	Alloc(n uint64) (offset uint64, ok bool)
	Free(offset uint64)
	Largest() uint64
}

func newPE(cfg config.Config, group *bootstrap.Group) *PE {
	pe := &PE{
		rank: group.Rank(), size: group.Size(), cfg: cfg, group: group,
		log: newLogger(cfg.DebugLevel, group.Rank()), traced: cfg.DebugLevel.Enabled(config.LevelAPI),
		heap:  heap.New(uint64(cfg.HeapSize)),
		teams: map[int]*Team{}, blocks: map[backend.Address]*block{},
	}
	if cfg.HIP.Sanitize {
		pe.heap = heap.NewSpaced(uint64(cfg.HeapSize))
	}
	pe.running, pe.stop = context.WithCancelCause(context.Background())
	pe.watch.Timeout, pe.watch.Poll, pe.watch.OnFailure = cfg.WaitTimeout.Duration(), pe.pollKernels, pe.announce
	pe.watch.Annotate = pe.quoted
	go pe.listen()
	return pe
}

// listen learns of other PEs' failures while the program is busy elsewhere.
func (pe *PE) listen() {
	select {
	case <-pe.group.Failed():
		pe.pollKernels()
		_ = pe.watch.Fail(pe.group.Err())
	case <-pe.running.Done():
	}
}

// monitor starts to look now and then for what kernels and the log do not announce.
// A PE that has neither costs no time while it is idle.
func (pe *PE) monitor() {
	pe.monitored.Do(func() {
		go func() {
			ticker := time.NewTicker(100 * time.Millisecond)
			defer ticker.Stop()
			for ticks := 1; pe.watch.Err() == nil; ticks++ {
				<-ticker.C
				pe.pollKernels()
				if ticks%10 == 0 {
					pe.events.Load().checkpoint()
				}
			}
		}()
	})
}

// Rank returns this PE's number, from 0, or -1 for nil.
func (pe *PE) Rank() int { return pe.World().Rank() }

// Size returns the number of PEs in the job, or -1 for nil.
func (pe *PE) Size() int { return pe.World().Size() }

// Backend returns the backend that the job uses.
func (pe *PE) Backend() config.Backend {
	if pe == nil {
		return ""
	}
	return pe.driver.Name
}

// Device returns where this PE's kernels run. The PE closes it.
func (pe *PE) Device() *hip.Device {
	if pe == nil {
		return nil
	}
	return pe.device
}

// Abort fails the job, so that the waits of all PEs end with cause. Any goroutine
// may call it. A PE from [Init] must still be closed.
func (pe *PE) Abort(cause error) {
	if pe.started() {
		_ = pe.watch.Fail(cmp.Or(cause, errors.New("aborted")))
	}
}

// started is false for a nil or zero PE.
func (pe *PE) started() bool { return pe != nil && pe.group != nil }

var errClosed = errors.New("the PE is closed")

func (pe *PE) announce(failure error) {
	pe.stop(failure)
	if !errors.Is(failure, errClosed) {
		pe.kernels.abort()
		pe.events.Load().write() // the program may exit without closing the PE
		pe.group.Fail(failure)
	}
}

// healthy is the first check of every call.
func (pe *PE) healthy(call string) error {
	if !pe.started() {
		return fmt.Errorf("%s: %w: the PE is not from Init, Start or Run", call, ErrArgument)
	}
	if err := pe.watch.Err(); err != nil {
		return refused(call, err)
	}
	return nil
}

func refused(call string, failure error) error {
	if errors.Is(failure, errClosed) {
		return fmt.Errorf("%s: %w", call, failure)
	}
	return &lateCall{call, failure}
}

func (pe *PE) explain(err error) error {
	if _, late := errors.AsType[*bootstrap.TimeoutError](err); late && errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w (%w)", err, pe.watch.Expired())
	}
	return err
}

func (pe *PE) job() backend.Job {
	return backend.Job{
		Config: pe.cfg, Group: pe.group, Device: pe.device, Heap: pe.memory, Control: pe.control, Near: pe.nearPEs, Watch: &pe.watch, Log: pe.log,
	}
}
