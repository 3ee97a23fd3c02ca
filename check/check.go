package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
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
	r, err := newRun(nil, opts)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := &source{named: true, policy: &policy.Policy{}, verdict: new(verdict)}
	r.sources, r.single, r.host = []*source{s}, true, host
	if err := r.judge(s, audit.Environ(pairs, r.catalog)); err != nil {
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
	go func() {
		err := r.visit(ctx, paths)
		if err == nil {
			err = r.visitCallers(ctx)
		}
		done <- err
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(r.bystanders, func(a, b *source) int { return a.order - b.order })
	r.single = len(paths) == 1 && !r.walked
	return r.result()
}

// run is one check.
type run struct {
	Options
	catalog catalog.Catalog
	fsys    fs.FS
	host    envvar.Source // this host's environment, if the job is to run in it
	allowed []*policy.Allowance
	walker  walk.Walker

	mu      sync.Mutex
	sources []*source // those with a mention or an error, in any order
	callers []*source // scripts without one that name other scripts
	// bystanders are callers with nothing to report. They may still search a file for a value.
	bystanders []*source
	files      int
	// walked means that a path was a folder, and single that there is but one source.
	walked, single bool
}

// source is one file, or the environment.
type source struct {
	name     string
	order    int
	named    bool // it was not only met in a folder
	policy   *policy.Policy
	names    []string // the paths of the scripts that it names
	leads    []string // the base names of those that have mentions
	err      error
	*verdict // nil for the many that are only searched
}

// visit checks each file that paths lead to.
func (r *run) visit(ctx context.Context, paths []string) error {
	return r.inParallel(ctx, func(queue func(*source)) error {
		order := 0
		add := func(s *source) {
			s.order, order = order, order+1
			queue(s)
		}
		r.walker.File = func(name string, p *policy.Policy) { add(&source{name: name, policy: p}) }
		r.walker.Unreadable = func(err error) { add(&source{err: err}) }
		for _, name := range paths {
			info, statErr := fs.Stat(r.fsys, name)
			if statErr == nil && info.IsDir() {
				if r.walked = true; r.Launch != "" {
					return fmt.Errorf("a launch can be picked only in a file, and %s is a folder", name)
				}
				if err := r.walker.Walk(ctx, path.Clean(name)); err != nil {
					return err
				}
				continue
			}
			p, err := r.walker.Policy(path.Dir(name))
			if err != nil {
				return err
			}
			if path.Base(name) != policy.FileName && (!r.ForceExclude || !r.walker.Excluded(name)) {
				// Only a regular file can be searched first, and read again.
				add(&source{name: name, named: !r.ForceExclude || statErr != nil || !info.Mode().IsRegular(), policy: p})
			}
		}
		return nil
	})
}

// visitCallers checks the scripts that have no mention, but may source or call a
// file that has: they decide what it is given, and what becomes of its settings.
func (r *run) visitCallers(ctx context.Context) error {
	// Such a file may also be ignored, or lie outside the folders that were walked.
	searcher := walk.NewSearcher(r.catalog)
	outside := map[string]bool{}
	for _, s := range r.callers {
		for _, name := range s.names {
			if _, known := outside[name]; !known && ctx.Err() == nil {
				outside[name] = searcher.Mentions(r.fsys, name)
			}
		}
	}
	for done := 0; len(r.callers) > 0; {
		wanted := map[string]bool{}
		for _, s := range r.sources[done:] {
			wanted[path.Base(s.name)] = wanted[path.Base(s.name)] || s.mentions
		}
		done = len(r.sources)
		waiting := r.callers
		r.callers = nil
		err := r.inParallel(ctx, func(queue func(*source)) error {
			for _, s := range waiting {
				for _, name := range s.names {
					if wanted[path.Base(name)] || outside[name] {
						s.leads = append(s.leads, path.Base(name))
					}
				}
				if s.leads != nil {
					queue(s)
				} else {
					r.callers = append(r.callers, s)
				}
			}
			return nil
		})
		if err != nil || done == len(r.sources) {
			return err
		}
	}
	return nil
}

// inParallel checks the sources that list queues.
func (r *run) inParallel(ctx context.Context, list func(queue func(*source)) error) error {
	queue := make(chan *source, 1024)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			searcher := walk.NewSearcher(r.catalog)
			for s := range queue {
				if ctx.Err() == nil {
					r.check(s, searcher)
				}
			}
		})
	}
	err := list(func(s *source) { queue <- s })
	close(queue)
	workers.Wait()
	if err != nil {
		return err
	}
	return ctx.Err()
}

func (r *run) check(s *source, searcher *walk.Searcher) {
	caller, found := s.names != nil, walk.Found{Mentions: true}
	if s.err == nil && !s.named && !caller {
		found, s.err = searcher.Search(r.fsys, s.name)
	}
	if s.err != nil || found.Mentions {
		s.verdict = new(verdict)
	}
	if s.err == nil && found.Mentions {
		s.err = r.read(s)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.err == nil && !found.Binary && !caller {
		r.files++
	}
	switch {
	case caller && (s.err != nil || !s.mentions && len(s.findings) == 0): // it only has a name like that of such a file
		r.bystanders = append(r.bystanders, s)
	case s.err != nil || found.Mentions:
		r.sources = append(r.sources, s)
	case found.Names != nil:
		s.names, r.callers = found.Names, append(r.callers, s)
	}
}

func (r *run) read(s *source) (err error) {
	defer func() { // no caller could recover from this goroutine
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s: a fault in the checker: %v", s.name, fault)
		}
	}()
	f, err := r.fsys.Open(s.name)
	if err != nil {
		return err
	}
	defer f.Close()
	in, err := audit.Read(s.name, f, textfile.NewTree(r.fsys), r.Form, r.catalog)
	if err != nil {
		return err
	}
	if err := r.judge(s, in); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}
