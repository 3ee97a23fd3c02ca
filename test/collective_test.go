//go:build linux

package test

import (
	"math"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/shmem"
)

// withPattern allocates a buffer that holds this PE's pattern.
func withPattern[T shmem.Number](r *rank, n int) shmem.Buffer[T] {
	b := alloc[T](r, n)
	ok(b.Put(r.me, 0, pattern[T](r.me, n)))
	return b
}

func free[T shmem.Number](buffers ...shmem.Buffer[T]) {
	for _, b := range buffers {
		ok(b.Free())
	}
}

func bufferToBuffer(r *rank) {
	for _, n := range []int{0, 3, 5001} {
		src, box, back := withPattern[int16](r, n), alloc[int16](r, n+1), alloc[int16](r, n)
		ok(box.PutBuffer(r.next, 1, src))
		ok(src.Put(r.me, 0, make([]int16, n))) // the put is done with its source
		ok(r.Barrier())
		assert.Equal(r, append([]int16{0}, pattern[int16](r.prev, n)...), local(r, box))
		ok(box.GetBuffer(r.next, 1, back))
		assert.Equal(r, pattern[int16](r.me, n), local(r, back))
		assert.ErrorIs(r, box.PutBuffer(0, 2, src), shmem.ErrArgument)
		if n > 0 {
			assert.ErrorContains(r, box.GetBuffer(r.me, 0, box.Slice(1, n+1)), "overlap")
		}
		free(src, box, back)
	}
}

// transposed returns what an all-to-all of patterns leaves on a member of a team.
func transposed[T shmem.Number](team *shmem.Team, block int) []T {
	want := []T{}
	for member := range team.Size() {
		want = append(want, pattern[T](team.WorldRank(member), block*team.Size())[block*team.Rank():][:block]...)
	}
	return want
}

func allToAll(r *rank) {
	odds := must(r.World().Split(r.n/2%2, 2, max(r.n/2, 1)))
	for _, block := range []int{0, 1, 1237} {
		src, dst := withPattern[int8](r, block*r.n), alloc[int8](r, block*r.n)
		for _, team := range []*shmem.Team{r.World(), odds} {
			if n := block * team.Size(); team != nil {
				ok(shmem.AllToAll(team, dst.Slice(0, n), src.Slice(0, n)))
				assert.Equal(r, transposed[int8](team, block), local(r, dst.Slice(0, n)))
			}
		}
		if block > 1 {
			assert.ErrorContains(r, shmem.AllToAll(r.World(), src, src), "the same")
		}
		if block > 1 && r.n > 1 {
			assert.ErrorContains(r, shmem.AllToAll(r.World(), dst.Slice(0, r.n+1), src.Slice(0, r.n+1)), "equal blocks")
		}
		free(src, dst)
	}
	ok(odds.Close())
}

func collect(r *rank) {
	const longest = 700
	src, dst := withPattern[float32](r, longest), alloc[float32](r, longest*r.n)
	for _, length := range []func(pe int) int{
		func(int) int { return 0 }, func(pe int) int { return pe % 2 * (longest - pe) }, func(int) int { return longest },
	} {
		want := []float32{}
		for pe := range r.n {
			want = append(want, pattern[float32](pe, length(pe))...)
		}
		n := must(shmem.Collect(r.World(), dst, src.Slice(0, length(r.me))))
		assert.Equal(r, want, local(r, dst.Slice(0, n)))
	}
	ok(dst.Store(r.me, r.me, float32(r.me)))
	assert.Equal(r, r.n, must(shmem.Collect(r.World(), dst, dst.Slice(r.me, r.me+1))), "in place")
	assert.Equal(r, ramp[float32](r.n, 0, 1), local(r, dst.Slice(0, r.n)))
	assert.ErrorContains(r, failure(shmem.Collect(r.World(), dst.Slice(1, dst.Len()), src)), "elements in all")
	assert.ErrorContains(r, failure(shmem.Collect(r.World(), dst, dst.Slice(1, 2))), "overlap on PE 0")
	free(src, dst)
}

