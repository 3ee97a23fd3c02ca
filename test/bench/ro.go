package main

import (
	"bytes"
	"context"
	"os"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/shmem"
)

const roundTrip = "put with signal, round trip"

func benchRO(b *bench) {
	self, peer := must(os.Executable()), b.compile("mpicc.openmpi", "onesided.c")
	for _, transport := range []struct{ name, btl, osc string }{
		{"shared memory", "self,vader", "rdma"},
		{"TCP loopback", "self,tcp", "pt2pt"},
	} {
		options := []string{
			"--mca", "pml", "ob1", "--mca", "btl", transport.btl, "--mca", "osc", transport.osc,
			"-x", "ROCSHMEM_BACKEND=ro", "-x", "ROCSHMEM_DISABLE_MIXED_IPC=1",
			"-x", "ROCSHMEM_RO_PROGRESS_DELAY=0", // the C target polls without a pause too
		}
		names, t := figures(5,
			twoRanks("mpirun.openmpi", slices.Concat(options, []string{self, "child", "ro-calls"})...),
			twoRanks("mpirun.openmpi", slices.Concat(options, []string{peer})...))
		for _, name := range names {
			target := 1.2
			if name == roundTrip {
				target = 1.3
			}
			ratio(name+", "+transport.name, t[0][name], "MPI from C", t[1][name], target)
		}
	}
}

func roCalls([]string) {
	succeed(shmem.Run(context.Background(), must(config.Load()), 2, func(pe *shmem.PE) error {
		word, large := must(shmem.Alloc[int64](pe, 1)), must(shmem.Alloc[uint8](pe, 1<<20))
		source := bytes.Repeat([]byte{1}, 1<<20)
		measure(pe, "put + quiet", 50, onFirst(pe, func(i int) {
			succeed(word.Store(1, 0, int64(i)))
			succeed(pe.Quiet())
		}))
		signal, round := must(shmem.Alloc[uint64](pe, 1)), uint64(0)
		send := func() { succeed(large.PutSignal(1-pe.Rank(), 0, source[:64], signal, shmem.SignalAdd, 1)) }
		measure(pe, roundTrip, 20, func(n int) {
			for range n {
				round++
				if pe.Rank() == 0 {
					send()
				}
				must(signal.WaitUntil(0, shmem.GE, round))
				if pe.Rank() == 1 {
					send()
				}
			}
		})
		measure(pe, "1 MiB put", 3, onFirst(pe, func(int) {
			succeed(large.Put(1, 0, source))
			succeed(pe.Quiet())
		}))
		return nil
	}))
}
