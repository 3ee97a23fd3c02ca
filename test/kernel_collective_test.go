//go:build linux

package test

import (
	_ "embed"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/collectives.hip
var collectivesSource string

var kernelCollectiveCases = []func(*rank){
	func(r *rank) { r.compiled = must(r.Compile("collectives.hip", collectivesSource)) },
	kernelExchanges, formerNames, kernelSums, kernelBitwise, kernelExtremes, narrowFloats, kernelUneven, twoStreams, whileAKernelRuns,
}

// inEachScope calls body for a block and a wavefront, of the world and of the even PEs.
// Run launches a kernel there, and waits for it.
func inEachScope(r *rank, body func(team *shmem.Team, run func(kernel string, args ...any))) {
	evens := must(r.World().Split(0, 2, (r.n+1)/2))
	for i, team := range []*shmem.Team{r.World(), r.World(), evens} {
		if team != nil {
			body(team, func(kernel string, args ...any) {
				r.launch(kernel, 1, 2*r.Device().WaveSize(), append([]any{team, i == 1}, args...)...)
				ok(r.Synchronize())
			})
		}
	}
	ok(evens.Close())
}

func kernelExchanges(r *rank) {
	for _, n := range []int{0, 1, 1237} {
		src, dst := withPattern[int8](r, n*r.n), alloc[int8](r, n*r.n+1)
		own, all := withPattern[int16](r, n), alloc[int16](r, n*r.n)
		inEachScope(r, func(team *shmem.Team, run func(string, ...any)) {
			for _, kernel := range []string{"all_to_all", "all_to_all_bytes"} {
				ok(dst.Put(r.me, 0, make([]int8, dst.Len())))
				run(kernel, dst, src, int32(n))
				assert.Equal(r, append(transposed[int8](team, n), 0), local(r, dst.Slice(0, n*team.Size()+1)), kernel)
			}

			run("broadcast", dst, src, int32(n))
			assert.Equal(r, pattern[int8](team.WorldRank(team.Size()-1), n), local(r, dst.Slice(0, n)))

			for _, kernel := range []string{"collect", "collect_bytes"} {
				ok(all.Put(r.me, 0, make([]int16, all.Len())))
				run(kernel, all, own, int32(n))
				for member := range team.Size() {
					assert.Equal(r, pattern[int16](team.WorldRank(member), n), local(r, all.Slice(n*member, n*(member+1))), kernel)
				}
			}
		})
		free(src, dst)
		free(own, all)
	}
}

func formerNames(r *rank) {
	src, dst := withPattern[int8](r, r.n), alloc[int8](r, 2*r.n+1)
	addends, total := withPattern[float32](r, 1), alloc[float32](r, 1)
	r.everyone("former_names", 1, 8, dst, src, total, addends)
	want := transposed[int8](r.World(), 1)
	for pe := range r.n {
		want = append(want, pattern[int8](pe, 1)...)
	}
	assert.Equal(r, append(want, pattern[int8](r.n-1, 1)...), local(r, dst))
	assert.Equal(r, inRankOrder(r.n, func(pe int) []float32 { return pattern[float32](pe, 1) }, sum), local(r, total))
	free(src, dst)
	free(addends, total)
}

// The longest is more than the scratch memory of a team on a network holds.
func kernelSums(r *rank) {
	for _, n := range []int{0, 3, 1001, 200_003 / r.n} {
		all := n * r.n
		src, dst := alloc[float32](r, all+1), alloc[float32](r, all+3)
		inEachScope(r, func(team *shmem.Team, run func(string, ...any)) {
			want := inRankOrder(team.Size(), func(member int) []float32 { return uneven(team.WorldRank(member), all) }, sum)
			ok(src.Put(r.me, 1, uneven(r.me, all)))
			ok(dst.Put(r.me, 0, make([]float32, dst.Len())))
			run("scatter", dst.Slice(1, n+1), src.Slice(1, all+1), int32(n))
			assert.True(r, slices.Equal(slices.Concat([]float32{0}, want[n*team.Rank():][:n], []float32{0}), local(r, dst.Slice(0, n+2))), "scatter of %d", n)
			for _, result := range []shmem.Buffer[float32]{dst.Slice(2, all+2), src.Slice(1, all+1)} {
				run("sum", result, src.Slice(1, all+1), int32(all))
				assert.True(r, slices.Equal(want, local(r, result)), "sum of %d", all)
			}
			assert.Zero(r, must(dst.Load(r.me, all+2)))
		})
		free(src, dst)
	}
}

func kernelBitwise(r *rank) {
	const n = 9001
	src, dst := withPattern[int16](r, n), alloc[int16](r, 3*n)
	r.everyone("bitwise", 1, 1024, r.World(), dst, src, int32(n))
	for i, combine := range []func(a, b int16) int16{
		func(a, b int16) int16 { return a & b }, func(a, b int16) int16 { return a | b }, func(a, b int16) int16 { return a ^ b },
	} {
		want := inRankOrder(r.n, func(pe int) []int16 { return pattern[int16](pe, n) }, combine)
		assert.True(r, slices.Equal(want, local(r, dst.Slice(i*n, (i+1)*n))), "operator %d", i)
	}
	free(src, dst)
}

func kernelExtremes(r *rank) {
	src, least, most := alloc[float64](r, 3), alloc[float64](r, 3), alloc[float64](r, 3)
	ok(src.Put(r.me, 0, awkward(r)))
	r.everyone("extremes", 1, 8, least, most, src, int32(3))
	checkExtremes(r, local(r, least), local(r, most))
	free(src, least, most)
}

func narrowFloats(r *rank) {
	room, out := alloc[int16](r, 4), alloc[float32](r, 2)
	r.everyone("narrow_floats", 1, 8, room, out)
	assert.Equal(r, []float32{float32(r.n * (r.n + 1) / 2), float32(1 - r.n)}, local(r, out))
	free(room)
	free(out)
}

// kernelUneven leaves a gap after each part, and some parts are empty.
func kernelUneven(r *rank) {
	const room = 700
	count := func(from, to int) int { return (from + 2*to + 1) % 3 * (300 + from) }
	src, dst, arrays := withPattern[int32](r, room*r.n), alloc[int32](r, room*r.n), alloc[uint64](r, 4*r.n)
	plan := struct{ DestCounts, DestOffsets, SourceCounts, SourceOffsets shmem.Buffer[uint64] }{
		arrays.Slice(0, r.n), arrays.Slice(r.n, 2*r.n), arrays.Slice(2*r.n, 3*r.n), arrays.Slice(3*r.n, 4*r.n),
	}
	want := make([]int32, room*r.n)
	for pe := range r.n {
		place := room * (r.n - 1 - pe)
		ok(plan.DestCounts.Store(r.me, pe, uint64(count(pe, r.me))))
		ok(plan.DestOffsets.Store(r.me, pe, uint64(place)))
		ok(plan.SourceCounts.Store(r.me, pe, uint64(count(r.me, pe))))
		ok(plan.SourceOffsets.Store(r.me, pe, uint64(room*pe+1)))
		copy(want[place:], pattern[int32](pe, room*r.n)[room*r.me+1:][:count(pe, r.me)])
	}
	r.everyone("uneven", 1, 96, dst, src, plan)
	assert.Equal(r, want, local(r, dst))
	free(src, dst)
	free(arrays)
	for _, holder := range []any{plan, [1][1]shmem.Buffer[int32]{{src}}, [1]*shmem.Buffer[int32]{&src}, [1]any{src}} {
		assert.ErrorContains(r, r.compiled.Launch("uneven", hip.Dim{}, hip.Dim{}, hip.Pointer(0), hip.Pointer(0), holder), "argument 3: buffer: bad argument: the buffer was freed")
	}
}

func twoStreams(r *rank) {
	box, stream := alloc[int64](r, 2), must(r.Device().NewStream())
	ok(r.Barrier())
	ok(r.compiled.On(stream).Launch("ask", hip.Dim{}, hip.Dim{}, box))
	r.launch("reply", 1, 1, box)
	ok(r.Synchronize())
	assert.Equal(r, []int64{1, 1}, local(r, box))
	ok(stream.Close())
	ok(r.Synchronize())
	assert.Error(r, r.compiled.On(nil).Launch("ask", hip.Dim{}, hip.Dim{}, box))
	free(box)
}

// whileAKernelRuns has the host's collectives take the way that needs no room on the GPU.
func whileAKernelRuns(r *rank) {
	const n = 1_100_001 // over the staging memory
	box, src, dst := alloc[int64](r, 2), withPattern[int32](r, n), alloc[int32](r, 9000)
	if r.me == 0 {
		r.launch("reply", 1, 1, box)
	}
	ok(shmem.Reduce(r.World(), dst, src.Slice(0, dst.Len()), shmem.Sum))
	assert.True(r, slices.Equal(inRankOrder(r.n, func(pe int) []int32 { return pattern[int32](pe, dst.Len()) }, sum), local(r, dst)))
	ok(shmem.Broadcast(r.World(), src, r.n-1))
	assert.True(r, slices.Equal(pattern[int32](r.n-1, n), local(r, src)))
	ok(box.Store(r.me, 0, 1))
	ok(r.Synchronize())
	free(src, dst)
	free(box)
}

func init() {
	bodies["own-headers"] = func(r *rank) {
		box := alloc[int64](r, 1)
		r.compiled = must(r.CompileSource(hip.Source{
			Name: "app.hip", Code: `#include "lib/send.hpp"` + "\n__global__ void app(long *box) { send(box); }", Defines: []string{"VALUE=42"},
			Headers: map[string]string{"lib/send.hpp": "__device__ void send(long *box) { rocshmem_long_p(box, VALUE, 1 - rocshmem_my_pe()); }"},
		}))
		r.everyone("app", 1, 1, box)
		assert.Equal(r, []int64{42}, local(r, box))
	}
}

func TestAProgramHasHeadersAndMacros(t *testing.T) {
	needKernels(t)
	job{body: "own-headers", pes: 2}.passes(t)
}

func TestWrongCollectivesAreRefused(t *testing.T) {
	mostlyWaits(t)
	for kernel, want := range map[string]string{
		"in_place": "mistakes.hip:46: block 0, thread \\d+: bad argument: the source and the destination overlap",
		"too_many": "mistakes.hip:50: block 0, thread \\d+: bad argument: alltoallv: this PE sends 2 elements to PE 0, which expects 1",
	} {
		assert.Regexp(t, want, mistake(t, job{pes: 2}, kernel))
	}
}
