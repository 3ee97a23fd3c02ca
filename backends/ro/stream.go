//go:build linux

package ro

import (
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

const (
	// inlineBytes is the most that a put copies, so that it need not wait.
	inlineBytes = 64
	// depth is the most operations that a context has outstanding.
	depth = 256
)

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
	offset uint64
	data   []byte // nil if the bytes are inline
	length int
	inline [inlineBytes]byte
}

func (op *operation) bytes() []byte {
	if op.data == nil {
		return op.inline[:op.length]
	}
	return op.data
}

// stream is a [backend.Context].
type stream struct {
	engine  *engine
	name    string
	pending atomic.Int32 // operations that are not complete; changed under the engine's mutex
	last    label

	// Of the one atomic operation that can be outstanding:
	atomic   backend.Atomic
	operands mpi.Operands
}

func (e *engine) newStream(name string) *stream { return &stream{engine: e, name: name} }

func (s *stream) operation(k kind, pe int, at backend.Address) operation {
	s.last = label{s, k, target{pe, int(at / backend.Control)}}
	return operation{label: s.last, offset: uint64(at % backend.Control)}
}

func (s *stream) submit(op *operation, later bool) error {
	if err := s.engine.submit(op); err != nil || later && s.pending.Load() < depth {
		return err
	}
	return s.Quiet()
}

func (s *stream) Put(pe int, to backend.Address, src []byte, later bool) error {
	op := s.operation(put, pe, to)
	if len(src) <= inlineBytes {
		op.length, later = copy(op.inline[:], src), true
	} else {
		op.data = src
	}
	return s.submit(&op, later)
}

func (s *stream) Get(pe int, from backend.Address, dst []byte, later bool) error {
	op := s.operation(get, pe, from)
	op.data = dst
	return s.submit(&op, later)
}

func (s *stream) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	op := s.operation(update, pe, at)
	if s.engine.ended.Load() { // a stuck worker may still have the operands
		return 0, s.engine.submit(&op)
	}
	s.atomic, s.operands = a, mpi.Operands{Value: a.Operand, Compare: a.Compare}
	if err := s.submit(&op, false); err != nil {
		return 0, err
	}
	return s.operands.Old, nil
}

func (s *stream) Quiet() error {
	if s.pending.Load() == 0 {
		return nil
	}
	return s.engine.await(s)
}

// Close does not wait: the worker completes what is outstanding in any case.
func (s *stream) Close() error { return nil }
