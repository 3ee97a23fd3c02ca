//go:build linux

package ro

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// lazyNetwork reads the source of a put as late as MPI may: at the flush.
type lazyNetwork struct {
	started []*operation
	memory  [64]byte
	polls   atomic.Int64
	onFlush func() error
}

func (n *lazyNetwork) start(op *operation) error {
	n.started = append(n.started, op)
	return nil
}

func (n *lazyNetwork) flush(target) error {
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
