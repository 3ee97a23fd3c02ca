package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/gpu.hip
var gpuSource string

const gib = 1 << 30

// benchGPU needs an NVIDIA GPU, nvcc, and NVSHMEM in the folder NVSHMEM_HOME.
func benchGPU(b *bench) {
	home, self := os.Getenv("NVSHMEM_HOME"), must(os.Executable())
	peer := b.compile("nvcc", "gpu.cu", "-std=c++17", "-arch=native", "-rdc=true", "-I"+home+"/include", "-L"+home+"/lib",
		"-l:libnvshmem_host.so.3", "-lnvshmem_device", "-lcuda", "-Xlinker", "-rpath="+home+"/lib")
	_, t := figures(3, func() *exec.Cmd { return command(self, "child", "gpu", b.dir) }, func() *exec.Cmd {
		cmd := command(peer)
		cmd.Env = append(os.Environ(), "NVSHMEM_REMOTE_TRANSPORT=none", "NVSHMEM_SYMMETRIC_SIZE=3G")
		return cmd
	})
	ours, theirs := t[0], t[1]
	ratio("work-group put of 1 GiB", ours["put"], "NVSHMEM", theirs["put"])
	ratio("work-group put of 1 GiB", ours["put"], "the driver's copy", theirs["copy"])
	ratio("8-byte put + quiet", ours["put + quiet"], "NVSHMEM", theirs["put + quiet"])
	ratio("fetch-add", ours["fetch-add"], "NVSHMEM", theirs["fetch-add"])
	ratio("ping-pong of two PEs", ours["ping-pong"], "two bare kernels", theirs["ping-pong"])
	ratio("scan of 1 GiB of int32", ours["scan on 1"], "CUB", theirs["scan"])
	ratio("the same over four PEs", ours["scan on 4"], "CUB", theirs["scan"])
	for _, n := range copySizes {
		for _, call := range []string{"put", "get"} {
			name := fmt.Sprintf("host %s of %d", call, n)
			ratio(name+" bytes", ours[name], "NVSHMEM", theirs[name])
		}
	}
	ratio("host fetch-add", ours["host fetch-add"], "NVSHMEM's host get", theirs["host get of 8"])
	ratio("put + quiet with the log on", ours["logged put + quiet"], "the log off", ours["put + quiet"])
	ratio("a launch with HIP_SYNC_CHECK", ours["checked launch"], "a queued launch", ours["launch"])
}

// gpuJob is PEs that share 1 GiB of source and of destination between them.
type gpuJob struct {
	*shmem.Job
	programs []*shmem.Program
	to, from []shmem.Buffer[int32]
}

func onGPU(n int, change func(*config.Config), body func(gpuJob)) {
	cfg := config.Default()
	cfg.HeapSize, cfg.WaitTimeout, cfg.HIP.Platform = 2*gib, 20, "nvidia"
	change(&cfg)
	j := gpuJob{must(shmem.Start(context.Background(), cfg, n)), make([]*shmem.Program, n), make([]shmem.Buffer[int32], n), make([]shmem.Buffer[int32], n)}
	succeed(j.Each(func(pe *shmem.PE) error {
		r := pe.Rank()
		j.to[r], j.from[r] = must(shmem.Alloc[int32](pe, gib/4/n)), must(shmem.Alloc[int32](pe, gib/4/n))
		j.programs[r] = must(pe.Compile("gpu.hip", gpuSource))
		succeed(j.programs[r].Launch("fill", hip.Dim{X: gib / 4 / n / 256}, hip.Dim{X: 256}, j.from[r]))
		return pe.Synchronize()
	}))
	body(j)
	succeed(j.Close())
}

// best returns the best of ten runs, from the launch to the end of the wait.
func (j gpuJob) best(run func()) float64 {
	least := math.Inf(1)
	for range 10 {
		start := time.Now()
		run()
		for _, pe := range j.PEs() {
			succeed(pe.Synchronize())
		}
		least = min(least, time.Since(start).Seconds())
	}
	return least
}

