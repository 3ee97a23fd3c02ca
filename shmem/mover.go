//go:build linux

package shmem

import (
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
)

// mover copies between this PE's heap and another's. Its copies are complete after
// wait and then a quiet.
type mover struct {
	c *Context
	// staged takes a GPU's data through the host. A copy within a GPU may run as a
	// kernel, which cannot start while others fill the GPU and wait for this call.
	staged bool
}

// gpuOccupied reports whether the heap is in a GPU that runs kernels of this PE.
func (pe *PE) gpuOccupied() bool {
	if pe.memory.Host != nil {
		return false
	}
	done, _ := pe.kernels.done() // a fault shows at the next use of the GPU
	return !done
}

// occupiedFlag is gpuOccupied for a barrier's digest.
func (pe *PE) occupiedFlag() uint64 {
	if pe.gpuOccupied() {
		return occupied
	}
	return 0
}

// put copies bytes from an address of this PE to one of a PE.
func (m mover) put(pe int, to, from backend.Address, bytes uint64) error {
	m.c.record(synclog.Put, uint64(pe), uint64(to), bytes)
	if host := m.c.pe.memory.Host; host != nil && (pe != m.c.pe.rank || to != from) {
		return m.c.put(pe, to, host[from:][:bytes], true)
	}
	return m.onGPU(pe, to, m.c.pe.rank, from, bytes)
}

// get copies bytes from an address of a PE to one of this PE.
func (m mover) get(pe int, from, to backend.Address, bytes uint64) error {
	m.c.record(synclog.Get, uint64(pe), uint64(from), bytes)
	if host := m.c.pe.memory.Host; host != nil && (pe != m.c.pe.rank || to != from) {
		return m.c.get(pe, from, host[to:][:bytes], true)
	}
	return m.onGPU(m.c.pe.rank, to, pe, from, bytes)
}

func (m mover) onGPU(toPE int, to backend.Address, fromPE int, from backend.Address, bytes uint64) error {
	c, pe := m.c, m.c.pe
	if bytes == 0 || toPE == fromPE && to == from {
		return nil
	}
	if !m.staged {
		return c.fatal(pe.kernels.side.Copy(pe.near.Heap(toPE)+hip.Pointer(to), pe.near.Heap(fromPE)+hip.Pointer(from), bytes))
	}
	for done := uint64(0); done < bytes; done += stagingBytes {
		piece := c.staging()[:min(bytes-done, stagingBytes)]
		if err := c.get(fromPE, from+backend.Address(done), piece, false); err != nil {
			return err
		}
		if err := c.put(toPE, to+backend.Address(done), piece, false); err != nil {
			return err
		}
	}
	return nil
}

// zero clears a part of this PE's heap, and waits for that.
func (m mover) zero(offset, bytes uint64) error {
	c, pe := m.c, m.c.pe
	if pe.memory.Host != nil {
		clear(pe.memory.Host[offset:][:bytes])
		return nil
	}
	if !m.staged {
		if err := pe.kernels.side.Zero(pe.memory.Device+hip.Pointer(offset), bytes); err != nil {
			return c.fatal(err)
		}
		return m.wait()
	}
	clear(c.staging()[:min(bytes, stagingBytes)])
	for done := uint64(0); done < bytes; done += stagingBytes {
		if err := c.put(pe.rank, backend.Address(offset+done), c.staging()[:min(bytes-done, stagingBytes)], false); err != nil {
			return err
		}
	}
	return nil
}

func (m mover) wait() error {
	if pe := m.c.pe; pe.memory.Host == nil {
		return m.c.fatal(pe.kernels.side.Synchronize())
	}
	return nil
}

const stagingBytes = 4 << 20

// staging returns host memory that is the caller's until its call returns.
func (c *Context) staging() []byte {
	if c.stage == nil {
		c.stage = make([]byte, stagingBytes)
	}
	return c.stage
}

func overlap(a backend.Address, aBytes uint64, b backend.Address, bBytes uint64) bool {
	return aBytes > 0 && bBytes > 0 && (uint64(b-a) < aBytes || uint64(a-b) < bBytes)
}
