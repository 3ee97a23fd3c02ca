//go:build linux

package gda

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
	"github.com/rocshmem-go/rocshmem/internal/testing/streamtest"
)

type opener func(context.Context, backend.Job) (backend.Network, error)

const contexts = 3

// tryTwoPEs opens two PEs in this process.
func tryTwoPEs(t *testing.T, cfg config.Config, open opener) (pes [2]*transport, err error) {
	t.Helper()
	groups, err := bootstrap.Local(cfg, len(pes))
	require.NoError(t, err)
	gpu, err := hip.Open(hip.Options{Platform: "cpu"})
	require.NoError(t, err)
	t.Cleanup(func() { gpu.Close() })
	memory := func(size uint64) *region.Region {
		r, err := region.OnHost(size, nil)
		require.NoError(t, err)
		t.Cleanup(func() { r.Close() })
		return r
	}
	var errs [2]error
	var opening sync.WaitGroup
	for i, group := range groups {
		job := backend.Job{
			Config: cfg, Group: group, Device: gpu, Heap: memory(10 << 20), Control: memory(4096),
			Watch: &watch.Watch{Timeout: 2 * time.Minute, Crowded: true}, Log: slog.New(slog.DiscardHandler),
		}
		opening.Go(func() {
			b, err := open(t.Context(), job)
			errs[i] = err
			if err != nil {
				group.Fail(err)
				return
			}
			pes[i] = b.(*transport)
		})
	}
	opening.Wait()
	t.Cleanup(func() {
		for _, b := range pes {
			if b != nil {
				assert.NoError(t, b.Close())
			}
		}
	})
	return pes, errors.Join(errs[:]...)
}

func twoPEs(t *testing.T, cfg config.Config, open opener) [2]*transport {
	t.Helper()
	pes, err := tryTwoPEs(t, cfg, open)
	require.NoError(t, err)
	return pes
}

func newStream(t *testing.T, b *transport) *stream {
	t.Helper()
	c, err := b.NewStream("host context 7")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, c.Close()) })
	return c.(*stream)
}

// contract holds on any device.
func contract(t *testing.T, open opener) {
	t.Helper()
	cfg := config.Default()
	cfg.GDA.SQSize = 3
	pes := twoPEs(t, cfg, open)
	t.Run("transfers", func(t *testing.T) { transfers(t, pes) })
	t.Run("atomics", func(t *testing.T) { atomics(t, pes) })
	t.Run("batches", func(t *testing.T) { batches(t, pes) })
	t.Run("model", func(t *testing.T) {
		streamtest.Check(t, 1, 400, newStream(t, pes[0]), pes[0].job.Heap.Host, pes[1].job.Heap.Host)
	})
	t.Run("contention", func(t *testing.T) { contention(t, pes) })
}

func transfers(t *testing.T, pes [2]*transport) {
	t.Helper()
	c, random := newStream(t, pes[0]), rand.NewChaCha8([32]byte{})
	heap, far := pes[0].job.Heap.Host, pes[1].job.Heap.Host
	// The last is over the 8 MiB that a message of Soft-RoCE holds.
	locals := [][]byte{make([]byte, 1), make([]byte, 65), make([]byte, 2*bounceSize+3), heap[1:9], heap[3:9000], heap[5 : 8<<20+99]}
	for _, local := range locals {
		for _, later := range []bool{false, true} {
			_, _ = random.Read(local)
			want := bytes.Clone(local)
			require.NoError(t, c.Put(1, 11, local, later))
			if later {
				require.NoError(t, c.Quiet())
			}
			clear(local)
			require.NoError(t, c.Quiet())
			require.True(t, bytes.Equal(want, far[11:][:len(want)]), "put of %d", len(want))
			require.NoError(t, c.Get(1, 11, local, later))
			if later {
				require.NoError(t, c.Quiet())
			}
			require.True(t, bytes.Equal(want, local), "get of %d", len(want))
		}
	}
	for i := range 40 {
		require.NoError(t, c.Put(i%2, backend.Control+backend.Address(i), []byte{byte(i)}, false))
	}
	require.NoError(t, c.Quiet())
	for i := range 40 {
		assert.EqualValues(t, i, pes[i%2].job.Control.Host[i])
	}
}

func atomics(t *testing.T, pes [2]*transport) {
	t.Helper()
	c, word := newStream(t, pes[0]), region.Word64(pes[1].job.Heap.Host, 0)
	for _, place := range []struct{ at, size uint32 }{{0, 8}, {0, 4}, {4, 4}} {
		for op := backend.Fetch; op <= backend.Xor; op++ {
			for _, miss := range []uint64{0, 1} {
				want := []uint64{0xfedcba98f7654321}
				word.Store(want[0])
				var old, next [1]uint64
				value := region.Bytes(want)[place.at:][:place.size]
				copy(region.Bytes(old[:]), value)
				a := backend.Atomic{Op: op, Size: place.size, Operand: 0x8badf00d8badf00d, Compare: old[0] + miss}
				next[0] = a.Apply(old[0])
				copy(value, region.Bytes(next[:]))

				got, err := c.Atomic(1, backend.Address(place.at), a)
				require.NoError(t, err)
				assert.Equal(t, [2]uint64{old[0], want[0]}, [2]uint64{got, word.Load()}, "%+v at %d", a, place.at)
			}
		}
	}
}

// batches starts work that only Test moves on, with a fence between a get and a put.
func batches(t *testing.T, pes [2]*transport) {
	t.Helper()
	c, far := newStream(t, pes[0]), region.Values[uint64](pes[1].job.Heap.Host)
	far[0], far[1] = 0, 5
	old := make([]uint64, 41)
	require.NoError(t, c.Get(1, 8, region.Bytes(old[40:]), true))
	c.Fence()
	require.NoError(t, c.Put(1, 8, region.Bytes([]uint64{6}), true))
	want := make([]uint64, 40)
	for i := range want {
		want[i] = uint64(i)
		require.NoError(t, c.StartAtomic(1, 0, backend.Atomic{Op: backend.Add, Size: 8, Operand: 1}, region.Bytes(old[i:i+1])))
	}
	for done := false; !done; {
		var err error
		done, err = c.Test()
		require.NoError(t, err)
	}
	assert.Equal(t, append(want, 5), old)
	assert.Equal(t, []uint64{40, 6}, far[:2])
}

// contention has every context of both PEs add to the two halves of one word.
func contention(t *testing.T, pes [2]*transport) {
	t.Helper()
	const rounds = 50
	word := region.Word64(pes[0].job.Heap.Host, 0)
	word.Store(0)
	var adding sync.WaitGroup
	for half, b := range pes {
		for range contexts {
			c := newStream(t, b)
			adding.Go(func() {
				for range rounds {
					_, err := c.Atomic(0, backend.Address(4*half), backend.Atomic{Op: backend.Add, Size: 4, Operand: 1})
					assert.NoError(t, err)
				}
			})
		}
	}
	adding.Wait()
	assert.Equal(t, uint64(contexts*rounds*(1<<32+1)), word.Load())
}
