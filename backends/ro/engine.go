//go:build linux

package ro

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/watch"
)

// guardPeriod is how late a wait may learn that it must end.
const guardPeriod = 20 * time.Millisecond

var errClosed = errors.New("the backend is closed")

// engine carries out the operations of all contexts. Its three goroutines are
// work, guard and progress.
type engine struct {
	net   network
	watch *watch.Watch
	// calling is held around the use of net, which so needs no more than
	// MPI_THREAD_SERIALIZED.
	calling sync.Mutex

	mutex     sync.Mutex
	submitted sync.Cond
	completed sync.Cond
	queue     []operation
	current   label  // what the worker waits for; zero when it is idle
	steps     uint64 // how often current has been set
	cause     error  // why the engine has ended
	culprit   label  // what was current then

	ended atomic.Bool
	done  chan struct{} // closed once ended is set
}

func newEngine(net network, w *watch.Watch) *engine {
	e := &engine{net: net, watch: w, done: make(chan struct{})}
	e.submitted.L, e.completed.L = &e.mutex, &e.mutex
	return e
}

func (e *engine) submit(op *operation) error {
	e.mutex.Lock()
	if e.cause != nil {
		e.mutex.Unlock()
		return e.explain(op.label)
	}
	e.queue = append(e.queue, *op)
	op.stream.pending.Add(1)
	e.mutex.Unlock()
	e.submitted.Signal()
	return nil
}

// await returns when s has nothing outstanding, or the engine has ended.
func (e *engine) await(s *stream) error {
	e.mutex.Lock()
	for s.pending.Load() > 0 && e.cause == nil {
		e.completed.Wait()
	}
	e.mutex.Unlock()
	if s.pending.Load() > 0 {
		return e.explain(s.last)
	}
	return nil
}

// explain fails the PE with the reason that an ended engine did not complete l.
// The peer to blame may be that of another context.
func (e *engine) explain(l label) error {
	what := fmt.Sprint(l, " did not complete")
	switch e.culprit.stream {
	case nil:
	case l.stream:
		what = fmt.Sprint(e.culprit, " did not complete")
	default:
		what = fmt.Sprint(l, " is held up by ", e.culprit)
	}
	return e.watch.Ended(e.cause, "%s", what)
}

// end releases all who wait. It returns the operation that the worker is in, if
// this is the first cause.
func (e *engine) end(cause error) label {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.cause != nil {
		return label{}
	}
	e.cause, e.culprit = cause, e.current
	e.ended.Store(true)
	close(e.done)
	e.submitted.Signal()
	e.completed.Broadcast()
	return e.culprit
}

// fail ends the engine and fails the PE, even if no context is waiting.
func (e *engine) fail(cause error) {
	if l := e.end(cause); l.stream != nil {
		_ = e.explain(l)
	} else {
		_ = e.watch.Fail(cause)
	}
}

// stop ends the engine, and reports whether it left nothing undone.
func (e *engine) stop() bool {
	e.end(errClosed)
	return e.culprit.stream == nil
}

// work takes all that is queued, and completes it. It flushes without being asked,
// because MPI may hold a put back until then, and a peer may be waiting for it.
func (e *engine) work() {
	var batch []operation
	var touched []label
	for {
		if batch = e.exchange(batch); batch == nil {
			return
		}
		touched = touched[:0]
		for i := range batch {
			if l := batch[i].label; !slices.ContainsFunc(touched, func(t label) bool { return t.target == l.target }) {
				touched = append(touched, l)
			}
		}
		if err := e.carryOut(batch, touched); err != nil {
			e.fail(err)
			abandoned.Store(e, batch)
			return
		}
	}
}

// abandoned keeps alive the buffers that MPI may still use after an error.
var abandoned sync.Map

// exchange marks a batch complete, and waits for the next. That is nil at the end.
func (e *engine) exchange(done []operation) []operation {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for i := range done {
		done[i].stream.pending.Add(-1)
		done[i].data = nil
	}
	e.current = label{}
	e.completed.Broadcast()
	for len(e.queue) == 0 && e.cause == nil {
		e.submitted.Wait()
	}
	if e.cause != nil {
		return nil
	}
	batch := e.queue
	e.queue, e.current = done[:0], batch[0].label
	e.steps++
	return batch
}

func (e *engine) carryOut(batch []operation, touched []label) error {
	e.calling.Lock()
	defer e.calling.Unlock()
	for i := range batch {
		e.note(batch[i].label)
		if err := e.net.start(&batch[i]); err != nil {
			return err
		}
	}
	for _, l := range touched {
		e.note(l)
		if err := e.net.flush(l.target); err != nil {
			return err
		}
	}
	return nil
}

// note tells the guard whom the worker is about to wait for.
func (e *engine) note(l label) {
	if l != e.current { // which only the worker writes
		e.mutex.Lock()
		e.current = l
		e.steps++
		e.mutex.Unlock()
	}
}

// guard ends the engine when the job fails, or the worker stalls for too long.
// Keeping the time here spares each operation a timer.
func (e *engine) guard() {
	ticker := time.NewTicker(guardPeriod)
	defer ticker.Stop()
	var seen uint64
	var since time.Time
	for {
		select {
		case <-e.done:
			return
		case <-ticker.C:
		}
		e.mutex.Lock()
		steps, idle := e.steps, e.current.stream == nil
		e.mutex.Unlock()
		switch err := e.watch.Err(); {
		case err != nil:
			e.end(err)
		case idle || steps != seen:
			seen, since = steps, time.Now()
		case e.watch.Timeout >= 0 && time.Since(since) > e.watch.Timeout:
			e.fail(e.watch.Expired())
		}
	}
}
