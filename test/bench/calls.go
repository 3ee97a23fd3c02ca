package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/calls.hip
var callsSource string

// callSizes are numbers of int32 that fit no buffer or block of ours. calls.c has the same.
var callSizes = []struct {
	name             string
	elements, rounds int
}{{"24 B", 6, 100}, {"40 kB", 10_002, 20}, {"3 MB", 750_002, 2}}

// benchCalls times each family of calls, from Go and from a kernel on the CPU platform.
func benchCalls(b *bench) {
	self, peer := must(os.Executable()), b.compile("mpicc.openmpi", "calls.c")
	ways := []struct {
		name          string
		options, peer []string
	}{
		{"IPC", nil, []string{peer}},
		{"RO, shared memory", roTransports[0].options(), []string{peer, "unmapped"}},
		{"RO, TCP loopback", roTransports[1].options(), []string{peer, "unmapped"}},
	}
	for _, way := range ways {
		names, t := figures(3,
			twoRanks("mpirun.openmpi", slices.Concat(way.options, []string{self, "child", "calls"})...),
			twoRanks("mpirun.openmpi", slices.Concat(way.options, way.peer)...))
		for _, name := range names {
			operation, _, _ := strings.Cut(name, ", by ")
			ratio(name+", "+way.name, t[0][name], "MPI from C", t[1][operation])
		}
	}
}

// survey is one PE of benchCalls.
type survey struct {
	pe       *shmem.PE
	program  *shmem.Program
	to, from shmem.Buffer[int32]
	signal   shmem.Buffer[uint64]
}

func calls([]string) {
	succeed(shmem.Run(context.Background(), must(config.Load()), 2, func(pe *shmem.PE) error {
		most := 2 * callSizes[len(callSizes)-1].elements
		s := survey{
			pe: pe, program: must(pe.Compile("calls.hip", callsSource)),
			to: must(shmem.Alloc[int32](pe, most)), from: must(shmem.Alloc[int32](pe, most)), signal: must(shmem.Alloc[uint64](pe, 1)),
		}
		s.words()
		for _, size := range callSizes {
			s.transfers(" of "+size.name, size.elements, size.rounds)
			s.collectives(" of "+size.name, size.elements, size.rounds)
		}
		return nil
	}))
}

const surveyRuns = 15

// first times a call that PE 0 makes, with a quiet.
func (s survey) first(name string, rounds int, call func() error) {
	measureBest(s.pe, name, surveyRuns, rounds, onFirst(s.pe, func(int) {
		succeed(call())
		succeed(s.pe.Quiet())
	}))
}

// all times a call that both PEs make.
func (s survey) all(name string, rounds int, call func() error) {
	measureBest(s.pe, name, surveyRuns, rounds, func(n int) {
		for range n {
			succeed(call())
		}
	})
}

// kernel times one of calls.hip. It makes more rounds than the host, to outweigh its launch.
func (s survey) kernel(name, kernel string, elements, rounds int) {
	threads := 1
	if strings.HasSuffix(kernel, "_wg") {
		threads = 64
	}
	measureBest(s.pe, name, surveyRuns, 3*rounds, func(n int) {
		succeed(s.program.Launch(kernel, hip.Dim{}, hip.Dim{X: threads}, s.to, s.from, s.signal, int32(elements), int32(n)))
		succeed(s.pe.Synchronize())
	})
}

func failure[T int | int32 | uint64](_ T, err error) error { return err }

func (s survey) words() {
	const rounds = 100
	s.first("fetch, by Fetch", rounds, func() error { return failure(shmem.Fetch(s.to, 1, 0)) })
	s.first("swap, by Swap", rounds, func() error { return failure(shmem.Swap(s.signal, 1, 0, 0)) })
	s.first("fetch-or, by FetchOr", rounds, func() error { return failure(shmem.FetchOr(s.to, 1, 0, 1)) })
	s.first("compare-swap, by CompareSwap", rounds, func() error { return failure(shmem.CompareSwap(s.to, 1, 0, 1, 1)) })
	s.all("barrier, by Barrier", rounds, s.pe.Barrier)
	s.all("team, by Split and Close", rounds, func() error { return must(s.pe.World().Split(0, 1, 2)).Close() })
	for _, name := range []string{"fetch", "swap", "fetch-or", "compare-swap", "barrier"} {
		s.kernel(name+", by a thread", strings.ReplaceAll(name, "-", "_"), 0, rounds)
	}
	s.kernel("barrier, by a block", "barrier_wg", 0, rounds)
}

func (s survey) transfers(of string, n, rounds int) {
	slice, own := make([]int32, n), s.from.Slice(0, n)
	s.first("put"+of+", by Put", rounds, func() error { return s.to.Put(1, 0, slice) })
	s.first("put"+of+", by PutBuffer", rounds, func() error { return s.to.PutBuffer(1, 0, own) })
	s.first("get"+of+", by Get", rounds, func() error { return s.to.Get(1, 0, slice) })
	s.first("get"+of+", by GetBuffer", rounds, func() error { return s.to.GetBuffer(1, 0, own) })
	s.first("put with signal"+of+", by PutSignal", rounds, func() error {
		return s.to.PutSignal(1, 0, slice, s.signal, shmem.SignalAdd, 1)
	})
	for _, k := range [][2]string{{"put", "put"}, {"get", "get"}, {"put with signal", "put_signal"}} {
		s.kernel(k[0]+of+", by a thread", k[1], n, rounds)
		s.kernel(k[0]+of+", by a block", k[1]+"_wg", n, rounds)
	}
}

func (s survey) collectives(of string, n, rounds int) {
	world, to, from := s.pe.World(), s.to.Slice(0, n), s.from.Slice(0, n)
	s.all("broadcast"+of+", by Broadcast", rounds, func() error { return shmem.Broadcast(world, from, 0) })
	s.all("all-to-all"+of+", by AllToAll", rounds, func() error { return shmem.AllToAll(world, to, from) })
	s.all("collect"+of+", by Collect", rounds, func() error { return failure(shmem.Collect(world, s.to, from)) })
	s.all("sum"+of+", by Reduce", rounds, func() error { return shmem.Reduce(world, to, from, shmem.Sum) })
	s.all("max"+of+", by Reduce", rounds, func() error { return shmem.Reduce(world, to, from, shmem.Max) })
	s.all("scan"+of+", by ExclusiveScan", rounds, func() error { return shmem.ExclusiveScan(world, to, from, shmem.Scan[int32]{}) })
	s.all("buffer"+of+", by Alloc and Free", rounds, func() error { return must(shmem.Alloc[int32](s.pe, n)).Free() })
	for _, name := range []string{"broadcast", "all-to-all", "collect", "sum", "max"} {
		s.kernel(fmt.Sprint(name, of, ", by a block"), strings.ReplaceAll(name, "-", "_")+"_wg", n, rounds)
	}
}
