//go:build linux

package gda

import (
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/testing/streamtest"
)

func TestRandomOperationsAgreeWithTheModel(t *testing.T) {
	pes := twoPEs(t, config.Default(), roomy().open)
	s := newStream(t, pes[0])
	for seed := range uint64(40) {
		streamtest.Check(t, seed, 400, s, pes[0].job.Heap.Host, pes[1].job.Heap.Host)
	}
}

func TestEmulatedAtomicsOnHalvesOfWordsAgreeWithAPlainLoop(t *testing.T) {
	pes := twoPEs(t, config.Default(), roomy().open)
	s, random := newStream(t, pes[0]), rand.New(rand.NewPCG(1, 2))
	ops := []backend.Op{backend.Fetch, backend.Add, backend.Swap, backend.And, backend.Or, backend.Xor, backend.CompareSwap}
	var model [2][6]uint32
	want, got := make([]uint32, 3*mostEmulated), make([]uint32, 3*mostEmulated)
	for i := range want {
		pe, index := random.IntN(2), random.IntN(len(model[0]))
		a := backend.Atomic{Op: ops[random.IntN(len(ops))], Size: 4, Operand: uint64(random.Uint32()), Compare: uint64(model[pe][index] & ^uint32(i%2))}
		want[i], model[pe][index] = model[pe][index], uint32(a.Apply(uint64(model[pe][index])))
		require.NoError(t, s.StartAtomic(pe, backend.Address(4*index), a, region.Bytes(got[i:i+1])))
		if i < mostEmulated && random.IntN(50) == 0 {
			s.Fence()
		}
	}
	require.NoError(t, s.Quiet())
	assert.Equal(t, want, got)
	for pe, words := range model {
		assert.Equal(t, words[:], region.Values[uint32](pes[pe].job.Heap.Host)[:len(words)])
	}
}

func TestPostsAndDoorbellsOfManySmallOperations(t *testing.T) {
	const n = 25_600
	word, add := make([]byte, 8), backend.Atomic{Op: backend.Add, Size: 8, Operand: 1}
	narrow := backend.Atomic{Op: backend.Add, Size: 4, Operand: 1}
	for name, c := range map[string]struct {
		start            func(s *stream, i int) error
		posts, doorbells int64
	}{
		"scattered puts":  {func(s *stream, i int) error { return s.Put(1, backend.Address(64*i), word, true) }, n, n / 32},
		"puts to two PEs": {func(s *stream, i int) error { return s.Put(i%2, backend.Address(64*i), word, true) }, n, n / 30},
		"adjacent puts":   {func(s *stream, i int) error { return s.Put(1, backend.Address(8*i), word, true) }, 52, 2},
		"adds":            {func(s *stream, i int) error { return s.StartAtomic(1, backend.Address(64*i), add, nil) }, n, n / 32},
		"adds of 4 bytes": {func(s *stream, i int) error { return s.StartAtomic(1, backend.Address(64*i), narrow, nil) }, n, n / 32},
		"one counter":     {func(s *stream, _ int) error { return s.StartAtomic(1, 4, narrow, nil) }, 4, 4},
	} {
		b := twoPEs(t, config.Default(), roomy().open)[0]
		s, nic := newStream(t, b), b.device.(*fakeNIC)
		for i := range n {
			require.NoError(t, c.start(s, i))
		}
		require.NoError(t, s.Quiet())
		assert.Equal(t, c.posts, nic.requests.Load(), name)
		assert.LessOrEqual(t, nic.doorbells.Load(), c.doorbells, name)
	}
}

func TestSendHoldsABurstBackButNotForLong(t *testing.T) {
	b := twoPEs(t, config.Default(), roomy().open)[0]
	s, nic := newStream(t, b), b.device.(*fakeNIC)
	send := func(i int) {
		require.NoError(t, s.Put(1, backend.Address(64*i), []byte{1}, true))
		require.NoError(t, s.Send())
	}
	for i := range promptRings {
		send(i)
		assert.EqualValues(t, i+1, nic.doorbells.Load())
	}
	const n = 1000
	for i := promptRings; i < n; i++ {
		send(i)
	}
	require.Eventually(t, func() bool { return nic.requests.Load() == n }, time.Minute, time.Millisecond, "with no further call")
	assert.Less(t, nic.doorbells.Load(), int64(n/2))
	t.Log(nic.doorbells.Load(), "doorbells")
}

func TestCheckMakesAPair(t *testing.T) {
	network := roomy()
	network.install(t)
	require.NoError(t, Check(config.Default()))
	network.refusal = syscall.EINVAL
	assert.EqualError(t, Check(config.Default()),
		"fake0: making a queue pair of 1024 entries: invalid argument; the device refuses even the smallest pair")
	network.refusal = syscall.ENOMEM
	assert.ErrorContains(t, Check(config.Default()), "lower ROCSHMEM_GDA_SQ_SIZE")
}
