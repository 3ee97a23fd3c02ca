//go:build linux

package gda

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

func (f *fake) open(ctx context.Context, job backend.Job) (backend.Backend, error) {
	ports := []topology.Port{{Number: 1, Active: true}, {Number: 2}, {Number: 3, Active: true}}
	return openOn(ctx, job, topology.NIC{Name: "fake0", Ports: ports}, f)
}

func TestTheContractOnAStrictNIC(t *testing.T) { contract(t, new(fake).open) }

func TestContextsAlternateBetweenActivePorts(t *testing.T) {
	for alternate, want := range map[bool][]uint8{true: {1, 3, 1}, false: {1, 1, 1}} {
		cfg := config.Default()
		cfg.GDA.AlternateQPPorts = alternate
		for i, s := range pair(t, cfg, new(fake).open)[0].streams {
			q := s.queue.(*fakeQueue)
			assert.Equal(t, want[i], q.shape.Port.Number)
			assert.Equal(t, want[i], q.routes[1].Port.Number)
		}
	}
}

func TestOnlyTheHeapIsRelaxed(t *testing.T) {
	for relaxed, want := range map[bool]verbs.Access{true: verbs.Shared | verbs.Relaxed, false: verbs.Shared} {
		cfg, nic := config.Default(), new(fake)
		cfg.GDA.PCIeRelaxedOrdering = relaxed
		memory := pair(t, cfg, nic.open)[0].peers[0].Memory
		assert.Equal(t, want, nic.accesses[memory[0].LocalKey])
		assert.Equal(t, verbs.Shared, nic.accesses[memory[1].LocalKey])
	}
}

func TestTheTrafficClassIsForRoCE(t *testing.T) {
	for infiniBand, want := range map[bool]uint8{false: 96, true: 0} {
		cfg, nic := config.Default(), &fake{infiniBand: infiniBand}
		cfg.GDA.TrafficClass = 96
		assert.Equal(t, want, pair(t, cfg, nic.open)[0].streams[0].queue.(*fakeQueue).routes[1].TrafficClass)
	}
}

func TestANICThatNeverCompletes(t *testing.T) {
	b := pair(t, config.Default(), (&fake{stuck: true}).open)[0]
	b.job.Watch.Timeout = time.Millisecond
	c := newContext(t, b)
	require.NoError(t, c.Put(1, 0, []byte{1}, false))
	err := c.Quiet()
	assert.ErrorIs(t, err, watch.ErrTimeout)
	assert.ErrorContains(t, err, "flush: host context 7 on fake0: no completion from PE 1 (timed out")
}

func TestAFailedCompletionLasts(t *testing.T) {
	c := newContext(t, pair(t, config.Default(), (&fake{status: verbs.RetryExceeded}).open)[0])
	err := c.Get(1, 0, make([]byte, 1), false)
	assert.ErrorContains(t, err, "get: host context 7 on fake0: an operation on PE 1 failed")
	assert.Equal(t, err, c.Quiet())
	assert.Equal(t, err, c.Put(0, 0, []byte{1}, false))
}

func TestAnIdleContextCostsNothing(t *testing.T) {
	s := newContext(t, pair(t, config.Default(), new(fake).open)[0]).(*stream)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = s.Quiet() }))
	assert.Zero(t, s.queue.(*fakeQueue).polls)
	assert.Nil(t, s.bounce.memory)
}

func TestDifferentLinkLayersAreRefused(t *testing.T) {
	_, err := tryPair(t, config.Default(), func(ctx context.Context, job backend.Job) (backend.Backend, error) {
		return (&fake{infiniBand: job.Group.Rank() == 0}).open(ctx, job)
	})
	assert.ErrorContains(t, err, "one is on InfiniBand and the other on RoCE")
}

func TestTooManyQueuePairsAreRefused(t *testing.T) {
	_, err := tryPair(t, config.Default(), func(ctx context.Context, job backend.Job) (backend.Backend, error) {
		job.Contexts = 9
		return new(fake).open(ctx, job)
	})
	assert.ErrorContains(t, err, "more than the device's 16 queue pairs; lower ROCSHMEM_MAX_NUM_CONTEXTS")
}