// anywhere returns the mean of the best times at several indexes of a buffer: what
// an access costs depends on which part of the L2 cache holds its word.
func (j gpuJob) anywhere(run func(at int)) float64 {
	const places = 32
	var sum float64
	for place := range places {
		sum += j.best(func() { run(16400 * place) })
	}
	return sum / places
}

// each returns the time of one round of a kernel that makes many.
func (j gpuJob) each(kernel string) float64 {
	const rounds = 2000
	return j.anywhere(func(at int) {
		succeed(j.programs[0].Launch(kernel, hip.Dim{}, hip.Dim{}, j.to[0].Slice(at, at+6), int32(rounds)))
	}) / rounds
}

func (j gpuJob) launch() float64 {
	return j.best(func() {
		for range 200 {
			succeed(j.programs[0].Launch("put_quiet", hip.Dim{}, hip.Dim{}, j.to[0], int32(0)))
		}
	}) / 200
}

func (j gpuJob) scan() float64 {
	return j.best(func() { succeed(shmem.ExclusiveScanAll(j.to, j.from, shmem.Scan[int32]{})) })
}

// copySizes are those of the copies between a Go slice and the heap.
var copySizes = []int{8, 100_000, 3_000_000, 256 << 20}

func (j gpuJob) hostCalls() {
	pe, host := j.PEs()[0], slices.Repeat([]int32{1}, 256<<20/4)
	for _, n := range copySizes {
		measureBest(pe, fmt.Sprint("host put of ", n), 10, 1, func(int) {
			succeed(j.to[0].Put(0, 0, host[:n/4]))
			succeed(pe.Quiet())
		})
		measureBest(pe, fmt.Sprint("host get of ", n), 10, 1, func(int) { succeed(j.from[0].Get(0, 0, host[:n/4])) })
	}
	measureBest(pe, "host fetch-add", 10, 100, onFirst(pe, func(int) { must(shmem.FetchAdd(j.to[0], 0, 0, 1)) }))
}

func gpuFigures(args []string) {
	show := func(name string, seconds float64) { fmt.Printf("%s\t%g\n", name, seconds) }
	plain := func(*config.Config) {}
	onGPU(1, plain, func(j gpuJob) {
		least := math.Inf(1)
		for chunk := 4096; chunk <= 1<<16; chunk *= 2 {
			for threads := 128; threads <= 1024; threads *= 2 {
				least = min(least, j.best(func() {
					for range 5 { // as the peers do
						succeed(j.programs[0].Launch("put", hip.Dim{X: gib / chunk}, hip.Dim{X: threads}, j.to[0], j.from[0], uint64(chunk)))
					}
				})/5)
			}
		}
		show("put", least)
		show("put + quiet", j.each("put_quiet"))
		show("fetch-add", j.each("fetch_add"))
		show("launch", j.launch())
		show("scan on 1", j.scan())
		j.hostCalls()
	})
	onGPU(4, plain, func(j gpuJob) { show("scan on 4", j.scan()) })
	onGPU(2, plain, func(j gpuJob) {
		var done int64
		show("ping-pong", j.anywhere(func(at int) {
			for r, program := range j.programs {
				succeed(program.Launch("ping_pong", hip.Dim{}, hip.Dim{}, j.to[r].Slice(at, at+2), done, int32(2000)))
			}
			done += 2000
		})/2000)
	})
	onGPU(1, func(c *config.Config) { c.HIP.SyncCheck = true }, func(j gpuJob) { show("checked launch", j.launch()) })
	onGPU(1, func(c *config.Config) { c.SyncLog.File, c.SyncLog.Size = filepath.Join(args[0], "sync.log"), 64<<20 },
		func(j gpuJob) { show("logged put + quiet", j.each("put_quiet")) })
}
