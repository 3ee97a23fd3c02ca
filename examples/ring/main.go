//go:build linux

// Command ring passes each PE's rank to the next, from a kernel.
//
//	go run ./examples/ring -n 4
//	mpirun -n 4 ./ring
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed ring.hip
var source string

func main() {
	n := flag.Int("n", 2, "PEs in this process, unless a launcher started it")
	flag.Parse()
	log.SetFlags(0)
	cfg, err := config.Load()
	if err != nil {
		log.Fatal(err)
	}
	if err := shmem.Run(context.Background(), cfg, *n, ring); err != nil {
		log.Fatal(err)
	}
}

func ring(pe *shmem.PE) error {
	box, err := shmem.Alloc[int64](pe, 1)
	if err != nil {
		return err
	}
	program, err := pe.Compile("ring.hip", source)
	if err != nil {
		return err
	}
	if err := program.Launch("ring", hip.Dim{X: 1}, hip.Dim{X: 1}, box); err != nil {
		return err
	}
	if err := pe.Synchronize(); err != nil {
		return err
	}
	got, err := box.Load(pe.Rank(), 0)
	if err == nil {
		fmt.Printf("PE %d got %d\n", pe.Rank(), got)
	}
	return err
}
