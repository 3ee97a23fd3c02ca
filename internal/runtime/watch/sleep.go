//go:build linux

package watch

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// An alarm is a timer of the kernel's, which a goroutine awaits without holding a thread.
type alarm struct {
	taken sync.Mutex
	fd    int
	file  *os.File // nil until it is first used
}

// alarms are few, since more sleepers than these keep the scheduler awake anyway.
var alarms [16]alarm

// sleep is [time.Sleep] for less than a millisecond. An idle Go process rounds its own
// timers up to one, which would add half to a short wait.
func sleep(d time.Duration) {
	for i := range alarms {
		if a := &alarms[i]; a.taken.TryLock() {
			slept := a.await(d)
			a.taken.Unlock()
			if slept {
				return
			}
			break
		}
	}
	time.Sleep(d)
}

func (a *alarm) await(d time.Duration) bool {
	if a.file == nil {
		fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
		if err != nil {
			return false
		}
		a.fd, a.file = fd, os.NewFile(uintptr(fd), "alarm")
	}
	// A busy process seldom looks at its files, but is punctual with a deadline.
	when := unix.ItimerSpec{Value: unix.NsecToTimespec(d.Nanoseconds())}
	if unix.TimerfdSettime(a.fd, 0, &when, nil) != nil || a.file.SetReadDeadline(time.Now().Add(d)) != nil {
		return false
	}
	var expiries [8]byte
	_, _ = a.file.Read(expiries[:]) // either end will do
	return true
}
