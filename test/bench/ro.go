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

type roTransport struct{ name, btl, osc string }

// Open MPI falls back on pt2pt where the host forbids copies between processes.
var roTransports = []roTransport{{"shared memory", "self,vader", "rdma,pt2pt"}, {"TCP loopback", "self,tcp", "pt2pt"}}

func (t roTransport) options() []string {
	return []string{
		"--mca", "pml", "ob1", "--mca", "btl", t.btl, "--mca", "osc", t.osc, "-x", "ROCSHMEM_BACKEND=ro", "-x", "ROCSHMEM_DISABLE_MIXED_IPC=1",
	}
}

func benchRO(b *bench) {
	self, peer := must(os.Executable()), b.compile("mpicc.openmpi", "onesided.c")
	for _, transport := range roTransports {
		options := append(transport.options(), "-x", "ROCSHMEM_RO_PROGRESS_DELAY=0") // the C target polls without a pause too
		names, t := figures(5,
			twoRanks("mpirun.openmpi", slices.Concat(options, []string{self, "child", "ro-calls"})...),
			twoRanks("mpirun.openmpi", slices.Concat(options, []string{peer})...))
		for _, name := range names {
			ratio(name+", "+transport.name, t[0][name], "MPI from C", t[1][name])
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
		measure(pe, "get", 50, onFirst(pe, func(int) { must(word.Load(1, 0)) }))
		measure(pe, "fetch-add", 50, onFirst(pe, func(int) { must(shmem.FetchAdd(word, 1, 0, 1)) }))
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
