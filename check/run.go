package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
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
	walk.Walker
	opts    Options
	chooser *lists.Chooser
	listed  []*source // those that are yet to be searched
	listErr error     // the first of a search while they were listed
	sources []*source // in order, without those that can have no part in the result
	passed  int       // how many of those are text files
	folders []string  // the paths that are such
	found   []string  // the names that findings are about, allowed or not
}

// source is one file, or the environment.
type source struct {
	walk.Searched
	policy  *policy.Policy
	catalog catalog.Catalog
	named   bool   // it was not only met in a folder
	stream  bool   // it can be read only once, and so is not searched first
	folder  string // the path under which it was met, if any
	leads   bool   // it has no mention, but may source or call a file that has
	err     error

	in       audit.Source // with no facts, if it is only searched
	options  rocshmem.Options
	findings []finding.Finding
}

func (s *source) matters() bool { return s.Mentions || s.leads }
func (s *source) isRead() bool  { return s.in.Facts != nil }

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
	r = &run{opts: opts, Walker: walk.Walker{FS: fsys}}
	r.chooser, err = lists.NewChooser(fsys, given, opts.Variables, opts.Track)
	return r, err
}

// each works on sources on all cores, until ctx ends. A source keeps the error of its work.
func each(ctx context.Context, sources []*source, work func(*source) error) {
	try := func(s *source) {
		defer func() { // no caller could recover from this goroutine
			if fault := recover(); fault != nil {
				s.err = fmt.Errorf("%s: a fault in the checker: %v", s.Name, fault)
			}
		}()
		s.err = work(s)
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
func where(sources []*source, keep func(*source) bool) []*source {
	return slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return s.err != nil || !keep(s) })
}

// visit reads each file that paths lead to, if it is named or has a mention. A script with none is read
// too if it may source or call a file that has one, since it decides what that file is given, and what
// becomes of its settings.
func (r *run) visit(ctx context.Context, paths []string) (*Result, error) {
	for _, name := range paths {
		if err := r.list(ctx, name); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(r.listErr, r.search(ctx)); err != nil {
		return nil, err
	}
	searched := make([]walk.Searched, len(r.sources))
	for i, s := range r.sources {
		searched[i] = s.Searched
	}
	for i, leads := range walk.Leads(searched, r.FS, func(i int) *scan.Scanner { return scan.New(r.sources[i].catalog) }) {
		r.sources[i].leads = leads
	}
	r.readAll(ctx, where(r.sources, (*source).matters))
	return r.result(ctx)
}

// search goes through the listed files, and keeps those that may matter.
func (r *run) search(ctx context.Context) (err error) {
	listed, scanners := r.listed, map[*policy.Policy]*scan.Scanner{}
	r.listed = nil
	for _, s := range listed {
		if s.catalog, err = r.chooser.For(s.policy); err != nil {
			return err
		} else if scanners[s.policy] == nil {
			scanners[s.policy] = scan.New(s.catalog)
		}
	}
	each(ctx, where(listed, func(s *source) bool { return !s.stream }), func(s *source) (err error) {
		s.Searched, err = walk.Search(scanners[s.policy], r.FS, s.Name)
		if s.named {
			s.Mentions, s.Binary, err = true, false, nil // its reading tells what is wrong with it
		}
		return err
	})
	for _, s := range listed {
		if s.err != nil || s.Mentions || s.stream || s.Names != nil || mayOnlyHint(s) {
			r.sources = append(r.sources, s)
		} else if !s.Binary {
			r.passed++
		}
	}
	return nil
}

// list adds a source for each file that a path leads to. It searches a large tree in parts, to save memory.
func (r *run) list(ctx context.Context, name string) error {
	add := func(file string, s *source) {
		s.Name, s.Mentions, r.listed = file, s.named, append(r.listed, s)
		if len(r.listed) == 4096 {
			r.listErr = cmp.Or(r.listErr, r.search(ctx))
		}
	}
	info, err := fs.Stat(r.FS, name)
	if isDir := err == nil && info.IsDir(); isDir && r.opts.Launch != "" {
		return fmt.Errorf("a launch can be picked only in a file, and %s is a folder", name)
	} else if isDir {
		r.folders = append(r.folders, name)
		r.Unreadable = func(err error) { add("", &source{err: err, policy: &policy.Policy{}}) }
		r.File = func(file string, p *policy.Policy) { add(file, &source{folder: name, policy: p}) }
		return r.Walk(ctx, path.Clean(name))
	}
	stream, force := err != nil || !info.Mode().IsRegular(), r.opts.ForceExclude
	p, err := r.Policy(path.Dir(name))
	if path.Base(name) != policy.FileName && (!force || !r.Excluded(name) && !r.Ignored(name)) {
		add(name, &source{named: !force || stream, stream: stream, policy: p})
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
		named := map[string]bool{} // by base name, as in [walk.Leads]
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
	in, err := audit.Read(s.Name, f, textfile.NewTree(r.FS), r.opts.Form, s.catalog)
	if err != nil {
		return err
	}
	if err := r.take(s, in, nil); err != nil {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	return nil
}

// take keeps the facts of a source, and chooses its release as far as it alone can tell. host is
// this host's environment, if the job is to run in it.
func (r *run) take(s *source, in audit.Source, host envvar.Source) error {
	launch, err := in.Pick(r.opts.Launch)
	if err != nil {
		return err
	}
	if r.opts.Launch != "" {
		in.Facts = in.Only(launch)
	}
	s.in, s.options = in, rocshmem.Choose(r.opts.choices(s.policy).Library(), in.Facts, host)
	return nil
}
