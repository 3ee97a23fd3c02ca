//go:build linux

package hip

import (
	"sync"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
)

const (
	streamNonBlocking = 1
	stagingSize       = 1 << 20
)

// A gpuQueue copies through pinned memory of its own. Given any other memory, a
// driver uses a buffer that all streams share, and may return early.
type gpuQueue struct {
	gpu    *gpu
	stream uintptr

	mu      sync.Mutex // held while staging is in use
	staging Pointer
}

func (g *gpu) newQueue() (queue, error) { return g.newGPUQueue() }

func (g *gpu) newGPUQueue() (*gpuQueue, error) {
	if err := g.takeHardwareQueue(); err != nil {
		return nil, err
	}
	staging, err := g.takeStaging()
	if err != nil {
		g.returnHardwareQueue()
		return nil, err
	}
	q := &gpuQueue{gpu: g, staging: staging}
	if err := g.call(g.api.StreamCreate, uintptr(unsafe.Pointer(&q.stream)), streamNonBlocking); err != nil {
		g.returnStaging(staging)
		g.returnHardwareQueue()
		return nil, err
	}
	return q, nil
}

func (g *gpu) takeStaging() (staging Pointer, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if last := len(g.spare) - 1; last >= 0 {
		staging, g.spare = g.spare[last], g.spare[:last]
		return staging, nil
	}
	err = g.call(g.api.HostAlloc, uintptr(unsafe.Pointer(&staging)), stagingSize, hostPortable)
	return staging, err
}

func (g *gpu) returnStaging(staging Pointer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spare = append(g.spare, staging)
}

func (q *gpuQueue) write(dst Pointer, src []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(src) > 0 {
		n := copy(q.staging.view(stagingSize), src)
		if err := q.transfer(q.gpu.api.CopyToDevice, dst, q.staging, n); err != nil {
			return err
		}
		dst, src = dst+Pointer(n), src[n:]
	}
	return nil
}

func (q *gpuQueue) read(dst []byte, src Pointer) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(dst) > 0 {
		n := min(len(dst), stagingSize)
		if err := q.transfer(q.gpu.api.CopyToHost, q.staging, src, n); err != nil {
			return err
		}
		copy(dst, q.staging.view(n))
		dst, src = dst[n:], src+Pointer(n)
	}
	return nil
}

// transfer copies and waits.
func (q *gpuQueue) transfer(f gpuapi.Function, dst, src Pointer, bytes int) error {
	if err := q.gpu.callPlain(f, uintptr(dst), uintptr(src), uintptr(bytes), q.stream); err != nil {
		return err
	}
	return q.wait()
}

func (q *gpuQueue) copy(dst, src Pointer, bytes uint64) error {
	return q.gpu.callPlain(q.gpu.api.Copy, uintptr(dst), uintptr(src), uintptr(bytes), q.stream)
}

func (q *gpuQueue) zero(dst Pointer, bytes uint64) error {
	return q.gpu.callPlain(q.gpu.api.Memset, uintptr(dst), 0, uintptr(bytes), q.stream)
}

func (q *gpuQueue) done() (done bool, err error) {
	g := q.gpu
	err = g.within(func() error {
		result := dl.CallPlain(g.api.StreamQuery.Address, q.stream)
		done = int32(result) == 0
		if int32(result) == notReady {
			return nil
		}
		return g.status(g.api.StreamQuery, result)
	})
	return done, err
}

func (q *gpuQueue) wait() error { return q.gpu.callPlain(q.gpu.api.StreamSynchronize, q.stream) }

func (q *gpuQueue) close() error {
	failed := q.wait() != nil
	q.gpu.returnStaging(q.staging)
	defer q.gpu.returnHardwareQueue()
	if err := q.gpu.call(q.gpu.api.StreamDestroy, q.stream); !failed {
		return err
	}
	return nil // after a fault, every call only repeats it
}
