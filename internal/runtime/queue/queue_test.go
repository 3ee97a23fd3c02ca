//go:build linux

package queue

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

//go:embed testdata/producers.hip
var producers string

// far is another PE's heap. Its puts arrive only at a quiet.
type far struct {
	backend.Context
	heap []uint64
	held []func()
}

func (f *far) NewContext(string) (backend.Context, error) { return f, nil }
func (f *far) Close() error                               { return nil }

func (f *far) Put(_ int, to backend.Address, src []byte, _ bool) error {
	src = slices.Clone(src)
	f.held = append(f.held, func() { copy(region.Bytes(f.heap)[to:], src) })
	return nil
}

func (f *far) Atomic(_ int, at backend.Address, a backend.Atomic) (uint64, error) {
	old := f.heap[at/8]
	f.heap[at/8] = a.Apply(old)
	return old, nil
}

func (f *far) Quiet() error {
	for _, arrive := range f.held {
		arrive()
	}
	f.held = nil
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestManyProducersFillAndWrapTheQueue(t *testing.T) {
	const blocks, threads = 3, 70
	for _, o := range []backend.QueueOptions{{Depth: 1, Buffers: 1, OnHost: true}, {Depth: 7, Buffers: 3, Pause: -1}, {Depth: 100, Buffers: 500, OnHost: true, Pause: 1000}} {
		t.Run(fmt.Sprintf("%+v", o), func(t *testing.T) {
			device := must(hip.Open(hip.Options{}))
			defer device.Close()
			if !region.IsGPU(device) {
				testkit.Program(t, "c++")
			}
			heap, peer := must(region.OnHost(4096, device)), &far{heap: make([]uint64, 512)}
			defer heap.Close()
			job := backend.Job{Group: must(bootstrap.Local(config.Default(), 2))[0], Device: device, Heap: heap, Watch: &watch.Watch{Timeout: -1}}
			q := must(Open(job, peer, o))
			state := kernel.State{
				Size: 2, Timeout: uint64(math.MaxInt32) * 30, Heap: heap.Device, HeapSize: heap.Size, Queue: q.ForKernels(),
				Record: must(device.Alloc(kernel.RecordBytes(2))), Status: must(device.Alloc(kernel.StatusBytes)),
			}
			module, stream := must(device.Compile(kernel.Source("producers.hip", producers, state))), must(device.NewStream())
			require.NoError(t, module.SetGlobal(kernel.StateName, state.Bytes()))

			q.Wake()
			require.NoError(t, module.Launch(stream, "produce", hip.Dim{X: blocks}, hip.Dim{X: threads}, heap.Device))
			require.NoError(t, stream.Synchronize())
			q.Settle()
			require.NoError(t, job.Watch.Err())

			var tickets, want []uint64
			for i := range uint64(blocks * threads) {
				assert.Equal(t, i, peer.heap[1+2*i])
				tickets, want = append(tickets, peer.heap[2+2*i]), append(want, i)
			}
			assert.ElementsMatch(t, want, tickets)
			used := 0
			for buffer := range uint64(o.Buffers) {
				used += int(min(1, region.Word64(q.shared.Host, buffer*bufferBytes).Load()))
			}
			assert.InDelta(t, min(o.Buffers, blocks*threads), used, 1, "results spread over the buffers that there are")
			require.NoError(t, q.Close())
		})
	}
}
