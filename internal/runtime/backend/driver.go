//go:build linux

package backend

import (
	"context"
	"time"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
)

// Driver is what a package under backends/ gives to package shmem.
type Driver struct {
	Name config.Backend
	// Usable says why this PE cannot take part in a job on the backend, or nil.
	// It does not communicate.
	Usable func(config.Config, *bootstrap.Group) error

	// A backend has either Map, or Connect and Queue. Queue shapes the queue
	// through which kernels reach the network.
	Map     func(context.Context, Job) (Mapper, error)
	Connect func(context.Context, Job) (Network, error)
	Queue   func(config.Config) QueueOptions
}

// IsNetwork reports whether the backend reaches PEs whose memory is not mapped.
func (d Driver) IsNetwork() bool { return d.Connect != nil }

// QueueOptions shape the queue that carries kernels' commands to a network.
type QueueOptions struct {
	Depth int
	// OnHost puts the slots in host memory, where the host reads them in place.
	// Otherwise they are in the device's, and it copies them out.
	OnHost bool
	// Buffers is how many threads at once can await a result, or move memory
	// that is not in the heap.
	Buffers int
	// Pause is the sleep between looks at an empty queue. A negative one grows
	// with the time spent idle.
	Pause time.Duration
}
