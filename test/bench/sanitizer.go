package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func benchSanitizer(b *bench) {
	self := must(os.Executable())
	run := func(args []string) trial {
		return func() float64 {
			return must(strconv.ParseFloat(string(must(command(args[0], args[1:]...).Output())), 64))
		}
	}
	for _, kernel := range []string{"stencil", "tile", "signals", "tickets", "last_thread"} {
		args := func(blocks, sanitize string) []string {
			return []string{self, "child", "sanitized", kernel, blocks, sanitize}
		}
		t := medians(3, run(args("64", "on")), run(args("64", "off")), run(args("16", "on")))
		ratio(kernel+", CPU time", t[0], "unsanitized", t[1])
		ratio(kernel+", growth", t[0], "a quarter of the blocks", t[2])
		memory(kernel+", peak", b.peakMiB(args("64", "on")...))
	}
	// Blocks that wait for each other sleep, which no CPU time shows.
	barriers := func(sanitize string) trial {
		return repeated(1, func() { succeed(command(self, "child", "sanitized", "barriers", "1", sanitize).Run()) })
	}
	t := medians(5, barriers("on"), barriers("off"))
	ratio("barriers, a whole process", t[0], "unsanitized", t[1])
}

func ownCPUTime() time.Duration {
	var usage syscall.Rusage
	succeed(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// sanitized prints the CPU time of one kernel on 4 PEs, from its launch to its end.
func sanitized(args []string) {
	const threads = 256
	kernel, blocks, cfg := args[0], must(strconv.Atoi(args[1])), must(config.Load())
	cfg.HIP.Platform, cfg.HIP.Sanitize = "cpu", args[2] == "on"
	job := must(shmem.Start(context.Background(), cfg, 4))
	launches := make([]func() error, 4)
	succeed(job.Each(func(pe *shmem.PE) error {
		a, b := must(shmem.Alloc[int64](pe, 32*threads*blocks)), must(shmem.Alloc[int64](pe, 32*threads*blocks))
		signal := must(shmem.Alloc[uint64](pe, threads*blocks))
		program := must(pe.Compile("sanitizer.hip", string(must(os.ReadFile("testdata/sanitizer.hip")))))
		launches[pe.Rank()] = func() error { return program.Launch(kernel, hip.Dim{X: blocks}, hip.Dim{X: threads}, a, b, signal) }
		return nil
	}))
	start := ownCPUTime()
	succeed(job.Each(func(pe *shmem.PE) error {
		succeed(launches[pe.Rank()]())
		return pe.Synchronize()
	}))
	fmt.Print((ownCPUTime() - start).Seconds())
	succeed(job.Close())
}
