//go:build linux

package test

import (
	"slices"
	"sync"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/shmem"
)

var hostCases = []func(*rank){
	hostAgainstTheModel, lockOnEachPE,
	putsAndGets[int8], putsAndGets[uint16], putsAndGets[float32], putsAndGets[int64], largeTransfer, hostAtomics[int32], hostAtomics[uint64],
	signals, fenceOrders, collectives, teams, hostContexts, heapIsReused, badArguments, builtinScans,
	bufferToBuffer, allToAll, collect, longReductions, extremes, ownRanges,
}

// pattern returns values that differ by PE and place.
func pattern[T shmem.Number](pe, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T((i*7 + i/251 + pe*13) % 127)
	}
	return values
}

func local[T shmem.Number](r *rank, b shmem.Buffer[T]) []T {
	values := make([]T, b.Len())
	ok(b.Get(r.me, 0, values))
	return values
}

func alloc[T shmem.Number](r *rank, n int) shmem.Buffer[T] { return must(shmem.Alloc[T](r.PE, n)) }

func putsAndGets[T shmem.Number](r *rank) {
	b := alloc[T](r, 1003)
	mine := pattern[T](r.me, 1000)
	ok(b.Put(r.next, 1, mine[:500]))
	clear(mine[:500]) // a blocking put is done with its source
	ok(b.PutNBI(r.next, 501, mine[500:]))
	ok(b.Store(r.next, 1002, 99))
	ok(b.Put(r.next, 1003, nil))
	ok(r.Barrier())
	assert.Equal(r, slices.Concat([]T{0}, pattern[T](r.prev, 1000), []T{0, 99}), local(r, b))

	got := make([]T, 1000)
	ok(b.Slice(1, 1001).Get(r.next, 0, got[:3]))
	ok(b.GetNBI(r.next, 4, got[3:]))
	ok(r.Quiet())
	assert.Equal(r, pattern[T](r.me, 1000), got)
	assert.EqualValues(r, 99, must(b.Load(r.next, 1002)))
	assert.EqualValues(r, 99, must(b.WaitUntil(1002, shmem.GT, 98)))
	ok(b.Free())
}

// largeTransfer is over the 8 MiB that a message of Soft-RoCE can hold.
func largeTransfer(r *rank) {
	const n = 9 << 17
	b := alloc[uint64](r, n)
	if r.me == 0 {
		got := make([]uint64, n)
		ok(b.Put(r.prev, 0, pattern[uint64](1, n)))
		ok(r.Quiet())
		ok(b.Get(r.prev, 0, got))
		assert.True(r, slices.Equal(pattern[uint64](1, n), got))
	}
	ok(b.Free())
}

func hostAtomics[T shmem.Integer](r *rank) {
	const rounds = 20
	b, tickets := alloc[T](r, 5), alloc[int32](r, rounds*r.n)
	for range rounds {
		must(shmem.FetchAdd(tickets, 0, int(must(shmem.FetchAdd(b, 0, 1, 1))), 1))
	}
	must(shmem.FetchOr(b, 0, 2, 1<<r.me))
	assert.Zero(r, must(shmem.Swap(b, r.next, 3, ^T(0))))
	assert.Equal(r, ^T(0), must(shmem.CompareSwap(b, r.next, 3, 5, 6)))
	assert.Equal(r, ^T(0), must(shmem.CompareSwap(b, r.next, 3, ^T(0), 0b1100)))
	assert.EqualValues(r, 0b1100, must(shmem.FetchAnd(b, r.next, 3, 0b0110)))
	assert.EqualValues(r, 0b0100, must(shmem.FetchXor(b, r.next, 3, 0b0101)))
	assert.EqualValues(r, 1, must(shmem.FetchAdd(b, r.next, 3, ^T(0))), "adding -1 carries no further than the element")
	assert.Zero(r, must(shmem.Fetch(b, r.next, 3)))
	ok(r.Barrier())
	if r.me == 0 {
		assert.Equal(r, []T{0, T(rounds * r.n), 1<<r.n - 1, 0, 0}, local(r, b))
		assert.Equal(r, slices.Repeat([]int32{1}, rounds*r.n), local(r, tickets), "each ticket is drawn once")
	}
	ok(b.Free())
	ok(tickets.Free())
}

