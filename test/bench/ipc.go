package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// figures runs programs in turns. Each prints lines of "name<tab>seconds", and the
// result has each program's median for each name, in the first one's order.
func figures(rounds int, programs ...func() *exec.Cmd) (names []string, medians []map[string]float64) {
	samples := make([]map[string][]float64, len(programs))
	for i := range rounds * len(programs) {
		p := i % len(programs)
		if samples[p] == nil {
			samples[p] = map[string][]float64{}
		}
		for line := range strings.Lines(string(must(programs[p]().Output()))) {
			if name, text, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
				samples[p][name] = append(samples[p][name], must(strconv.ParseFloat(text, 64)))
				if i == 0 {
					names = append(names, name)
				}
			}
		}
	}
	for _, byName := range samples {
		medians = append(medians, map[string]float64{})
		for name, all := range byName {
			slices.Sort(all)
			medians[len(medians)-1][name] = all[len(all)/2]
		}
	}
	return names, medians
}

// twoRanks starts a program twice, each on a core of its own, with no network.
func twoRanks(launcher string, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd {
		cmd := command(launcher, append([]string{"--allow-run-as-root", "-n", "2", "--mca", "oob_tcp_if_include", "lo", "--mca", "btl_tcp_if_include", "lo"}, args...)...)
		cmd.Env = append(os.Environ(), "UCX_NET_DEVICES=lo", "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME==lo", "ROCSHMEM_HIP_PLATFORM=cpu")
		return cmd
	}
}

func (b *bench) compile(compiler, file string, flags ...string) string {
	path := filepath.Join(b.dir, strings.TrimSuffix(file, filepath.Ext(file)))
	succeed(command(compiler, append([]string{"-O2", "-o", path, filepath.Join("testdata", file)}, flags...)...).Run())
	return path
}

// lateBarrier is long enough for the PE that waits to begin to sleep.
const lateBarrier = "barrier, one PE 2.5 ms late"

func benchIPC(b *bench) {
	self, peer := must(os.Executable()), b.compile("oshcc", "openshmem.c")
	names, t := figures(5, twoRanks("mpirun.openmpi", self, "child", "host-calls"), twoRanks("oshrun", "--mca", "memory", "^patcher", peer))
	for _, name := range names {
		ratio(name, t[0][name], "OpenSHMEM", t[1][name])
	}
	start := medians(7,
		repeated(1, func() { succeed(twoRanks("mpirun.openmpi", self, "child", "barriers", "2", "0")().Run()) }),
		repeated(1, func() { succeed(twoRanks("oshrun", "--mca", "memory", "^patcher", peer, "start")().Run()) }))
	ratio("start and end of two launched PEs", start[0], "OpenSHMEM", start[1])
	crowded := medians(3, repeated(1, func() { succeed(command(self, "child", "barriers", "8", "10000").Run()) }))
	fmt.Printf("| barrier of 8 PEs | %s | | | |\n", seconds(crowded[0]/10000))
}

func barriers(args []string) {
	n, rounds := must(strconv.Atoi(args[0])), must(strconv.Atoi(args[1]))
	succeed(shmem.Run(context.Background(), must(config.Load()), n, func(pe *shmem.PE) error {
		for range rounds {
			succeed(pe.Barrier())
		}
		return nil
	}))
}

// measure prints the best of a hundred runs of n rounds, as PE 0 sees it. Runs are
// short, so that some escape whatever else the machine is doing.
func measure(pe *shmem.PE, name string, n int, rounds func(n int)) {
	measureBest(pe, name, 100, n, rounds)
}

func measureBest(pe *shmem.PE, name string, runs, n int, rounds func(n int)) {
	best := math.Inf(1)
	for range runs {
		succeed(pe.Barrier())
		start := time.Now()
		rounds(n)
		best = min(best, time.Since(start).Seconds()/float64(n))
	}
	if pe.Rank() == 0 {
		fmt.Printf("%s\t%g\n", name, best)
	}
}

// onFirst runs rounds on PE 0 alone.
func onFirst(pe *shmem.PE, round func(i int)) func(int) {
	return func(n int) {
		for i := 0; i < n && pe.Rank() == 0; i++ {
			round(i)
		}
	}
}

func hostCalls([]string) {
	succeed(shmem.Run(context.Background(), must(config.Load()), 2, func(pe *shmem.PE) error {
		words, large := must(shmem.Alloc[int64](pe, 64)), must(shmem.Alloc[uint8](pe, 1<<20))
		source, round := bytes.Repeat([]byte{1}, 1<<20), int64(0)
		measure(pe, "put + quiet", 10_000, onFirst(pe, func(i int) {
			succeed(words.Store(1, 0, int64(i)))
			succeed(pe.Quiet())
		}))
		measure(pe, "ping-pong", 2000, func(n int) {
			for range n {
				round++
				if pe.Rank() == 0 {
					succeed(words.Store(1, 16, round))
				}
				must(words.WaitUntil(16, shmem.EQ, round))
				if pe.Rank() == 1 {
					succeed(words.Store(0, 16, round))
				}
			}
		})
		measure(pe, "fetch-add", 10_000, onFirst(pe, func(int) { must(shmem.FetchAdd(words, 1, 32, 1)) }))
		measure(pe, "barrier", 2000, func(n int) {
			for range n {
				succeed(pe.Barrier())
			}
		})
		measure(pe, lateBarrier, 1, func(int) {
			for end := time.Now().Add(2500 * time.Microsecond); pe.Rank() == 1 && time.Now().Before(end); {
				continue
			}
			succeed(pe.Barrier())
		})
		measure(pe, "1 MiB put", 10, onFirst(pe, func(int) {
			succeed(large.Put(1, 0, source))
			succeed(pe.Quiet())
		}))
		return nil
	}))
}
