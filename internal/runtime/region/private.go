//go:build linux

package region

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/hip"
)

// Private is OnHost for memory that no other PE maps. It takes no file descriptor.
func Private(size uint64, device *hip.Device) (*Region, error) {
	page := uint64(os.Getpagesize())
	r := &Region{Size: (size + page - 1) / page * page}
	return r.mmap(-1, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, device)
}

// Address returns where host memory starts, which is also where the kernels of
// the CPU platform find it.
func Address(memory []byte) hip.Pointer { return hip.Pointer(unsafe.Pointer(unsafe.SliceData(memory))) }

// Abandon gives the pages of host memory back, and leaves zeros at its addresses
// for good. It is Close for memory that a library may still touch.
func (r *Region) Abandon() error {
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(unsafe.SliceData(r.Host)), uintptr(len(r.Host)),
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_FIXED|unix.MAP_NORESERVE)
	return os.NewSyscallError("mmap", err)
}
