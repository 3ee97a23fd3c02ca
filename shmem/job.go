//go:build linux

package shmem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
)

// Run calls body once for each of n PEs, on n goroutines, and closes them. An error
// from body, or the end of ctx, fails the job. The result joins the PEs' errors. A
// panic in body ends the process, as in any goroutine.
//
// Under mpirun or srun, n is ignored: the process is one PE of the launcher's job.
func Run(ctx context.Context, cfg config.Config, n int, body func(*PE) error) error {
	j, err := Start(ctx, cfg, n)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		for _, pe := range j.pes {
			pe.Abort(context.Cause(ctx))
		}
	})()
	// Each PE finishes by itself, so that one which never does is named.
	err = j.Each(func(pe *PE) error {
		if err := body(pe); err != nil {
			return err
		}
		return pe.finish()
	})
	releaseErr := j.release()
	return cmp.Or(err, releaseErr)
}

// Job is the PEs that this process runs, for a caller that drives them all.
type Job struct{ pes []*PE }

// Start starts the PEs that [Run] would. Ctx bounds only the start.
func Start(ctx context.Context, cfg config.Config, n int) (*Job, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	groups, err := meet(ctx, cfg, n)
	if err != nil {
		return nil, err
	}
	j := &Job{}
	for _, group := range groups {
		pe := newPE(cfg, group)
		pe.managed, j.pes = true, append(j.pes, pe)
	}
	if err := j.Each(func(pe *PE) error { return pe.open(ctx) }); err != nil {
		_ = j.release() // err says more
		return nil, err
	}
	return j, nil
}

func meet(ctx context.Context, cfg config.Config, n int) ([]*bootstrap.Group, error) {
	if !bootstrap.UnderLauncher() {
		return bootstrap.Local(cfg, n)
	}
	group, err := bootstrap.Launched(ctx, cfg)
	return []*bootstrap.Group{group}, err
}

// PEs returns the PEs in rank order.
func (j *Job) PEs() []*PE { return slices.Clone(j.pes) }

// Each calls body for all PEs at once, as collective calls need, and joins their
// errors. An error fails the job.
func (j *Job) Each(body func(*PE) error) error {
	errs := make([]error, len(j.pes))
	var running sync.WaitGroup
	for i, pe := range j.pes {
		running.Go(func() {
			err := errors.New("its goroutine ended without returning")
			defer func() {
				errs[i] = ofPE(pe.rank, err)
				if err != nil {
					pe.Abort(err)
				}
			}()
			err = body(pe)
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

// Close closes every PE.
func (j *Job) Close() error {
	if errors.Is(j.pes[0].watch.Err(), errClosed) {
		return nil
	}
	err := j.Each((*PE).finish)
	releaseErr := j.release()
	return cmp.Or(err, releaseErr)
}

// release frees the memory of all PEs. None of them may still be using another's heap.
func (j *Job) release() error {
	var errs []error
	for _, pe := range j.pes {
		errs = append(errs, ofPE(pe.rank, pe.release()))
	}
	return errors.Join(errs...)
}

func ofPE(rank int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("PE %d: %w", rank, err)
}
