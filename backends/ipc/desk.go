//go:build linux

package ipc

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

//go:embed atomic.hip
var atomicKernel string

// desk has a GPU do the host's atomics, as desk.hpp describes. The PEs of a process
// that share a GPU share its desk, since the grid that fills it may be any of theirs.
type desk struct {
	backend.Desk
	users int // guarded by the mutex of desks

	device *hip.Device // its own, which outlasts each PE's
	module *hip.Module
	stream *hip.Stream // where a kernel that cannot start holds up no copy
	memory *region.Region

	mutex    sync.Mutex // held through an errand
	count    uint64
	launched uint64 // the number of the last errand that has had a kernel
}

var desks = struct {
	sync.Mutex
	byGPU map[string]*desk
}{byGPU: map[string]*desk{}}

// openDesk runs at the start, since loading a module later could wait for a
// kernel that waits for this PE.
func openDesk(ctx context.Context, job backend.Job) (*desk, error) {
	desks.Lock()
	defer desks.Unlock()
	d := desks.byGPU[job.Device.ID()]
	if d == nil {
		rank := job.Group.Rank()
		device, err := hip.Open(hip.Options{Platform: job.Device.Platform(), Ordinal: slices.Index(job.Near, rank), Rank: rank})
		if err != nil {
			return nil, err
		}
		d = &desk{device: device}
		if err := d.open(ctx); err != nil {
			return nil, errors.Join(err, d.free())
		}
		desks.byGPU[device.ID()] = d
	}
	d.users++
	return d, nil
}

func (d *desk) open(ctx context.Context) (err error) {
	if d.module, err = d.device.CompileContext(ctx, hip.Source{Name: "atomic.hip", Code: atomicKernel, Headers: kernel.Headers()}); err != nil {
		return err
	}
	if d.stream, err = d.device.NewStream(); err != nil {
		return err
	}
	if d.memory, err = region.Private(uint64(region.SizeOf[kernel.Errand]()), d.device); err != nil {
		return err
	}
	d.Errand = d.memory.Device
	d.Claimed, err = d.device.Alloc(8)
	return err
}

func (d *desk) close() error {
	desks.Lock()
	defer desks.Unlock()
	if d.users--; d.users > 0 {
		return nil
	}
	delete(desks.byGPU, d.device.ID())
	return d.free()
}

func (d *desk) free() error { return errors.Join(d.memory.Close(), d.device.Close()) }

// do returns the old value of a word in GPU memory.
func (d *desk) do(w *watch.Watch, word hip.Pointer, a backend.Atomic) (uint64, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.count++
	shared := &region.Values[kernel.Errand](d.memory.Host)[0]
	errand := kernel.Errand{Number: d.count, Word: word, Operand: a.Operand, Compare: a.Compare, Op: a.Op, Size: a.Size}
	shared.Word, shared.Operand, shared.Compare, shared.Op, shared.Size = word, a.Operand, a.Compare, a.Op, a.Size
	atomic.StoreUint64(&shared.Number, errand.Number)
	defer atomic.StoreUint64(&shared.Number, 0)

	var spin watch.Spin
	for atomic.LoadUint64(&shared.Answered) != errand.Number {
		var err error
		// While the kernel of an earlier errand cannot start, nor could another.
		if d.launched != errand.Number && atomic.LoadUint64(&shared.Started) == d.launched {
			if err = d.module.Launch(d.stream, "host_atomic", hip.Dim{}, hip.Dim{}, d.Desk, errand); err == nil {
				d.launched = errand.Number
			}
		} else if spin.Rested() > time.Millisecond {
			_, err = d.stream.Done() // for a fault
		}
		if err != nil {
			return 0, err
		}
		if cause := w.Pause(&spin); cause != nil {
			return 0, w.Ended(cause, "atomic: the GPU had no room for it; if a grid that fills the GPU spins in a loop of its own, "+
				"call rocshmem_TYPE_wait_until instead")
		}
	}
	return shared.Old, nil
}
