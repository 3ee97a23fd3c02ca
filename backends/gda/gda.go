//go:build linux

// Package gda is the backend for RDMA networks, InfiniBand and RoCE. Each context
// has a reliable queue pair to every PE, and the host rings its doorbell.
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
	"math"
	"sync"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

func init() {
	backend.Register(config.BackendGDA, backend.Driver{
		Usable: func(cfg config.Config, _ *bootstrap.Group) error { return Check(cfg) },
		Open:   open,
		Queue: func(cfg config.Config) backend.QueueOptions {
			return backend.QueueOptions{Depth: int(cfg.GDA.SQSize), OnHost: true, Buffers: int(cfg.MaxWFBuffers), Pause: -1}
		},
	})
}

type transport struct {
	job    backend.Job
	nic    string
	device device
	peers  []endpoint // by rank
	heap   verbs.Memory
	// depth limits the requests in flight to one PE, and completions those to all.
	depth, completions int
	maxMessage         int

	mutex   sync.Mutex
	streams []*stream // one for each context
}

// endpoint is what a PE tells the others, so that they can connect to it.
type endpoint struct {
	Memory [2]verbs.Memory // the heap, then the control memory
	Reads  uint8
	Ports  []verbs.Port // context i uses number i modulo their count
	Pairs  [][]uint32   // by context, then by rank
}

func (c endpoint) port(context int) verbs.Port { return c.Ports[context%len(c.Ports)] }

// open registers the job's memory, which must be the host's, and connects the queue
// pairs of all its contexts.
func open(ctx context.Context, job backend.Job) (backend.Backend, error) {
	gpus, mine, err := neighbours(ctx, job)
	if err != nil {
		return nil, err
	}
	nic, d, err := openNIC(job.Config, gpus, mine)
	if err != nil {
		return nil, err
	}
	return openOn(ctx, job, nic, d)
}

// openOn takes the device over.
func openOn(ctx context.Context, job backend.Job, nic topology.NIC, d device) (backend.Backend, error) {
	b := &transport{job: job, nic: nic.Name, device: d, depth: int(job.Config.GDA.SQSize), maxMessage: math.MaxInt32}
	mine, err := b.prepare(nic)
	if err == nil {
		err = b.connect(ctx, mine)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", nic.Name, err), b.Close())
	}
	if state, err := b.streams[0].queue.Query(0); err == nil {
		job.Log.Info("queue pairs", "nic", b.nic, "port", state.Port, "gid_index", mine.Ports[0].GIDIndex,
			"depth", state.Depth, "traffic_class", state.TrafficClass)
	}
	return b, nil
}

func (b *transport) prepare(nic topology.NIC) (mine endpoint, err error) {
	job, limits, size := b.job, b.device.Limits(), b.job.Group.Size()
	if mine.Ports, err = usablePorts(b.device, nic, job.Config); err != nil {
		return mine, err
	}
	if job.Contexts*size > limits.Pairs {
		return mine, fmt.Errorf("%d contexts to %d PEs need more than the device's %d queue pairs; lower ROCSHMEM_MAX_NUM_CONTEXTS",
			job.Contexts, size, limits.Pairs)
	}
	access := verbs.Shared
	if job.Config.GDA.PCIeRelaxedOrdering {
		access |= verbs.Relaxed
	}
	if b.heap, err = b.register("the heap (ROCSHMEM_HEAP_SIZE)", job.Heap.Host, access); err != nil {
		return mine, err
	}
	// A flag in the control memory announces data, so it must never overtake it.
	control, err := b.register("the control memory", job.Control.Host, verbs.Shared)
	if err != nil {
		return mine, err
	}
	mine.Memory, mine.Reads = [2]verbs.Memory{b.heap, control}, limits.Reads
	b.completions = min(b.depth*size, limits.Completions)
	for i := range job.Contexts {
		q, err := b.device.NewQueue(verbs.Shape{Port: mine.port(i), Pairs: size, Depth: b.depth, Completions: b.completions})
		if err != nil {
			return mine, fmt.Errorf("making %d queue pairs of %d entries: %w; lower ROCSHMEM_GDA_SQ_SIZE or ROCSHMEM_MAX_NUM_CONTEXTS",
				job.Contexts*size, b.depth, err)
		}
		numbers := make([]uint32, size)
		for pe := range numbers {
			numbers[pe] = q.Number(pe)
		}
		mine.Pairs = append(mine.Pairs, numbers)
		b.streams = append(b.streams, &stream{backend: b, queue: q, inFlight: make([]int, size)})
	}
	return mine, nil
}

func (b *transport) register(what string, memory []byte, access verbs.Access) (verbs.Memory, error) {
	m, err := b.device.Register(memory, access)
	if err != nil {
		err = fmt.Errorf("registering %v for %s: %w; the limit on locked memory (ulimit -l) must allow it", envvar.Size(len(memory)), what, err)
	}
	return m, err
}

func (b *transport) connect(ctx context.Context, mine endpoint) (err error) {
	group := b.job.Group
	if b.peers, err = backend.Gather(ctx, group, "exchange of queue pairs", mine); err != nil {
		return err
	}
	for pe, peer := range b.peers {
		for i, s := range b.streams {
			route := verbs.Route{Port: peer.port(i), Number: peer.Pairs[i][group.Rank()], Reads: min(mine.Reads, peer.Reads)}
			if route.Port.Ethernet != mine.port(i).Ethernet {
				return fmt.Errorf("of this PE and PE %d, one is on InfiniBand and the other on RoCE; choose with ROCSHMEM_HCA_LIST", pe)
			}
			if route.Port.Ethernet {
				route.TrafficClass = b.job.Config.GDA.TrafficClass
			}
			if err := s.queue.Connect(pe, route); err != nil {
				return fmt.Errorf("connecting to PE %d: %w", pe, err)
			}
			b.maxMessage = min(b.maxMessage, int(route.Port.MaxMessage))
		}
	}
	// No PE may send before the other end listens.
	_, err = group.Allgather(ctx, "connection of queue pairs", nil)
	return err
}

// NewContext implements [backend.Backend].
func (b *transport) NewContext(name string) (backend.Context, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, s := range b.streams {
		if !s.taken {
			s.taken, s.name = true, name
			return s, nil
		}
	}
	return nil, fmt.Errorf("%s: the queue pairs of all %d contexts are in use", name, len(b.streams))
}

// Close implements [backend.Backend]. The PEs must be done with each other's memory.
func (b *transport) Close() error {
	errs := []error{b.device.Close()}
	for _, s := range b.streams {
		errs = append(errs, s.bounce.close())
	}
	return errors.Join(errs...)
}
