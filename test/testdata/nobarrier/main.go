// Command nobarrier reads what another PE has put, with no barrier between.
package main

import (
	"context"
	"log"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func main() {
	cfg, err := config.Load()
	if err == nil {
		err = shmem.Run(context.Background(), cfg, 2, exchange)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func exchange(pe *shmem.PE) error {
	box, err := shmem.Alloc[int64](pe, 1)
	if err != nil {
		return err
	}
	if err := box.Store(1-pe.Rank(), 0, 7); err != nil {
		return err
	}
	if err := pe.Quiet(); err != nil {
		return err
	}
	_, err = box.Load(pe.Rank(), 0)
	return err
}
