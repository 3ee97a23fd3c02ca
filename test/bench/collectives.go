package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func benchCollectives(b *bench) {
	self, peer := must(os.Executable()), b.compile("mpicc.openmpi", "collectives.c")
	names, t := figures(5, twoRanks("mpirun.openmpi", self, "child", "collectives"), twoRanks("mpirun.openmpi", peer))
	for _, name := range names {
		ratio(name, t[0][name], "Open MPI", t[1][name])
		if strings.HasSuffix(name, " 8 bytes") {
			ratio(name, t[0][name], "the same and a barrier", t[1][name+" and a barrier"]) // ours synchronize too
		}
	}
}

func collectives([]string) {
	succeed(shmem.Run(context.Background(), must(config.Load()), 2, func(pe *shmem.PE) error {
		const large = 16 << 20 / 8
		to, from := must(shmem.Alloc[float64](pe, large)), must(shmem.Alloc[float64](pe, large))
		succeed(from.Put(pe.Rank(), 0, slices.Repeat([]float64{1}, large)))
		for _, size := range []struct {
			name             string
			elements, rounds int
		}{{"8 bytes", 1, 1000}, {"16 MiB", large, 1}} {
			repeat := func(name string, call func() error) {
				measure(pe, name+" of "+size.name, size.rounds, func(n int) {
					for range n {
						succeed(call())
					}
				})
			}
			dst, src := to.Slice(0, size.elements), from.Slice(0, size.elements)
			repeat("reduce", func() error { return shmem.Reduce(pe.World(), dst, src, shmem.Sum) })
			repeat("broadcast", func() error { return shmem.Broadcast(pe.World(), src, 0) })
			dst, src = to.Slice(0, max(size.elements, 2)), from.Slice(0, max(size.elements, 2))
			repeat("all-to-all", func() error { return shmem.AllToAll(pe.World(), dst, src) })
		}
		return nil
	}))
}
