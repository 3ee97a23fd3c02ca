//go:build linux

// Package ipc is the backend for PEs of one node. Each maps the others' heaps, so
// the host and kernels reach them with plain loads, stores and atomics.
package ipc

import (
	"context"
	"errors"
	"fmt"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// Backend holds the mapped heaps.
type Backend struct {
	job     backend.Job
	peers   []memory    // by rank; zero for a PE that is not near
	atomics *hip.Module // for heaps in GPU memory
}

type memory struct{ heap, control *region.Region }

// Open maps the heap of each PE for which near is true. A PE is always near itself.
func Open(ctx context.Context, job backend.Job, near func(pe int) bool) (*Backend, error) {
	group, me := job.Group, job.Group.Rank()
	abroad := false
	for pe := range group.Size() {
		abroad = abroad || near(pe) && group.Process(pe) != group.Process(me)
	}
	heap, heapErr := job.Heap.Share(job.Device, abroad)
	control, controlErr := job.Control.Share(nil, abroad)
	if err := errors.Join(heapErr, controlErr); err != nil {
		return nil, err
	}
	tickets, err := backend.Gather(ctx, group, "exchange of heaps", [2]region.Ticket{heap, control})
	if err != nil {
		return nil, err
	}
	b := &Backend{job: job, peers: make([]memory, group.Size())}
	for pe, t := range tickets {
		switch {
		case pe == me:
			b.peers[pe] = memory{job.Heap, job.Control}
		case !near(pe):
		case (t[0].Path == "") != (heap.Path == ""):
			err = errors.New("one of the two heaps is in GPU memory and the other is not; see ROCSHMEM_HIP_PLATFORM")
		default:
			same := group.Process(pe) == group.Process(me)
			if b.peers[pe].heap, err = region.Open(t[0], job.Device, same); err == nil {
				b.peers[pe].control, err = region.Open(t[1], nil, same)
			}
		}
		if err != nil {
			return nil, errors.Join(fmt.Errorf("mapping the heap of PE %d: %w", pe, err), b.Close())
		}
	}
	if job.Heap.Host == nil {
		// Loading a module later could wait for a kernel that waits for this PE.
		if b.atomics, err = job.Device.Compile(hip.Source{Name: "atomic.hip", Code: atomicKernel}); err != nil {
			return nil, errors.Join(err, b.Close())
		}
	}
	return b, nil
}

// Heap returns where kernels find the heap of a PE, or 0 if it is not near.
func (b *Backend) Heap(pe int) hip.Pointer {
	if b.peers[pe].heap == nil {
		return 0
	}
	return b.peers[pe].heap.Device
}

// NewContext implements [backend.Backend].
func (b *Backend) NewContext(string) (backend.Context, error) {
	host := &hostContext{memory: make([][2][]byte, len(b.peers))}
	for pe, m := range b.peers {
		if m.heap != nil {
			host.memory[pe] = [2][]byte{m.heap.Host, m.control.Host}
		}
	}
	if b.job.Heap.Host != nil {
		return host, nil
	}
	return newGPUContext(b, host)
}

// Close implements [backend.Backend].
func (b *Backend) Close() error {
	var errs []error
	for pe, m := range b.peers {
		if pe != b.job.Group.Rank() {
			errs = append(errs, m.heap.Close(), m.control.Close())
		}
	}
	if b.atomics != nil {
		errs = append(errs, b.atomics.Close())
	}
	return errors.Join(errs...)
}
