//go:build linux

package ro

import "github.com/rocshmem-go/rocshmem/internal/native/mpi"

// A target is what one flush completes: the heap or the control memory of a PE.
type target struct{ pe, window int }

// network is the engine's view of MPI. Calls must not overlap, and may never return.
type network interface {
	// start returns a request for a get. A put is completed by flush.
	start(pe int, t transfer) (request mpi.Handle, err error)
	test(request mpi.Handle) (done bool, err error)
	flush(t target) error
	// Send and Receive are those of [mpi.Mailbox].
	Send(pe int, message []byte) error
	Receive() ([]byte, error)
}

// mpiNetwork is the network of a real job.
type mpiNetwork struct {
	*mpi.Mailbox
	windows [2]*mpi.Window // the heap, then the control memory
}

func (n *mpiNetwork) start(pe int, t transfer) (mpi.Handle, error) {
	win := n.windows[windowOf(t.at)]
	if t.kind == get {
		return win.Get(pe, offsetOf(t.at), t.data)
	}
	return 0, win.Put(pe, offsetOf(t.at), t.data)
}

func (n *mpiNetwork) test(request mpi.Handle) (bool, error) { return n.Test(request) }

func (n *mpiNetwork) flush(t target) error { return n.windows[t.window].Flush(t.pe) }
