//go:build linux

package ro

import (
	"bytes"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
	"github.com/rocshmem-go/rocshmem/internal/testing/streamtest"
)

// withEngine runs body on a made-up clock, as PE 0. The other PEs but slowPE serve it.
func withEngine(t *testing.T, timeout, delay time.Duration, body func(*testing.T, *engine, *fakeRank)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		net := newFakeMPI()
		defer time.Sleep(time.Second) // for the workers to end
		start := func(rank int, delay time.Duration) *engine {
			e := newEngine(net.ranks[rank], rank, [2][]byte{net.ranks[rank].heap}, &watch.Watch{Timeout: timeout}, delay)
			go e.work()
			go e.guard()
			return e
		}
		for rank := 1; rank < slowPE; rank++ {
			defer start(rank, 10*time.Millisecond).stop()
		}
		e := start(0, delay)
		defer e.stop()
		body(t, e, net.ranks[0])
	})
}

var addOne = backend.Atomic{Op: backend.Add, Size: 8, Operand: 1}

func TestProgressDelaySetsTheRateOfPolls(t *testing.T) {
	for delay, polls := range map[time.Duration]int64{time.Millisecond: 1000, 100 * time.Millisecond: 10} {
		withEngine(t, -1, delay, func(t *testing.T, _ *engine, net *fakeRank) {
			t.Helper()
			time.Sleep(time.Second)
			synctest.Wait()
			assert.InEpsilon(t, polls, net.polls.Load(), 0.11, "a poll takes time too")
		})
	}
}

func TestRandomOperationsAgreeWithTheModel(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		for seed := range uint64(40) {
			streamtest.Check(t, seed, 400, e.newStream("a"), net.ranks[0].heap, net.ranks[1].heap, net.ranks[2].heap)
		}
	})
}

func TestALonePutIsOneSidedAndArrivesWithoutQuiet(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		src := []byte{7}
		require.NoError(t, e.newStream("a").Put(slowPE, 3, src, false))
		src[0] = 8
		synctest.Wait()
		assert.EqualValues(t, 7, net.ranks[slowPE].heap[3])
	})
}

func TestSmallOperationsShareMessages(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		const n = 10_000
		s, words := e.newStream("a"), region.Values[uint64](net.ranks[1].heap)
		for i := range uint64(n) {
			require.NoError(t, s.Put(1, backend.Address(8+16*i), region.Bytes([]uint64{i}), true))
			s.Fence()
			require.NoError(t, s.StartAtomic(1, 0, addOne, nil))
		}
		require.NoError(t, s.Quiet())
		assert.Equal(t, []uint64{n, n - 1}, []uint64{words[0], words[2*n-1]})
		assert.Len(t, net.calls, 9, "messages of 64 KiB")
	})
}

func TestRepliesFitInAMessage(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		s, want := e.newStream("a"), bytes.Repeat([]byte{1, 2, 3}, 100*maxRecorded)
		copy(net.ranks[1].heap, want)
		got := make([]byte, len(want))
		for at := 0; at < len(got); at += maxRecorded {
			require.NoError(t, s.Get(1, backend.Address(at), got[at:][:maxRecorded], true))
		}
		require.NoError(t, s.Quiet())
		assert.True(t, bytes.Equal(want, got))
	})
}

func TestAtomicsOnThePEItselfNeedNoMPI(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		s := e.newStream("a")
		for _, want := range []uint64{0, 5} {
			old, err := s.Atomic(0, 4, backend.Atomic{Op: backend.CompareSwap, Size: 4, Operand: 5})
			require.NoError(t, err)
			assert.Equal(t, want, old)
		}
		assert.Empty(t, net.calls)
	})
}

func TestContextsWorkAtOnce(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				s := e.newStream("a")
				for range 1000 {
					assert.NoError(t, errors.Join(s.StartAtomic(1, 0, addOne, nil), s.Send()))
				}
				assert.NoError(t, s.Quiet())
			})
		}
		all.Wait()
		assert.EqualValues(t, 8000, region.Word64(net.ranks[1].heap, 0).Load())
	})
}

