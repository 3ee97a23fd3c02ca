//go:build linux

package ipc

import (
	"context"
	_ "embed"
	"errors"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

//go:embed atomic.hip
var atomicKernel string

// compileAtomics runs at the start, since loading a module later could wait for a
// kernel that waits for this PE.
func compileAtomics(ctx context.Context, device *hip.Device) (*hip.Module, error) {
	return device.CompileContext(ctx, hip.Source{Name: "atomic.hip", Code: atomicKernel, Headers: kernel.Headers()})
}

// gpuContext reaches heaps in GPU memory through a stream of its own, so that it
// works while the PE's kernels run. Each operation is complete when it returns.
type gpuContext struct {
	*hostContext // for the control memory
	backend      *transport
	stream       *hip.Stream
	result       *region.Region
}

func newGPUContext(b *transport, host *hostContext) (backend.Context, error) {
	stream, err := b.job.Device.NewStream()
	if err != nil {
		return nil, err
	}
	result, err := region.OnHost(8, b.job.Device)
	if err != nil {
		return nil, errors.Join(err, stream.Close())
	}
	return &gpuContext{host, b, stream, result}, nil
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
	err := c.backend.atomics.Launch(c.stream, "host_atomic", hip.Dim{}, hip.Dim{},
		c.backend.Heap(pe)+hip.Pointer(at), uint32(a.Op), a.Size, a.Operand, a.Compare, c.result.Device)
	if err == nil {
		err = c.stream.Synchronize()
	}
	return region.Word64(c.result.Host, 0).Load(), err
}

func (c *gpuContext) Close() error { return errors.Join(c.stream.Close(), c.result.Close()) }
