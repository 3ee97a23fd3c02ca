//go:build linux

// Command stall shows what a hang looks like: PE 2 skips a barrier, the others say
// so, and the exit code is 1.
//
//	go run ./examples/stall -n 4
package main

import (
	"context"
	"errors"
	"flag"
	"log"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func main() {
	n := flag.Int("n", 4, "PEs in this process, unless a launcher started it")
	flag.Parse()
	log.SetFlags(0)
	// A later source wins, so the environment can still change this limit.
	cfg, err := config.Load(envvar.Pairs("stall", []string{"ROCSHMEM_WAIT_TIMEOUT=2"}), envvar.Process())
	if err != nil {
		log.Fatal(err)
	}
	err = shmem.Run(context.Background(), cfg, *n, func(pe *shmem.PE) error {
		if pe.Size() < 3 {
			return errors.New("this example needs at least 3 PEs")
		}
		if pe.Rank() == 2 {
			return nil
		}
		return pe.Barrier()
	})
	if err != nil {
		log.Fatal(err)
	}
}
