//go:build linux

package hip

import (
	"sync"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

const streamNonBlocking = 1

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
	staging, err := g.takeStaging(stagingSize)
	if err != nil {
		g.returnHardwareQueue()
		return nil, err
	}
	q := &gpuQueue{gpu: g, staging: staging}
	if err := g.call(g.api.StreamCreate, uintptr(unsafe.Pointer(&q.stream)), streamNonBlocking); err != nil {
		g.returnStaging(staging, stagingSize)
		g.returnHardwareQueue()
		return nil, err
	}
	return q, nil
}

func (g *gpu) takeStaging(size int) (staging Pointer, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if last := len(g.spare[size]) - 1; last >= 0 {
		staging, g.spare[size] = g.spare[size][last], g.spare[size][:last]
		return staging, nil
	}
	var fresh Pointer
	err = g.call(g.api.HostAlloc, uintptr(unsafe.Pointer(&fresh)), uintptr(size), hostPortable)
	return fresh, err
}

func (g *gpu) returnStaging(staging Pointer, size int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spare[size] = append(g.spare[size], staging)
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
	q.gpu.returnStaging(q.staging, stagingSize)
	defer q.gpu.returnHardwareQueue()
	if err := q.gpu.call(q.gpu.api.StreamDestroy, q.stream); !failed {
		return err
	}
	return nil // after a fault, every call only repeats it
}
