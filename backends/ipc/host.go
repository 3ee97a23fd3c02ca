//go:build linux

package ipc

import (
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// hostContext works on memory that this process has mapped.
type hostContext struct {
	peers []*peer // by rank
	fence atomic.Uint64
}

func (c *hostContext) at(pe int, a backend.Address) []byte {
	return c.peers[pe].memory[a/backend.Control&1][a%backend.Control:]
}

func (c *hostContext) Put(pe int, to backend.Address, src []byte, _ bool) error {
	move(c.at(pe, to), src)
	return nil
}

func (c *hostContext) Get(pe int, from backend.Address, dst []byte, _ bool) error {
	move(dst, c.at(pe, from)[:len(dst)])
	return nil
}

func (c *hostContext) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	if a.Size == 4 {
		return update(region.Word32(c.at(pe, at), 0), a), nil
	}
	word := region.Word64(c.at(pe, at), 0)
	if a.Op == backend.Add {
		return word.Add(a.Operand) - a.Operand, nil
	}
	return update(word, a), nil
}

type word[T any] interface {
	Load() T
	CompareAndSwap(old, value T) bool
}

func update[T uint32 | uint64](w word[T], a backend.Atomic) uint64 {
	for {
		old := w.Load()
		if value := T(a.Apply(uint64(old))); value == old || w.CompareAndSwap(old, value) {
			return uint64(old)
		}
	}
}

// Quiet needs only a full fence, which any atomic addition is.
func (c *hostContext) Quiet() error {
	c.fence.Add(1)
	return nil
}

func (c *hostContext) Close() error { return nil }
