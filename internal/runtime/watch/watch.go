//go:build linux

// Package watch bounds every wait of a PE: by its time-out, and by the first
// failure anywhere in the job.
package watch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// ErrTimeout is in the chain of each error that ROCSHMEM_WAIT_TIMEOUT causes.
var ErrTimeout = errors.New("timed out")

// Watch is the health of one PE. It is safe for concurrent use.
type Watch struct {
	// Timeout is negative for no limit.
	Timeout time.Duration
	// Crowded means that there are more PEs than cores, so spinning only delays
	// the PE that is awaited.
	Crowded bool
	// SharesThread means that a network's goroutines need the one thread that the
	// process has, and that a wait ends only if they run.
	SharesThread bool
	// ServesThreads is set while a network serves kernels of the CPU platform. Their
	// threads may share a core with its loops, and would wait a time slice for each answer.
	ServesThreads atomic.Bool
	// Poll, if not nil, looks for failures that nothing announces.
	Poll func()
	// Annotate, if not nil, adds to what Ended returns.
	Annotate func(error) error
	// OnFailure, if not nil, is told the first failure.
	OnFailure func(error)

	failure atomic.Pointer[error]
}

// Err returns the first failure, or nil.
func (w *Watch) Err() error {
	if p := w.failure.Load(); p != nil {
		return *p
	}
	return nil
}

// Fail records err if it is the first failure, and returns it.
func (w *Watch) Fail(err error) error {
	if w.failure.CompareAndSwap(nil, &err) && w.OnFailure != nil {
		w.OnFailure(err)
	}
	return err
}

// Expired returns the cause that a wait gives when its time is up.
func (w *Watch) Expired() error {
	return fmt.Errorf("%w after %v; ROCSHMEM_WAIT_TIMEOUT sets the limit", ErrTimeout, w.Timeout)
}

// Bound returns a context that ends, with the cause Expired, at the time-out.
func (w *Watch) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if w.Timeout < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, w.Timeout, w.Expired())
}

// Check is Pause for a caller that must not block: it returns the cause for which
// a wait that began at start must end, or nil.
func (w *Watch) Check(start time.Time) error {
	if err := w.Err(); err != nil || w.Timeout < 0 || time.Since(start) <= w.Timeout {
		return err
	}
	return w.Expired()
}

// Spin is the state of one wait. Its zero value starts one.
type Spin struct {
	// Endless exempts the wait from the time-out, but not from failures.
	Endless bool
	rounds  int
	start   time.Time
}

const busyRounds = 1000

// Pause is called between two looks at what is awaited. Its error is the cause
// for which the wait must end; the caller passes that to [Watch.Ended].
func (w *Watch) Pause(s *Spin) error {
	s.rounds++
	if s.rounds >= busyRounds || w.Crowded {
		return w.rest(s)
	}
	if w.SharesThread {
		runtime.Gosched()
	}
	return nil
}

func (w *Watch) rest(s *Spin) error {
	if w.Poll != nil {
		w.Poll()
	}
	if err := w.Err(); err != nil {
		return err
	}
	if waited := s.Rest(); w.Timeout >= 0 && waited > w.Timeout && !s.Endless {
		return w.Expired()
	}
	return nil
}

// Rest gives up the core, for longer as the wait goes on, and returns how long
// that has been.
func (s *Spin) Rest() time.Duration {
	if s.start.IsZero() {
		s.start = time.Now()
	}
	waited := time.Since(s.start)
	switch pause := waited / 32; {
	case waited < 2*time.Millisecond:
		runtime.Gosched()
		yieldCore()
	case pause < time.Millisecond:
		sleep(pause)
	default:
		time.Sleep(time.Millisecond)
	}
	return waited
}

// Rested returns the time since the wait first gave up the core.
func (s *Spin) Rested() time.Duration {
	if s.start.IsZero() {
		return 0
	}
	return time.Since(s.start)
}

// Yield is Rest for a wait that only its own looks move on, and that so must not sleep.
func (s *Spin) Yield() {
	runtime.Gosched()
	s.rounds++
	if s.rounds > busyRounds/8 {
		yieldCore()
	}
}

// Idle is called in each round of a loop that has no work, and must answer at once.
func (w *Watch) Idle() {
	runtime.Gosched()
	if w.ServesThreads.Load() {
		yieldCore()
	}
}

func yieldCore() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// Ended fails the PE, and returns an error that says what was awaited.
func (w *Watch) Ended(cause error, format string, args ...any) error {
	return w.EndedWith(fmt.Errorf("%s (%w)", fmt.Sprintf(format, args...), cause))
}

// EndedWith is Ended for an error that is already worded.
func (w *Watch) EndedWith(err error) error {
	_ = w.Fail(err)
	if w.Annotate != nil {
		return w.Annotate(err)
	}
	return err
}

// Slow says that each look takes so long that the clock should be read every time.
func (s *Spin) Slow() { s.rounds = busyRounds }
