package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// benchScan needs an NVIDIA GPU and nvcc.
func benchScan(b *bench) {
	self, peer := must(os.Executable()), b.compile("nvcc", "scan.cu", "-std=c++17", "-arch=native")
	names, t := figures(3, func() *exec.Cmd { return command(self, "child", "scans") }, func() *exec.Cmd { return command(peer) })
	for _, name := range names {
		ratio(name, t[0][name], "CUB", t[1][name])
	}
}

func scans([]string) {
	cfg := config.Default()
	cfg.HIP.Platform = "nvidia"
	succeed(shmem.Run(context.Background(), cfg, 1, func(pe *shmem.PE) error {
		scansOf[int32](pe)
		scansOf[int64](pe)
		scansOf[float32](pe)
		scansOf[float64](pe)
		return nil
	}))
}

func scansOf[T shmem.Scannable](pe *shmem.PE) {
	large := 256 << 20 / region.SizeOf[T]()
	to, from, values := must(shmem.Alloc[T](pe, large+1)), must(shmem.Alloc[T](pe, large+1)), make([]T, large+1)
	for i := range values {
		values[i] = T(uint32(i)*2654435761>>20 | 1)
	}
	succeed(from.Put(0, 0, values))
	scan := func(name string, op shmem.Op, n, skew int) {
		dst, src := to.Slice(skew, skew+n), from.Slice(skew, skew+n)
		measure(pe, name, 1, func(int) { succeed(shmem.ExclusiveScan(pe.World(), dst, src, shmem.Scan[T]{Op: op, Initial: 1})) })
	}
	for _, n := range []int{1024, 30_000, 1_000_000, 5_000_011} {
		scan(fmt.Sprintf("sum of %d %T", n, T(0)), shmem.Sum, n, 0)
	}
	for op, name := range []string{shmem.Sum: "sum", shmem.Product: "product", shmem.Min: "min", shmem.Max: "max"} {
		scan(fmt.Sprintf("%s of %T, 256 MiB", name, T(0)), shmem.Op(op), large, 0)
		scan(fmt.Sprintf("%s of %T, 256 MiB, unaligned", name, T(0)), shmem.Op(op), large, 1)
	}
	succeed(to.Free())
	succeed(from.Free())
}
