//go:build linux

package bootstrap_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
)

// loopback keeps a test's traffic on this host, and gives a busy one time.
func loopback() config.Config {
	cfg := config.Default()
	cfg.Bootstrap.SocketIfname, cfg.Bootstrap.Timeout = "=lo", 60
	return cfg
}

func newID(t *testing.T) bootstrap.ID {
	t.Helper()
	id, err := bootstrap.NewID(loopback())
	require.NoError(t, err)
	return id
}

// together runs f(0) to f(n-1) at once, and returns their errors.
func together(n int, f func(i int) error) []error {
	errs := make([]error, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { errs[i] = f(i) })
	}
	all.Wait()
	return errs
}

// joinAll joins a PE for each Config to a job of size.
func joinAll(t *testing.T, id bootstrap.ID, size int, cfgs ...config.Config) ([]*bootstrap.Group, []error) {
	t.Helper()
	groups := make([]*bootstrap.Group, len(cfgs))
	return groups, together(len(cfgs), func(rank int) (err error) {
		if groups[rank], err = bootstrap.Join(t.Context(), cfgs[rank], id, rank, size); err == nil {
			t.Cleanup(func() { assert.NoError(t, groups[rank].Close()) })
		}
		return err
	})
}

// onBoth runs a test on three PEs, without sockets and with.
func onBoth(t *testing.T, test func(*testing.T, []*bootstrap.Group)) {
	t.Helper()
	t.Run("local", func(t *testing.T) {
		groups, err := bootstrap.Local(config.Default(), 3)
		require.NoError(t, err)
		test(t, groups)
	})
	t.Run("tcp", func(t *testing.T) {
		groups, errs := joinAll(t, newID(t), 3, loopback(), loopback(), loopback())
		require.NoError(t, errors.Join(errs...))
		test(t, groups)
	})
}

func barrier(ctx context.Context, g *bootstrap.Group) error {
	_, err := g.Allgather(ctx, "barrier", nil)
	return err
}

func TestAllgather(t *testing.T) {
	onBoth(t, func(t *testing.T, groups []*bootstrap.Group) {
		t.Helper()
		assert.Equal(t, groups[0].Host(0), groups[1].Host(2))
		assert.Equal(t, groups[0].Process(0), groups[1].Process(2))
		assert.NoError(t, errors.Join(together(3, func(rank int) error {
			g := groups[rank]
			for round := range byte(100) {
				all, err := g.Allgather(t.Context(), "round", []byte{byte(g.Rank()), round})
				if err != nil {
					return err
				}
				assert.Equal(t, [][]byte{{0, round}, {1, round}, {2, round}}, all)
				clear(all[0]) // the result is the caller's own
			}
			return errors.Join(g.Close(), g.Err())
		})...))
	})
}

func TestDifferentCallsFailTheGroup(t *testing.T) {
	onBoth(t, func(t *testing.T, groups []*bootstrap.Group) {
		t.Helper()
		for _, err := range together(3, func(rank int) error {
			_, err := groups[rank].Allgather(t.Context(), []string{"alloc", "alloc", "free"}[rank], nil)
			return err
		}) {
			assert.ErrorContains(t, err, `called "alloc"`)
			assert.ErrorContains(t, err, `called "free"`)
		}
	})
}

func TestGivingUpNamesTheMissing(t *testing.T) {
	onBoth(t, func(t *testing.T, groups []*bootstrap.Group) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), 0)
		defer cancel()
		err := barrier(ctx, groups[1])
		assert.Equal(t, &bootstrap.TimeoutError{What: "barrier", Missing: []int{0, 2}, Size: 3}, err)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		for _, g := range groups {
			<-g.Failed()
			assert.EqualError(t, barrier(t.Context(), g), "PE 1 failed: barrier: 1 of 3 arrived; missing: PEs 0,2")
		}
	})
}

func TestCancellationIsNoDeadline(t *testing.T) {
	groups, err := bootstrap.Local(config.Default(), 2)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err = barrier(ctx, groups[0])
	assert.ErrorIs(t, err, context.Canceled)
	assert.NotErrorIs(t, err, context.DeadlineExceeded)
}

func TestTheFirstFailureIsKept(t *testing.T) {
	onBoth(t, func(t *testing.T, groups []*bootstrap.Group) {
		t.Helper()
		groups[2].Fail(errors.New("out of memory"))
		groups[0].Fail(errors.New("later"))
		for _, g := range groups {
			<-g.Failed()
			assert.Equal(t, &bootstrap.PeerError{Rank: 2, Cause: "out of memory"}, g.Err())
		}
	})
}

func TestLeavingIsNoFailure(t *testing.T) {
	onBoth(t, func(t *testing.T, groups []*bootstrap.Group) {
		t.Helper()
		waiting := make(chan error)
		go func() { waiting <- barrier(t.Context(), groups[0]) }()
		require.NoError(t, groups[2].Close())
		assert.EqualError(t, <-waiting, "barrier: PE 2 already left the job")
		assert.EqualError(t, barrier(t.Context(), groups[1]), "barrier: PE 2 already left the job")
		assert.ErrorContains(t, barrier(t.Context(), groups[2]), "closed")
		assert.NoError(t, groups[0].Err())
	})
}
