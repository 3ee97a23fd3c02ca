package check

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Options are the flags of "rocshmem-env check". One that is empty is taken from
// .rocshmem-env.yaml, or else has its default.
type Options struct {
	// ROCm is the release that the job runs, such as "7.2", "develop" or "hygon". With
	// none, a hint in the file decides, or else the newest is taken.
	ROCm string
	// Target is the library that the job runs: "cxx", AMD's and the default, or "go", this module's.
	Target string
	// FailOn is the least severity that fails the check. The default is Error.
	FailOn Severity
	// Allow silences findings, beside those that .rocshmem-env.yaml allows. Each is a
	// code, a variable's name, or a pattern of names such as "ROCSHMEM_GDA_*".
	Allow []string
	// Form says how files are read, such as "shell" or "yaml". By default their
	// names and content tell.
	Form string
	// Launch limits the findings to one launch or container, by its number or a part of its name.
	Launch string
	// ForceExclude treats a file that is named as one that is met in a folder: it is passed
	// over if it is excluded, is binary, or has nothing to do with rocSHMEM.
	ForceExclude bool
	// UnsafeFixes also gives findings the edits that may change another use of the value.
	// A log, a record or a file of unknown kind never has one.
	UnsafeFixes bool
	// Registries are programs whose variables are checked too.
	Registries []Registry
	// Variables are more such lists, beside those of .rocshmem-env.yaml. Each is "rccl", or the path of
	// a JSON Schema in JSON or YAML, among the files that are checked. [Environ] takes no path.
	Variables []string
	// Track has patterns such as "HSA_*", beside those of .rocshmem-env.yaml. The names that
	// match are followed to the job and compared, with no check of their values.
	Track []string
}

// Registry declares a program's variables, as any [github.com/rocshmem-go/rocshmem/envvar.Registry] does.
type Registry interface {
	// Schema returns them as a JSON Schema.
	Schema() []byte
}

// Environ checks the environment of a process, given as NAME=value pairs, of which the last
// of a name counts, as in os/exec. It reads no file.
func Environ(ctx context.Context, pairs []string, opts Options) (*Result, error) {
	return environ(ctx, pairs, nil, nil, opts)
}

// Process checks the environment of this process. Unless opts names a release, it
// takes that of the library which is installed on this host.
func Process(ctx context.Context, opts Options) (*Result, error) {
	return environ(ctx, os.Environ(), envvar.Process(), textfile.OS{}, opts)
}

func environ(ctx context.Context, pairs []string, host envvar.Source, schemas fs.FS, opts Options) (*Result, error) {
	r, err := newRun(schemas, opts)
	if err != nil {
		return nil, err
	}
	s := &source{named: true, File: walk.File{Policy: &policy.Policy{}}}
	c, err := r.chooser.For(s.Policy)
	if err == nil {
		r.sources, err = []*source{s}, r.take(s, audit.Environ(pairs, c), host)
	}
	if err != nil {
		return nil, err
	}
	return r.result(ctx)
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
		fsys = confined{fsys}
	}
	r, err := newRun(fsys, opts)
	if err != nil {
		return nil, err
	}
	var result *Result
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = r.visit(ctx, paths)
	}()
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// confined refuses the paths that lead out of an FS. Scripts name such paths, and not
// every FS refuses them itself.
type confined struct{ fsys fs.FS }

func (c confined) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return c.fsys.Open(name)
}

// Stat spares opening a pipe.
func (c confined) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	return fs.Stat(c.fsys, name)
}
