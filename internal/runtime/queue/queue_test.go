//go:build linux

package queue

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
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

// far is another PE's heap. Its operations take effect only at a Test, and those
// of a stream that has made a get wait for the release.
type far struct {
	heap     []uint64
	released atomic.Bool
}

type farStream struct {
	backend.Stream
	*far
	held    []func()
	getting bool
}

func (f *far) NewStream(string) (backend.Stream, error) { return &farStream{far: f}, nil }
func (f *far) Close() error                             { return nil }
func (s *farStream) Close() error                       { return nil }

func (s *farStream) Put(_ int, to backend.Address, src []byte, _ bool) error {
	src = slices.Clone(src)
	s.held = append(s.held, func() { copy(region.Bytes(s.heap)[to:], src) })
	return nil
}

func (s *farStream) Get(int, backend.Address, []byte, bool) error {
	s.getting = true
	return nil
}

func (s *farStream) StartAtomic(_ int, at backend.Address, a backend.Atomic, old []byte) error {
	s.held = append(s.held, func() {
		copy(old, region.Bytes(s.heap[at/8:]))
		s.heap[at/8] = a.Apply(s.heap[at/8])
	})
	return nil
}

func (s *farStream) Test() (bool, error) {
	for _, arrive := range s.held {
		arrive()
	}
	s.held = nil
	return !s.getting || s.released.Load(), nil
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
			q := must(Open(job, peer, o, 0))
			state := kernel.State{
				Size: 2, Timeout: uint64(math.MaxInt32) * 30, Heap: heap.Device, HeapSize: heap.Size, Queue: q.ForKernels(),
				Record: must(device.Alloc(uint64(region.SizeOf[kernel.Record]()))), Status: must(device.Alloc(kernel.StatusBytes)),
			}
			module, stream := must(device.Compile(kernel.Build(hip.Source{Name: "producers.hip", Code: producers}, state))), must(device.NewStream())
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

// byHand is a queue that the test fills as a kernel would, and steps itself.
func byHand(t *testing.T, peer *far, commands ...command) *Queue {
	t.Helper()
	device := must(hip.Open(hip.Options{Platform: "cpu"}))
	heap := must(region.OnHost(4096, device))
	job := backend.Job{Group: must(bootstrap.Local(config.Default(), 2))[0], Device: device, Heap: heap, Watch: &watch.Watch{Timeout: -1}}
	q := must(Open(job, peer, backend.QueueOptions{Depth: 8, Buffers: 1, OnHost: true}, 2))
	t.Cleanup(func() { assert.NoError(t, errors.Join(q.Close(), heap.Close(), device.Close())) })
	for i, c := range commands {
		c.sequence = cmp.Or(c.sequence, uint64(i+1))
		region.Values[command](q.slots.Host)[i] = c
		region.Word64(q.slots.Host, 8*commandBytes+8*uint64(i)).Store(c.sequence)
	}
	return q
}

func TestABlockingGetHoldsUpNoOtherContext(t *testing.T) {
	peer := &far{heap: make([]uint64, 512)}
	q := byHand(t, peer,
		command{kind: get, context: 1, pe: 1, bytes: 8},
		command{kind: putWords, context: 2, pe: 1, bytes: 8, operands: [2]uint64{7}},
		command{kind: quiet, context: 2})
	finished := func() []uint64 {
		must(q.step())
		return []uint64{q.lanes[1].finished.Load(), q.lanes[2].finished.Load()}
	}
	assert.Equal(t, []uint64{0, 3}, finished())
	assert.EqualValues(t, 7, peer.heap[0])
	peer.released.Store(true)
	assert.Equal(t, []uint64{1, 3}, finished())
}

func TestACorruptCommandIsAnError(t *testing.T) {
	for _, c := range []struct {
		fault string
		command
	}{
		{"sequence number", command{sequence: 77, kind: quiet}},
		{"kind", command{kind: 99}},
		{"context", command{kind: quiet, context: 3}},
		{"context", command{kind: put, context: -1, bytes: 1}},
		{"PE", command{kind: get, pe: 2, bytes: 1}},
		{"range", command{kind: put, remote: 4096, bytes: 1}},
		{"range", command{kind: get, local: inBuffer + bufferBytes, bytes: 8}},
		{"range", command{kind: putWords, bytes: 17}},
		{"atomic operation", command{kind: atomicOp, op: 7, bytes: 8}},
		{"word", command{kind: atomicOp, bytes: 3}},
		{"word", command{kind: postAtomic, bytes: 16}},
		{"word", command{kind: atomicOp, remote: 4, bytes: 8}},
	} {
		_, err := byHand(t, new(far), c.command).step()
		assert.ErrorContains(t, err, "a kernel has overwritten the command queue: a bad "+c.fault+" in")
	}
}
