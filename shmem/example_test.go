package shmem_test

import (
	"context"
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