func signals(r *rank) {
	data, signal := alloc[int32](r, 5000*r.n), alloc[uint64](r, 2)
	ok(data.PutSignal(0, 5000*r.me, pattern[int32](r.me, 5000), signal, shmem.SignalAdd, 2))
	ok(data.PutSignal(r.next, 0, nil, signal.Slice(1, 2), shmem.SignalSet, 7))
	if r.me == 0 {
		must(signal.WaitUntil(0, shmem.EQ, uint64(2*r.n)))
		for pe := range r.n {
			assert.Equal(r, pattern[int32](pe, 5000), local(r, data.Slice(5000*pe, 5000*(pe+1))))
		}
	}
	assert.EqualValues(r, 7, must(signal.WaitUntil(1, shmem.NE, 0)))
	ok(data.Free())
	ok(signal.Free())
}

func fenceOrders(r *rank) {
	data, flag := alloc[int64](r, 2000), alloc[int16](r, 3)
	ok(data.PutNBI(r.next, 0, pattern[int64](r.me, 2000)))
	ok(r.Fence())
	ok(flag.Store(r.next, 1, -2))
	assert.EqualValues(r, -2, must(flag.WaitUntil(1, shmem.LT, 0)))
	assert.Equal(r, pattern[int64](r.prev, 2000), local(r, data))
	ok(data.Free())
	ok(flag.Free())
}

func collectives(r *rank) {
	b, result := alloc[float64](r, 37), alloc[float64](r, 37)
	ok(b.Put(r.me, 0, pattern[float64](r.me, 37)))
	for op, combine := range []func(a, b float64) float64{
		shmem.Sum: func(a, b float64) float64 { return a + b }, shmem.Product: func(a, b float64) float64 { return a * b },
		shmem.Min: func(a, b float64) float64 { return min(a, b) }, shmem.Max: func(a, b float64) float64 { return max(a, b) },
	} {
		want := pattern[float64](0, 37)
		for pe := 1; pe < r.n; pe++ {
			for i, v := range pattern[float64](pe, 37) {
				want[i] = combine(want[i], v)
			}
		}
		ok(shmem.Reduce(r.World(), result, b, shmem.Op(op)))
		assert.Equal(r, want, local(r, result))
	}
	ok(shmem.Broadcast(r.World(), b, r.n-1))
	assert.Equal(r, pattern[float64](r.n-1, 37), local(r, b))
	ok(shmem.Reduce(r.World(), b.Slice(1, 2), b.Slice(1, 2), shmem.Sum))
	assert.InDelta(r, float64(r.n)*pattern[float64](r.n-1, 2)[1], local(r, b)[1], 0)
	ok(b.Free())
	ok(result.Free())
}

func teams(r *rank) {
	b := alloc[int32](r, 1)
	for range 2 { // the second round gets slots that were used before
		evens := must(r.World().Split(0, 2, (r.n+1)/2))
		last := must(r.World().Split(r.n-1, 1, 1))
		assert.Equal(r, r.me%2 == 0, evens != nil)
		assert.Equal(r, r.me == r.n-1, last != nil)
		ok(b.Store(r.me, 0, int32(r.me)))
		if evens != nil {
			assert.Equal(r, []int{r.me / 2, r.me}, []int{evens.Rank(), evens.WorldRank(evens.Rank())})
			ok(shmem.Reduce(evens, b, b, shmem.Max))
			assert.EqualValues(r, (r.n-1)&^1, must(b.Load(r.me, 0)))
			inner := must(evens.Split(evens.Size()-1, 1, 1))
			assert.Equal(r, r.me == (r.n-1)&^1, inner != nil)
			ok(inner.Close())
		}
		ok(evens.Close())
		ok(last.Close())
		assert.ErrorIs(r, evens.Barrier(), shmem.ErrArgument)
	}
	var all []*shmem.Team
	for range r.cfg.MaxNumTeams {
		all = append(all, must(r.World().Split(0, 1, r.n)))
	}
	err := failure(r.World().Split(0, 1, r.n))
	assert.ErrorIs(r, err, shmem.ErrExhausted)
	assert.ErrorContains(r, err, "raise ROCSHMEM_MAX_NUM_TEAMS")
	for _, team := range all {
		ok(team.Close())
	}
	ok(b.Free())
}

