//go:build linux

package queue

import (
	"fmt"
	"runtime"
	"time"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// command is rs::Command of queue.hpp.
type command struct {
	sequence             uint64
	kind, op             uint32
	context, pe          int32
	remote, local, bytes uint64
	operand              [1]uint64
	compare              uint64
}

const (
	put = 1 + iota
	putWord
	get
	atomicOp
	quiet
)

// lane is the backend's context for one of the kernels'.
type lane struct {
	backend.Context
	dirty bool
}

func (q *Queue) serve() {
	defer close(q.ended)
	for range q.wake {
		if err := q.poll(); err != nil {
			_ = q.job.Watch.Fail(err)
			return
		}
	}
}

// poll works until it is told to settle, and the queue is empty.
func (q *Queue) poll() error {
	var idle watch.Spin
	for !q.closing.Load() && q.job.Watch.Err() == nil {
		last := q.settle.Load() // read first, so that an empty queue means that no more will come
		commands, err := q.take()
		for i := 0; i < len(commands) && err == nil; i++ {
			if err = q.carryOut(&commands[i]); err == nil {
				q.done.Add(1)
			}
		}
		if err == nil && len(commands) == 0 {
			err = q.flush()
		}
		switch {
		case err != nil:
			return err
		case len(commands) > 0:
			idle = watch.Spin{}
		case last:
			q.awake.Store(false)
			q.settle.Store(false)
			return nil
		case q.options.Pause < 0:
			idle.Rest()
		case q.options.Pause == 0:
			runtime.Gosched()
		default:
			q.sleep()
		}
	}
	return nil
}

// sleep is the idle pause. A long one still ends for Settle and Close.
func (q *Queue) sleep() {
	const step = 10 * time.Millisecond
	for left := q.options.Pause; left > 0 && !q.settle.Load() && !q.closing.Load(); left -= step {
		time.Sleep(min(left, step))
	}
}

// take returns the next commands that are ready, up to the end of the ring.
func (q *Queue) take() ([]command, error) {
	next := q.done.Load()
	first := next % q.kernels.Depth
	batch := q.batch[:min(uint64(len(q.batch)), q.kernels.Depth-first)]
	n := 0
	if q.slots != nil {
		for n < len(batch) && region.Word64(q.slots.Host, (first+uint64(n))*commandBytes).Load() == next+uint64(n)+1 {
			n++
		}
		copy(region.Bytes(batch[:n]), q.slots.Host[first*commandBytes:])
		return batch[:n], nil
	}
	from := q.kernels.Slots + hip.Pointer(first*commandBytes)
	if err := q.stream.Read(region.Bytes(batch), from); err != nil {
		return nil, err
	}
	for n < len(batch) && batch[n].sequence == next+uint64(n)+1 {
		n++
	}
	if n == 0 {
		return nil, nil
	}
	// A copy reads in no set order, so only a second is sure to see whole commands.
	return batch[:n], q.stream.Read(region.Bytes(batch[:n]), from)
}

// flush keeps a put from lying in a buffer while its kernel awaits the answer.
func (q *Queue) flush() error {
	for _, l := range q.contexts {
		if l.dirty {
			if err := l.Quiet(); err != nil {
				return err
			}
			l.dirty = false
		}
	}
	return nil
}

func (q *Queue) carryOut(c *command) error {
	l := q.contexts[c.context]
	if l == nil && c.kind == quiet {
		return nil
	}
	local, err := q.check(c)
	if err != nil {
		return err
	}
	if l == nil {
		context, err := q.backend.NewContext(fmt.Sprintf("device context %d", c.context))
		if err != nil {
			return err
		}
		l = &lane{Context: context}
		q.contexts[c.context] = l
		q.cleanup.Push(context.Close)
	}
	pe, remote := int(c.pe), backend.Address(c.remote)
	l.dirty = c.kind != quiet
	switch c.kind {
	case put, putWord:
		return l.Put(pe, remote, local, c.op != 0)
	case get:
		return l.Get(pe, remote, local, c.op != 0)
	case atomicOp:
		old, err := l.Atomic(pe, remote, backend.Atomic{Op: backend.Op(c.op), Size: uint32(c.bytes), Operand: c.operand[0], Compare: c.compare})
		c.operand[0] = old
		copy(local, region.Bytes(c.operand[:]))
		return err
	}
	return l.Quiet()
}

// check returns a command's local memory. A kernel with a stray pointer can write
// anything into the queue, and that must not reach another PE.
func (q *Queue) check(c *command) ([]byte, error) {
	if c.kind == quiet {
		return nil, nil
	}
	memory, at := q.job.Heap.Host, c.local
	if c.kind == putWord {
		memory = region.Bytes(c.operand[:])
	} else if at >= inBuffer {
		memory, at = q.shared.Host, at-inBuffer
	}
	fits := func(at, size uint64) bool { return at <= size && c.bytes <= size-at }
	if c.kind < put || c.kind > quiet || c.pe < 0 || int(c.pe) >= q.job.Group.Size() || !fits(at, uint64(len(memory))) || !fits(c.remote, q.job.Heap.Size) {
		return nil, fmt.Errorf("a kernel has overwritten the command queue: %+v", *c)
	}
	return memory[at:][:c.bytes], nil
}
