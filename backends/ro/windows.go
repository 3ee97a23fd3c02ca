//go:build linux

package ro

import (
	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// A target is what one flush completes: the heap or the control memory of a PE.
type target struct{ pe, window int }

// network is the engine's view of MPI. Calls must not overlap, and may never return.
type network interface {
	start(op *operation) error
	flush(t target) error
	poll() error
}

// windows is the network of a real job.
type windows struct {
	mpi.Handles
	all [2]*mpi.Window // the heap, then the control memory
}

func (w *windows) start(op *operation) error {
	win := w.all[op.window]
	switch op.kind {
	case put:
		return win.Put(op.pe, op.offset, op.bytes())
	case get:
		return win.Get(op.pe, op.offset, op.data)
	}
	s, word := op.stream, w.Uint64
	if s.atomic.Size == 4 {
		word = w.Uint32
	}
	if s.atomic.Op == backend.CompareSwap {
		return win.CompareAndSwap(op.pe, op.offset, word, &s.operands)
	}
	ops := [...]mpi.Handle{
		backend.Fetch: w.NoOp, backend.Add: w.Sum, backend.Swap: w.Replace,
		backend.And: w.And, backend.Or: w.Or, backend.Xor: w.Xor,
	}
	return win.FetchAndOp(op.pe, op.offset, word, ops[s.atomic.Op], &s.operands)
}

func (w *windows) flush(t target) error { return w.all[t.window].Flush(t.pe) }

func (w *windows) poll() error { return w.all[0].Progress() }
