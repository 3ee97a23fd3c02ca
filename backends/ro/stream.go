//go:build linux

package ro

import (
	"encoding/binary"
	"fmt"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

type kind uint8

const (
	put kind = iota
	get
	update
)

// depth is the most operations that a context has outstanding.
const depth = 256

// A label says what an operation is, for errors.
type label struct {
	stream *stream
	kind   kind
	target
}

func (l label) String() string {
	return fmt.Sprintf("%s: %s PE %d", l.stream.name, [...]string{"put to", "get from", "atomic on"}[l.kind], l.pe)
}

type operation struct {
	label
	fences uint64 // how many its stream had before it
	offset uint64
	data   []byte // of an atomic: where the old value goes; of a put: nil if the bytes are inline
	length int
	inline [backend.CopiedBytes]byte

	atomic   backend.Atomic
	operands mpi.Operands
}

func (op *operation) bytes() []byte {
	if op.data == nil {
		return op.inline[:op.length]
	}
	return op.data
}

// stream is a [backend.Stream].
type stream struct {
	engine  *engine
	name    string
	pending atomic.Int32 // operations that are not complete; changed under the engine's mutex
	last    label
	fences  uint64
	old     [8]byte // the result of Atomic
}

func (e *engine) newStream(name string) *stream { return &stream{engine: e, name: name} }

func (s *stream) operation(k kind, pe int, at backend.Address) operation {
	s.last = label{s, k, target{pe, int(at / backend.Control)}}
	return operation{label: s.last, fences: s.fences, offset: uint64(at % backend.Control)}
}

func (s *stream) submit(op *operation, later bool) error {
	if err := s.engine.submit(op); err != nil || later && s.pending.Load() < depth {
		return err
	}
	return s.Quiet()
}

func (s *stream) Put(pe int, to backend.Address, src []byte, later bool) error {
	op := s.operation(put, pe, to)
	if len(src) > len(op.inline) {
		return s.transfer(&op, src, later)
	}
	op.length = copy(op.inline[:], src)
	return s.submit(&op, true)
}

func (s *stream) Get(pe int, from backend.Address, dst []byte, later bool) error {
	op := s.operation(get, pe, from)
	return s.transfer(&op, dst, later)
}

// transfer submits op for each piece of data that one call of MPI can carry.
func (s *stream) transfer(op *operation, data []byte, later bool) error {
	for len(data) > 0 {
		n := min(len(data), s.engine.maxTransfer)
		op.data, data = data[:n], data[n:]
		if err := s.submit(op, later || len(data) > 0); err != nil {
			return err
		}
		op.offset += uint64(n)
	}
	return nil
}

func (s *stream) StartAtomic(pe int, at backend.Address, a backend.Atomic, old []byte) error {
	op := s.operation(update, pe, at)
	op.atomic, op.operands, op.data = a, mpi.Operands{Value: a.Operand, Compare: a.Compare}, old
	return s.submit(&op, true)
}

func (s *stream) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	if err := s.StartAtomic(pe, at, a, s.old[:]); err != nil {
		return 0, err
	}
	if err := s.Quiet(); err != nil {
		return 0, err
	}
	return binary.NativeEndian.Uint64(s.old[:]), nil
}

// Fence leaves it to the worker to flush between the operations on either side.
func (s *stream) Fence() { s.fences++ }

func (s *stream) Test() (bool, error) {
	if s.pending.Load() > 0 && !s.engine.ended.Load() {
		return false, nil
	}
	err := s.Quiet()
	return err == nil, err
}

func (s *stream) Quiet() error {
	if s.pending.Load() == 0 {
		return nil
	}
	return s.engine.await(s)
}

// Close does not wait: the worker completes what is outstanding in any case.
func (s *stream) Close() error { return nil }
