package shmem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
)

// Run calls body once for each of n PEs, on n goroutines, and closes them. An error
// from body, or the end of ctx, fails the job. The result joins the PEs' errors.
// A panic in body ends the process, as in any goroutine.
//
// Under mpirun or srun, n is ignored: the process is one PE of the launcher's job.
func Run(ctx context.Context, cfg config.Config, n int, body func(*PE) error) error {
	if err := cfg.Validate(); err != nil {
		return err
	}
	var groups []*bootstrap.Group
	if bootstrap.UnderLauncher() {
		group, err := bootstrap.Launched(ctx, cfg)
		if err != nil {
			return err
		}
		groups = append(groups, group)
	} else {
		var err error
		if groups, err = bootstrap.Local(cfg, n); err != nil {
			return err
		}
	}
	pes, errs := make([]*PE, len(groups)), make([]error, len(groups))
	var running sync.WaitGroup
	for i, group := range groups {
		pes[i] = newPE(cfg, group)
		pes[i].managed = true
		running.Go(func() { pes[i].run(ctx, body, &errs[i]) })
	}
	running.Wait()
	// Only now is no PE of this process at work in another's heap.
	for i, pe := range pes {
		if err := cmp.Or(errs[i], pe.release()); err != nil {
			errs[i] = fmt.Errorf("PE %d: %w", pe.rank, err)
		}
	}
	return errors.Join(errs...)
}

func (pe *PE) run(ctx context.Context, body func(*PE) error, result *error) {
	defer context.AfterFunc(ctx, func() { _ = pe.watch.Fail(context.Cause(ctx)) })()
	*result = errors.New("its goroutine ended without returning")
	defer func() {
		if *result != nil {
			pe.Abort(*result)
		}
		*result = cmp.Or(*result, pe.finish())
	}()
	if err := pe.open(ctx); err != nil {
		*result = err
		return
	}
	*result = body(pe)
}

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

func start(ctx context.Context, cfg config.Config, meet func() (*bootstrap.Group, error)) (*PE, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	group, err := meet()
	if err != nil {
		return nil, err
	}
	pe := newPE(cfg, group)
	if err := pe.open(ctx); err != nil {
		pe.Abort(err)
		_ = pe.Close() // it repeats err
		return nil, err
	}
	return pe, nil
}
