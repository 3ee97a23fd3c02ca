//go:build linux

package ro

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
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

// work is the progress goroutine. It completes what is queued, and otherwise polls:
// most MPI transports serve the peers' operations only inside a call.
func (e *engine) work() {
	var batch []operation
	var touched []label
	timer := time.NewTimer(e.delay)
	defer timer.Stop()
	for round := 1; ; round++ {
		rung := e.pause(timer)
		if e.ended.Load() {
			return
		}
		var err error
		if batch = e.take(batch[:0]); len(batch) > 0 {
			touched = targets(touched[:0], batch)
			err = e.carryOut(batch, touched)
		}
		if err == nil && (!rung || round%pollEvery == 0) {
			err = e.net.poll()
		}
		if err != nil {
			abandoned.Store(e, batch)
			e.fail(err)
			return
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
	start := time.Now()
	for runtime.Gosched(); len(e.bell) == 0; runtime.Gosched() {
		e.rest()
		if time.Since(start) >= e.delay {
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

// targets appends the first label of each target in a batch.
func targets(touched []label, batch []operation) []label {
	for i := range batch {
		if l := batch[i].label; !slices.ContainsFunc(touched, func(t label) bool { return t.target == l.target }) {
			touched = append(touched, l)
		}
	}
	return touched
}

// carryOut flushes without being asked, because MPI may hold a put back until
// then, and a peer may be waiting for it.
func (e *engine) carryOut(batch []operation, touched []label) error {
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
	e.complete(batch)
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

func (e *engine) complete(batch []operation) {
	e.mutex.Lock()
	for i := range batch {
		batch[i].stream.pending.Add(-1)
		batch[i].data = nil
	}
	e.current = label{}
	e.mutex.Unlock()
	e.completed.Broadcast()
}
