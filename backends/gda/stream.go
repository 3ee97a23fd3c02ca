//go:build linux

package gda

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// stream is a [backend.Context].
type stream struct {
	backend *transport
	queue   queue
	name    string
	taken   bool // guarded by the backend's mutex

	inFlight []int // requests that have not completed, by rank
	total    int   // their sum
	bounce   bounce
	failure  error // a queue pair never recovers
}

// copiedBelow is the size under which copying a source costs less than waiting
// for the NIC to be done with it.
const copiedBelow = 4 << 10

func (s *stream) Put(pe int, to backend.Address, src []byte, later bool) error {
	if s.backend.inHeap(src) && (later || len(src) >= copiedBelow) {
		return s.direct("put", verbs.Write, pe, to, src, later)
	}
	for piece := range slices.Chunk(src, min(bouncePiece, s.backend.maxMessage)) {
		room, err := s.reserve("put", len(piece))
		if err != nil {
			return err
		}
		copy(room, piece)
		if err := s.post("put", pe, to, verbs.Request{Opcode: verbs.Write, Local: room, LocalKey: s.bounce.key}); err != nil {
			return err
		}
		to += backend.Address(len(piece))
	}
	return nil
}

func (s *stream) Get(pe int, from backend.Address, dst []byte, later bool) error {
	if s.backend.inHeap(dst) {
		return s.direct("get", verbs.Read, pe, from, dst, later)
	}
	for piece := range slices.Chunk(dst, min(bouncePiece, s.backend.maxMessage)) {
		room, err := s.reserve("get", len(piece))
		if err != nil {
			return err
		}
		if err := s.post("get", pe, from, verbs.Request{Opcode: verbs.Read, Local: room, LocalKey: s.bounce.key}); err != nil {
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
func (s *stream) direct(call string, opcode verbs.Opcode, pe int, at backend.Address, local []byte, later bool) error {
	for piece := range slices.Chunk(local, s.backend.maxMessage) {
		if err := s.post(call, pe, at, verbs.Request{Opcode: opcode, Local: piece, LocalKey: s.backend.heap.LocalKey}); err != nil {
			return err
		}
		at += backend.Address(len(piece))
	}
	if later {
		return nil
	}
	return s.await(call, func() bool { return s.inFlight[pe] == 0 })
}

func (b *transport) inHeap(memory []byte) bool {
	at := verbs.Address(memory)
	return at >= b.heap.Address && at+uint64(len(memory)) <= b.heap.Address+uint64(len(b.job.Heap.Host))
}

func (s *stream) Quiet() error { return s.flush("flush") }

func (s *stream) Close() error {
	b := s.backend
	if b.job.Watch.Err() != nil {
		return nil // nothing more will complete, and no context will be made
	}
	err := s.Quiet()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s.taken = false
	return err
}

// post waits for room in the queues, and sends r to an address of a PE.
func (s *stream) post(call string, pe int, at backend.Address, r verbs.Request) error {
	b := s.backend
	if err := s.await(call, func() bool { return s.inFlight[pe] < b.depth && s.total < b.completions }); err != nil {
		return err
	}
	memory := b.peers[pe].Memory[at/backend.Control&1]
	r.Remote, r.RemoteKey = memory.Address+uint64(at%backend.Control), memory.RemoteKey
	if err := s.queue.Post(pe, r); err != nil {
		return s.fail(err, call, fmt.Sprintf("cannot send to PE %d", pe))
	}
	s.inFlight[pe]++
	s.total++
	return nil
}

// flush completes every request, and so empties the bounce buffer.
func (s *stream) flush(call string) error {
	if err := s.await(call, func() bool { return s.total == 0 }); err != nil {
		return err
	}
	s.bounce.deliver()
	return nil
}

// await takes completions until done.
func (s *stream) await(call string, done func() bool) error {
	var spin watch.Spin
	for s.failure == nil && !done() {
		completions, err := s.queue.Poll()
		if err == nil && len(completions) == 0 {
			err = s.backend.job.Watch.Pause(&spin)
		}
		if err != nil {
			return s.fail(err, call, "no completion from "+s.awaited())
		}
		for _, c := range completions {
			if c.Status != verbs.Success {
				return s.fail(explain(c.Status), call, fmt.Sprintf("an operation on PE %d failed", c.Pair))
			}
			s.inFlight[c.Pair]--
			s.total--
		}
	}
	return s.failure
}

func (s *stream) awaited() string {
	var pes []int
	for pe, n := range s.inFlight {
		if n > 0 {
			pes = append(pes, pe)
		}
	}
	return ranges.Named("PE", pes)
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
