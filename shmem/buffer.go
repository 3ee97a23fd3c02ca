//go:build linux

package shmem

import (
	"encoding/binary"
	"fmt"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
)

// Number is what a [Buffer] can hold. Kernels have no type for Go's int.
type Number interface {
	Integer | ~int8 | ~uint8 | ~int16 | ~uint16 | ~float32 | ~float64
}

// Integer is what atomic operations work on.
type Integer interface {
	~int32 | ~uint32 | ~int64 | ~uint64
}

// Buffer names the same elements of the symmetric heap on every PE. It is a small
// value, like a slice. As the argument of a kernel it is a pointer to this PE's
// elements.
type Buffer[T Number] struct {
	c     *Context
	block *block
	at    backend.Address
	n     int
}

// block is one allocation.
type block struct {
	at      backend.Address
	invalid error // why it cannot be used

	// For errors:
	site                site.ID
	name                string // in the place of the site, unless it is empty
	bytes, elementBytes uint64
}

func (b *block) String() string {
	if b.name != "" {
		return b.name
	}
	return fmt.Sprint("the buffer allocated at ", b.site)
}

// Alloc returns n zeroed elements on every PE. It is collective, and n must be the
// same on all.
func Alloc[T Number](pe *PE, n int) (Buffer[T], error) { return AllocNamed[T](pe, "", n) }

// AllocNamed is [Alloc] for a buffer that errors and the sanitizer's reports call by a name,
// such as "the halo", and not by the line that made it. That helps where one line makes many.
func AllocNamed[T Number](pe *PE, name string, n int) (Buffer[T], error) {
	if err := pe.healthy("alloc"); err != nil {
		return Buffer[T]{}, err
	}
	size := uint64(region.SizeOf[T]())
	bytes := min(uint64(n), 1<<60) * size
	var refusal error
	if n < 0 {
		refusal = fmt.Errorf("alloc: %w: %d elements", ErrArgument, n)
	}
	flags, err := pe.world.agreeWith(pe.occupiedFlag(), "alloc", refusal, argument{name: "size in bytes", value: int64(bytes)})
	if err != nil {
		return Buffer[T]{}, err
	}
	offset, ok := pe.heap.Alloc(bytes)
	if !ok {
		return Buffer[T]{}, fmt.Errorf("alloc of %v: the heap of %v is %w, and its largest free block is %v; raise ROCSHMEM_HEAP_SIZE",
			envvar.Size(bytes), pe.cfg.HeapSize, ErrExhausted, envvar.Size(pe.heap.Largest()))
	}
	if offset < pe.dirty {
		if err := (mover{pe.main, flags&occupied != 0}).zero(offset, min(bytes, pe.dirty-offset)); err != nil {
			return Buffer[T]{}, err
		}
	}
	pe.dirty = max(pe.dirty, offset+bytes)
	pe.logAt(config.LevelTrace, "allocated", "offset", offset, "bytes", bytes)
	b := &block{at: backend.Address(offset), site: pe.world.site, name: name, bytes: bytes, elementBytes: size}
	if pe.sanitizer != nil {
		pe.sanitizer.Alloc(pe.address(pe.rank, b.at), bytes, size, b.String())
	}
	pe.mutex.Lock()
	pe.blocks[b.at] = b
	pe.mutex.Unlock()
	return Buffer[T]{pe.main, b, b.at, n}, pe.world.sync("alloc")
}

// Free gives back the whole allocation that b is, or is a slice of. It is
// collective. No kernel may still use the memory.
func (b Buffer[T]) Free() error {
	_, refusal := b.locate("free", 0, 0, 0)
	if b.c == nil {
		return refusal
	}
	if err := b.c.pe.world.agree("free", refusal, argument{name: "offset", value: int64(b.block.at)}); err != nil {
		return err
	}
	pe := b.c.pe
	pe.heap.Free(uint64(b.block.at))
	if pe.sanitizer != nil {
		pe.sanitizer.Free(pe.address(pe.rank, b.block.at), pe.world.site.String())
	}
	pe.mutex.Lock()
	delete(pe.blocks, b.block.at)
	b.block.invalid = fmt.Errorf("%w: the buffer was freed", ErrArgument)
	pe.mutex.Unlock()
	return pe.findings()
}

// Len returns the number of elements.
func (b Buffer[T]) Len() int { return b.n }

func (b Buffer[T]) bytes() uint64 { return uint64(b.n * region.SizeOf[T]()) }

// Slice returns the elements from one index up to another. If those are out of
// range, each use of the result is an error.
func (b Buffer[T]) Slice(from, to int) Buffer[T] {
	if from < 0 || from > to || to > b.n {
		return Buffer[T]{c: b.c, block: &block{invalid: fmt.Errorf("%w: slice [%d:%d] of %d elements", ErrArgument, from, to, b.n)}}
	}
	return Buffer[T]{b.c, b.block, b.at + backend.Address(from*region.SizeOf[T]()), to - from}
}

// On returns b with its operations in context c, which is of the same PE.
func (b Buffer[T]) On(c *Context) Buffer[T] {
	if c == nil || b.c == nil || c.pe != b.c.pe {
		return Buffer[T]{c: b.c, block: &block{invalid: fmt.Errorf("%w: the context is not of the buffer's PE", ErrArgument)}}
	}
	b.c = c
	return b
}

// KernelArg is how [hip.Module.Launch] takes b.
func (b Buffer[T]) KernelArg() []byte {
	return binary.NativeEndian.AppendUint64(nil, uint64(b.pointer()))
}

func (b Buffer[T]) pointer() hip.Pointer {
	if b.c == nil {
		return 0
	}
	return b.c.pe.memory.Device + hip.Pointer(b.at)
}

func (b Buffer[T]) usableBy(pe *PE) error {
	if b.c != nil && b.c.pe != pe {
		return fmt.Errorf("%w: the buffer is that of PE %d", ErrArgument, b.c.pe.rank)
	}
	return b.view().check("buffer", pe.rank, 0, 0)
}

// view is a Buffer without its type, which keeps the checks out of generic code.
type view struct {
	c     *Context
	block *block
	n     int
}

func (b Buffer[T]) view() view { return view{b.c, b.block, b.n} }

// locate checks a call on count elements, and returns their address.
func (b Buffer[T]) locate(call string, pe, index, count int) (backend.Address, error) {
	return b.at + backend.Address(index*region.SizeOf[T]()), b.view().check(call, pe, index, count)
}

// check returns why a call on count elements cannot be made, or nil.
func (v view) check(call string, pe, index, count int) error {
	switch {
	case v.c == nil:
		return fmt.Errorf("%s: %w: the buffer was not allocated", call, ErrArgument)
	case v.c.closed || v.c.pe.watch.Err() != nil:
		return v.c.ready(call)
	case v.block.invalid != nil:
		return fmt.Errorf("%s: %w", call, v.block.invalid)
	case pe < 0 || pe >= v.c.pe.size:
		return fmt.Errorf("%s: %w: there is no PE %d in a job of %d", call, ErrArgument, pe, v.c.pe.size)
	case index < 0 || count > v.n-index:
		return fmt.Errorf("%s: %w: %d elements at index %d, in a buffer of %d", call, ErrArgument, count, index, v.n)
	case v.c.pe.traced && count > 0:
		v.c.pe.logAt(config.LevelAPI, call, "target", pe, "index", index, "elements", count)
	}
	return nil
}
