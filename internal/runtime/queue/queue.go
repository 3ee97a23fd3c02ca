//go:build linux

// Package queue carries kernels' commands to a network backend.
//
// A kernel's thread draws a ticket, waits until slot ticket%depth is free, fills
// it, and last writes ticket+1 into its mark. The marks lie together, so that the host can
// look at many with a short copy. It takes the slots in order, and
// counts them in a word that kernels can read, which frees them. Each context has
// another word, which the host sets to ticket+1 once that command and the context's
// earlier ones have been carried out. So one context's wait does not hold up another.
// Tickets are drawn in GPU memory, so no atomic operation crosses the bus.
package queue

import (
	"errors"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/cleanup"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// Sizes shared with queue.hpp.
const (
	commandBytes = 64
	bufferBytes  = 4096
	inBuffer     = 1 << 62
	// maxBuffers keeps pinned memory at 256 MiB; more would not be faster.
	maxBuffers = 1 << 16
)

// Queue has a goroutine that serves it.
type Queue struct {
	job      backend.Job
	network  backend.Network
	options  backend.QueueOptions
	kernels  kernel.Queue
	cleanup  cleanup.Stack
	slots    *region.Region // nil unless OnHost
	shared   *region.Region // the buffers, the count of what was taken, then a word for each context
	taken    *atomic.Uint64
	admitted uint64 // runs ahead of taken within a batch
	stream   *hip.Stream
	batch    []command
	marks    []uint64
	look     int     // how many marks the next copy from the device covers
	lanes    []*lane // by context; nil until it is used
	active   []*lane // those with work that is not complete
	backlog  int     // commands that were taken and not started

	// The goroutine polls from Wake until Settle, and sleeps on wake otherwise.
	wake          chan struct{}
	awake, settle atomic.Bool
	closing       atomic.Bool
	ended         chan struct{}
}

// Open makes a queue and starts to serve it. The heap must be in host memory.
// Kernels have so many contexts besides the default one.
func Open(job backend.Job, network backend.Network, o backend.QueueOptions, contexts int) (*Queue, error) {
	o.Buffers = min(o.Buffers, maxBuffers)
	q := &Queue{
		job: job, network: network, options: o, batch: make([]command, min(o.Depth, mostTaken)), look: leastLook,
		marks: make([]uint64, min(o.Depth, mostTaken)),
		lanes: make([]*lane, contexts+1),
		wake:  make(chan struct{}, 1), ended: make(chan struct{}),
	}
	if err := q.allocate(); err != nil {
		return nil, errors.Join(err, q.cleanup.Run())
	}
	go q.serve()
	return q, nil
}

func (q *Queue) allocate() (err error) {
	device, buffers, slots := q.job.Device, uint64(q.options.Buffers), uint64(q.options.Depth)*(commandBytes+8)
	if q.shared, err = region.Private(buffers*bufferBytes+8+8*uint64(len(q.lanes)), device); err != nil {
		return err
	}
	q.cleanup.Push(q.shared.Close)
	q.taken = region.Word64(q.shared.Host, buffers*bufferBytes)
	q.kernels = kernel.Queue{
		Depth: uint64(q.options.Depth), Buffers: q.shared.Device, BufferCount: buffers, Taken: q.shared.Device + hip.Pointer(buffers*bufferBytes),
	}
	q.kernels.Finished = q.kernels.Taken + 8
	if q.kernels.Tickets, err = q.onDevice(8 + 4*buffers); err != nil {
		return err
	}
	if q.options.OnHost {
		if q.slots, err = region.Private(slots, device); err == nil {
			q.cleanup.Push(q.slots.Close)
			q.kernels.Slots = q.slots.Device
		}
		return err
	}
	if q.stream, err = device.NewStream(); err != nil {
		return err
	}
	q.cleanup.Push(q.stream.Close)
	q.kernels.Slots, err = q.onDevice(slots)
	return err
}

func (q *Queue) onDevice(bytes uint64) (hip.Pointer, error) {
	p, err := q.job.Device.Alloc(bytes)
	if err == nil {
		q.cleanup.Push(func() error { return q.job.Device.Free(p) })
	}
	return p, err
}

// ForKernels returns the queue as kernels see it.
func (q *Queue) ForKernels() kernel.Queue { return q.kernels }

// Wake comes before a launch.
func (q *Queue) Wake() {
	if !q.awake.Swap(true) {
		q.wake <- struct{}{}
	}
}

// Settle comes after the kernels have ended. It returns when all their commands
// are complete, or the job has failed.
func (q *Queue) Settle() {
	q.settle.Store(q.awake.Load())
	// The backend's own waits have the time-out.
	for spin := (watch.Spin{Endless: true}); q.settle.Load() && q.job.Watch.Pause(&spin) == nil; {
		spin.Slow()
	}
}

// Close follows Settle, or a failure of the job.
func (q *Queue) Close() error {
	q.closing.Store(true)
	close(q.wake)
	<-q.ended
	return q.cleanup.Run()
}
