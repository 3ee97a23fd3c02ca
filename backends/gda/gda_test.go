//go:build linux

package gda

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

func TestTheContractOnAStrictNIC(t *testing.T) { contract(t, new(fake).open) }

// pairTo returns the pair through which a new stream reaches PE 1.
func pairTo(t *testing.T, b *transport) *fakePair {
	t.Helper()
	l, err := newStream(t, b).link("put", 1)
	require.NoError(t, err)
	return l.pair.(*fakePair)
}

func TestContextsAlternateBetweenActivePorts(t *testing.T) {
	for alternate, want := range map[bool][]uint8{true: {1, 3, 1}, false: {1, 1, 1}} {
		cfg := config.Default()
		cfg.GDA.AlternateQPPorts = alternate
		b := twoPEs(t, cfg, new(fake).open)[0]
		for _, port := range want {
			p := pairTo(t, b)
			assert.Equal(t, []uint8{port, port}, []uint8{p.port.Number, p.route.Port.Number})
		}
	}
}

func TestTheGIDIndexReachesBothEnds(t *testing.T) {
	cfg := config.Default()
	cfg.GDA.GIDIndex = 5
	p := pairTo(t, twoPEs(t, cfg, new(fake).open)[0])
	assert.Equal(t, []uint8{5, 5}, []uint8{p.port.GIDIndex, p.route.Port.GIDIndex})
}

// roomy returns a network with the limits of a real NIC.
func roomy() *fake {
	return &fake{limits: verbs.Limits{Pairs: 1 << 17, Depth: 1 << 15, Completions: 1 << 22, Reads: 16, Atomics: true}}
}

// posted returns the batches that the NIC has yet to act on.
func posted(s *stream) (batches [][]verbs.Request) {
	for _, p := range s.queue.(*fakeQueue).posted {
		batches = append(batches, p.batch)
	}
	return batches
}

func TestOnlyBulkDataIsRelaxed(t *testing.T) {
	for _, relaxed := range []bool{false, true} {
		cfg, nic := config.Default(), roomy()
		cfg.GDA.PCIeRelaxedOrdering = relaxed
		s, data := newStream(t, twoPEs(t, cfg, nic.open)[0]), make([]byte, bulkBytes)
		require.NoError(t, s.Put(1, 0, data, false))
		require.NoError(t, s.Put(1, 0, data[:8], false))
		require.NoError(t, s.StartAtomic(1, 0, backend.Atomic{Op: backend.Add, Size: 8}, make([]byte, 8)))
		s.Fence()
		require.NoError(t, s.Put(1, 0, data, false))
		var got []bool
		for _, r := range slices.Concat(posted(s)...) {
			got = append(got, nic.accesses[r.RemoteKey]&verbs.Relaxed != 0)
		}
		assert.Equal(t, []bool{relaxed, false, false, false}, got, "data, a flag, a signal, and data after a fence")
	}
}

func TestRequestsGoInBatchesAndAFenceDoesNotWait(t *testing.T) {
	s := newStream(t, twoPEs(t, config.Default(), roomy().open)[0])
	for i := range verbs.MaxBatch + 1 {
		require.NoError(t, s.Get(1, backend.Address(i), make([]byte, 1), true))
	}
	s.Fence()
	require.NoError(t, s.Put(1, 0, []byte{1}, false))
	batches := posted(s)
	require.Len(t, batches, 2)
	assert.Len(t, batches[0], verbs.MaxBatch)
	assert.Equal(t, []bool{false, true}, []bool{batches[1][0].AfterReads, batches[1][1].AfterReads})
	assert.Zero(t, s.queue.(*fakeQueue).polls)
}

func TestAPutWithASignalWaitsOnce(t *testing.T) {
	pes := twoPEs(t, config.Default(), roomy().open)
	s := newStream(t, pes[0])
	for round, op := range []backend.Op{backend.Swap, backend.Swap, backend.Add} {
		require.NoError(t, s.Put(1, 64, make([]byte, 100), true))
		s.Fence()
		_, err := s.Atomic(1, 8, backend.Atomic{Op: op, Size: 8, Operand: uint64(round + 1)})
		require.NoError(t, err)
		assert.Equal(t, round+1, s.queue.(*fakeQueue).polls, "the fake completes one batch at each poll")
	}
	assert.EqualValues(t, 5, region.Word64(pes[1].job.Heap.Host, 8).Load())
}

func TestTheTrafficClassAndServiceLevelAreForRoCE(t *testing.T) {
	for infiniBand, want := range map[bool][2]uint8{false: {96, 1}, true: {}} {
		cfg, nic := config.Default(), &fake{infiniBand: infiniBand}
		cfg.GDA.TrafficClass = 96
		route := pairTo(t, twoPEs(t, cfg, nic.open)[0]).route
		assert.Equal(t, want, [2]uint8{route.TrafficClass, route.ServiceLevel})
	}
}

func TestTestEndsAtTheTimeOut(t *testing.T) {
	b := twoPEs(t, config.Default(), (&fake{stuck: true}).open)[0]
	s := newStream(t, b)
	err := s.Put(1, 0, []byte{1}, true)
	b.job.Watch.Timeout = time.Millisecond
	for err == nil {
		_, err = s.Test()
	}
	assert.ErrorContains(t, err, "no completion from PE 1 (timed out")
}

func TestANICThatNeverCompletes(t *testing.T) {
	b := twoPEs(t, config.Default(), (&fake{stuck: true}).open)[0]
	c := newStream(t, b)
	require.NoError(t, c.Put(1, 0, []byte{1}, false))
	b.job.Watch.Timeout = time.Millisecond
	err := c.Quiet()
	assert.ErrorIs(t, err, watch.ErrTimeout)
	assert.ErrorContains(t, err, "flush: host context 7 on fake0: no completion from PE 1 (timed out")
}

func TestAFailedCompletionLasts(t *testing.T) {
	c := newStream(t, twoPEs(t, config.Default(), (&fake{status: verbs.RetryExceeded}).open)[0])
	err := c.Get(1, 0, make([]byte, 1), false)
	assert.ErrorContains(t, err, "get: host context 7 on fake0: an operation on PE 1 failed")
	assert.Equal(t, err, c.Quiet())
	assert.Equal(t, err, c.Put(0, 0, []byte{1}, false))
}

func TestAnIdleContextCostsNothing(t *testing.T) {
	s := newStream(t, twoPEs(t, config.Default(), new(fake).open)[0])
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = s.Quiet() }))
	assert.Zero(t, s.queue.(*fakeQueue).polls)
	assert.Nil(t, s.bounce.memory)
	assert.NotContains(t, s.links, 1)
}

func TestDifferentLinkLayersAreRefused(t *testing.T) {
	_, err := tryTwoPEs(t, config.Default(), func(ctx context.Context, job backend.Job) (backend.Network, error) {
		return (&fake{infiniBand: job.Group.Rank() == 0}).open(ctx, job)
	})
	assert.ErrorContains(t, err, "one is on InfiniBand and the other on RoCE")
}

func TestRunningOutOfPairsIsExplained(t *testing.T) {
	nic := roomy()
	nic.limits.Pairs = 2 // both ends of the one that a PE makes to itself
	err := newStream(t, twoPEs(t, config.Default(), nic.open)[0]).Put(1, 0, []byte{1}, false)
	assert.ErrorContains(t, err, "put: host context 7 on fake0: cannot connect to PE 1 (making a queue pair of 1024 entries: no more pairs; the device has at most 2")
}
