// Command program runs the kernel of kernels.hip that its argument names, on three
// PEs. It wrote the stored logs, which know the lines of both files.
package main

import (
	"context"
	_ "embed"
	"log"
	"os"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed kernels.hip
var kernels string

func main() {
	cfg, err := config.Load()
	check(err)
	check(shmem.Run(context.Background(), cfg, 3, func(pe *shmem.PE) error {
		program, err := pe.Compile("kernels.hip", kernels)
		check(err)
		data, err := shmem.Alloc[int64](pe, 200)
		check(err)
		signal, err := shmem.Alloc[uint64](pe, 1)
		check(err)
		check(program.Launch(os.Args[1], hip.Dim{}, hip.Dim{X: 4}, data, signal))
		check(pe.Synchronize())
		return pe.Barrier()
	}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
