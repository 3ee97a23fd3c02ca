//go:build linux

package mpi

import (
	"context"
	"fmt"
	"runtime"
	"sync"
)

// thread feeds the one OS thread that starts and ends MPI, so that a library which grants
// less than MPI_THREAD_MULTIPLE serves too.
var thread = sync.OnceValue(func() chan<- func() {
	calls := make(chan func())
	go func() {
		runtime.LockOSThread()
		for call := range calls {
			call()
		}
	}()
	return calls
})

// onThread runs f on MPI's thread. A call into C cannot be interrupted: if ctx
// ends first, f may go on, and later calls queue behind it.
func onThread(ctx context.Context, what string, f func() error) error {
	result := make(chan error, 1)
	select {
	case thread() <- func() { result <- f() }:
	case <-ctx.Done():
		return fmt.Errorf("%s: an earlier MPI call has not returned: %w", what, ctx.Err())
	}
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return fmt.Errorf("%s did not return, and MPI does not say which rank it awaits: %w", what, ctx.Err())
	}
}
