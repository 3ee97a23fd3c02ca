//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/term"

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
			return plain(err)
		}
		if err := l.program.Launch("rocshmem_run_end", hip.Dim{}, hip.Dim{}); err != nil {
			return err
		}
		return pe.Synchronize()
	})
	if err != nil {
		return err
	}
	for _, pe := range job.PEs() {
		l := launches[pe.Rank()]
		for _, i := range l.printed {
			text, err := l.arguments[i].(buffer).text()
			if err != nil {
				return jobFailure{err}
			}
			if _, err := fmt.Fprintf(out, "PE %d: %s: %s\n", pe.Rank(), l.parameters[i].name, text); err != nil {
				return err
			}
		}
	}
	if err := job.Close(); err != nil {
		return jobFailure{err}
	}
	if cfg.HIP.Sanitize && term.IsTerminal(int(os.Stderr.Fd())) { // one thread, which is the default, has few races
		fmt.Fprintf(os.Stderr, "no race found; PEs: %d, blocks of each: %d, threads in a block: %d\n",
			len(launches), grid.X*grid.Y*grid.Z, block.X*block.Y*block.Z)
	}
	return nil
}

// An inputError is the same on every PE, and is not the kernel's fault.
type inputError struct{ error }

// each returns only the earliest error if it is an inputError, since slower PEs just hear that the job has failed.
func each(job *shmem.Job, body func(*shmem.PE) error) error {
	var first error
	var once sync.Once
	err := job.Each(func(pe *shmem.PE) error {
		err := body(pe)
		if err != nil {
			once.Do(func() { first = err })
		}
		return err
	})
	if input, ok := errors.AsType[inputError](first); ok {
		return plain(input.error)
	}
	if err != nil {
		return jobFailure{err}
	}
	return nil
}

// A detail is a driver's error without the part that names this program's own call.
type detail struct{ of *hip.Error }

func (d detail) Error() string { return d.of.Detail }
func (d detail) Unwrap() error { return d.of }

func plain(err error) error {
	if e, ok := errors.AsType[*hip.Error](err); ok && e.Detail != "" {
		return detail{e}
	}
	return err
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
	cfg.HIP.Sanitize = device.Platform() == "cpu"
	if !cfg.HIP.Sanitize {
		fmt.Fprintln(os.Stderr, "rocshmem-run: races are not looked for on a GPU; set ROCSHMEM_HIP_PLATFORM=cpu to find them")
	}
	return cfg, device.Close()
}

// A launch is what one PE needs to run the kernel.
type launch struct {
	program    *shmem.Program
	parameters []parameter
	arguments  []any
	printed    []int // indices of arguments
}

func (l *launch) prepare(pe *shmem.PE, source hip.Source, o options) error {
	program, parameters, err := compile(pe, source, o.kernel)
	if err != nil {
		return inputError{err}
	}
	if len(parameters) != len(o.arguments) {
		return inputError{fmt.Errorf("kernel %s takes %s, and was given %d", o.kernel, signature(parameters), len(o.arguments))}
	}
	l.program, l.parameters = program, parameters
	for i, text := range o.arguments {
		argument, err := newArgument(pe, parameters[i], text)
		if err != nil {
			return inputError{fmt.Errorf("argument %d, %q: %w", i+1, text, err)}
		}
		l.arguments = append(l.arguments, argument)
	}
	for _, name := range o.print {
		i := slices.IndexFunc(parameters, func(p parameter) bool { return p.name == name })
		if position, err := strconv.Atoi(name); err == nil {
			i = position - 1
		}
		if i < 0 || i >= len(parameters) || parameters[i].class != pointer {
			return inputError{fmt.Errorf("--print %s: that is not a buffer; the kernel takes %s", name, signature(parameters))}
		}
		l.printed = append(l.printed, i)
	}
	return pe.Barrier()
}