func hostContexts(r *rank) {
	b := alloc[int64](r, 1)
	var contexts []*shmem.Context
	for range r.cfg.MaxNumHostContexts - 1 {
		contexts = append(contexts, must(r.NewContext()))
	}
	assert.ErrorContains(r, failure(r.NewContext()), "raise ROCSHMEM_MAX_NUM_HOST_CONTEXTS")
	errs := make([]error, len(contexts))
	var running sync.WaitGroup
	for i, c := range contexts {
		running.Go(func() {
			for round := 0; round < 10 && errs[i] == nil; round++ {
				_, errs[i] = shmem.FetchAdd(b.On(c), r.next, 0, 1)
			}
		})
	}
	running.Wait()
	for i, c := range contexts {
		ok(errs[i])
		ok(c.Close())
		assert.ErrorContains(r, b.On(c).Store(0, 0, 1), "the context is closed")
	}
	ok(must(r.NewContext()).Close())
	ok(r.Barrier())
	assert.EqualValues(r, 10*len(contexts), must(b.Load(r.me, 0)))
	ok(b.Free())
}

func heapIsReused(r *rank) {
	all := alloc[uint8](r, int(r.cfg.HeapSize))
	ok(all.Store(r.next, 0, 1))
	ok(all.Store(r.next, all.Len()-1, 1))
	err := failure(shmem.Alloc[uint8](r.PE, 1))
	assert.ErrorIs(r, err, shmem.ErrExhausted)
	assert.ErrorContains(r, err, "raise ROCSHMEM_HEAP_SIZE")
	ok(all.Free())
	assert.ErrorContains(r, all.Store(0, 0, 1), "freed")
	again := alloc[uint8](r, 100)
	assert.Equal(r, make([]uint8, 100), local(r, again))
	ok(again.Free())
}

func badArguments(r *rank) {
	b := alloc[int64](r, 4)
	errs := []error{
		b.Store(r.n, 0, 1), b.Store(-1, 0, 1), b.Store(0, 4, 1), b.Put(0, 2, make([]int64, 3)), b.Get(0, -1, make([]int64, 1)),
		b.Slice(3, 5).Store(0, 0, 1), b.Slice(0, 2).Store(0, 2, 1), shmem.Buffer[int64]{}.Store(0, 0, 1),
		failure(shmem.FetchAdd(b, 0, 4, 1)), failure(b.WaitUntil(0, 9, 0)), failure(shmem.Alloc[int64](r.PE, -1)),
		failure(r.World().Split(0, 1, r.n+1)), shmem.Broadcast(r.World(), b, r.n), r.World().Close(),
		shmem.Reduce(r.World(), b.Slice(0, 3), b.Slice(1, 4), shmem.Sum),
	}
	if r.n > 1 {
		errs = append(errs, failure(shmem.Alloc[int64](r.PE, r.me)), shmem.Reduce(r.World(), b, b, shmem.Op(min(r.me, 1))),
			shmem.Broadcast(r.World(), b.Slice(0, 4+min(r.me, 1)), 0))
	}
	for i, err := range errs {
		assert.ErrorIs(r, err, shmem.ErrArgument, "call %d", i)
	}
	ok(r.Barrier())
	assert.Equal(r, make([]int64, 4), local(r, b))
	ok(b.Free())
}
