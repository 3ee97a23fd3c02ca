//go:build linux

package ro

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// guardPeriod is how late a wait may learn that it must end.
const guardPeriod = 20 * time.Millisecond

var errClosed = errors.New("the backend is closed")

// engine carries out the operations of all contexts. Of its two goroutines, work
// alone uses the network, which so needs only MPI_THREAD_SERIALIZED, and guard
// watches over it.
type engine struct {
	net    network
	rank   int
	memory memory
	watch  *watch.Watch
	delay  time.Duration // between polls, when idle

	maxTransfer int // bytes in one operation

	mutex       sync.Mutex
	completed   sync.Cond
	ready       []*lane // those whose next batch can start
	outstanding int     // batches
	current     label   // what the worker waits for; zero when it is idle
	steps       uint64  // how often current has been set
	cause       error   // why the engine has ended
	culprit     label   // what was current then

	bell  chan struct{} // holds a token when the worker has news
	ended atomic.Bool
	done  chan struct{} // closed once ended is set
}

func newEngine(net network, rank int, windows [2][]byte, w *watch.Watch, delay time.Duration) *engine {
	e := &engine{
		net: net, rank: rank, memory: memory{windows: windows}, watch: w, delay: delay, maxTransfer: mpi.MaxTransfer,
		bell: make(chan struct{}, 1), done: make(chan struct{}),
	}
	e.completed.L = &e.mutex
	return e
}

// submit gives the worker a lane's open batch. It reports whether that has joined an earlier one.
func (e *engine) submit(l *lane) (joined bool, err error) {
	b := l.open
	l.open = nil
	e.mutex.Lock()
	if e.cause != nil {
		e.mutex.Unlock()
		return false, e.explain(b.label)
	}
	defer e.mutex.Unlock()
	if last := len(l.waiting) - 1; last >= 0 && l.waiting[last].absorb(b) {
		b.release()
		return true, nil
	}
	l.waiting = append(l.waiting, b)
	b.stream.pending.Add(1)
	e.outstanding++
	if !l.handed {
		l.handed, e.ready = true, append(e.ready, l)
		e.ring()
	}
	return false, nil
}

// take appends the next batch of each lane that is ready.
func (e *engine) take(taken []*batch) []*batch {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if len(e.ready) == 0 || e.cause != nil {
		return taken
	}
	for _, l := range e.ready {
		taken, l.waiting = append(taken, l.waiting[0]), slices.Delete(l.waiting, 0, 1)
	}
	e.ready, e.current = e.ready[:0], taken[0].label
	e.steps++
	return taken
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

// deliver hands out what a batch's records have fetched.
func (e *engine) deliver(b *batch, fetched []byte) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.cause != nil { // the callers have gone
		return
	}
	for _, result := range b.results {
		fetched = fetched[copy(result, fetched):]
	}
}

// complete ends a batch, which lets the next of its lane start.
func (e *engine) complete(b *batch) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.cause != nil {
		return
	}
	e.outstanding--
	e.steps++
	if b.stream.pending.Add(-1) == 0 {
		e.completed.Broadcast()
	}
	if l := b.lane; len(l.waiting) > 0 {
		e.ready = append(e.ready, l)
		e.ring()
	} else {
		l.handed = false
	}
	b.release()
}

// rung takes the bell's token, if it has one.
func (e *engine) rung() bool {
	select {
	case <-e.bell:
		return true
	default:
		return false
	}
}

func (e *engine) ring() {
	select {
	case e.bell <- struct{}{}:
	default:
	}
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
	e.ring()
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
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.outstanding == 0
}

// guard ends the engine when the job fails, or the worker stalls for too long.
// Keeping the time here spares each operation a timer.
func (e *engine) guard() {
	ticker := time.NewTicker(guardPeriod)
	defer ticker.Stop()
	var seen uint64
	since := time.Now()
	for {
		select {
		case <-e.done:
			return
		case <-ticker.C:
		}
		e.mutex.Lock()
		steps, idle := e.steps, e.current.stream == nil && len(e.ready) == 0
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
