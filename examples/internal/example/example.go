//go:build linux

// Package example is the main function of the longer examples. Command ring spells it
// out, so that it can be copied whole.
package example

import (
	"context"
	"flag"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// Run reads the flag -n and the settings, and calls body on each PE.
func Run(body func(*shmem.PE) error) error {
	n := flag.Int("n", 4, "PEs in this process, unless a launcher started it")
	flag.Parse()
	cfg, err := config.Load()
	if err != nil {
		return err
	}
	return shmem.Run(context.Background(), cfg, *n, body)
}