// uneven returns floats whose sum depends on the order in which they are added.
func uneven(pe, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(1+(i+pe)%7) * []float32{1e8, 1, -1e8}[(i+pe)%3]
	}
	return values
}

func inRankOrder[T shmem.Number](pes int, values func(pe int) []T, combine func(a, b T) T) []T {
	total := values(0)
	for pe := 1; pe < pes; pe++ {
		for i, value := range values(pe) {
			total[i] = combine(total[i], value)
		}
	}
	return total
}

func sum[T shmem.Number](a, b T) T { return a + b }

// longReductions has several shares, and several blocks in one. The buffers start
// at odd places, alike and not.
func longReductions(r *rank) {
	for _, n := range []int{0, 5000, 140_001 * min(r.n, 2)} {
		src, dst := alloc[float32](r, n+1), alloc[float32](r, n+2)
		ok(src.Put(r.me, 1, uneven(r.me, n)))
		want := inRankOrder(r.n, func(pe int) []float32 { return uneven(pe, n) }, sum)
		for _, result := range []shmem.Buffer[float32]{dst.Slice(2, n+2), src.Slice(1, n+1)} {
			ok(shmem.Reduce(r.World(), result, src.Slice(1, n+1), shmem.Sum))
			assert.True(r, slices.Equal(want, local(r, result)), "%d elements", n)
		}
		free(src, dst)
	}
	bytes := withPattern[int8](r, 40_000)
	ok(shmem.Reduce(r.World(), bytes, bytes, shmem.Product))
	assert.True(r, slices.Equal(inRankOrder(r.n, func(pe int) []int8 { return pattern[int8](pe, 40_000) }, func(a, b int8) int8 { return a * b }), local(r, bytes)))
	free(bytes)
}

// awkward returns a NaN for the first PE, one for the last, and zeros of both signs.
func awkward(r *rank) []float64 {
	values := []float64{1, 1, 0}
	if r.me == 0 {
		values[0] = math.NaN()
	}
	if r.me == r.n-1 {
		values[1], values[2] = math.NaN(), math.Copysign(0, -1)
	}
	return values
}

func checkExtremes(r *rank, least, most []float64) {
	for _, got := range [][]float64{least, most} {
		assert.True(r, math.IsNaN(got[0]) && math.IsNaN(got[1]), "%v", got)
	}
	assert.Equal(r, []bool{true, r.n == 1}, []bool{math.Signbit(least[2]), math.Signbit(most[2])})
}

func extremes(r *rank) {
	src, least, most := alloc[float64](r, 3), alloc[float64](r, 3), alloc[float64](r, 3)
	ok(src.Put(r.me, 0, awkward(r)))
	ok(shmem.Reduce(r.World(), least, src, shmem.Min))
	ok(shmem.Reduce(r.World(), most, src, shmem.Max))
	checkExtremes(r, local(r, least), local(r, most))
	ok(src.Put(r.me, 0, []float64{1, math.NaN(), 0}))
	ok(shmem.ExclusiveScan(r.World(), least, src, shmem.Scan[float64]{Op: shmem.Min, Initial: 5}))
	assert.True(r, math.IsNaN(local(r, least)[2]))
	free(src, least, most)
}

// ownRanges makes the teams of the even and the odd PEs in one call.
func ownRanges(r *rank) {
	parity := r.me % 2
	team, b := must(r.World().Split(parity, 2, (r.n+1-parity)/2)), alloc[int32](r, 1)
	assert.Equal(r, r.me/2, team.Rank())
	ok(b.Store(r.me, 0, int32(r.me)))
	ok(shmem.Reduce(team, b, b, shmem.Min))
	assert.EqualValues(r, parity, must(b.Load(r.me, 0)))
	ok(team.Close())
	if r.n > 1 {
		assert.ErrorContains(r, failure(r.World().Split(0, 1, 2-min(r.me, 1))), "PE 0 asks for 2 members from 0 in steps of 1, but PE 1, which is one of them, for 1")
	}
	free(b)
}
