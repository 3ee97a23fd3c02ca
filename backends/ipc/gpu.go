//go:build linux

package ipc

import (
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// gpuContext reaches heaps in GPU memory through a stream of its own, so that it
// works while the PE's kernels run. Each operation is complete when it returns.
type gpuContext struct {
	*hostContext // for the control memory
	backend      *transport
	stream       *hip.Stream
}

func newGPUContext(b *transport, host *hostContext) (backend.Context, error) {
	stream, err := b.job.Device.NewStream()
	if err != nil {
		return nil, err
	}
	return &gpuContext{host, b, stream}, nil
}

func (c *gpuContext) Put(pe int, to backend.Address, src []byte, later bool) error {
	if to >= backend.Control {
		return c.hostContext.Put(pe, to, src, later)
	}
	return c.stream.Write(c.backend.Heap(pe)+hip.Pointer(to), src)
}

func (c *gpuContext) Get(pe int, from backend.Address, dst []byte, later bool) error {
	if from >= backend.Control {
		return c.hostContext.Get(pe, from, dst, later)
	}
	return c.stream.Read(dst, c.backend.Heap(pe)+hip.Pointer(from))
}

func (c *gpuContext) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	if at >= backend.Control {
		return c.hostContext.Atomic(pe, at, a)
	}
	return c.backend.desk.do(c.backend.job.Watch, c.backend.Heap(pe)+hip.Pointer(at), a)
}

func (c *gpuContext) Close() error { return c.stream.Close() }
