// Command program is written against the first release. It runs the kernels of
// kernels.hip on three PEs, and prints what they leave in the heap.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

var (
	//go:embed kernels.hip
	kernels string
	//go:embed names.hip
	names string
)

const pes, words = 3, 12

func main() {
	cfg, err := config.Load()
	check(err)
	var reports [pes]strings.Builder
	check(shmem.Run(context.Background(), cfg, pes, func(pe *shmem.PE) error {
		program, err := pe.Compile("kernels.hip", kernels)
		check(err)
		_, err = pe.Compile("names.hip", names)
		check(err)
		for _, kernel := range []string{"events", "transfers", "atomics", "collectives", "language"} {
			fmt.Fprintln(&reports[pe.Rank()], "PE", pe.Rank(), kernel, run(pe, program, kernel))
		}
		return nil
	}))
	for i := range reports {
		fmt.Print(reports[i].String())
	}
}

func run(pe *shmem.PE, program *shmem.Program, kernel string) []int64 {
	data, err := shmem.Alloc[int64](pe, words)
	check(err)
	signal, err := shmem.Alloc[uint64](pe, 1)
	check(err)
	check(program.Launch(kernel, hip.Dim{}, hip.Dim{X: 4}, data, signal, pe.World()))
	check(pe.Synchronize())
	check(pe.Barrier())
	result := make([]int64, words)
	check(data.Get(pe.Rank(), 0, result))
	return result
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
