//go:build linux

package gda

import (
	"slices"
	"sync"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// stream is a [backend.Stream].
type stream struct {
	backend *transport
	queue   queue
	index   int
	name    string

	mutex sync.Mutex  // keeps the timer out of the calls
	timer *time.Timer // nil until Send first holds requests back
	timed bool        // it will go off

	links    map[int]*link // by rank
	holding  []*link       // those that have held requests back
	inFlight int           // over all links
	rings    int           // of the doorbell, since it last had nothing in flight
	moved    time.Time     // when Test first found no new completion; zero after each
	fences   uint64
	fenced   bool // a fence stands between requests that are in flight
	bounce   bounce
	failure  error // a queue pair never recovers

	emulated       []emulated // held back
	emulatedFences uint64     // how many the stream had before those
	swaps          []swap     // settle's, kept so that it allocates nothing
	old            [8]byte    // the result of an emulated Atomic
}

// copiedBelow is the size under which copying a source costs less than waiting
// for the NIC to be done with it.
const copiedBelow = 4 << 10

func (s *stream) Put(pe int, to backend.Address, src []byte, later bool) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l, err := s.link("put", pe)
	if err != nil {
		return err
	}
	if s.backend.inHeap(src) && len(src) > backend.CopiedBytes && (later || len(src) >= copiedBelow) {
		return s.direct("put", verbs.Write, l, to, src, later)
	}
	for piece := range slices.Chunk(src, min(bouncePiece, l.maxMessage)) {
		room, err := s.reserve("put", len(piece))
		if err != nil {
			return err
		}
		copy(room, piece)
		if !s.extend(l, to, room) {
			if err := s.post("put", l, to, verbs.Request{Opcode: verbs.Write, Local: room, LocalKey: s.bounce.key}); err != nil {
				return err
			}
		}
		to += backend.Address(len(piece))
	}
	if later {
		return nil
	}
	return s.ring("put")
}

func (s *stream) Get(pe int, from backend.Address, dst []byte, later bool) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l, err := s.link("get", pe)
	if err != nil {
		return err
	}
	if s.backend.inHeap(dst) {
		return s.direct("get", verbs.Read, l, from, dst, later)
	}
	for piece := range slices.Chunk(dst, min(bouncePiece, l.maxMessage)) {
		room, err := s.reserve("get", len(piece))
		if err != nil {
			return err
		}
		if err := s.post("get", l, from, verbs.Request{Opcode: verbs.Read, Local: room, LocalKey: s.bounce.key}); err != nil {
			return err
		}
		s.bounce.arrivals = append(s.bounce.arrivals, arrival{piece, room})
		from += backend.Address(len(piece))
	}
	if later {
		return nil
	}
	return s.flush("get")
}

// direct moves bytes of the local heap with no copy.
func (s *stream) direct(call string, opcode verbs.Opcode, l *link, at backend.Address, local []byte, later bool) error {
	for piece := range slices.Chunk(local, l.maxMessage) {
		if err := s.post(call, l, at, verbs.Request{Opcode: opcode, Local: piece, LocalKey: s.backend.memory.Bulk.LocalKey}); err != nil {
			return err
		}
		at += backend.Address(len(piece))
	}
	if later {
		return nil
	}
	return s.await(call, func() bool { return l.inFlight == 0 })
}

func (b *transport) inHeap(memory []byte) bool {
	at, start := verbs.Address(memory), b.memory.Heap.Address
	return at >= start && at+uint64(len(memory)) <= start+uint64(len(b.job.Heap.Host))
}

// Fence costs no message, since a pair keeps its requests in order. See post.
func (s *stream) Fence() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fences++
	s.fenced = s.inFlight > 0
}

// Send rings at once for the first few operations after a quiet, which may be data and its
// flag. More are a burst, whose doorbell rings when a batch is full, or after holdTime.
const (
	promptRings = 4
	holdTime    = 50 * time.Microsecond
)

func (s *stream) Send() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.settle(); err != nil {
		return err
	}
	switch {
	case s.rings < promptRings:
		return s.ring("send")
	case s.timed || len(s.holding) == 0:
		return s.failure
	case s.timer == nil:
		s.timer = time.AfterFunc(holdTime, s.sendHeld)
	default:
		s.timer.Reset(holdTime)
	}
	s.timed = true
	return s.failure
}

func (s *stream) sendHeld() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.timed {
		s.timed = false
		_ = s.ring("send") // a failure lasts, and fails the PE
	}
}

func (s *stream) Quiet() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.quiet()
}

func (s *stream) quiet() error {
	if err := s.settle(); err != nil {
		return err
	}
	return s.flush("flush")
}

// Test waits for emulated atomics, which only this stream's own retries can end.
func (s *stream) Test() (bool, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	const call = "flush"
	if err := s.settle(); err != nil {
		return false, err
	}
	if err := s.ring(call); err != nil {
		return false, err
	}
	if s.inFlight > 0 {
		if err := s.reap(call); err != nil {
			return false, err
		}
	}
	switch {
	case s.inFlight == 0:
		return true, s.flush(call)
	case s.moved.IsZero():
		s.moved = time.Now()
	default:
		if cause := s.backend.job.Watch.Check(s.moved); cause != nil {
			return false, s.stalled(cause, call)
		}
	}
	return false, nil
}

func (s *stream) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.timed = false
	if s.backend.job.Watch.Err() != nil {
		return nil // nothing more will complete, and the failure is known
	}
	return s.quiet()
}
