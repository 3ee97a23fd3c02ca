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
	// Near says by rank which PEs are reached by mapping their memory. A PE is
	// always near itself.
	Near []bool
	// Contexts is the most that will be made, and is the same on all PEs.
	Contexts int
	Watch    *watch.Watch
	Log      *slog.Logger
}

// Address is an offset into any PE's heap, or, with Control added, into its
// control memory. The caller has checked it.
type Address uint64

// Control marks an Address in the control memory.
const Control Address = 1 << 62

// Backend reaches some of the job's PEs.
type Backend interface {
	// NewContext takes a name for errors, such as "device context 2". Any
	// goroutine may call it, and it is not collective.
	NewContext(name string) (Context, error)
	// Close follows the Close of every context. It is collective unless the
	// job has failed.
	Close() error
}

// Mapper is a Backend that maps the near PEs' heaps, so that kernels reach them
// without the host.
type Mapper interface {
	Backend
	// Heap returns where kernels find the heap of a PE, or 0 if it is not near.
	Heap(pe int) hip.Pointer
}

// Context is a stream of operations, for one goroutine at a time. No call blocks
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

// Gather gives every PE the value of each.
func Gather[T any](ctx context.Context, group *bootstrap.Group, what string, mine T) ([]T, error) {
	data, err := json.Marshal(mine)
	if err != nil {
		return nil, err
	}
	parts, err := group.Allgather(ctx, what, data)
	if err != nil {
		return nil, err
	}
	all := make([]T, len(parts))
	for rank, part := range parts {
		if err := json.Unmarshal(part, &all[rank]); err != nil {
			return nil, fmt.Errorf("%s: PE %d: %w", what, rank, err)
		}
	}
	return all, nil
}
