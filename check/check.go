package check

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Environ checks the environment of a process, given as NAME=value pairs, of which the last
// of a name counts, as in os/exec. It reads no file.
func Environ(ctx context.Context, pairs []string, opts Options) (*Result, error) {
	return environ(ctx, pairs, nil, opts)
}

// Process checks the environment of this process. Unless opts names a release, it
// takes that of the library which is installed on this host.
func Process(ctx context.Context, opts Options) (*Result, error) {
	return environ(ctx, os.Environ(), envvar.Process(), opts)
}

func environ(ctx context.Context, pairs []string, host envvar.Source, opts Options) (*Result, error) {
	var schemas fs.FS
	if host != nil {
		schemas = textfile.OS{}
	}
	r, err := newRun(schemas, opts)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := &source{named: true, policy: &policy.Policy{}}
	if s.catalog, err = r.chooser.For(s.policy); err != nil {
		return nil, err
	}
	r.sources, r.single, r.host = []*source{s}, true, host
	if err := r.take(s, audit.Environ(pairs, s.catalog)); err != nil {
		return nil, err
	}
	if err := s.judge(); err != nil {
		return nil, err
	}
	return r.result()
}

// Paths checks files and folders of fsys, on all cores. Within a folder it honours
// .gitignore files, and passes over binary files and links. Each path takes its
// defaults from the nearest .rocshmem-env.yaml.
//
// A file that cannot be read is listed in the result. The error is for wrong options,
// a wrong .rocshmem-env.yaml, and the end of ctx. Paths returns as soon as ctx ends,
// while the files in hand may be read on for some seconds.
func Paths(ctx context.Context, fsys fs.FS, paths []string, opts Options) (*Result, error) {
	if fsys == nil || len(paths) == 0 {
		return nil, errors.New("check: no files are given")
	}
	if !textfile.IsOS(fsys) {
		fsys, paths = confined{fsys}, slices.Clone(paths)
		for i := range paths {
			paths[i] = path.Clean(paths[i])
		}
	}
	r, err := newRun(fsys, opts)
	if err != nil {
		return nil, err
	}
	done := make(chan error, 1)
	go func() { done <- r.visit(ctx, paths) }()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	r.single = len(paths) == 1 && !r.walked
	return r.result()
}

// run is one check.
type run struct {
	Options
	chooser *lists.Chooser
	fsys    fs.FS
	host    envvar.Source // this host's environment, if the job is to run in it
	allowed []*policy.Allowance
	walker  walk.Walker

	sources []*source // those that were read or could not be, in order
	files   int
	notices []string
	// walked means that a path was a folder, and single that there is but one source.
	walked, single bool
}
