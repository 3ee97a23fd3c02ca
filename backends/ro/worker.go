//go:build linux

package ro

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// The shortest pauses that can be slept: by Linux's default timer slack, and by
// Go's timers in an idle process.
const (
	shortestSleep = 50 * time.Microsecond
	shortestTimer = time.Millisecond
)

// pollEvery bounds the rounds between two looks for messages, while every round
// completes this PE's own work at once.
const pollEvery = 8

// abandoned keeps alive the buffers that MPI may still use after a failure.
var abandoned sync.Map

// worker is the state of the progress goroutine.
type worker struct {
	*engine
	starting  []*batch
	unflushed []unflushed
	underWay  map[uint32]*batch // by number: those that await a reply or a get
	getting   []*batch          // those of them that await a get
	numbered  uint32
	reply     []byte
}

// unflushed is a target of puts that MPI may be holding back.
type unflushed struct {
	target
	first label
}

// work is the progress goroutine. It completes what is queued, and serves the other
// PEs: their messages, and with most MPI transports their one-sided calls too.
func (e *engine) work() {
	w := &worker{engine: e, underWay: map[uint32]*batch{}, reply: make([]byte, envelopeBytes)}
	if err := w.run(); err != nil {
		e.fail(err)
	}
	if len(w.starting) > 0 || len(w.underWay) > 0 {
		abandoned.Store(e, w)
	}
}

func (w *worker) run() (err error) {
	timer := time.NewTimer(w.delay)
	defer timer.Stop()
	var spin watch.Spin
	for round, received := 1, false; err == nil; round++ {
		var rung bool
		if len(w.underWay) == 0 && !received {
			rung = w.pause(timer)
		} else {
			spin.Yield()
			rung = w.rung()
		}
		if w.ended.Load() {
			return nil
		}
		if rung || received {
			spin = watch.Spin{}
		}
		if rung {
			err = w.startBatches()
		}
		received = false
		if err == nil && (!rung || len(w.underWay) > 0 || round%pollEvery == 0) {
			received, err = w.receive()
		}
		if err == nil {
			err = w.testGets()
		}
		if err == nil && round%pollEvery == 0 {
			err = w.checkAges()
		}
	}
	return err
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
	for e.watch.Idle(); len(e.bell) == 0; e.watch.Idle() {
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

// startBatches starts the next batch of each lane that is ready. It flushes without being
// asked, because MPI may hold a put back until then, and a peer may be waiting for it. It
// waits for no get and no reply, so that a slow one holds up no other context.
func (w *worker) startBatches() error {
	w.starting = w.take(w.starting)
	for _, b := range w.starting {
		if err := w.start(b); err != nil {
			return err
		}
	}
	for _, u := range w.unflushed {
		w.note(u.first)
		if err := w.net.flush(u.target); err != nil {
			return err
		}
	}
	for _, b := range w.starting {
		if len(b.gets) > 0 {
			w.getting = append(w.getting, b)
		}
		if len(b.gets) > 0 || b.awaiting {
			w.underWay[b.number] = b
		} else {
			w.complete(b)
		}
	}
	w.note(label{})
	w.starting, w.unflushed = w.starting[:0], w.unflushed[:0]
	return nil
}

func (w *worker) start(b *batch) (err error) {
	w.note(b.label)
	w.numbered++
	b.number = w.numbered
	if b.pe != w.rank {
		b.unwrapLone()
	}
	for _, t := range b.transfers {
		request, err := w.net.start(b.pe, t)
		to := target{b.pe, windowOf(t.at)}
		switch {
		case err != nil:
			return err
		case t.kind == get:
			b.gets = append(b.gets, request)
		case !slices.ContainsFunc(w.unflushed, func(u unflushed) bool { return u.target == to }):
			w.unflushed = append(w.unflushed, unflushed{to, label{b.stream, put, b.pe}})
		}
	}
	if b.records == 0 {
		return nil
	}
	if b.pe != w.rank {
		b.awaiting = true
		return w.net.Send(b.pe, envelope{sender: w.rank, batch: b.number}.seal(b.message))
	}
	if w.reply, err = w.memory.carryOut(b.message[envelopeBytes:], w.reply[:envelopeBytes]); err == nil {
		w.deliver(b, w.reply[envelopeBytes:])
	}
	return err
}

// receive acts on one message, and reports whether there was one.
func (w *worker) receive() (bool, error) {
	message, err := w.net.Receive()
	if err != nil || message == nil {
		return false, err
	}
	from, body, err := unseal(message)
	if err != nil {
		return false, err
	}
	if !from.reply {
		if w.reply, err = w.memory.carryOut(body, w.reply[:envelopeBytes]); err != nil {
			return false, err
		}
		return true, w.net.Send(from.sender, envelope{reply: true, sender: w.rank, batch: from.batch}.seal(w.reply))
	}
	b := w.underWay[from.batch]
	if b == nil || !b.awaiting || len(body) != b.fetched {
		return false, errMalformed
	}
	w.deliver(b, body)
	b.awaiting = false
	w.settle(b)
	return true, nil
}

func (w *worker) testGets() error {
	for i := 0; i < len(w.getting); {
		b := w.getting[i]
		done, err := w.net.test(b.gets[len(b.gets)-1])
		if err != nil {
			w.note(b.label)
			return err
		}
		if !done {
			i++
			continue
		}
		if b.gets, b.since = b.gets[:len(b.gets)-1], (time.Time{}); len(b.gets) == 0 {
			w.getting = slices.Delete(w.getting, i, i+1)
			w.settle(b)
		}
	}
	return nil
}

// settle completes a batch that was under way, unless it awaits more.
func (w *worker) settle(b *batch) {
	if !b.awaiting && len(b.gets) == 0 {
		delete(w.underWay, b.number)
		w.complete(b)
	}
}

// checkAges returns the cause for which the wait for some batch must end, or nil.
func (w *worker) checkAges() error {
	for _, b := range w.underWay {
		if b.since.IsZero() {
			b.since = time.Now()
		} else if err := w.watch.Check(b.since); err != nil {
			w.note(b.label)
			return err
		}
	}
	return nil
}
