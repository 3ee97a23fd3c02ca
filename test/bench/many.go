package main

import (
	"context"
	_ "embed"
	"os"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/many.hip
var manySource string

// benchMany times 25,600 operations on 8 bytes over RO, and a quiet.
func benchMany(b *bench, platform string) {
	self, peer := must(os.Executable()), b.compile("mpicc.openmpi", "many.c")
	for _, transport := range roTransports {
		options := append(transport.options(), "--bind-to", "none", "-x", "ROCSHMEM_HIP_PLATFORM="+platform)
		names, t := figures(3,
			twoRanks("mpirun.openmpi", slices.Concat(options, []string{self, "child", "many"})...),
			twoRanks("mpirun.openmpi", slices.Concat(options, []string{peer})...))
		for _, name := range names {
			operation, _, _ := strings.Cut(name, " from ")
			ratio(name+", "+transport.name, t[0][name], "MPI from C", t[1][strings.TrimPrefix(operation, "blocking ")])
		}
	}
}

func many([]string) {
	const count, size = 25_600, 1 << 20
	cfg := must(config.Load())
	cfg.HeapSize = 16 << 20
	succeed(shmem.Run(context.Background(), cfg, 2, func(pe *shmem.PE) error {
		words, local := must(shmem.Alloc[int64](pe, size)), must(shmem.Alloc[int64](pe, count))
		program := must(pe.Compile("many.hip", manySource))
		for _, k := range [][2]string{
			{"put", "scattered puts"}, {"put_adjacent", "adjacent puts"}, {"get", "gets"}, {"add", "adds"},
			{"get_awaited", "blocking gets"}, {"fetch_add", "fetch-adds"},
		} {
			measureBest(pe, k[1]+" from a kernel", 5, 1, onFirst(pe, func(int) {
				succeed(program.Launch(k[0], hip.Dim{}, hip.Dim{X: 256}, words, uint32(size), local, int32(count)))
				succeed(pe.Synchronize())
			}))
		}
		values := make([]int64, count)
		fromGo := func(name string, start func(pe, index int, values []int64) error) {
			measureBest(pe, name+" from Go", 5, 1, onFirst(pe, func(int) {
				for i := range uint32(count) {
					succeed(start(1, int(i*2654435761%size), values[i:i+1]))
				}
				succeed(pe.Quiet())
			}))
		}
		fromGo("scattered puts", words.PutNBI)
		fromGo("gets", words.GetNBI)
		return nil
	}))
}
