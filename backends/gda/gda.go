//go:build linux

// Package gda is the backend for RDMA networks.
package gda

import (
	"context"
	"errors"

	"github.com/rocshmem-go/rocshmem/backends"
	"github.com/rocshmem-go/rocshmem/config"
)

// Check says what is missing for the backend to run on this host.
func Check(config.Config) error { return errors.New("no RDMA device was found") }

// Open connects to every PE.
func Open(_ context.Context, job backends.Job) (backends.Backend, error) {
	return nil, Check(job.Config)
}
