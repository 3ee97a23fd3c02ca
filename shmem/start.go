//go:build linux

package shmem

import (
	"context"
	"fmt"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
)

// Init makes this process a PE of the job that mpirun or srun started, or else of
// a job of one. Ctx bounds only the start.
func Init(ctx context.Context, cfg config.Config) (*PE, error) {
	return start(ctx, cfg, func() (*bootstrap.Group, error) { return bootstrap.Launched(ctx, cfg) })
}

// InitWithID is Init without a launcher or MPI. One process calls
// [bootstrap.NewID], and hands the result to all size PEs.
func InitWithID(ctx context.Context, cfg config.Config, id bootstrap.ID, rank, size int) (*PE, error) {
	return start(ctx, cfg, func() (*bootstrap.Group, error) { return bootstrap.Join(ctx, cfg, id, rank, size) })
}

func checkStart(ctx context.Context, cfg config.Config) error {
	if ctx == nil {
		return fmt.Errorf("start: %w: the context is nil", ErrArgument)
	}
	return cfg.Validate()
}

func start(ctx context.Context, cfg config.Config, meet func() (*bootstrap.Group, error)) (*PE, error) {
	if err := checkStart(ctx, cfg); err != nil {
		return nil, err
	}
	group, err := meet()
	if err != nil {
		return nil, err
	}
	pe := newPE(cfg, group)
	if err := pe.open(ctx); err != nil {
		pe.Abort(err)
		return nil, joined(err, pe.release())
	}
	return pe, nil
}
