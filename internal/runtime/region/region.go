//go:build linux

// Package region provides memory that the PEs of one node can share.
package region

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/cleanup"
)

// Region is zeroed memory of a host or a GPU.
type Region struct {
	Host   []byte      // nil for GPU memory
	Device hip.Pointer // 0 if kernels cannot reach it
	Size   uint64

	file    *os.File
	cleanup cleanup.Stack
}

// OnHost returns host memory, which kernels can reach too unless device is nil.
// It is a file with no name that only its owner can open, so the system frees it
// however the process ends.
func OnHost(size uint64, device *hip.Device) (*Region, error) {
	var info unix.Sysinfo_t
	if err := unix.Sysinfo(&info); err == nil && size/uint64(info.Unit) > info.Totalram+info.Totalswap {
		return nil, fmt.Errorf("%v is more than the %v of memory that this host has", envvar.Size(size), envvar.Size(info.Totalram*uint64(info.Unit)))
	}
	fd, err := unix.MemfdCreate("rocshmem", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	page := uint64(os.Getpagesize())
	r := &Region{Size: (size + page - 1) / page * page, file: os.NewFile(uintptr(fd), "shared memory")}
	r.cleanup.Push(r.file.Close)
	if err := errors.Join(r.file.Chmod(0o600), r.file.Truncate(int64(r.Size))); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r.mapFile(r.file, device)
}

func (r *Region) mapFile(file *os.File, device *hip.Device) (*Region, error) {
	return r.mmap(int(file.Fd()), unix.MAP_SHARED, device)
}

// mmap maps r for the host, and for a device unless that is nil. It closes r if it fails.
func (r *Region) mmap(fd, flags int, device *hip.Device) (*Region, error) {
	var err error
	if r.Host, err = unix.Mmap(fd, 0, int(r.Size), unix.PROT_READ|unix.PROT_WRITE, flags); err != nil {
		return nil, errors.Join(os.NewSyscallError("mmap", err), r.Close())
	}
	r.cleanup.Push(func() error { return unix.Munmap(r.Host) })
	if device != nil {
		if r.Device, err = device.Map(r.Host); err != nil {
			return nil, errors.Join(err, r.Close())
		}
		r.cleanup.Push(func() error { return device.Unmap(r.Host) })
	}
	return r, nil
}

// OnDevice returns the memory in which kernels are fastest, of a kind that
// [hip.Device.AllocKind] takes. On the CPU platform that is OnHost.
func OnDevice(size uint64, device *hip.Device, kind string) (*Region, error) {
	if !IsGPU(device) {
		return OnHost(size, device)
	}
	p, err := device.AllocKind(size, kind)
	if err != nil {
		return nil, err
	}
	r := &Region{Device: p, Size: size}
	r.cleanup.Push(func() error { return device.Free(p) })
	return r, nil
}

// IsGPU reports whether the device has memory of its own.
func IsGPU(device *hip.Device) bool { return device.Platform() != "cpu" }

// Close gives the memory back. No kernel or peer may still use it.
func (r *Region) Close() error {
	if r == nil {
		return nil
	}
	return r.cleanup.Run()
}

// Word64 returns the aligned word at an offset of host memory.
func Word64(memory []byte, offset uint64) *atomic.Uint64 {
	return (*atomic.Uint64)(unsafe.Pointer(&memory[offset : offset+8][0]))
}

// Word32 is Word64 for four bytes.
func Word32(memory []byte, offset uint64) *atomic.Uint32 {
	return (*atomic.Uint32)(unsafe.Pointer(&memory[offset : offset+4][0]))
}

// Bytes returns the memory of values, which must hold no pointers.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*SizeOf[T]())
}

// Values is the inverse of Bytes, for memory that is aligned for T.
func Values[T any](memory []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/SizeOf[T]())
}

// SizeOf returns the bytes in a T.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
