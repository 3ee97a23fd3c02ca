//go:build linux

// Command scan adds up the ranges of all PEs. Each holds {1, 2}, so PE r gets {3r, 3r+1}.
//
//	go run ./examples/scan -n 4
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func main() {
	n := flag.Int("n", 4, "PEs in this process, unless a launcher started it")
	flag.Parse()
	log.SetFlags(0)
	cfg, err := config.Load()
	if err != nil {
		log.Fatal(err)
	}
	if err := shmem.Run(context.Background(), cfg, *n, scan); err != nil {
		log.Fatal(err)
	}
}

func scan(pe *shmem.PE) error {
	values := []int32{1, 2}
	data, err := shmem.Alloc[int32](pe, len(values))
	if err != nil {
		return err
	}
	if err := data.Put(pe.Rank(), 0, values); err != nil {
		return err
	}
	if err := shmem.ExclusiveScan(pe.World(), data, data, shmem.Scan[int32]{}); err != nil {
		return err
	}
	if err := data.Get(pe.Rank(), 0, values); err != nil {
		return err
	}
	fmt.Printf("PE %d: %v\n", pe.Rank(), values)
	return nil
}
