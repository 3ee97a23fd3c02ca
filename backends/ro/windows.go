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
	// start returns a request for a get. All else is completed by flush.
	start(op *operation) (request mpi.Handle, err error)
	test(request mpi.Handle) (done bool, err error)
	flush(t target) error
	poll() error
}

// windows is the network of a real job.
type windows struct {
	mpi.Handles
	all [2]*mpi.Window // the heap, then the control memory
}

func (w *windows) start(op *operation) (mpi.Handle, error) {
	win := w.all[op.window]
	switch op.kind {
	case put:
		return 0, win.Put(op.pe, op.offset, op.bytes())
	case get:
		return win.Get(op.pe, op.offset, op.data)
	}
	word := w.Uint64
	if op.atomic.Size == 4 {
		word = w.Uint32
	}
	if op.atomic.Op == backend.CompareSwap {
		return 0, win.CompareAndSwap(op.pe, op.offset, word, &op.operands)
	}
	ops := [...]mpi.Handle{
		backend.Fetch: w.NoOp, backend.Add: w.Sum, backend.Swap: w.Replace,
		backend.And: w.And, backend.Or: w.Or, backend.Xor: w.Xor,
	}
	return 0, win.FetchAndOp(op.pe, op.offset, word, ops[op.atomic.Op], &op.operands)
}

func (w *windows) test(request mpi.Handle) (bool, error) { return w.all[0].Test(request) }

func (w *windows) flush(t target) error { return w.all[t.window].Flush(t.pe) }

func (w *windows) poll() error { return w.all[0].Progress() }
