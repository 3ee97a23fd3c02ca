//go:build linux

package test

import (
	_ "embed"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/suite.hip
var suiteSource string

var kernelCases = []func(*rank){
	func(r *rank) { r.compiled = must(r.Compile("suite.hip", suiteSource)) },
	kernelFacts, kernelTransfers, privateMemory, scalars, kernelAtomics, relay, hostAndKernelTalk, kernelCollectives, deviceContexts, ownOperator,
	deviceAPI, kernelAgainstTheModel,
}

func (r *rank) launch(kernel string, blocks, threads int, args ...any) {
	ok(r.compiled.Launch(kernel, hip.Dim{X: blocks}, hip.Dim{X: threads}, args...))
}

// everyone runs a kernel on all PEs, and waits until all have finished.
func (r *rank) everyone(kernel string, blocks, threads int, args ...any) {
	ok(r.Barrier())
	r.launch(kernel, blocks, threads, args...)
	ok(r.Synchronize())
	ok(r.Barrier())
}

func kernelFacts(r *rank) {
	out, last := alloc[int32](r, 6), must(r.World().Split(r.n-1, 1, 1))
	r.everyone("facts", 1, 1, out, last)
	want := []int32{int32(r.me), int32(r.n), int32(r.cfg.MaxNumTeams), -1, -1, 1}
	if last != nil {
		want[3], want[4] = 0, 1
	}
	assert.Equal(r, want, local(r, out))
	ok(last.Close())
}

func kernelTransfers(r *rank) {
	for _, n := range []int{1, 12, 1001, 40_000} {
		to, back, from := alloc[int8](r, 4*n+1), alloc[int8](r, 4*n), alloc[int8](r, 4*n)
		ok(from.Put(r.me, 0, pattern[int8](r.me, 4*n)))
		r.everyone("transfers", 1, 96, to, back, from, int32(n))
		assert.True(r, slices.Equal(append(pattern[int8](r.prev, 4*n), 0), local(r, to)), "puts of %d", n)
		assert.True(r, slices.Equal(pattern[int8](r.me, 4*n), local(r, back)), "gets of %d", n)
	}
}

func ramp[T shmem.Number](n int, first, step T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = first + T(i)*step
	}
	return values
}

func privateMemory(r *rank) {
	box, out := alloc[int32](r, 300), alloc[int32](r, 300)
	r.everyone("private_memory", 1, 64, box, out)
	assert.Equal(r, ramp(300, int32(1000*r.prev), 1), local(r, box))
	assert.Equal(r, ramp(300, int32(1000*r.me), 1), local(r, out))
}

func scalars(r *rank) {
	box, out := alloc[float64](r, 210), alloc[float64](r, 210)
	r.everyone("scalars", 3, 70, box, out)
	assert.Equal(r, ramp(210, float64(r.prev), 0.25), local(r, box))
	assert.Equal(r, ramp(210, float64(r.me), 0.25), local(r, out))
}

// kernelAtomics has the hosts draw tickets from the same word as the kernels.
func kernelAtomics(r *rank) {
	const each = 2*40 + 10
	counter, drawn := alloc[int64](r, 1), alloc[int32](r, each*r.n)
	r.launch("tickets", 2, 40, counter, drawn)
	for range 10 {
		must(shmem.FetchAdd(drawn, 0, int(must(shmem.FetchAdd(counter, 0, 0, 1))), 1))
	}
	ok(r.Synchronize())
	word, decimal, out := alloc[uint32](r, 1), alloc[float32](r, 1), alloc[uint32](r, 7)
	r.everyone("atomics", 1, 1, word, decimal, out)
	assert.Equal(r, []uint32{0, 12, 12, 14, 6, 15, 10}, local(r, out))
	assert.Equal(r, []float32{2.5}, local(r, decimal))
	if r.me == 0 {
		assert.Equal(r, slices.Repeat([]int32{1}, each*r.n), local(r, drawn), "each ticket is drawn once")
	}
}

func relay(r *rank) {
	const n, laps = 3000, 4
	data, signal := alloc[int32](r, 2*n), alloc[uint64](r, 1)
	r.everyone("relay", 1, 128, data, signal, int32(n), int32(laps))
	if r.me == 0 {
		assert.Equal(r, slices.Repeat([]int32{int32(laps * r.n)}, n), local(r, data.Slice(0, n)))
	}
}

func hostAndKernelTalk(r *rank) {
	box := alloc[int64](r, 3)
	r.launch("answer", 1, 1, box)
	ok(box.Store(r.next, 0, 21))
	must(box.WaitUntil(2, shmem.EQ, 1))
	assert.EqualValues(r, 42, must(box.Load(r.me, 1)))
	ok(r.Synchronize())
}

func kernelCollectives(r *rank) {
	const n = 70
	size := (r.n + 1) / 2
	evens, dest, source := must(r.World().Split(0, 2, size)), alloc[int64](r, 2*n+1), alloc[int64](r, n)
	ok(source.Put(r.me, 0, ramp(n, int64(r.me), 1)))
	r.everyone("collectives", 1, 64, dest, source, int32(n), evens)
	if evens != nil {
		highest, counted := int64(2*(size-1)), int64(0)
		if evens.Rank() == size-1 {
			counted = int64(size)
		}
		assert.Equal(r, slices.Concat(ramp(n, highest, 1), ramp(n, int64(size*(size-1)), int64(size)), []int64{counted}), local(r, dest))
		assert.Equal(r, ramp(n, highest, 1), local(r, source))
	}
	ok(evens.Close())
}

func deviceContexts(r *rank) {
	count := alloc[int32](r, 1)
	for round := range 2 { // the first round gives them back
		r.everyone("contexts", 6, 8, count)
		assert.EqualValues(r, min(6, int(r.cfg.MaxNumContexts))*(round+1), must(count.Load(r.me, 0)))
	}
}
