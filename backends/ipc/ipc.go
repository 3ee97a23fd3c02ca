//go:build linux

// Package ipc is the backend for PEs of one node. Each maps the others' heaps, so
// the host and kernels reach them with plain loads, stores and atomics.
//
// Package shmem opens it when ROCSHMEM_BACKEND is "ipc", or is empty in a job on
// one node. The other backends use it too, for the PEs that share a node.
package ipc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/cleanup"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// Check reports what this host lacks for the backend. Any Linux host can run it,
// so the answer is nil; a job also needs all its PEs on one node.
func Check(config.Config) error { return nil }

// Driver is for package shmem. Its type is internal, and may change in any release.
func Driver() backend.Driver {
	return backend.Driver{Name: config.BackendIPC, Usable: usable, Map: open}
}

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
	peers   []*peer       // by rank; nil for a PE that is not near
	heaps   []hip.Pointer // by rank; nil on the CPU platform, where kernels use the host's addresses
	desk    *desk         // for heaps in GPU memory
	cleanup cleanup.Stack
}

// open maps the memory of each PE that is near.
func open(ctx context.Context, job backend.Job) (backend.Mapper, error) {
	b := &transport{job: job, peers: make([]*peer, job.Group.Size())}
	if err := b.open(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *transport) open(ctx context.Context) error {
	job, me := b.job, b.job.Group.Rank()
	b.peers[me] = &peer{memory: [2][]byte{job.Heap.Host, job.Control.Host}}
	if region.IsGPU(job.Device) {
		b.heaps = make([]hip.Pointer, len(b.peers))
		b.heaps[me] = job.Heap.Device
	}
	offers, err := b.exchange(ctx)
	if err != nil {
		return err
	}
	for _, offer := range offers {
		if pe := offer.Ranks[0]; pe != me {
			if err := b.attach(pe, offer.Value); err != nil {
				return fmt.Errorf("mapping the heap of PE %d: %w", pe, err)
			}
		}
	}
	if job.Heap.Host != nil {
		return nil
	}
	if b.desk, err = openDesk(ctx, job); err == nil {
		b.cleanup.Push(b.desk.close)
	}
	return err
}

// exchange returns the tickets of the near PEs. They stay encoded, since another
// PE of this process may already have opened them.
func (b *transport) exchange(ctx context.Context) ([]backend.Shared[json.RawMessage], error) {
	job, group := b.job, b.job.Group
	otherProcesses := slices.ContainsFunc(job.Near, func(pe int) bool { return group.Process(pe) != group.Process(group.Rank()) })
	heap, heapErr := job.Heap.Share(job.Device, otherProcesses)
	control, controlErr := job.Control.Share(nil, otherProcesses)
	if err := errors.Join(heapErr, controlErr); err != nil {
		return nil, err
	}
	mine, err := json.Marshal([2]region.Ticket{heap, control})
	if err != nil {
		return nil, err
	}
	return backend.Share(ctx, job, "exchange of heaps", fmt.Sprint("near PE ", job.Near[0]), json.RawMessage(mine))
}

func (b *transport) attach(pe int, tickets []byte) error {
	job := b.job
	p, err := openPeer(tickets)
	if err != nil {
		return err
	}
	b.peers[pe] = p
	switch heap := p.memory[0]; {
	case (heap == nil) != (job.Heap.Host == nil):
		return errors.New("one of the two heaps is in GPU memory and the other is not; see ROCSHMEM_HIP_PLATFORM")
	case heap == nil:
		r, err := region.Open(p.heapTicket, job.Device, job.Group.Process(pe) == job.Group.Process(job.Group.Rank()))
		if err != nil {
			return err
		}
		b.heaps[pe] = r.Device
		b.cleanup.Push(r.Close)
	case b.heaps != nil:
		if b.heaps[pe], err = job.Device.Map(heap); err != nil {
			return err
		}
		b.cleanup.Push(func() error { return job.Device.Unmap(heap) })
	}
	return nil
}

// Heap implements [backend.Mapper].
func (b *transport) Heap(pe int) hip.Pointer {
	if b.heaps != nil {
		return b.heaps[pe]
	}
	return region.Address(b.Memory(pe))
}

// Memory implements [backend.Mapper].
func (b *transport) Memory(pe int) []byte {
	if b.peers[pe] == nil {
		return nil
	}
	return b.peers[pe].memory[0]
}

// Desk implements [backend.Mapper].
func (b *transport) Desk() backend.Desk {
	if b.desk == nil {
		return backend.Desk{}
	}
	return b.desk.Desk
}

// NewContext implements [backend.Mapper].
func (b *transport) NewContext() (backend.Context, error) {
	host := &hostContext{peers: b.peers}
	if b.job.Heap.Host != nil {
		return host, nil
	}
	return newGPUContext(b, host)
}

// Close implements [backend.Mapper].
func (b *transport) Close() error {
	errs := []error{b.cleanup.Run()}
	for pe, p := range b.peers {
		if p != nil && pe != b.job.Group.Rank() {
			errs = append(errs, p.close())
		}
	}
	return errors.Join(errs...)
}
