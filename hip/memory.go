//go:build linux

package hip

import (
	"os"
	"unsafe"
)

// A Pointer is an address on a device. On the CPU it is an address in this process.
type Pointer uintptr

func addressOf(host []byte) Pointer { return Pointer(unsafe.Pointer(unsafe.SliceData(host))) }

// Alloc returns device memory that is already zero. A running kernel sees what
// other devices write to it.
func (d *Device) Alloc(bytes uint64) (Pointer, error) { return d.AllocKind(bytes, "") }

// AllocKind is Alloc with a choice among an AMD GPU's kinds of memory: "uncached",
// "finegrained" or "coarsegrained". Empty means uncached, or fine-grained on gfx1100
// and gfx1201. A running kernel need not see what another device writes to
// coarse-grained memory. The other platforms have one kind, which serves for all.
func (d *Device) AllocKind(bytes uint64, kind string) (p Pointer, err error) {
	err = d.do("Alloc", func() (err error) {
		if _, known := hipAllocFlags[kind]; !known && kind != "" {
			return failure(invalidValue, "unknown kind of memory %q: want uncached, finegrained or coarsegrained", kind)
		}
		if bytes == 0 {
			return failure(invalidValue, "cannot allocate 0 bytes")
		}
		if p, err = d.platform.alloc(bytes, kind); err == nil {
			d.allocations.add(p, bytes)
		}
		return err
	})
	return p, err
}

// Free releases what Alloc returned. No stream may still use it.
func (d *Device) Free(p Pointer) error {
	return d.do("Free", func() error {
		bytes, ok := d.allocations.take(p)
		if !ok {
			return failure(invalidValue, "%#x is not an allocation of this device", p)
		}
		return d.platform.free(p, bytes)
	})
}

// Map lets kernels use host memory, and returns its address for them. The memory
// must come from mmap, start on a page, and stay until Unmap or Close.
func (d *Device) Map(host []byte) (p Pointer, err error) {
	err = d.do("Map", func() (err error) {
		if len(host) == 0 || addressOf(host)%Pointer(os.Getpagesize()) != 0 {
			return failure(invalidValue, "the memory is empty, or does not start on a page")
		}
		if _, mapped := d.mappings.take(addressOf(host)); mapped {
			err = failure(invalidValue, "the memory is already mapped")
		} else if p, err = d.platform.pin(host); err != nil {
			return err
		}
		d.mappings.add(addressOf(host), struct{}{})
		return err
	})
	return p, err
}

// Unmap undoes Map.
func (d *Device) Unmap(host []byte) error {
	return d.do("Unmap", func() error {
		if _, ok := d.mappings.take(addressOf(host)); !ok {
			return failure(invalidValue, "the memory is not mapped")
		}
		return d.platform.unpin(addressOf(host))
	})
}

// Export returns a handle by which another process can Import what Alloc
// returned. The CPU has no such handles.
func (d *Device) Export(p Pointer) (handle []byte, err error) {
	err = d.do("Export", func() (err error) {
		handle, err = d.platform.export(p)
		return err
	})
	return handle, err
}

// Import maps the memory that another process exported.
func (d *Device) Import(handle []byte) (p Pointer, err error) {
	err = d.do("Import", func() (err error) {
		if p, err = d.platform.attach(handle); err == nil {
			d.imports.add(p, struct{}{})
		}
		return err
	})
	return p, err
}

// Unimport undoes Import.
func (d *Device) Unimport(p Pointer) error {
	return d.do("Unimport", func() error {
		if _, ok := d.imports.take(p); !ok {
			return failure(invalidValue, "%#x was not imported by this device", p)
		}
		return d.platform.detach(p)
	})
}

// EnablePeerAccess lets this device use the memory of another in the same process.
func (d *Device) EnablePeerAccess(peer *Device) error {
	return d.do("EnablePeerAccess", func() error {
		if peer == nil || peer.Platform() != d.Platform() {
			return failure(invalidValue, "the peer is not on the %s platform", d.Platform())
		}
		return d.platform.reach(peer.platform)
	})
}
