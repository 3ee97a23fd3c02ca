//go:build linux

package hip

import (
	"encoding/binary"
	"errors"
	"sync"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
)

// These have the same value in HIP and CUDA.
const (
	hostPortable   = 1
	hostMapped     = 2
	lazyPeerAccess = 1
	handleSize     = 64
)

func (g *gpu) alloc(bytes uint64, kind string) (p Pointer, err error) {
	var flags uintptr // cuMemAlloc has none
	if g.api.Vendor == gpuapi.AMD {
		if flags, err = g.amd.allocFlags(kind); err != nil {
			return 0, err
		}
	}
	if err := g.call(g.api.Alloc, uintptr(unsafe.Pointer(&p)), uintptr(bytes), flags); err != nil {
		return 0, err
	}
	if err = g.own.zero(p, bytes); err == nil {
		err = g.own.wait()
	}
	if err != nil {
		return 0, errors.Join(err, g.free(p, bytes))
	}
	return p, nil
}

func (g *gpu) free(p Pointer, _ uint64) error { return g.call(g.api.Free, uintptr(p)) }

// pins counts the devices that map each piece of host memory, since a driver
// registers it once for the whole process.
var pins = struct {
	sync.Mutex
	byAddress map[Pointer]pinned
}{byAddress: map[Pointer]pinned{}}

type pinned struct{ bytes, users int }

func (g *gpu) pin(host []byte) (Pointer, error) {
	address := addressOf(host)
	if err := g.register(address, len(host)); err != nil {
		return 0, err
	}
	var p Pointer
	if err := g.call(g.api.DevicePointer, uintptr(unsafe.Pointer(&p)), uintptr(address), 0); err != nil {
		return 0, errors.Join(err, g.unpin(address))
	}
	return p, nil
}

func (g *gpu) register(host Pointer, bytes int) error {
	pins.Lock()
	defer pins.Unlock()
	pin, ok := pins.byAddress[host]
	if !ok {
		if err := g.call(g.api.Register, uintptr(host), uintptr(bytes), hostPortable|hostMapped); err != nil {
			return err
		}
		pin.bytes = bytes
	}
	if bytes > pin.bytes {
		return failure(invalidValue, "another device has mapped only the first %d of these %d bytes", pin.bytes, bytes)
	}
	pin.users++
	pins.byAddress[host] = pin
	return nil
}

func (g *gpu) unpin(host Pointer) error {
	pins.Lock()
	defer pins.Unlock()
	if pin := pins.byAddress[host]; pin.users > 1 {
		pin.users--
		pins.byAddress[host] = pin
		return nil
	}
	delete(pins.byAddress, host)
	return g.call(g.api.Unregister, uintptr(host))
}

func (g *gpu) export(p Pointer) ([]byte, error) {
	handle := make([]byte, handleSize)
	if err := g.call(g.api.IpcGet, uintptr(unsafe.Pointer(&handle[0])), uintptr(p)); err != nil {
		return nil, err
	}
	return handle, nil
}

func (g *gpu) attach(data []byte) (Pointer, error) {
	var handle gpuapi.Handle
	if n, _ := binary.Decode(data, binary.NativeEndian, &handle); n != handleSize || n != len(data) {
		return 0, failure(invalidValue, "a handle has %d bytes, not %d", handleSize, len(data))
	}
	var p uintptr
	err := g.within(func() error {
		return g.status(g.api.IpcOpen, uintptr(g.api.OpenHandle(&p, handle, lazyPeerAccess)))
	})
	return Pointer(p), err
}

func (g *gpu) detach(p Pointer) error { return g.call(g.api.IpcClose, uintptr(p)) }
