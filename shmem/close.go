//go:build linux

package shmem

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Close waits for this PE's kernels and for the other PEs, then frees everything.
// It is collective. If the job has failed, it returns the first failure, and the
// memory stays until the PE's contexts are closed too. Otherwise, other goroutines
// must be done with the PE. For a PE of [Run] or [Start] it does nothing.
func (pe *PE) Close() error {
	if !pe.started() {
		return pe.healthy("close")
	}
	if pe.managed || errors.Is(pe.watch.Err(), errClosed) {
		return nil
	}
	err := pe.finish()
	return joined(err, pe.release())
}

// joined is errors.Join, but a lone error stays as it is.
func joined(first, second error) error {
	if second == nil {
		return first
	}
	return errors.Join(first, second)
}

// closeGrace lets the PEs that wait for this one in vain time out first, since
// they know more.
const closeGrace = time.Second

// finish ends the PE's part in the job. It does not use a barrier, for which a PE
// that has skipped one would be taken.
func (pe *PE) finish() error {
	if err := pe.watch.Err(); err != nil {
		return err
	}
	if err := pe.Synchronize(); err != nil {
		return err
	}
	for _, c := range slices.Clone(pe.contexts) {
		if err := c.quiet(); err != nil {
			return err
		}
	}
	ctx := context.Background()
	if limit := pe.watch.Timeout; limit >= 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(limit+closeGrace, limit))
		defer cancel()
	}
	_, err := pe.group.Relay().Share(ctx, "close", "", nil)
	if found := pe.findings(); found != nil || err == nil {
		return found
	}
	return pe.watch.Fail(pe.explain(err))
}

// release leaves the job, and frees the memory if nothing can still be using it.
// Only the first call does anything.
func (pe *PE) release() (err error) {
	pe.released.Do(func() { err = pe.leave() })
	return err
}

func (pe *PE) leave() error {
	failed := pe.watch.Err() != nil
	if failed { // the others may need this PE's answer, or the server in its process
		pe.group.Relay().Census()
	}
	_ = pe.watch.Fail(errClosed)
	stopped := pe.kernels.drain(time.Second)
	pe.events.Load().write()

	// A failure can leave a goroutine in the middle of a call on its context.
	pe.mutex.Lock()
	lingering := stopped && failed && len(pe.contexts) > 1
	pe.lingering = lingering
	pe.mutex.Unlock()
	var err error
	if !stopped {
		err = errors.New("close: a kernel does not stop, so the PE's memory is not freed")
	} else if !lingering {
		err = pe.free()
	}
	return errors.Join(err, pe.group.Close())
}

func (pe *PE) free() error {
	pe.freeing.Lock()
	pe.freed = true
	pe.freeing.Unlock()
	return pe.cleanup.Run()
}
