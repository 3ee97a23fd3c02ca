//go:build linux

package shmem

import (
	"fmt"
	"math"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// Put copies src into PE pe's elements, from index on. When it returns, src may be
// reused. The data has arrived after the next Quiet or barrier.
func (b Buffer[T]) Put(pe, index int, src []T) error { return b.put(pe, index, src, false) }

// PutNBI is Put, except that src must stay as it is until the next Quiet or barrier.
func (b Buffer[T]) PutNBI(pe, index int, src []T) error { return b.put(pe, index, src, true) }

func (b Buffer[T]) put(pe, index int, src []T, later bool) error {
	at, err := b.locate("put", pe, index, len(src))
	if err != nil {
		return err
	}
	b.c.record(synclog.Put, uint64(pe), uint64(at), uint64(len(src)*region.SizeOf[T]()))
	return b.c.userPut(pe, at, region.Bytes(src), later)
}

// Get fills dst from PE pe's elements, from index on.
func (b Buffer[T]) Get(pe, index int, dst []T) error { return b.get(pe, index, dst, false) }

// GetNBI is Get, except that dst is filled only after the next Quiet or barrier.
func (b Buffer[T]) GetNBI(pe, index int, dst []T) error { return b.get(pe, index, dst, true) }

func (b Buffer[T]) get(pe, index int, dst []T, later bool) error {
	at, err := b.locate("get", pe, index, len(dst))
	if err != nil {
		return err
	}
	b.c.record(synclog.Get, uint64(pe), uint64(at), uint64(len(dst)*region.SizeOf[T]()))
	return b.c.userGet(pe, at, region.Bytes(dst), later)
}

// PutBuffer is Put from this PE's own elements of src. On a GPU the data stays there.
func (b Buffer[T]) PutBuffer(pe, index int, src Buffer[T]) error {
	return b.withBuffer("put", pe, index, src, mover.userPut)
}

// GetBuffer is Get into this PE's own elements of dst. On a GPU the data stays there.
func (b Buffer[T]) GetBuffer(pe, index int, dst Buffer[T]) error {
	return b.withBuffer("get", pe, index, dst, mover.userGet)
}

func (b Buffer[T]) withBuffer(call string, pe, index int, own Buffer[T], move func(m mover, pe int, there, here backend.Address, bytes uint64) error) error {
	at, err := b.locate(call, pe, index, own.n)
	if err != nil {
		return err
	}
	if err := own.usableBy(b.c.pe); err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	if pe == b.c.pe.rank && at != own.at && overlap(at, own.bytes(), own.at, own.bytes()) {
		return fmt.Errorf("%s: %w: the buffers overlap in part", call, ErrArgument)
	}
	m := mover{b.c, b.c.pe.gpuOccupied()}
	if err := move(m, pe, at, own.at, own.bytes()); err != nil {
		return err
	}
	if err := m.wait(); err != nil {
		return err
	}
	return b.c.flush()
}

// Store is Put for one value.
func (b Buffer[T]) Store(pe, index int, value T) error {
	at, err := b.locate("put", pe, index, 1)
	if err != nil {
		return err
	}
	b.c.record(synclog.Put, uint64(pe), uint64(at), uint64(region.SizeOf[T]()))
	return b.c.userPut(pe, at, region.Bytes(single(b.c, value)), false)
}

// Load is Get for one value.
func (b Buffer[T]) Load(pe, index int) (T, error) {
	at, err := b.locate("get", pe, index, 1)
	if err != nil {
		return 0, err
	}
	b.c.record(synclog.Get, uint64(pe), uint64(at), uint64(region.SizeOf[T]()))
	value := single[T](b.c, 0)
	err = b.c.userGet(pe, at, region.Bytes(value), false)
	return value[0], err
}

// SignalOp is how a signal changes its word.
type SignalOp int

// The ways to signal.
const (
	SignalSet SignalOp = iota
	SignalAdd
)

// PutSignal is Put, followed by an atomic change to the first element of signal on
// the same PE. Whoever sees that change also sees the data.
func (b Buffer[T]) PutSignal(pe, index int, src []T, signal Buffer[uint64], op SignalOp, value uint64) error {
	to, err := b.locate("put", pe, index, len(src))
	if err != nil {
		return err
	}
	at, err := signal.On(b.c).locate("signal", pe, 0, 1)
	if err != nil {
		return err
	}
	change := backend.Atomic{Op: backend.Swap, Size: 8, Operand: value}
	if op == SignalAdd {
		change.Op = backend.Add
	} else if op != SignalSet {
		return fmt.Errorf("signal: %w: operation %d", ErrArgument, op)
	}
	b.c.record(synclog.Put, uint64(pe), uint64(to), uint64(len(src)*region.SizeOf[T]()))
	if b.c.pe.sanitizer != nil {
		b.c.record(synclog.Signal, uint64(pe), uint64(at), value)
		return b.c.sanitizedPutSignal(pe, to, region.Bytes(src), at, change)
	}
	if err := b.c.start(pe, to, region.Bytes(src)); err != nil {
		return err
	}
	if err := b.c.fence(); err != nil {
		return err
	}
	b.c.record(synclog.Signal, uint64(pe), uint64(at), value)
	if op == SignalSet && b.c.pe.memory.Host == nil { // a GPU copies a word whole, and needs no room for that
		return b.c.put(pe, at, region.Bytes(single(b.c, value)), false)
	}
	_, err = b.c.atomic(pe, at, change) // which completes the put too
	return err
}

// Cmp compares an element with a value.
type Cmp int

// The comparisons, in the order of rocSHMEM's.
const (
	EQ Cmp = iota
	NE
	GT
	GE
	LT
	LE
)

func holds[T Number](a T, c Cmp, b T) bool {
	switch c {
	case EQ:
		return a == b
	case NE:
		return a != b
	case GT:
		return a > b
	case GE:
		return a >= b
	case LT:
		return a < b
	}
	return a <= b
}

// WaitUntil waits until this PE's element at index compares so with value, and
// returns the element.
func (b Buffer[T]) WaitUntil(index int, c Cmp, value T) (T, error) {
	at, err := b.locate("wait", b.self(), index, 1)
	if err != nil {
		return 0, err
	}
	if c < EQ || c > LE {
		return 0, fmt.Errorf("wait: %w: comparison %d", ErrArgument, c)
	}
	b.recordWait(synclog.Wait, at, c, value)
	if err := b.c.flush(); err != nil {
		return 0, err
	}
	pe, seen := b.c.pe, single[T](b.c, 0)
	var spin watch.Spin
	for {
		if pe.memory.Host != nil { // a whole word, since only words are read atomically
			b.c.scratch[0] = region.Word64(pe.memory.Host, uint64(at&^7)).Load() >> (at & 7 * 8)
		} else if err := b.c.get(pe.rank, at, region.Bytes(seen), false); err != nil {
			return 0, err
		} else {
			spin.Slow()
		}
		if holds(seen[0], c, value) {
			b.recordWait(synclog.WaitEnd, at, c, value)
			if pe.sanitizer != nil {
				return sanitizedWait(b.c, at, c, value, seen[0]), nil
			}
			return seen[0], nil
		}
		if cause := pe.watch.Pause(&spin); cause != nil {
			return seen[0], pe.watch.EndedWith(fmt.Errorf("wait: element %d is %v, and the wait never saw it %s %v (%w), called at %v; that is %s",
				index, seen[0], synclog.Comparison(uint64(c)), value, cause, b.c.sites.Caller(), pe.element(uint64(at))))
		}
	}
}

func (b Buffer[T]) recordWait(kind synclog.Kind, at backend.Address, c Cmp, value T) {
	if b.c.pe.events.Load() == nil {
		return
	}
	bits := uint64(value)
	if isFloat[T]() {
		bits = math.Float64bits(float64(value))
	}
	b.c.record(kind, uint64(at), condition[T](c), bits)
}

// condition is a comparison together with the kind of number that it is on, as kernels give it.
func condition[T Number](c Cmp) uint64 {
	notation := synclog.Unsigned
	if isFloat[T]() {
		notation = synclog.Double
	} else if isSigned[T]() {
		notation = synclog.Signed
	}
	return uint64(c) + 8*uint64(notation)
}

func (b Buffer[T]) self() int {
	if b.c == nil {
		return 0
	}
	return b.c.pe.rank
}
