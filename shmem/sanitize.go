//go:build linux

package shmem

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
)

// This file is the host's part in ROCSHMEM_HIP_SANITIZE. With that off, pe.sanitizer is nil.

// sanitizable returns why the sanitizer could not judge the job, or nil.
func (pe *PE) sanitizable() error {
	var reason string
	switch {
	case region.IsGPU(pe.device):
		reason = "kernels would run on a GPU, where it cannot see their accesses; set ROCSHMEM_HIP_PLATFORM=cpu"
	case pe.cfg.Backend != config.BackendAuto && pe.cfg.Backend != config.BackendIPC:
		reason = fmt.Sprintf("it cannot see the transfers of the %s backend; unset ROCSHMEM_BACKEND: it judges by rules that hold for all",
			pe.cfg.Backend)
	case len(pe.neighbours()) < pe.size || !pe.inOneProcess():
		reason = "the PEs are in several processes or on several nodes; start them in one, with no mpirun or srun"
	default:
		return nil
	}
	return errors.New("ROCSHMEM_HIP_SANITIZE cannot be used: " + reason)
}

func (pe *PE) inOneProcess() bool {
	for rank := range pe.size {
		if pe.group.Process(rank) != pe.group.Process(pe.rank) {
			return false
		}
	}
	return true
}

// starting holds the sanitizer of each job whose PEs are still to find it, by a name that PE 0 draws.
var starting sync.Map

// openSanitizer is collective.
func (pe *PE) openSanitizer(ctx context.Context) error {
	if err := pe.sanitizable(); err != nil {
		return err
	}
	if err := sanitizer.Load(ctx); err != nil {
		return fmt.Errorf("building the sanitizer: %w", err)
	}
	var name string
	if pe.rank == 0 {
		job, err := sanitizer.Open(pe.size)
		if err != nil {
			return err
		}
		name = rand.Text()
		starting.Store(name, job)
		defer starting.Delete(name)
	}
	names, err := backend.Share(ctx, pe.job(), "start of the sanitizer", backend.Everyone, name)
	if err != nil {
		return err
	}
	if job, ok := starting.Load(names[0].Value); ok { // or else PE 0 has failed, which shows below
		pe.sanitizer = job.(*sanitizer.Job).PE(pe.rank)
		pe.cleanup.Push(pe.sanitizer.Close)
	}
	_, err = backend.Share(ctx, pe.job(), "start of the sanitizer", backend.Everyone, "")
	return err
}

// attachSanitizer has the heaps checked, and all that the device makes from now on.
func (pe *PE) attachSanitizer() {
	sanitizer.Attach(pe.device, pe.sanitizer)
	for rank := range pe.size {
		pe.sanitizer.MapHeap(rank, uintptr(pe.near.Heap(rank)), pe.layout.buffers)
	}
}

// findings fails the job if the sanitizer has found something, and returns that.
func (pe *PE) findings() error {
	if pe.sanitizer == nil {
		return nil
	}
	if err := pe.sanitizer.Err(); err != nil {
		return pe.watch.Fail(err)
	}
	return nil
}

func callerLine() string {
	file, line := site.Caller()
	return fmt.Sprintf("%s:%d", file, line)
}

func (pe *PE) address(rank int, at backend.Address) uintptr {
	return uintptr(pe.near.Heap(rank)) + uintptr(at)
}

func (c *Context) sanitizedRoute(pe int) sanitizer.Route {
	return sanitizer.Route{Context: c.id, PE: pe, At: callerLine()}
}

// The sanitizer makes the user's puts, gets and atomics itself, so that it knows their order.

func (c *Context) userPut(pe int, to backend.Address, src []byte, later bool) error {
	if c.pe.sanitizer == nil {
		return c.put(pe, to, src, later)
	}
	c.pe.sanitizer.Put(c.sanitizedRoute(pe), c.pe.address(pe, to), src, later, sanitizer.Signal{})
	return c.pe.findings()
}

func (c *Context) userGet(pe int, from backend.Address, dst []byte, later bool) error {
	if c.pe.sanitizer == nil {
		return c.get(pe, from, dst, later)
	}
	c.pe.sanitizer.Get(c.sanitizedRoute(pe), dst, c.pe.address(pe, from), later)
	return c.pe.findings()
}

func (c *Context) sanitizedPutSignal(pe int, to backend.Address, src []byte, at backend.Address, change backend.Atomic) error {
	signal := sanitizer.Signal{Word: c.pe.address(pe, at), Value: change.Operand, Adds: change.Op == backend.Add}
	c.pe.sanitizer.Put(c.sanitizedRoute(pe), c.pe.address(pe, to), src, false, signal)
	return c.pe.findings()
}

func (c *Context) userAtomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	s := c.pe.sanitizer
	if s == nil {
		return c.atomic(pe, at, a)
	}
	route, word := c.sanitizedRoute(pe), c.pe.address(pe, at)
	if a.Op == backend.Fetch {
		return s.Fetch(route, word, int(a.Size)), c.pe.findings()
	}
	for {
		old, err := c.atomic(pe, at, backend.Atomic{Op: backend.Fetch, Size: a.Size})
		if err != nil || s.CompareSwap(route, word, int(a.Size), old, a.Apply(old)) == old {
			return old, errors.Join(err, c.pe.findings())
		}
	}
}

func (m mover) userPut(pe int, to, from backend.Address, bytes uint64) error {
	if m.c.pe.sanitizer == nil {
		return m.put(pe, to, from, bytes)
	}
	m.c.record(synclog.Put, uint64(pe), uint64(to), bytes)
	if pe == m.c.pe.rank && to == from {
		return nil
	}
	return m.c.userPut(pe, to, m.c.pe.memory.Host[from:][:bytes], false)
}

func (m mover) userGet(pe int, from, to backend.Address, bytes uint64) error {
	if m.c.pe.sanitizer == nil {
		return m.get(pe, from, to, bytes)
	}
	m.c.record(synclog.Get, uint64(pe), uint64(from), bytes)
	return m.c.userGet(pe, from, m.c.pe.memory.Host[to:][:bytes], false)
}

// sanitizedWait returns the value that a wait is to have seen, which may be an earlier one.
func sanitizedWait[T Number](c *Context, at backend.Address, how Cmp, wanted, seen T) T {
	word := c.pe.address(c.pe.rank, at)
	bits := c.pe.sanitizer.Waited(word, region.SizeOf[T](), condition[T](how), bitsOf(wanted), bitsOf(seen))
	return region.Values[T](region.Bytes([]uint64{bits}))[0]
}

// operands says that a collective reads src and writes dst, on this PE. Either may be empty.
func operands[T Number](dst, src Buffer[T]) {
	if s := dst.c.pe.sanitizer; s != nil {
		s.Operand(uintptr(src.pointer()), src.bytes(), false, callerLine())
		s.Operand(uintptr(dst.pointer()), dst.bytes(), true, callerLine())
	}
}

// key is the same on all members of a team.
func (t *Team) key() uint64 {
	return mix(mix(mix(mix(0, uint64(t.shape.Slot)), uint64(t.shape.Start)), uint64(t.shape.Stride)), uint64(t.shape.Size))
}
