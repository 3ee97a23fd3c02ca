//go:build linux

package mpi

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A sigaction has room for the kernel's struct, whose layout does not matter here.
type sigaction [8]uint64

// sigsetBytes is the size of the kernel's sigset_t.
const sigsetBytes = 8

// keepSignals returns a function that puts back the present handlers of the
// signals that Go cannot do without. MPI and its transports install their own,
// to print a backtrace.
func keepSignals() (restore func()) {
	saved := map[unix.Signal]*sigaction{}
	for _, sig := range []unix.Signal{
		unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGABRT,
		unix.SIGURG, unix.SIGPIPE, unix.SIGHUP, unix.SIGINT, unix.SIGTERM,
	} {
		if old := new(sigaction); swapAction(sig, nil, old) {
			saved[sig] = old
		}
	}
	return func() {
		for sig, action := range saved {
			swapAction(sig, action, nil)
		}
	}
}

func swapAction(sig unix.Signal, action, old *sigaction) bool {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig),
		uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)), sigsetBytes, 0, 0)
	return errno == 0
}
