package main

import (
	"math"
	"time"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// together returns the best time of a call that all PEs make, from the barrier
// before a few in a row to the barrier after them.
func (j gpuJob) together(rounds int, call func(pe *shmem.PE, r int) error) float64 {
	least := math.Inf(1)
	succeed(j.Each(func(pe *shmem.PE) error {
		for range 10 {
			succeed(pe.Barrier())
			start := time.Now()
			for range rounds {
				succeed(call(pe, pe.Rank()))
			}
			succeed(pe.Barrier())
			if pe.Rank() == 0 {
				least = min(least, time.Since(start).Seconds()/float64(rounds))
			}
		}
		return nil
	}))
	return least
}

// benchGPUCollectives needs an NVIDIA GPU. Its peers are the driver and our own puts.
func benchGPUCollectives(*bench) {
	const pes, bytes, n = 4, 64 << 20, 64 << 20 / 4
	onGPU(pes, func(*config.Config) {}, func(j gpuJob) {
		to, from := make([]shmem.Buffer[float32], pes), make([]shmem.Buffer[float32], pes)
		succeed(j.Each(func(pe *shmem.PE) error {
			to[pe.Rank()], from[pe.Rank()] = must(shmem.Alloc[float32](pe, n+1)).Slice(0, n), must(shmem.Alloc[float32](pe, n))
			return nil
		}))
		device := j.PEs()[0].Device()
		stream, a, b := must(device.NewStream()), must(device.Alloc(pes*bytes)), must(device.Alloc(pes*bytes))
		copyOf := func(bytes uint64) float64 {
			return j.best(func() {
				succeed(stream.Copy(a, b, bytes))
				succeed(stream.Synchronize())
			})
		}
		kernel := func(name string, blocks, threads int, args ...any) float64 {
			return j.together(1, func(pe *shmem.PE, r int) error {
				succeed(j.programs[r].Launch(name, hip.Dim{X: blocks}, hip.Dim{X: threads}, append([]any{to[r], from[r]}, args...)...))
				return pe.Synchronize()
			})
		}

		const driver = "the driver's copy"
		ratio("host Reduce", j.together(5, func(pe *shmem.PE, r int) error { return shmem.Reduce(pe.World(), to[r], from[r], shmem.Sum) }), driver, copyOf(pes*bytes))
		ratio("host Broadcast", j.together(5, func(pe *shmem.PE, r int) error { return shmem.Broadcast(pe.World(), to[r], 0) }), driver, copyOf((pes-1)*bytes))
		ratio("host AllToAll", j.together(5, func(pe *shmem.PE, r int) error { return shmem.AllToAll(pe.World(), to[r], from[r]) }), driver, copyOf(pes*bytes))
		one := j.together(100, func(pe *shmem.PE, r int) error {
			return shmem.Reduce(pe.World(), to[r].Slice(0, 1), from[r].Slice(0, 1), shmem.Sum)
		})
		launch := j.together(100, func(pe *shmem.PE, r int) error {
			if r > 0 {
				return nil
			}
			succeed(j.programs[0].Launch("put_quiet", hip.Dim{}, hip.Dim{}, to[0], int32(0)))
			return pe.Synchronize()
		})
		ratio("host Reduce of one element", one, "a launch and its wait", launch)
		ratio("sum_reduce_wg, one block", kernel("sum", 1, 1024, int32(n)), "its putmem_wg", kernel("put_next", 1, 1024, uint64(bytes), int32(0)))
		const chunk = 32 << 10
		ratio("a put whose ends differ by a byte", kernel("put_next", bytes/chunk, 256, uint64(chunk), int32(1)),
			"an aligned one", kernel("put_next", bytes/chunk, 256, uint64(chunk), int32(0)))
		ratio("barrier_all in kernels", kernel("barriers", 1, 1, int32(2000))/2000, "a launch and its wait", launch)
	})
}
