//go:build linux

package shmem_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// Four PEs count themselves on PE 0.
func ExampleRun() {
	err := shmem.Run(context.Background(), config.Default(), 4, func(pe *shmem.PE) error {
		count, err := shmem.Alloc[int64](pe, 1)
		if err != nil {
			return err
		}
		if _, err := shmem.FetchAdd(count, 0, 0, 1); err != nil || pe.Rank() != 0 {
			return err
		}
		n, err := count.WaitUntil(0, shmem.EQ, 4)
		fmt.Println(n, "PEs")
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 4 PEs
}

// Each process that mpirun or srun starts is one PE. Started alone, it is a job of one.
func ExampleInit() {
	pe, err := shmem.Init(context.Background(), config.Default())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("PE", pe.Rank(), "of", pe.Size())
	if err := pe.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: PE 0 of 1
}

// One caller finds the running maximum over two PEs.
func ExampleExclusiveScanAll() {
	job, err := shmem.Start(context.Background(), config.Default(), 2)
	if err != nil {
		log.Fatal(err)
	}
	values := [][]int32{{3, 1}, {4, 1}}
	buffers := make([]shmem.Buffer[int32], len(job.PEs()))
	err = job.Each(func(pe *shmem.PE) (err error) {
		rank := pe.Rank()
		if buffers[rank], err = shmem.Alloc[int32](pe, 2); err != nil {
			return err
		}
		return buffers[rank].Put(rank, 0, values[rank])
	})
	if err == nil {
		err = shmem.ExclusiveScanAll(buffers, buffers, shmem.Scan[int32]{Op: shmem.Max, Initial: -1})
	}
	for rank := 0; rank < 2 && err == nil; rank++ {
		err = buffers[rank].Get(rank, 0, values[rank])
	}
	if err = errors.Join(err, job.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(values)
	// Output: [[-1 3] [3 4]]
}
