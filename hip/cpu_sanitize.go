//go:build linux

package hip

import (
	"errors"
	"fmt"
	"path"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
)

// This file is what the CPU platform tells the sanitizer, if package shmem has attached one.

func init() {
	sanitizer.Attach = func(device interface{ Platform() string }, pe *sanitizer.PE) {
		device.(*Device).platform.(*cpu).sanitizer = pe
	}
}

func callerLine() string {
	file, line := userLine()
	return fmt.Sprintf("%s:%d", path.Base(file), line)
}

// spacing lies on each side of an allocation, so that an overrun does not land in the next.
const spacing = 1 << 20

func (c *cpu) allocSpaced(bytes uint64) (Pointer, error) {
	size := max(bytes, bytes+2*spacing) // a size that overflows must fail too
	start, err := mapMemory(size)
	if err != nil {
		return 0, err
	}
	c.spaced.add(start, size)
	c.sanitizer.Map(uintptr(start), size)
	c.sanitizer.Alloc(uintptr(start+spacing), bytes, 1, "the memory allocated at "+callerLine())
	return start + spacing, nil
}

// freeSpaced gives back the pages of an allocation of allocSpaced. Its addresses are not used
// again, so that a later access shows.
func (c *cpu) freeSpaced(p Pointer, bytes uint64) bool {
	size, spaced := c.spaced.take(p - spacing)
	if spaced {
		c.spaced.add(p-spacing, size)
		c.sanitizer.Free(uintptr(p), callerLine())
		_ = unix.Madvise(p.view(int(bytes)), unix.MADV_DONTNEED) // it only saves memory
	}
	return spaced
}

func (c *cpu) unmapSpaced() error {
	var errs []error
	for start, size := range c.spaced.takeAll() {
		c.sanitizer.Unmap(uintptr(start), size)
		errs = append(errs, unmapMemory(start, size))
	}
	return errors.Join(errs...)
}

// A direction says what an access does.
type direction bool

const (
	reads  direction = false
	writes direction = true
)

// awaited says that the host has seen the queue's work end.
func (q *cpuQueue) awaited() {
	if q.sanitized != nil {
		q.sanitized.Awaited()
	}
}

// hostMay checks a copy that the host makes itself, and returns whether it may be made.
func (q *cpuQueue) hostMay(p Pointer, bytes int, d direction) bool {
	return q.sanitized == nil || q.sanitized.HostAccess(uintptr(p), uint64(bytes), bool(d), callerLine())
}

// checker returns the like of hostMay for a task that the caller is about to queue.
func (q *cpuQueue) checker() func(p Pointer, bytes uint64, d direction) bool {
	if q.sanitized == nil {
		return func(Pointer, uint64, direction) bool { return true }
	}
	at := callerLine()
	return func(p Pointer, bytes uint64, d direction) bool {
		return q.sanitized.Access(uintptr(p), bytes, bool(d), at)
	}
}
