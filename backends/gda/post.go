//go:build linux

package gda

import (
	"errors"
	"fmt"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// bulkBytes is the size from which a request is data and no flag, and is worth a
// doorbell of its own.
const bulkBytes = 4 << 10

// link returns the way to a PE, for an operation that must not pass the emulated ones before it.
func (s *stream) link(call string, pe int) (*link, error) {
	if err := s.settle(); err != nil {
		return nil, err
	}
	return s.connected(call, pe)
}

// connected returns the way to a PE, which it connects at the first use.
func (s *stream) connected(call string, pe int) (*link, error) {
	if l := s.links[pe]; l != nil || s.failure != nil {
		return l, s.failure
	}
	l, err := s.connect(pe)
	if err != nil {
		return nil, s.fail(err, call, fmt.Sprintf("cannot connect to PE %d", pe))
	}
	return l, nil
}

// post waits for room in the queues, and adds a request for an address to the
// link's next batch.
func (s *stream) post(call string, l *link, at backend.Address, r verbs.Request) error {
	if err := s.makeRoom(call, l); err != nil {
		return err
	}
	// A write with relaxed ordering may overtake earlier ones on the target's bus.
	// So a flag, a signal and whatever follows a fence take the strict key.
	bulk, memory := len(r.Local) >= bulkBytes, l.memory.Heap
	if at >= backend.Control {
		memory = l.memory.Control
	} else if bulk && r.Opcode == verbs.Write && !s.fenced {
		memory = l.memory.Bulk
	}
	r.Remote, r.RemoteKey = memory.Address+uint64(at%backend.Control), memory.RemoteKey
	r.AfterReads = l.fences != s.fences && l.inFlight > 0
	if !l.listed {
		l.listed, s.holding = true, append(s.holding, l)
	}
	l.held, l.fences, l.end = append(l.held, r), s.fences, at+backend.Address(len(r.Local))
	l.inFlight++
	s.inFlight++
	if bulk || len(l.held) == verbs.MaxBatch {
		return s.ringFor(call, l)
	}
	return nil
}

// makeRoom waits if a queue is full, and then until it is half empty: to go on after
// each completion would send ever smaller batches.
func (s *stream) makeRoom(call string, l *link) error {
	b := s.backend
	if l.inFlight < b.depth && s.inFlight < b.completions {
		return s.failure
	}
	return s.await(call, func() bool { return l.inFlight <= b.depth/2 && s.inFlight <= b.completions/2 })
}

// extend adds a put to the link's last request, if it continues that one at both ends.
func (s *stream) extend(l *link, to backend.Address, data []byte) bool {
	if len(l.held) == 0 || l.end != to || l.fences != s.fences {
		return false
	}
	last := &l.held[len(l.held)-1]
	length := len(last.Local) + len(data)
	continues := last.LocalKey == s.bounce.key && verbs.Address(last.Local)+uint64(len(last.Local)) == verbs.Address(data)
	if last.Opcode != verbs.Write || !continues || length >= min(bulkBytes, l.maxMessage) {
		return false
	}
	last.Local, l.end = last.Local[:length], to+backend.Address(len(data))
	return true
}

// ring posts all that is held.
func (s *stream) ring(call string) error {
	for _, l := range s.holding {
		if err := s.ringFor(call, l); err != nil {
			return err
		}
		l.listed = false
	}
	s.holding = s.holding[:0]
	return s.failure
}

// ringFor posts what one link holds. The id of a batch is its PE, and its length below that.
func (s *stream) ringFor(call string, l *link) error {
	if s.failure != nil || len(l.held) == 0 {
		return s.failure
	}
	if err := l.pair.Post(uint64(l.pe)<<32|uint64(len(l.held)), l.held); err != nil {
		return s.fail(err, call, fmt.Sprintf("cannot send to PE %d", l.pe))
	}
	l.held = l.held[:0]
	s.rings++
	return nil
}

// reap takes the completions that have come.
func (s *stream) reap(call string) error {
	completions, err := s.queue.Poll()
	if err != nil {
		return s.stalled(err, call)
	}
	for _, c := range completions {
		pe, requests := int(c.ID>>32), int(uint32(c.ID))
		if c.Status != verbs.Success {
			return s.fail(explain(c.Status), call, fmt.Sprintf("an operation on PE %d failed", pe))
		}
		s.links[pe].inFlight -= requests
		s.inFlight -= requests
		s.moved = time.Time{}
	}
	return nil
}

// flush completes every request, and so empties the bounce buffer.
func (s *stream) flush(call string) error {
	if err := s.await(call, func() bool { return s.inFlight == 0 }); err != nil {
		return err
	}
	s.bounce.deliver()
	s.fenced, s.rings = false, 0
	return nil
}

// await sends what is held, and takes completions until done.
func (s *stream) await(call string, done func() bool) error {
	var spin watch.Spin
	for s.failure == nil && !done() {
		before := s.inFlight
		if err := s.ring(call); err != nil {
			return err
		}
		if err := s.reap(call); err != nil {
			return err
		}
		if s.inFlight < before {
			continue
		}
		if cause := s.backend.job.Watch.Pause(&spin); cause != nil {
			return s.stalled(cause, call)
		}
	}
	return s.failure
}

func (s *stream) stalled(cause error, call string) error {
	var awaited []int
	for pe, l := range s.links {
		if l.inFlight > 0 {
			awaited = append(awaited, pe)
		}
	}
	return s.fail(cause, call, "no completion from "+ranges.Named("PE", awaited))
}

func explain(status verbs.Status) error {
	if status == verbs.RetryExceeded {
		return fmt.Errorf("%v: the link is down, or that PE has ended", status)
	}
	return errors.New(status.String())
}

func (s *stream) fail(cause error, call, what string) error {
	s.failure = s.backend.job.Watch.Ended(cause, "%s: %s on %s: %s", call, s.name, s.backend.nic, what)
	return s.failure
}
