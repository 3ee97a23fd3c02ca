//go:build linux

package ipc

import (
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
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
	return a.On(c.at(pe, at)), nil
}

// Quiet needs only a full fence, which any atomic addition is.
func (c *hostContext) Quiet() error {
	c.fence.Add(1)
	return nil
}

func (c *hostContext) Close() error { return nil }
