//go:build linux

package shmem

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
)

// Run calls body once for each of n PEs, on n goroutines, and closes them. An error
// from body, or the end of ctx, fails the job. The result joins the PEs' errors. A
// panic in body ends the process, as in any goroutine.
//
// N is at most 1,024. Under mpirun or srun it is ignored: the process is one PE of
// the launcher's job. That is not so in an srun step of one task, such as a shell.
func Run(ctx context.Context, cfg config.Config, n int, body func(*PE) error) error {
	if body == nil {
		return fmt.Errorf("run: %w: the body is nil", ErrArgument)
	}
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
	return joined(err, j.release())
}

// Job is the PEs that this process runs, for a caller that drives them all.
type Job struct{ pes []*PE }

// Start starts the PEs that [Run] would. Ctx bounds only the start.
func Start(ctx context.Context, cfg config.Config, n int) (*Job, error) {
	if err := checkStart(ctx, cfg); err != nil {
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
		return nil, joined(err, j.release())
	}
	if s := j.pes[0].sanitizer; s != nil {
		s.Drive()
	}
	return j, nil
}

// maxLocalPEs keeps a process well inside Linux's default limit on mappings, past
// which Go itself can crash. A PE that runs kernels on the CPU takes about twenty.
const maxLocalPEs = 1024

func meet(ctx context.Context, cfg config.Config, n int) ([]*bootstrap.Group, error) {
	if !bootstrap.UnderLauncher() || n > 1 && mpi.InOneTaskStep() {
		if n > maxLocalPEs {
			return nil, fmt.Errorf("%w: a process runs at most %d PEs, not %d; start several with mpirun or srun", ErrArgument, maxLocalPEs, n)
		}
		return bootstrap.Local(cfg, n)
	}
	group, err := bootstrap.Launched(ctx, cfg)
	return []*bootstrap.Group{group}, err
}

// PEs returns the PEs in rank order.
func (j *Job) PEs() []*PE {
	if j == nil {
		return nil
	}
	return slices.Clone(j.pes)
}

var errNoJob = fmt.Errorf("%w: the job is not from Start", ErrArgument)

// Each calls body for all PEs at once, as collective calls need, and joins their
// errors, telling each fault once. An error fails the job.
func (j *Job) Each(body func(*PE) error) error {
	if j == nil || len(j.pes) == 0 {
		return errNoJob
	}
	if body == nil {
		return fmt.Errorf("each: %w: the body is nil", ErrArgument)
	}
	if s := j.pes[0].sanitizer; s != nil {
		defer s.Fork()()
	}
	errs := make([]error, len(j.pes))
	var running sync.WaitGroup
	for i, pe := range j.pes {
		running.Go(func() {
			err := errors.New("its goroutine ended without returning")
			defer func() {
				errs[i] = err
				if err != nil {
					pe.Abort(err)
				}
			}()
			err = body(pe)
		})
	}
	running.Wait()
	return ofPEs(j.pes, errs)
}

// Close closes every PE.
func (j *Job) Close() error {
	if j == nil || len(j.pes) == 0 {
		return errNoJob
	}
	if errors.Is(j.pes[0].watch.Err(), errClosed) {
		return nil
	}
	err := j.Each((*PE).finish)
	return joined(err, j.release())
}

// release frees the memory of all PEs. None of them may still be using another's heap.
func (j *Job) release() error {
	var errs []error
	for _, pe := range j.pes {
		errs = append(errs, ofPE(pe.rank, pe.release()))
	}
	return errors.Join(errs...)
}
