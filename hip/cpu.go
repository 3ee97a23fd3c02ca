//go:build linux

package hip

import (
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
)

// cpu is the platform whose device memory is this process's own.
type cpu struct {
	sanitizer *sanitizer.PE             // or nil
	spaced    registry[Pointer, uint64] // the sanitizer's allocations, which stay mapped after Free
}

func (*cpu) properties() properties {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // it fails only for a bad address
	return properties{
		name: "CPU (" + runtime.GOARCH + ")", id: "cpu",
		waveSize: 64, multiprocessors: 2, memory: info.Totalram * uint64(info.Unit),
	}
}

func (c *cpu) alloc(bytes uint64, _ string) (Pointer, error) {
	if c.sanitizer != nil {
		return c.allocSpaced(bytes)
	}
	return mapMemory(bytes)
}

func (c *cpu) free(p Pointer, bytes uint64) error {
	if c.freeSpaced(p, bytes) {
		return nil
	}
	return unmapMemory(p, bytes)
}

func mapMemory(bytes uint64) (Pointer, error) {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(bytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return 0, failure(outOfMemory, "%d bytes: %v", bytes, err)
	}
	return Pointer(p), nil
}

func unmapMemory(p Pointer, bytes uint64) error {
	if _, _, errno := unix.Syscall(unix.SYS_MUNMAP, uintptr(p), uintptr(bytes), 0); errno != 0 {
		return errno
	}
	return nil
}

func (*cpu) pin(host []byte) (Pointer, error) { return addressOf(host), nil }
func (*cpu) unpin(Pointer) error              { return nil }
func (*cpu) export(Pointer) ([]byte, error)   { return nil, noHandles() }
func (*cpu) attach([]byte) (Pointer, error)   { return 0, noHandles() }
func (*cpu) detach(Pointer) error             { return noHandles() }
func (*cpu) reach(platform) error             { return nil }
func (c *cpu) close() error                   { return c.unmapSpaced() }

func noHandles() error {
	return failure(notSupported, "the CPU has no IPC handles: map shared memory instead")
}

// view returns the memory at p, which must be an address in this process.
func (p Pointer) view(bytes int) []byte { return dl.Bytes(uintptr(p), bytes) }
