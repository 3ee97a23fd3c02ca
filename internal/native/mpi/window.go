//go:build linux

package mpi

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// oneSided holds MPI-3's one-sided functions. The frequent ones are addresses,
// since a call through a function variable costs reflection and allocations.
type oneSided struct {
	queryThread      func(level *int32) int32
	create           func(base *byte, size uintptr, unit int32, info, comm Handle, win *Handle) int32
	setWinErrhandler func(win, handler Handle) int32
	lockAll          func(mode int32, win Handle) int32
	unlockAll        func(win Handle) int32
	free             func(win *Handle) int32

	put, get, test, fetchAndOp, compareAndSwap, flush, iprobe uintptr
}

func (o *oneSided) bind(l *Library) error {
	return l.Bind(map[string]any{
		"MPI_Query_thread":       &o.queryThread,
		"MPI_Win_create":         &o.create,
		"MPI_Win_set_errhandler": &o.setWinErrhandler,
		"MPI_Win_lock_all":       &o.lockAll,
		"MPI_Win_unlock_all":     &o.unlockAll,
		"MPI_Win_free":           &o.free,
		"MPI_Put":                &o.put,
		"MPI_Rget":               &o.get,
		"MPI_Test":               &o.test,
		"MPI_Fetch_and_op":       &o.fetchAndOp,
		"MPI_Compare_and_swap":   &o.compareAndSwap,
		"MPI_Win_flush":          &o.flush,
		"MPI_Iprobe":             &o.iprobe,
	})
}

// Window is memory that all ranks may access at any time.
//
// Any thread may call its methods, but only one at a time among all the windows
// of a process. Each call may block for ever if a rank is gone. Buffers must not
// be on a goroutine's stack, and must stay alive and untouched until Flush.
type Window struct {
	oneSided
	world  *World
	handle Handle

	args    [9]uintptr // of the call in progress, which so allocates nothing
	request Handle
	found   int32
	status  [statusWords]uint64
}

// NewWindow exposes memory, which must not be Go's. It is collective, and belongs
// inside [World.Do].
func (w *World) NewWindow(memory []byte) (*Window, error) {
	defer keepSignals()()
	win := &Window{world: w}
	if err := win.bind(w.Library); err != nil {
		return nil, err
	}
	var level int32
	win.queryThread(&level)
	if level < threadSerialized {
		return nil, errors.New("MPI runs with less than MPI_THREAD_SERIALIZED; start it with MPI_Init_thread")
	}
	if err := w.Check("MPI_Win_create", win.create(&memory[0], uintptr(len(memory)), 1, w.InfoNull, w.Comm, &win.handle)); err != nil {
		if w.ABI == OpenMPI {
			err = fmt.Errorf("%w; without RDMA or shared memory, give mpirun --mca osc pt2pt (Open MPI 4) or --mca pml ob1 --mca osc ^ucx (Open MPI 5)", err)
		}
		return nil, err
	}
	if err := w.Check("MPI_Win_set_errhandler", win.setWinErrhandler(win.handle, w.ErrorsReturn)); err != nil {
		return nil, err
	}
	return win, w.Check("MPI_Win_lock_all", win.lockAll(w.ABI.modeNoCheck(), win.handle))
}

// Free is collective, and belongs inside [World.Do].
func (w *Window) Free() error {
	if err := w.world.Check("MPI_Win_unlock_all", w.unlockAll(w.handle)); err != nil {
		return err
	}
	return w.world.Check("MPI_Win_free", w.free(&w.handle))
}

func (w *Window) call(name string, function uintptr, args ...uintptr) error {
	code, _, _ := purego.SyscallN(function, w.args[:copy(w.args[:], args)]...)
	return w.world.Check(name, int32(code))
}

func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// MaxTransfer is the most bytes in one Put or Get, whose count is a C int.
const MaxTransfer = 1 << 30

// Put starts to write src at an offset of a rank's window.
func (w *Window) Put(rank int, offset uint64, src []byte) error {
	n, bytes := uintptr(len(src)), uintptr(w.world.Byte)
	return w.call("MPI_Put", w.put, address(&src[0]), n, bytes, uintptr(rank), uintptr(offset), n, bytes, uintptr(w.handle))
}

// Get starts to fill dst from an offset of a rank's window. Pass the request to
// Test until it is done.
func (w *Window) Get(rank int, offset uint64, dst []byte) (request Handle, err error) {
	n, bytes := uintptr(len(dst)), uintptr(w.world.Byte)
	w.request = 0
	err = w.call("MPI_Rget", w.get, address(&dst[0]), n, bytes, uintptr(rank), uintptr(offset), n, bytes, uintptr(w.handle), address(&w.request))
	return w.request, err
}

// Test reports whether a request is done, and then frees it. It does not wait.
func (w *Window) Test(request Handle) (bool, error) {
	w.request, w.found = request, 0
	err := w.call("MPI_Test", w.test, address(&w.request), address(&w.found), address(&w.status))
	return w.found != 0, err
}

// Operands are the buffers of an atomic operation. One on four bytes uses the low
// halves, which come first on the machines that this package runs on.
type Operands struct{ Value, Compare, Old uint64 }

// FetchAndOp starts to apply op to a word, which is Uint32 or Uint64.
func (w *Window) FetchAndOp(rank int, offset uint64, word, op Handle, o *Operands) error {
	if w.world.botchesBitwise(word, op) {
		return w.bitwiseBySwap(rank, offset, op, o)
	}
	return w.call("MPI_Fetch_and_op", w.fetchAndOp, address(&o.Value), address(&o.Old),
		uintptr(word), uintptr(rank), uintptr(offset), uintptr(op), uintptr(w.handle))
}

// CompareAndSwap starts to replace a word, if it equals o.Compare.
func (w *Window) CompareAndSwap(rank int, offset uint64, word Handle, o *Operands) error {
	return w.call("MPI_Compare_and_swap", w.compareAndSwap, address(&o.Value), address(&o.Compare), address(&o.Old),
		uintptr(word), uintptr(rank), uintptr(offset), uintptr(w.handle))
}

// Flush completes all that was started on a rank's window.
func (w *Window) Flush(rank int) error {
	return w.call("MPI_Win_flush", w.flush, uintptr(rank), uintptr(w.handle))
}

// Progress lets MPI serve other ranks' operations on all windows. MPI has no call
// for that, so it looks for a message that never comes.
func (w *Window) Progress() error {
	return w.call("MPI_Iprobe", w.iprobe, uintptr(w.world.Rank), 0, uintptr(w.world.Comm), address(&w.found), address(&w.status))
}
