//go:build linux

package queue

import (
	"slices"
	"time"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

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
	q.job.Watch.ServesThreads.Store(!region.IsGPU(q.job.Device))
	defer q.job.Watch.ServesThreads.Store(false)
	var idle watch.Spin
	for !q.closing.Load() && q.job.Watch.Err() == nil {
		last := q.settle.Load() // read first, so that an empty queue means that no more will come
		moved, err := q.step()
		switch {
		case err != nil:
			return err
		case moved:
			idle = watch.Spin{}
		case len(q.active) > 0:
			idle.Yield()
		case last:
			q.awake.Store(false)
			q.settle.Store(false)
			return nil
		case q.options.Pause < 0:
			idle.Rest()
		case q.options.Pause < shortestSleep:
			q.job.Watch.Idle()
		default:
			q.sleep()
		}
	}
	return nil
}

// shortestSleep is Linux's default timer slack. A shorter pause would last that long.
const shortestSleep = 50 * time.Microsecond

// The bounds on the slots that one step looks at.
const (
	leastLook = 512
	mostTaken = 2048
)

// maxBacklog bounds the memory of commands that wait behind a stalled one.
const maxBacklog = 1 << 16

// step takes new commands and moves every lane on. It reports whether anything happened.
func (q *Queue) step() (moved bool, err error) {
	if q.backlog < maxBacklog {
		commands, err := q.take()
		if err != nil {
			return false, err
		}
		for i := range commands {
			if err := q.admit(&commands[i]); err != nil {
				return false, err
			}
		}
		q.taken.Add(uint64(len(commands)))
		moved = len(commands) > 0
	}
	for _, l := range q.active {
		if err := q.advance(l); err != nil {
			return false, err
		}
		moved = moved || !l.busy
	}
	q.active = slices.DeleteFunc(q.active, (*lane).idle)
	return moved, nil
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
	next := q.taken.Load()
	first := next % q.kernels.Depth
	batch := q.batch[:min(uint64(len(q.batch)), q.kernels.Depth-first)]
	n, marks := 0, q.kernels.Depth*commandBytes+8*first
	if q.slots != nil {
		for n < len(batch) && q.filled(region.Word64(q.slots.Host, marks+8*uint64(n)).Load(), next+uint64(n)) {
			n++
		}
		copy(region.Bytes(batch[:n]), q.slots.Host[first*commandBytes:])
		return batch[:n], nil
	}
	seen := q.marks[:min(len(batch), q.look)]
	if err := q.stream.Read(region.Bytes(seen), q.kernels.Slots+hip.Pointer(marks)); err != nil {
		return nil, err
	}
	for n < len(seen) && q.filled(seen[n], next+uint64(n)) {
		n++
	}
	q.look = max(leastLook, 4*n)
	if n == 0 {
		return nil, nil
	}
	return batch[:n], q.stream.Read(region.Bytes(batch[:n]), q.kernels.Slots+hip.Pointer(first*commandBytes))
}

// filled reports whether a slot's mark has changed since its last use. Whether the
// command has the right sequence is for admit to say.
func (q *Queue) filled(mark, ticket uint64) bool {
	return mark != 0 && mark != ticket+1-q.kernels.Depth
}
