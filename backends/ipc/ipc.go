//go:build linux

// Package ipc is the backend for PEs of one node. Each maps the others' heaps, so
// the host and kernels reach them with plain loads, stores and atomics.
//
// Package shmem opens it when ROCSHMEM_BACKEND is "ipc", or is empty in a job on
// one node. The other backends use it too, for the PEs that share a node.
package ipc

import (
	"context"
	"errors"
	"fmt"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// Check reports what this host lacks for the backend. Any Linux host can run it,
// so the answer is nil; a job also needs all its PEs on one node.
func Check(config.Config) error { return nil }

func init() { backend.Register(config.BackendIPC, backend.Driver{Usable: usable, Open: open}) }

func usable(_ config.Config, group *bootstrap.Group) error {
	for pe := range group.Size() {
		if group.Host(pe) != group.Host(0) {
			return errors.New("the PEs are on more than one node")
		}
	}
	return nil
}

// transport is a [backend.Mapper].
type transport struct {
	job     backend.Job
	peers   []memory    // by rank; zero for a PE that is not near
	atomics *hip.Module // for heaps in GPU memory
}

type memory struct{ heap, control *region.Region }

// open maps the memory of each PE that is near.
func open(ctx context.Context, job backend.Job) (backend.Backend, error) {
	group, me := job.Group, job.Group.Rank()
	otherProcesses := false
	for pe := range group.Size() {
		otherProcesses = otherProcesses || job.Near[pe] && group.Process(pe) != group.Process(me)
	}
	heap, heapErr := job.Heap.Share(job.Device, otherProcesses)
	control, controlErr := job.Control.Share(nil, otherProcesses)
	if err := errors.Join(heapErr, controlErr); err != nil {
		return nil, err
	}
	tickets, err := backend.Gather(ctx, group, "exchange of heaps", [2]region.Ticket{heap, control})
	if err != nil {
		return nil, err
	}
	b := &transport{job: job, peers: make([]memory, group.Size())}
	for pe, t := range tickets {
		switch {
		case pe == me:
			b.peers[pe] = memory{job.Heap, job.Control}
		case !job.Near[pe]:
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
		if b.atomics, err = compileAtomics(job.Device); err != nil {
			return nil, errors.Join(err, b.Close())
		}
	}
	return b, nil
}

// Heap implements [backend.Mapper].
func (b *transport) Heap(pe int) hip.Pointer {
	if b.peers[pe].heap == nil {
		return 0
	}
	return b.peers[pe].heap.Device
}

// NewContext implements [backend.Backend].
func (b *transport) NewContext(string) (backend.Context, error) {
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
func (b *transport) Close() error {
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
