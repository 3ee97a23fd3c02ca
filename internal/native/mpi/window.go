//go:build linux

package mpi

import (
	"errors"
	"fmt"
)

// oneSided holds MPI-3's one-sided functions. The frequent ones are addresses, for a caller.
type oneSided struct {
	queryThread      func(level *int32) int32
	create           func(base *byte, size uintptr, unit int32, info, comm Handle, win *Handle) int32
	setWinErrhandler func(win, handler Handle) int32
	lockAll          func(mode int32, win Handle) int32
	unlockAll        func(win Handle) int32
	free             func(win *Handle) int32

	put, get, flush uintptr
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
		"MPI_Win_flush":          &o.flush,
	})
}

// Window is memory that all ranks may access at any time.
//
// Any thread may call its methods, but only one at a time among all the windows
// of a process. Each call may block for ever if a rank is gone. Buffers must not
// be on a goroutine's stack, and must stay alive and untouched until Flush.
type Window struct {
	oneSided
	caller
	handle Handle
}

// NewWindow exposes memory, which must not be Go's. It is collective, and belongs
// inside [World.Do].
func (w *World) NewWindow(memory []byte) (*Window, error) {
	defer keepSignals()()
	win := &Window{caller: caller{world: w}}
	if err := errors.Join(win.bind(w.Library), w.Bind(map[string]any{"MPI_Test": &win.test})); err != nil {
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

// Flush completes all that was started on a rank's window.
func (w *Window) Flush(rank int) error {
	return w.call("MPI_Win_flush", w.flush, uintptr(rank), uintptr(w.handle))
}
