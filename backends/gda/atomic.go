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

func (s *stream) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	switch {
	case a.Size == 8 && a.Op == backend.Add:
		return s.native(pe, at, verbs.FetchAdd, 0, a.Operand)
	case a.Size == 8 && a.Op == backend.CompareSwap:
		return s.native(pe, at, verbs.CompareSwap, a.Compare, a.Operand)
	}
	// NICs have no others, so swap the little-endian word that holds the value.
	shift := 8 * (at % 8)
	mask := ^uint64(0) >> (64 - 8*a.Size) << shift
	at -= at % 8
	var spin watch.Spin
	word, err := s.native(pe, at, verbs.CompareSwap, unlikely, unlikely)
	for err == nil {
		old, expected := word&mask>>shift, word
		next := word&^mask | a.Apply(old)<<shift&mask
		if next == word {
			return old, nil
		}
		if word, err = s.native(pe, at, verbs.CompareSwap, expected, next); err != nil || word == expected {
			return old, err
		}
		if cause := s.backend.job.Watch.Pause(&spin); cause != nil {
			err = s.fail(cause, "atomic", fmt.Sprintf("the word on PE %d kept changing", pe))
		}
	}
	return 0, err
}

// native has the PE's NIC do one of its own atomics, and returns the old value.
func (s *stream) native(pe int, at backend.Address, opcode verbs.Opcode, compare, operand uint64) (uint64, error) {
	result, err := s.reserve("atomic", 8)
	if err == nil {
		err = s.post("atomic", pe, at, verbs.Request{Opcode: opcode, Local: result, LocalKey: s.bounce.key, Compare: compare, Operand: operand})
	}
	if err == nil {
		err = s.await("atomic", func() bool { return s.inFlight[pe] == 0 })
	}
	if err != nil {
		return 0, err
	}
	return binary.NativeEndian.Uint64(result), nil
}
