//go:build linux

// Package gda is the backend for RDMA networks, InfiniBand and RoCE. A context
// connects a reliable queue pair to a PE when it first needs one, and the host
// rings its doorbell.
//
// A NIC's atomics are atomic only among themselves, so all those on a heap must go
// through its owner's NIC, the owner's included.
//
// Package shmem opens it when ROCSHMEM_BACKEND is "gda", or is empty in a job on
// several nodes that all pass [Check].
package gda

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
)

// Driver is for package shmem. Its type is internal, and may change in any release.
func Driver() backend.Driver {
	return backend.Driver{
		Name:    config.BackendGDA,
		Usable:  func(cfg config.Config, _ *bootstrap.Group) error { return Check(cfg) },
		Connect: open,
		Queue: func(cfg config.Config) backend.QueueOptions {
			return backend.QueueOptions{Depth: int(cfg.GDA.SQSize), OnHost: true, Buffers: int(cfg.MaxWFBuffers), Pause: -1}
		},
	}
}

// transport is a [backend.Network].
type transport struct {
	job    backend.Job
	nic    string
	device device
	ports  []verbs.Port // stream i uses number i modulo their count
	memory keys
	// depth limits the requests in flight to one PE, and completions those to all.
	depth, completions int

	mutex     sync.Mutex
	streams   []*stream
	taken     int   // how many of them NewStream has handed out
	answering queue // of the pairs that other PEs send to; nil once closed
}

// keys is a PE's registered memory.
type keys struct {
	Heap, Control verbs.Memory
	// Bulk is the heap again, with relaxed ordering if the settings ask for it.
	Bulk verbs.Memory
}

// open registers the job's memory, which must be the host's.
func open(ctx context.Context, job backend.Job) (backend.Network, error) {
	gpus, mine, err := neighbours(ctx, job)
	if err != nil {
		return nil, err
	}
	nic, d, err := findNIC(job.Config, gpus, mine)
	if err != nil {
		return nil, err
	}
	return openOn(ctx, job, nic, d)
}

// openOn takes the device over.
func openOn(ctx context.Context, job backend.Job, nic topology.NIC, d device) (backend.Network, error) {
	b := &transport{job: job, nic: nic.Name, device: d, depth: int(job.Config.GDA.SQSize)}
	b.completions = min(pinned.CompletionsPerDepth*b.depth, d.Limits().Completions)
	if err := b.start(ctx, nic); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", nic.Name, err), b.Close())
	}
	return b, nil
}

func (b *transport) start(ctx context.Context, nic topology.NIC) (err error) {
	if b.ports, err = usablePorts(b.device, nic, b.job.Config); err != nil {
		return err
	}
	if err := b.registerJob(); err != nil {
		return err
	}
	if b.answering, err = b.device.NewQueue(1); err != nil {
		return err
	}
	b.job.Group.Relay().OnQuestion(b.accept)

	// This also keeps each PE from asking for a connection before all can answer.
	layers, err := backend.Share(ctx, b.job, "exchange of link layers", backend.Everyone, b.ports[0].Ethernet)
	if err != nil {
		return err
	}
	if len(layers) > 1 {
		return fmt.Errorf("of PE %d and PE %d, one is on InfiniBand and the other on RoCE; choose with ROCSHMEM_HCA_LIST", layers[0].Ranks[0], layers[1].Ranks[0])
	}

	// A pair that the device refuses should fail the start, not the first put.
	first, err := b.addStream()
	if err != nil {
		return err
	}
	own, err := first.connect(b.job.Group.Rank())
	if err != nil {
		return err
	}
	if state, err := own.pair.Query(); err == nil {
		b.job.Log.Info("queue pairs", "nic", b.nic, "port", state.Port, "gid_index", b.ports[0].GIDIndex,
			"depth", state.Depth, "traffic_class", state.TrafficClass)
	}
	return nil
}

func (b *transport) registerJob() (err error) {
	const heap = "the heap (ROCSHMEM_HEAP_SIZE)"
	m := &b.memory
	if m.Heap, err = b.register(heap, b.job.Heap.Host, verbs.Shared); err != nil {
		return err
	}
	m.Bulk = m.Heap
	if b.job.Config.GDA.PCIeRelaxedOrdering {
		if m.Bulk, err = b.register(heap+" again, with relaxed ordering", b.job.Heap.Host, verbs.Shared|verbs.Relaxed); err != nil {
			return err
		}
	}
	m.Control, err = b.register("the control memory", b.job.Control.Host, verbs.Shared)
	return err
}

func (b *transport) register(what string, memory []byte, access verbs.Access) (verbs.Memory, error) {
	m, err := b.device.Register(memory, access)
	if err != nil {
		err = fmt.Errorf("registering %v for %s: %w; the limit on locked memory (ulimit -l) must allow it", envvar.Size(len(memory)), what, err)
	}
	return m, err
}

func (b *transport) addStream() (*stream, error) {
	q, err := b.device.NewQueue(b.completions)
	if err != nil {
		return nil, err
	}
	s := &stream{backend: b, queue: q, index: len(b.streams), links: map[int]*link{}}
	b.streams = append(b.streams, s)
	return s, nil
}

// NewStream implements [backend.Network].
func (b *transport) NewStream(name string) (backend.Stream, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.taken == len(b.streams) {
		if _, err := b.addStream(); err != nil {
			return nil, fmt.Errorf("%s on %s: %w", name, b.nic, err)
		}
	}
	s := b.streams[b.taken]
	s.name = name
	b.taken++
	return s, nil
}

// Close implements [backend.Network]. The PEs must be done with each other's memory.
func (b *transport) Close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.answering = nil
	errs := []error{b.device.Close()}
	for _, s := range b.streams {
		errs = append(errs, s.bounce.close())
	}
	return errors.Join(errs...)
}
