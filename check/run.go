package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// run is one check. It lists its sources, searches them all, reads those that bear on a setting,
// chooses their releases, judges them, and merges what they say.
type run struct {
	*walk.Walker
	opts     Options
	chooser  *lists.Chooser
	scanners map[*policy.Policy]*scan.Scanner
	listed   []*source // those that are yet to be searched
	sources  []*source // in order, without those that can have no part in the result
	passed   int       // how many of those are text files
	folders  []string  // the paths that are such
}

// source is one file, or the environment.
type source struct {
	walk.File
	named  bool   // it was not only met in a folder
	folder string // the path under which it was met, if any

	in       audit.Source // with no facts, if it is only searched
	options  rocshmem.Options
	findings []finding.Finding
}

func (s *source) isRead() bool { return s.in.Facts != nil }

// choices returns the options, with what they leave open taken from a policy.
func (o Options) choices(p *policy.Policy) policy.Choices {
	return policy.Choices{ROCm: o.ROCm, Target: o.Target, FailOn: string(o.FailOn)}.Or(p.Choices)
}

func newRun(fsys fs.FS, opts Options) (r *run, err error) {
	err = errors.Join(opts.choices(&policy.Policy{}).Validate(), policy.OneOf("form", opts.Form, language.Forms()...))
	if err != nil {
		return nil, err
	}
	given := make([]*lists.List, len(opts.Registries))
	for i, registry := range opts.Registries {
		name := fmt.Sprintf("Registries[%d]", i)
		if registry == nil {
			return nil, errors.New(name + " is nil")
		} else if given[i], err = lists.Parse(name, registry.Schema()); err != nil {
			return nil, err
		}
	}
	r = &run{opts: opts, Walker: walk.New(fsys), scanners: map[*policy.Policy]*scan.Scanner{}}
	r.chooser, err = lists.NewChooser(fsys, given, opts.Variables, opts.Track)
	return r, err
}

// each works on sources on all cores, until ctx ends. A source keeps the error of its work.
func each(ctx context.Context, sources []*source, work func(*source) error) {
	try := func(s *source) {
		defer func() { // no caller could recover from this goroutine
			if fault := recover(); fault != nil {
				s.Err = fmt.Errorf("%s: a fault in the checker: %v", s.Name, fault)
			}
		}()
		s.Err = work(s)
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(sources)) {
		workers.Go(func() {
			for n := int(taken.Add(1)); n <= len(sources) && ctx.Err() == nil; n = int(taken.Add(1)) {
				try(sources[n-1])
			}
		})
	}
	workers.Wait()
}

// where returns the sources that keep accepts, but for those that have failed.
func where(sources []*source, keep func(*source) bool) (some []*source) {
	for _, s := range sources {
		if s.Err == nil && keep(s) {
			some = append(some, s)
		}
	}
	return some
}

// jobs returns the sources that have been read.
func (r *run) jobs() []*source { return where(r.sources, (*source).isRead) }

// visit reads each file that paths lead to, if it is named or has a mention. A script with none is read
// too if it may source or call a file that has one, since it decides what that file is given, and what
// becomes of its settings.
func (r *run) visit(ctx context.Context, paths []string) (*Result, error) {
	for _, name := range paths {
		if err := r.list(ctx, name); err != nil {
			return nil, err
		}
	}
	r.search(ctx)
	var files []*walk.File
	for _, s := range r.sources {
		files = append(files, &s.File)
	}
	walk.MarkLeads(files, r.FS)
	r.readAll(ctx, where(r.sources, (*source).Matters))
	return r.result(ctx)
}

// add lists a source. A large tree is searched in parts, to save memory.
func (r *run) add(ctx context.Context, s *source) error {
	if r.scanners[s.Policy] == nil {
		c, err := r.chooser.For(s.Policy)
		if err != nil {
			return err
		}
		r.scanners[s.Policy] = scan.New(c)
	}
	s.Scanner, r.listed = r.scanners[s.Policy], append(r.listed, s)
	if len(r.listed) == 4096 {
		r.search(ctx)
	}
	return nil
}

