//go:build linux

package gda

import (
	"encoding/binary"
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// unlikely makes a compare-and-swap an atomic read. Adding 0 would be one too, but
// it writes the word back, and so could undo a store by the word's own host.
const unlikely = 0x9e3779b97f4a7c15

// native returns the NIC's own request for an atomic operation, if it has one.
func native(a backend.Atomic) (r verbs.Request, ok bool) {
	r = verbs.Request{Opcode: verbs.FetchAdd, Operand: a.Operand, Compare: a.Compare}
	if a.Op == backend.CompareSwap {
		r.Opcode = verbs.CompareSwap
	}
	return r, a.Size == 8 && (a.Op == backend.Add || a.Op == backend.CompareSwap)
}

func (s *stream) StartAtomic(pe int, at backend.Address, a backend.Atomic, old []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l, err := s.link("atomic", pe)
	if err != nil {
		return err
	}
	r, ok := native(a)
	if !ok {
		value, err := s.emulate(l, at, a)
		var word [8]byte
		binary.NativeEndian.PutUint64(word[:], value)
		copy(old, word[:])
		return err
	}
	result, err := s.postAtomic(l, at, r)
	if err == nil && old != nil {
		s.bounce.arrivals = append(s.bounce.arrivals, arrival{old, result})
	}
	return err
}

func (s *stream) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l, err := s.link("atomic", pe)
	if err != nil {
		return 0, err
	}
	if r, ok := native(a); ok {
		return s.roundTrip(l, at, r)
	}
	return s.emulate(l, at, a)
}

// emulate swaps the little-endian word that holds the value. It starts from a
// guess, so that a signal which only this stream sets takes one round trip.
func (s *stream) emulate(l *link, at backend.Address, a backend.Atomic) (uint64, error) {
	shift := 8 * (at % 8)
	mask := ^uint64(0) >> (64 - 8*a.Size) << shift
	at -= at % 8
	var word uint64
	if l.swappedAt == at {
		word = l.swapped
	}
	var spin watch.Spin
	for guessed := true; ; guessed = false {
		old := word & mask >> shift
		r := verbs.Request{Opcode: verbs.CompareSwap, Compare: word, Operand: word&^mask | a.Apply(old)<<shift&mask}
		changes := r.Operand != word
		if !changes && !guessed {
			return old, nil
		}
		if !changes {
			r.Compare, r.Operand = unlikely, unlikely
		}
		seen, err := s.roundTrip(l, at, r)
		if err != nil {
			return 0, err
		}
		if changes && seen == word {
			l.swappedAt, l.swapped = at, r.Operand
			return old, nil
		}
		word = seen
		if cause := s.backend.job.Watch.Pause(&spin); cause != nil {
			return 0, s.fail(cause, "atomic", fmt.Sprintf("the word on PE %d kept changing", l.pe))
		}
	}
}

// postAtomic returns where the old value will be.
func (s *stream) postAtomic(l *link, at backend.Address, r verbs.Request) (result []byte, err error) {
	if r.Local, err = s.reserve("atomic", 8); err != nil {
		return nil, err
	}
	r.LocalKey = s.bounce.key
	return r.Local, s.post("atomic", l, at, r)
}

// roundTrip has the PE's NIC do one of its own atomics, and returns the old value.
func (s *stream) roundTrip(l *link, at backend.Address, r verbs.Request) (uint64, error) {
	result, err := s.postAtomic(l, at, r)
	if err == nil {
		err = s.await("atomic", func() bool { return l.inFlight == 0 })
	}
	if err != nil {
		return 0, err
	}
	return binary.NativeEndian.Uint64(result), nil
}
