//go:build linux

package region

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/hip"
)

// Ticket lets another PE of the node open a region.
type Ticket struct {
	Size uint64
	// Of host memory:
	Path  string
	Inode uint64
	// Of GPU memory:
	Pointer hip.Pointer
	Handle  []byte
}

// owners maps shared GPU memory to its device, for PEs of the same process.
var owners sync.Map

// Share returns a ticket for r, which lasts until r is closed. Other processes
// can use it only if otherProcesses is true.
func (r *Region) Share(device *hip.Device, otherProcesses bool) (t Ticket, err error) {
	if r.Host != nil {
		t = Ticket{Size: r.Size, Path: fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), r.file.Fd())}
		t.Inode, err = inode(r.file)
		return t, err
	}
	owners.Store(r.Device, device)
	r.cleanup.Push(func() error { owners.Delete(r.Device); return nil })
	t = Ticket{Size: r.Size, Pointer: r.Device}
	if otherProcesses {
		t.Handle, err = device.Export(r.Device)
	}
	return t, err
}

func inode(file *os.File) (uint64, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return stat.Ino, os.NewSyscallError("fstat", err)
}

// Open maps a peer's region. Device may be nil for host memory that no kernel needs.
func Open(t Ticket, device *hip.Device, sameProcess bool) (*Region, error) {
	r := &Region{Size: t.Size}
	switch {
	case t.Path != "":
		const advice = "PEs of one node must share a user and a PID namespace, or else have different values of ROCSHMEM_BOOTSTRAP_HOSTID"
		file, err := os.OpenFile(t.Path, os.O_RDWR, 0)
		if err != nil {
			return nil, fmt.Errorf("%w; %s", err, advice)
		}
		defer file.Close()
		if n, err := inode(file); err != nil || n != t.Inode {
			return nil, fmt.Errorf("%s is some other file; %s", t.Path, advice)
		}
		return r.mapFile(file, device)
	case sameProcess:
		owner, _ := owners.Load(t.Pointer)
		peer, ok := owner.(*hip.Device)
		if !ok {
			return nil, os.ErrClosed
		}
		r.Device = t.Pointer
		return r, device.EnablePeerAccess(peer)
	}
	p, err := device.Import(t.Handle)
	if err != nil {
		return nil, err
	}
	r.Device = p
	r.cleanup.Push(func() error { return device.Unimport(p) })
	return r, nil
}