// search goes through the listed files, and keeps those that may matter. It leaves out a pipe, which can be read only once.
func (r *run) search(ctx context.Context) {
	regular := where(r.listed, func(s *source) bool { return !s.named || textfile.HasContent(r.FS, s.Name) })
	each(ctx, regular, func(s *source) error { return s.Search(r.FS) })
	for _, s := range r.listed {
		if s.Err != nil || s.Mentions || s.Names != nil || s.Hints {
			r.sources = append(r.sources, s)
		} else if !s.Binary {
			r.passed++
		}
	}
	r.listed = nil
}

// list adds a source for each file that a path leads to.
func (r *run) list(ctx context.Context, name string) error {
	if !textfile.IsOS(r.FS) {
		name = path.Clean(name)
	}
	info, err := fs.Stat(r.FS, name)
	if isDir := err == nil && info.IsDir(); isDir && r.opts.Launch != "" {
		return fmt.Errorf("a launch can be picked only in a file, and %s is a folder", name)
	} else if isDir {
		r.folders = append(r.folders, name)
		return r.Walk(ctx, name, func(f walk.File) error { return r.add(ctx, &source{File: f, folder: name}) })
	}
	force := r.opts.ForceExclude
	named := !force || err != nil || !info.Mode().IsRegular()
	p, err := r.Policy(path.Dir(name))
	if err == nil && path.Base(name) != policy.FileName && (!force || !r.Excluded(name) && !r.Ignored(name)) {
		return r.add(ctx, &source{File: walk.File{Name: name, Policy: p, Mentions: named}, named: named})
	}
	return err
}

// readAll reads sources in rounds, each before those that it names. Where a.sh sources b.sh, which sources
// c.sh and so on, to read each as a job would take quadratic time. So a file far down a long chain is left
// to the job that has followed it.
func (r *run) readAll(ctx context.Context, left []*source) {
	const farDown, long = 8, 32
	followed := map[string]bool{}
	for round := 1; len(left) > 0 && ctx.Err() == nil; round++ {
		named := map[string]bool{} // by base name, as in [walk.MarkLeads]
		for _, s := range left {
			for _, name := range s.Names {
				named[path.Base(name)] = named[path.Base(name)] || path.Base(name) != path.Base(s.Name)
			}
		}
		heads := where(left, func(s *source) bool { return !named[path.Base(s.Name)] })
		if len(heads) == 0 { // they name each other
			heads = left[:min(len(left), round)]
		}
		each(ctx, heads, r.read)
		for _, s := range where(heads, func(s *source) bool { return s.isRead() && len(s.in.Files) > long }) {
			for _, f := range s.in.Files {
				followed[r.Full(f.Name)] = true
			}
		}
		left = where(left, func(s *source) bool { return !s.isRead() && (round < farDown || !followed[r.Full(s.Name)]) })
	}
}

func (r *run) read(s *source) error {
	f, err := r.FS.Open(s.Name)
	if err != nil {
		return err
	}
	defer f.Close()
	in, err := audit.Read(s.Name, f, textfile.NewTree(r.FS), r.opts.Form, s.Scanner.Catalog)
	if err != nil {
		return err
	}
	return r.take(s, in, nil)
}

// take keeps the facts of a source, and chooses its release as far as it alone can tell. host is
// this host's environment, if the job is to run in it.
func (r *run) take(s *source, in audit.Source, host envvar.Source) error {
	launch, err := in.Pick(r.opts.Launch)
	if err != nil {
		return fmt.Errorf("%v: %w", finding.Pos{File: s.Name}, err)
	}
	if r.opts.Launch != "" {
		in.Facts = in.Only(launch)
	}
	s.in, s.options = in, rocshmem.Choose(r.opts.choices(s.Policy).Library(), in.Facts, host)
	return nil
}
