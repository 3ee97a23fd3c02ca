//go:build linux

package ro

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// The shortest pauses that can be slept: by Linux's default timer slack, and by
// Go's timers in an idle process.
const (
	shortestSleep = 50 * time.Microsecond
	shortestTimer = time.Millisecond
)

// pollEvery bounds the batches between two polls. An operation that completes at
// once, such as one on the PE itself, need not serve the peers.
const pollEvery = 16

// abandoned keeps alive the buffers that MPI may still use after an error.
var abandoned sync.Map

// worker is the state of the progress goroutine.
type worker struct {
	*engine
	batch     []operation
	unflushed []started // the first operation of each stream on each target
	gets      []started // those in flight
}

// started is an operation that MPI has not completed.
type started struct {
	label
	fences uint64
	// Of a get:
	request mpi.Handle
	data    []byte // MPI holds only its address
	since   time.Time
}

// work is the progress goroutine. It completes what is queued, and otherwise polls:
// most MPI transports serve the peers' operations only inside a call.
func (e *engine) work() {
	w := &worker{engine: e}
	err := w.run()
	if err != nil || len(w.gets) > 0 {
		abandoned.Store(e, w)
	}
	if err != nil {
		e.fail(err)
	}
}

func (w *worker) run() error {
	timer := time.NewTimer(w.delay)
	defer timer.Stop()
	var awaitingGets watch.Spin
	for round := 1; ; round++ {
		busy := true
		if len(w.gets) == 0 {
			busy, awaitingGets = w.pause(timer), watch.Spin{}
		} else {
			awaitingGets.Yield()
		}
		if w.ended.Load() {
			return nil
		}
		if err := w.carryOut(); err != nil {
			return err
		}
		if err := w.testGets(); err != nil {
			return err
		}
		if !busy || round%pollEvery == 0 {
			if err := w.net.poll(); err != nil {
				return err
			}
		}
	}
}

// pause waits for the delay, and reports whether the bell cut it short.
func (e *engine) pause(timer *time.Timer) bool {
	if e.delay >= shortestTimer {
		timer.Reset(e.delay)
		select {
		case <-e.bell:
			return true
		case <-timer.C:
			return false
		}
	}
	var start time.Time // the clock is slow beside a small put, so only a pause reads it
	for runtime.Gosched(); len(e.bell) == 0; runtime.Gosched() {
		e.rest()
		if e.delay == 0 {
			return false
		}
		if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) >= e.delay {
			return false
		}
	}
	<-e.bell
	return true
}

// rest gives up the core where it is short, or the delay is long enough for that.
// It is brief, since the bell cannot end it.
func (e *engine) rest() {
	if e.delay >= shortestSleep || e.watch.Crowded {
		_ = unix.Nanosleep(&unix.Timespec{Nsec: 1}, nil) // the slack makes it shortestSleep
	}
}

// take swaps the queue for an empty one.
func (e *engine) take(empty []operation) []operation {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	batch := e.queue
	if len(batch) == 0 || e.cause != nil {
		return empty
	}
	e.queue, e.current = empty, batch[0].label
	e.steps++
	return batch
}

// carryOut starts what is queued. It flushes without being asked, because MPI may
// hold a put back until then, and a peer may be waiting for it. It does not wait
// for gets, so that a slow one holds up no other context.
func (w *worker) carryOut() error {
	w.batch = w.take(w.batch[:0])
	if len(w.batch) == 0 {
		return nil
	}
	for i := range w.batch {
		if err := w.start(&w.batch[i]); err != nil {
			return err
		}
	}
	for len(w.unflushed) > 0 {
		if err := w.flush(w.unflushed[0].label); err != nil {
			return err
		}
	}
	w.complete()
	return nil
}

func (w *worker) start(op *operation) error {
	if err := w.honourFence(op); err != nil {
		return err
	}
	w.note(op.label)
	request, err := w.net.start(op)
	switch {
	case err != nil:
	case op.kind == get:
		w.gets = append(w.gets, started{op.label, op.fences, request, op.data, time.Now()})
	case !slices.ContainsFunc(w.unflushed, func(s started) bool { return s.stream == op.stream && s.target == op.target }):
		w.unflushed = append(w.unflushed, started{label: op.label, fences: op.fences})
	}
	return err
}

// honourFence completes what a fence put before op. MPI has no cheaper way to order them.
func (w *worker) honourFence(op *operation) error {
	precedes := func(s started) bool { return s.stream == op.stream && s.pe == op.pe && s.fences < op.fences }
	for i := slices.IndexFunc(w.unflushed, precedes); i >= 0; i = slices.IndexFunc(w.unflushed, precedes) {
		if err := w.flush(w.unflushed[i].label); err != nil {
			return err
		}
	}
	for i := range w.gets {
		if g := &w.gets[i]; precedes(*g) {
			if err := w.flush(g.label); err != nil {
				return err
			}
			g.fences = math.MaxUint64 // it is complete, and testGets will say so
		}
	}
	return nil
}

func (w *worker) flush(l label) error {
	w.note(l)
	w.unflushed = slices.DeleteFunc(w.unflushed, func(s started) bool { return s.target == l.target })
	return w.net.flush(l.target)
}

func (w *worker) testGets() error {
	for i := 0; i < len(w.gets); {
		g := w.gets[i]
		done, err := w.net.test(g.request)
		if err == nil && !done {
			err = w.watch.Check(g.since)
		}
		switch {
		case err != nil:
			w.note(g.label)
			return err
		case done:
			w.gets = slices.Delete(w.gets, i, i+1)
			w.mutex.Lock()
			g.stream.pending.Add(-1)
			w.mutex.Unlock()
			w.completed.Broadcast()
		default:
			i++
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

// complete reports all of the batch but its gets.
func (w *worker) complete() {
	w.mutex.Lock()
	for i := range w.batch {
		op := &w.batch[i]
		if op.kind == update && w.cause == nil { // or else its caller has gone
			var old [8]byte
			binary.NativeEndian.PutUint64(old[:], op.operands.Old)
			copy(op.data, old[:])
		}
		if op.kind != get && w.cause == nil {
			op.stream.pending.Add(-1)
		}
		op.data = nil
	}
	w.current = label{}
	w.mutex.Unlock()
	w.completed.Broadcast()
}