func TestAFlushThatNeverReturns(t *testing.T) {
	for want, timeout := range map[string]time.Duration{"timed out after 1s": time.Second, "PE 2 died": -1} {
		withEngine(t, timeout, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
			t.Helper()
			net.onFlush = func() error { <-t.Context().Done(); return nil }
			first, second := e.newStream("context 1"), e.newStream("context 2")
			require.NoError(t, first.Put(2, 0, []byte{1}, false))
			synctest.Wait()
			time.AfterFunc(time.Minute, func() { _ = e.watch.Fail(errors.New("PE 2 died")) })
			assert.ErrorContains(t, second.Get(1, 0, make([]byte, 1), false), "context 2: get from PE 1 is held up by context 1: put to PE 2 ("+want)
			assert.ErrorContains(t, first.Quiet(), "context 1: put to PE 2 did not complete ("+want)
			assert.False(t, e.stop())
		})
	}
}

func TestAnErrorOfMPIFailsThePE(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		net.onFlush = func() error { return errors.New("unreachable") }
		require.NoError(t, e.newStream("context 1").Put(2, 0, []byte{1}, false))
		synctest.Wait()
		assert.EqualError(t, e.watch.Err(), "context 1: put to PE 2 did not complete (unreachable)")
	})
}

func TestAFenceAfterAOneSidedPutIsAFlush(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		s := e.newStream("a")
		require.NoError(t, s.Put(1, 8, make([]byte, maxRecorded+1), true))
		s.Fence()
		require.NoError(t, s.StartAtomic(1, 0, addOne, nil))
		require.NoError(t, s.Quiet())
		assert.Equal(t, []string{"put", "flush", "send"}, net.calls)
	})
}

func TestASlowPEHoldsUpNoOtherContext(t *testing.T) {
	for what, slowCall := range map[string]func(*stream) error{
		"get from":  func(s *stream) error { return s.Get(slowPE, 0, make([]byte, 1), false) },
		"atomic on": func(s *stream) error { return errors.Join(s.StartAtomic(slowPE, 0, addOne, nil), s.Quiet()) },
	} {
		withEngine(t, time.Second, time.Hour, func(t *testing.T, e *engine, _ *fakeRank) {
			t.Helper()
			slow, quick := make(chan error), e.newStream("context 2")
			go func() { slow <- slowCall(e.newStream("context 1")) }()
			synctest.Wait()
			require.NoError(t, quick.Put(1, 0, make([]byte, 2000), false))
			require.NoError(t, quick.Get(1, 0, make([]byte, 1), false))
			assert.ErrorContains(t, <-slow, "context 1: "+what+" PE 3 did not complete (timed out after 1s")
		})
	}
}

func TestALongTransferIsSplit(t *testing.T) {
	withEngine(t, -1, time.Hour, func(t *testing.T, e *engine, net *fakeRank) {
		t.Helper()
		e.maxTransfer = 700
		src := bytes.Repeat([]byte{1, 2, 3}, 500)
		require.NoError(t, e.newStream("a").Put(1, 5, src, false))
		assert.Equal(t, src, net.ranks[1].heap[5:1505])
		assert.Equal(t, []string{"put", "put", "put", "flush"}, net.calls)
	})
}

func TestAMalformedRequestIsAnError(t *testing.T) {
	m := &memory{windows: [2][]byte{make([]byte, 16)}}
	whole := newRecord(put, 8, 8, 0).appendTo(nil, make([]byte, 8))
	for _, body := range [][]byte{whole[:3], whole[:20], newRecord(get, 9, 8, 0).appendTo(nil, nil)} {
		_, err := m.carryOut(body, nil)
		assert.ErrorIs(t, err, errMalformed)
	}
}
