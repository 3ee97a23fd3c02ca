//go:build linux

package ro

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// The shortest pauses that can be kept to: by Linux's default timer slack, and by
// Go's timers in an idle process.
const (
	shortestSleep = 50 * time.Microsecond
	shortestTimer = time.Millisecond
)

// progress serves the peers' operations whatever the program does: most MPI
// transports act on them only inside a call.
func (e *engine) progress(delay time.Duration) {
	for !e.ended.Load() {
		// The worker's calls serve the peers just as well.
		if e.calling.TryLock() {
			err := e.net.poll()
			e.calling.Unlock()
			if err != nil {
				e.fail(err)
			}
		}
		e.pause(delay)
	}
}

func (e *engine) pause(delay time.Duration) {
	switch {
	case delay >= shortestTimer:
		select {
		case <-time.After(delay):
		case <-e.done:
		}
	case delay >= shortestSleep || e.watch.Crowded:
		runtime.Gosched()
		span := unix.NsecToTimespec(max(delay.Nanoseconds(), 1))
		_ = unix.Nanosleep(&span, nil) // a signal only makes the pause shorter
	default:
		start := time.Now()
		for runtime.Gosched(); time.Since(start) < delay; {
			_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
		}
	}
}
