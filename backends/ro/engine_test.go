//go:build linux

package ro

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// slowPE never answers a get.
const slowPE = 9

// lazyNetwork reads the source of a put as late as MPI may: at the flush.
type lazyNetwork struct {
	started []*operation
	calls   []string
	memory  [256]byte
	polls   atomic.Int64
	onFlush func() error
}

// start makes a request of the PE's number.
func (n *lazyNetwork) start(op *operation) (mpi.Handle, error) {
	n.calls = append(n.calls, fmt.Sprint(op.label))
	if op.kind == put {
		n.started = append(n.started, op)
	}
	return mpi.Handle(op.pe), nil
}

func (n *lazyNetwork) test(request mpi.Handle) (bool, error) {
	time.Sleep(time.Millisecond) // or the made-up clock would stand still
	return request != slowPE, nil
}

func (n *lazyNetwork) flush(t target) error {
	n.calls = append(n.calls, fmt.Sprint("flush of PE ", t.pe))
	for _, op := range n.started {
		copy(n.memory[op.offset:], op.bytes())
	}
	n.started = nil
	if n.onFlush != nil {
		return n.onFlush()
	}
	return nil
}

func (n *lazyNetwork) poll() error {
	n.polls.Add(1)
	return nil
}

// withEngine runs body on a made-up clock.
func withEngine(t *testing.T, timeout, delay time.Duration, body func(*testing.T, *engine, *lazyNetwork)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		net := new(lazyNetwork)
		e := newEngine(net, &watch.Watch{Timeout: timeout}, delay)
		defer time.Sleep(time.Second) // for the worker to end
		defer e.stop()
		go e.work()
		go e.guard()
		body(t, e, net)
	})
}

func TestProgressDelaySetsTheRateOfPolls(t *testing.T) {
	for delay, polls := range map[time.Duration]int64{time.Millisecond: 1000, 100 * time.Millisecond: 10} {
		withEngine(t, -1, delay, func(t *testing.T, _ *engine, net *lazyNetwork) {
			t.Helper()
			time.Sleep(time.Second)
			synctest.Wait()
			assert.Equal(t, polls, net.polls.Load())
		})
	}
}

func TestAPutArrivesWithoutQuiet(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *lazyNetwork) {
		t.Helper()
		src := []byte{7}
		require.NoError(t, e.newStream("a").Put(1, 3, src, false))
		src[0] = 8
		synctest.Wait()
		assert.EqualValues(t, 7, net.memory[3])
	})
}

func TestContextsWorkAtOnce(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *lazyNetwork) {
		t.Helper()
		var all sync.WaitGroup
		for i := range 8 {
			all.Go(func() {
				s := e.newStream("a")
				for n := range 4 * depth {
					assert.NoError(t, s.Put(i, backend.Address(i), []byte{byte(n)}, true))
				}
				assert.NoError(t, s.Quiet())
			})
		}
		all.Wait()
		assert.Equal(t, []byte{255, 255, 255, 255, 255, 255, 255, 255}, net.memory[:8])
	})
}

func TestAFlushThatNeverReturns(t *testing.T) {
	for want, timeout := range map[string]time.Duration{"timed out after 1s": time.Second, "PE 2 died": -1} {
		withEngine(t, timeout, time.Hour, func(t *testing.T, e *engine, net *lazyNetwork) {
			t.Helper()
			net.onFlush = func() error { <-t.Context().Done(); return nil }
			first, second := e.newStream("context 1"), e.newStream("context 2")
			require.NoError(t, first.Put(2, 0, []byte{1}, true))
			synctest.Wait()
			time.AfterFunc(time.Minute, func() { _ = e.watch.Fail(errors.New("PE 2 died")) })
			assert.ErrorContains(t, second.Get(1, 0, make([]byte, 1), false), "context 2: get from PE 1 is held up by context 1: put to PE 2 ("+want)
			assert.ErrorContains(t, first.Quiet(), "context 1: put to PE 2 did not complete ("+want)
			assert.False(t, e.stop())
		})
	}
}

func TestAnErrorOfMPIFailsThePE(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *lazyNetwork) {
		t.Helper()
		net.onFlush = func() error { return errors.New("unreachable") }
		require.NoError(t, e.newStream("context 1").Put(2, 0, []byte{1}, true))
		synctest.Wait()
		assert.EqualError(t, e.watch.Err(), "context 1: put to PE 2 did not complete (unreachable)")
	})
}

func TestAFenceOrdersWithoutWaiting(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *lazyNetwork) {
		t.Helper()
		release := make(chan struct{})
		net.onFlush = func() error { <-release; return nil }
		s := e.newStream("a")
		require.NoError(t, s.Put(3, 0, []byte{1}, true))
		synctest.Wait() // the worker is now held, so the rest makes one batch
		require.NoError(t, s.Put(1, 0, []byte{1}, true))
		s.Fence()
		require.NoError(t, s.Put(2, 0, []byte{1}, true))
		require.NoError(t, s.StartAtomic(1, 8, backend.Atomic{Op: backend.Add, Size: 8}, make([]byte, 8)))
		close(release)
		require.NoError(t, s.Quiet())
		assert.Equal(t, []string{
			"a: put to PE 1", "a: put to PE 2", "flush of PE 1", "a: atomic on PE 1", "flush of PE 2", "flush of PE 1",
		}, net.calls[2:])
	})
}

func TestASlowGetHoldsUpNoOtherContext(t *testing.T) {
	withEngine(t, time.Second, time.Hour, func(t *testing.T, e *engine, _ *lazyNetwork) {
		t.Helper()
		slow, quick := make(chan error), e.newStream("context 2")
		go func() { slow <- e.newStream("context 1").Get(slowPE, 0, make([]byte, 1), false) }()
		synctest.Wait()
		require.NoError(t, quick.Put(1, 0, make([]byte, 100), false))
		require.NoError(t, quick.Get(1, 0, make([]byte, 1), false))
		assert.ErrorContains(t, <-slow, "context 1: get from PE 9 did not complete (timed out after 1s")
	})
}

func TestALongTransferIsSplit(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *lazyNetwork) {
		t.Helper()
		e.maxTransfer = 70
		src := bytes.Repeat([]byte{1, 2, 3}, 50)
		require.NoError(t, e.newStream("a").Put(1, 5, src, false))
		assert.Equal(t, src, net.memory[5:155])
		assert.Equal(t, 3, strings.Count(strings.Join(net.calls, "\n"), "put"))
	})
}
