//go:build linux

package gda

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// An atomic operation that the NIC lacks is a loop of compare-and-swap on the aligned,
// little-endian word that holds its value. Each try is a round trip, so a stream holds such
// operations back, and tries for all at once. Those on one word become one swap.

// unlikely makes a compare-and-swap an atomic read. Adding 0 would be one too, but
// it writes the word back, and so could undo a store by the word's own host.
const unlikely = 0x9e3779b97f4a7c15

// mostEmulated is as many operations as one piece of the bounce buffer has results for.
const mostEmulated = bouncePiece / 8

type emulated struct {
	backend.Atomic
	link *link
	at   backend.Address
	old  []byte // or nil
}

func (e emulated) word() backend.Address { return e.at &^ 7 }

// swap is the operations on one word, in their order, and a guess at what it holds.
type swap struct {
	operations []emulated
	guess      uint64
}

// apply returns what the operations make of the guess, and gives each its old value.
func (w swap) apply() uint64 {
	word := w.guess
	for _, e := range w.operations {
		shift := 8 * (e.at % 8)
		mask := ^uint64(0) >> (64 - 8*e.Size) << shift
		old := word & mask >> shift
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], old)
		copy(e.old, bytes[:])
		word = word&^mask | e.Apply(old)<<shift&mask
	}
	return word
}

// emulate holds an operation back until settle.
func (s *stream) emulate(pe int, at backend.Address, a backend.Atomic, old []byte) error {
	if s.emulatedFences != s.fences || len(s.emulated) == mostEmulated {
		if err := s.settle(); err != nil {
			return err
		}
	}
	l, err := s.connected("atomic", pe)
	if err == nil {
		s.emulated, s.emulatedFences = append(s.emulated, emulated{a, l, at, old}), s.fences
	}
	return err
}

// settle completes the operations that emulate has held back.
func (s *stream) settle() error {
	if len(s.emulated) == 0 {
		return nil
	}
	s.swaps = swapsOf(s.swaps[:0], s.emulated)
	s.emulated = s.emulated[:0]
	var spin watch.Spin
	for {
		if err := s.trySwaps(); err != nil || len(s.swaps) == 0 {
			return err
		}
		if cause := s.backend.job.Watch.Pause(&spin); cause != nil {
			return s.fail(cause, "atomic", fmt.Sprintf("the word on PE %d kept changing", s.swaps[0].operations[0].link.pe))
		}
	}
}

// swapsOf appends a swap for each word. A signal that only this stream sets is guessed
// right, and so takes one round trip.
func swapsOf(swaps []swap, operations []emulated) []swap {
	byWord := func(a, b emulated) int { return cmp.Or(a.link.pe-b.link.pe, cmp.Compare(a.word(), b.word())) }
	slices.SortStableFunc(operations, byWord)
	for len(operations) > 0 {
		first, n := operations[0], 1
		for n < len(operations) && byWord(first, operations[n]) == 0 {
			n++
		}
		w := swap{operations: operations[:n]}
		if first.link.swappedAt == first.word() {
			w.guess = first.link.swapped
		}
		swaps, operations = append(swaps, w), operations[n:]
	}
	return swaps
}

// trySwaps makes one round trip, and keeps the swaps whose guess was wrong, with a better one.
func (s *stream) trySwaps() error {
	results, err := s.reserve("atomic", 8*len(s.swaps))
	if err != nil {
		return err
	}
	for i, w := range s.swaps {
		r := verbs.Request{Opcode: verbs.CompareSwap, Compare: w.guess, Operand: w.apply(), Local: results[8*i:][:8], LocalKey: s.bounce.key}
		if r.Operand == r.Compare {
			r.Compare, r.Operand = unlikely, unlikely
		}
		if err := s.post("atomic", w.operations[0].link, w.operations[0].word(), r); err != nil {
			return err
		}
	}
	left := s.swaps[:0]
	for i, w := range s.swaps {
		l := w.operations[0].link
		if err := s.await("atomic", func() bool { return l.inFlight == 0 }); err != nil {
			return err
		}
		seen := binary.NativeEndian.Uint64(results[8*i:])
		right := seen == w.guess
		w.guess = seen
		if next := w.apply(); right || next == seen { // operations that change nothing need only the read
			l.swappedAt, l.swapped = w.operations[0].word(), next
		} else {
			left = append(left, w)
		}
	}
	s.swaps = left
	return nil
}
