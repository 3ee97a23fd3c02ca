//go:build linux

package queue

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// command is rs::Command of queue.hpp.
type command struct {
	sequence             uint64
	kind, op             uint32 // op of a transfer: 1 if it may complete later
	context, pe          int32
	remote, local, bytes uint64
	operands             [2]uint64 // the data of putWords; of an atomic, the operand and what to compare
}

const (
	put = 1 + iota
	putWords
	get
	atomicOp
	quiet
	fence
	postAtomic // one that fetches nothing
)

// awaited reports whether the kernel's thread waits until the command is complete.
func (c *command) awaited() bool {
	switch c.kind {
	case put:
		return c.op == 0 && c.bytes > backend.CopiedBytes
	case get:
		return c.op == 0
	}
	return c.kind == atomicOp || c.kind == quiet
}

func (c *command) atomic() backend.Atomic {
	return backend.Atomic{Op: backend.Op(c.op), Size: uint32(c.bytes), Operand: c.operands[0], Compare: c.operands[1]}
}

// local returns the memory of this PE that the command names, or nil if there is none such.
func (q *Queue) local(c *command) []byte {
	memory, at := q.job.Heap.Host, c.local
	if c.kind == putWords || c.kind == postAtomic {
		memory = region.Bytes(c.operands[:])
	} else if at >= inBuffer {
		memory, at = q.shared.Host[:q.kernels.BufferCount*bufferBytes], at-inBuffer
	}
	if !fits(at, c.bytes, uint64(len(memory))) {
		return nil
	}
	return memory[at:][:c.bytes]
}

func fits(at, bytes, size uint64) bool { return at <= size && bytes <= size-at }

// check refuses a command that the header cannot have made. A kernel with a stray
// pointer can write anything into the queue, and that must not reach another PE.
func (q *Queue) check(c *command, ticket uint64) error {
	var fault string
	switch {
	case c.sequence != ticket+1:
		fault = "sequence number"
	case c.kind < put || c.kind > postAtomic:
		fault = "kind"
	case c.context < 0 || int(c.context) >= len(q.lanes):
		fault = "context"
	case c.kind == quiet || c.kind == fence:
		return nil
	case c.pe < 0 || int(c.pe) >= q.job.Group.Size():
		fault = "PE"
	case c.bytes == 0 || q.local(c) == nil || !fits(c.remote, c.bytes, q.job.Heap.Size):
		fault = "range"
	case c.kind != atomicOp && c.kind != postAtomic:
		return nil
	case backend.Op(c.op) > backend.Xor:
		fault = "atomic operation"
	case c.bytes != 4 && c.bytes != 8 || c.remote%c.bytes != 0:
		fault = "word"
	default:
		return nil
	}
	return fmt.Errorf("a kernel has overwritten the command queue: a bad %s in %+v", fault, *c)
}
