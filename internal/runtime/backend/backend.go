//go:build linux

// Package backend is the contract between package shmem and the ways of moving
// bytes between heaps.
package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// Job is what a backend is given. Opening a backend is collective.
type Job struct {
	Config config.Config
	Group  *bootstrap.Group
	Device *hip.Device
	// Heap is the symmetric heap. Control is host memory of the same kind for
	// the runtime's own flags.
	Heap, Control *region.Region
	// Near lists the PEs that are reached by mapping their memory, in order: this
	// one alone, or all those of its node.
	Near  []int
	Watch *watch.Watch
	Log   *slog.Logger
}

// Address is an offset into any PE's heap, or, with Control added, into its
// control memory. The caller has checked it.
type Address uint64

// Control marks an Address in the control memory.
const Control Address = 1 << 62

// Mapper reaches the near PEs by mapping their memory.
type Mapper interface {
	// NewContext may be called by any goroutine, and is not collective.
	NewContext() (Context, error)
	// Heap returns where kernels find the heap of a PE, or 0 if it is not near.
	Heap(pe int) hip.Pointer
	// Memory returns the heap of a PE, or nil if it is not near or is in a GPU.
	Memory(pe int) []byte
	// Desk is zero unless the heaps are in a GPU.
	Desk() Desk
	// Close follows the Close of every context.
	Close() error
}

// Desk is rs::Desk of desk.hpp: where kernels that wait find the host's atomics.
type Desk struct{ Errand, Claimed hip.Pointer }

// Network reaches every PE, this one included.
type Network interface {
	// NewStream takes a name for errors, such as "device context 2". Any
	// goroutine may call it, and it is not collective.
	NewStream(name string) (Stream, error)
	// Close follows the Close of every stream. It is collective unless the job
	// has failed.
	Close() error
}

// Context is a sequence of operations, for one goroutine at a time. No call blocks
// for longer than the job's Watch allows.
type Context interface {
	// Put returns when src may be reused, and Get when dst is filled. With
	// later, that may be as late as the next Quiet.
	Put(pe int, to Address, src []byte, later bool) error
	Get(pe int, from Address, dst []byte, later bool) error
	// Atomic is complete when it returns.
	Atomic(pe int, at Address, a Atomic) (uint64, error)
	// Quiet returns when all operations so far are complete at their targets.
	Quiet() error
	Close() error
}

// CopiedBytes is the size up to which a Stream is done with the source of a put
// at once, even with later.
const CopiedBytes = 64

// Stream is a Context on a network, where a wait costs a round trip. To send in
// batches, it may hold back what was started with later until the next Send or Test, or
// the next call that waits.
type Stream interface {
	Context
	// StartAtomic is Atomic with later. Old gets the old value, and has a.Size bytes.
	// It is nil if that is not wanted.
	StartAtomic(pe int, at Address, a Atomic, old []byte) error
	// Fence makes earlier operations take effect on a PE before later ones on
	// the same PE. It does not wait.
	Fence()
	// Send sees to it that what is held back goes out soon, with no further call.
	Send() error
	// Test is a Quiet that does not wait, and reports whether all is complete.
	Test() (bool, error)
}

// Shared is a value that some PEs gave alike.
type Shared[T any] struct {
	Value T
	Ranks []int
}

// Everyone is the audience of [Share] that holds the whole job.
const Everyone = ""

// Share is a collective call that returns the distinct values of the PEs which
// name the same audience. The time-out starts with the call.
func Share[T any](ctx context.Context, job Job, what, audience string, mine T) ([]Shared[T], error) {
	data, err := json.Marshal(mine)
	if err != nil {
		return nil, err
	}
	ctx, cancel := job.Watch.Bound(ctx)
	defer cancel()
	parts, err := job.Group.Relay().Share(ctx, what, audience, data)
	if err != nil {
		return nil, err
	}
	all := make([]Shared[T], len(parts))
	for i, part := range parts {
		all[i].Ranks = part.Ranks()
		if err := json.Unmarshal(part.Data, &all[i].Value); err != nil {
			return nil, fmt.Errorf("%s: PE %d: %w", what, all[i].Ranks[0], err)
		}
	}
	return all, nil
}
