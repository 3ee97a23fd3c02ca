//go:build linux

// Package shmem is a runtime for one-sided communication between processing
// elements (PEs), from Go and from HIP kernels.
//
// [Run] starts PEs inside this process. [Init] makes the process one PE of a job
// that mpirun or srun started. Each PE has a symmetric heap: what [Alloc] returns
// exists on every PE, and any PE can read and write any other's copy.
//
// A collective call is made by every PE of the job or team, in the same order. A
// PE, with its teams and its default context, is for one goroutine at a time;
// others take a [Context] each.
//
// Nothing hangs. A wait ends at ROCSHMEM_WAIT_TIMEOUT, or soon after any PE fails
// or dies, with an error that says what it awaited. The job has then failed, and
// later calls fail at once. A bad argument or a full heap fails only that call.
//
// Logs go to the handler of [log/slog.Default], as ROCSHMEM_DEBUG_LEVEL selects.
package shmem

import (
	"errors"

	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

var (
	// ErrTimeout matches the error of a wait that ROCSHMEM_WAIT_TIMEOUT ended.
	// Other PEs get a [bootstrap.PeerError] with its text.
	ErrTimeout = watch.ErrTimeout
	// ErrExhausted matches the error of a full heap or pool.
	ErrExhausted = errors.New("exhausted")
	// ErrRace matches the error of a race, a bad access or a misused call that ROCSHMEM_HIP_SANITIZE found.
	ErrRace = sanitizer.ErrFound
	// ErrArgument matches the error of a bad PE, range or handle.
	ErrArgument = errors.New("bad argument")
)
