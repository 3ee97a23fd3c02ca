//go:build linux

package test

import (
	_ "embed"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/full.hip
var fullSource string

// The grid is PE 0's. The last PE's host signals it.
func init() {
	bodies["full-grid"] = func(r *rank) {
		program, signals, started := must(r.Compile("full.hip", fullSource)), alloc[uint64](r, 2), alloc[int64](r, 2)
		data, used := alloc[int8](r, 5<<20), alloc[int32](r, 2<<20)
		ok(used.Put(r.me, 0, slices.Repeat([]int32{7}, used.Len())))
		ok(used.Free())
		grid := hip.Dim{X: 4096}
		if r.Device().Platform() == "cpu" {
			grid.X = 2
		}
		whileFull := func(round int, kernel string, host func(signal shmem.Buffer[uint64])) {
			signal := signals.Slice(round, round+1)
			if r.me == 0 {
				ok(program.Launch(kernel, grid, hip.Dim{X: 1024}, signal, uint64(4), started.Slice(round, round+1)))
				must(started.WaitUntil(round, shmem.EQ, 1))
				time.Sleep(20 * time.Millisecond) // for the other blocks to start
			}
			ok(r.Barrier())
			fresh := alloc[int32](r, used.Len())
			assert.False(r, slices.Contains(local(r, fresh), 7), "a new buffer is zero")
			ok(fresh.Store(r.me, fresh.Len()-1, 7))
			ok(fresh.Free())
			if r.me == r.n-1 {
				host(signal)
			}
			ok(r.Synchronize())
			ok(r.Barrier())
		}
		whileFull(0, "await_signals", func(signal shmem.Buffer[uint64]) {
			ok(data.PutSignal(0, 0, make([]int8, data.Len()), signal, shmem.SignalAdd, 1))
			assert.EqualValues(r, 1, must(shmem.FetchAdd(signal, 0, 0, 1)))
			assert.EqualValues(r, 2, must(shmem.CompareSwap(signal, 0, 0, 2, 3)))
			ok(data.PutSignal(0, 0, []int8{1}, signal, shmem.SignalAdd, 1))
		})
		whileFull(1, "spin", func(signal shmem.Buffer[uint64]) { ok(data.PutSignal(0, 0, []int8{1}, signal, shmem.SignalSet, 4)) })
		assert.Equal(r, []uint64{4, 4}, []uint64{must(signals.Load(0, 0)), must(signals.Load(0, 1))}, "each was done once")
	}
}

func TestTheHostReachesAGridThatFillsTheGPU(t *testing.T) {
	needKernels(t)
	for _, j := range []job{{pes: 1}, {pes: 2}, {pes: 2, how: "id"}} {
		j.body, j.env = "full-grid", []string{"WAIT_TIMEOUT=30"}
		j.passes(t)
	}
}
