//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func run(ctx context.Context, o options, out io.Writer) error {
	grid, gridErr := dimensions("--grid", o.grid)
	block, blockErr := dimensions("--block", o.block)
	source, sourceErr := readSource(o.file, o.folders, o.defines)
	if err := errors.Join(gridErr, blockErr, sourceErr); err != nil {
		return err
	}
	cfg, err := settings(o)
	if err != nil {
		return err
	}
	job, err := shmem.Start(ctx, cfg, o.pes)
	if err != nil {
		return err
	}
	defer job.Close() // which has no news after a failure
	launches := make([]launch, job.PEs()[0].Size())
	if err := each(job, func(pe *shmem.PE) error { return launches[pe.Rank()].prepare(pe, source, o) }); err != nil {
		return err
	}
	err = each(job, func(pe *shmem.PE) error {
		l := launches[pe.Rank()]
		if err := l.program.Launch(o.kernel, grid, block, append(l.arguments, hip.SharedMemory(o.shared))...); err != nil {
			return inputError{err}
		}
		if err := pe.Synchronize(); err != nil {
			return err
		}
		return pe.Barrier()
	})
	if err != nil {
		return err
	}
	for _, pe := range job.PEs() {
		for _, position := range o.print {
			text, err := launches[pe.Rank()].arguments[position-1].(buffer).text()
			if err != nil {
				return jobFailure{err}
			}
			if _, err := fmt.Fprintf(out, "PE %d: argument %d: %s\n", pe.Rank(), position, text); err != nil {
				return err
			}
		}
	}
	if err := job.Close(); err != nil {
		return jobFailure{err}
	}
	return nil
}

// An inputError is the same on every PE, and is not the kernel's fault.
type inputError struct{ error }

func each(job *shmem.Job, body func(*shmem.PE) error) error {
	err := job.Each(body)
	if input, ok := errors.AsType[inputError](err); ok {
		if e, ok := errors.AsType[*hip.Error](input.error); ok {
			return errors.New(e.Detail) // the rest names this program's own lines
		}
		return input.error
	}
	if err != nil {
		return jobFailure{err}
	}
	return nil
}

func dimensions(flag string, given []int) (hip.Dim, error) {
	if len(given) == 0 || len(given) > 3 || slices.Min(given) < 1 {
		return hip.Dim{}, fmt.Errorf("%s takes one to three numbers, each at least 1", flag)
	}
	given = append(given, 1, 1)
	return hip.Dim{X: given[0], Y: given[1], Z: given[2]}, nil
}

// settings reads the environment. Where that is silent, a job on the CPU is sanitized.
func settings(o options) (config.Config, error) {
	cfg, err := config.Load()
	if err != nil {
		return cfg, err
	}
	if o.noSanitize || os.Getenv("ROCSHMEM_HIP_SANITIZE") != "" {
		cfg.HIP.Sanitize = cfg.HIP.Sanitize && !o.noSanitize
		return cfg, nil
	}
	device, err := hip.Open(hip.Options{Platform: string(cfg.HIP.Platform)})
	if err != nil {
		return cfg, err
	}
	if cfg.HIP.Sanitize = device.Platform() == "cpu"; !cfg.HIP.Sanitize {
		fmt.Fprintln(os.Stderr, "rocshmem-run: races are not looked for on a GPU; set ROCSHMEM_HIP_PLATFORM=cpu to find them")
	}
	return cfg, device.Close()
}

// A launch is what one PE needs to run the kernel.
type launch struct {
	program   *shmem.Program
	arguments []any
}

func (l *launch) prepare(pe *shmem.PE, source hip.Source, o options) error {
	program, parameters, err := compile(pe, source, o.kernel)
	if err != nil {
		return inputError{err}
	}
	if len(parameters) != len(o.arguments) {
		return inputError{fmt.Errorf("kernel %s takes %s, and was given %d", o.kernel, signature(parameters), len(o.arguments))}
	}
	l.program = program
	for i, text := range o.arguments {
		argument, err := newArgument(pe, fmt.Sprint("argument ", i+1), parameters[i], text)
		if err != nil {
			return inputError{fmt.Errorf("argument %d, %q: %w", i+1, text, err)}
		}
		l.arguments = append(l.arguments, argument)
	}
	for _, position := range o.print {
		if position < 1 || position > len(parameters) || parameters[position-1].class != pointer {
			return inputError{fmt.Errorf("--print %d: that argument is not a buffer", position)}
		}
	}
	return pe.Barrier()
}
