package check

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// visit reads each file that paths lead to, if it is named or has a mention. A script with none is read
// too if it may source or call a file that has one, since it decides what that file is given, and what
// becomes of its settings.
func (r *run) visit(ctx context.Context, paths []string) error {
	for _, name := range paths {
		if err := r.list(ctx, name); err != nil {
			return err
		}
	}
	r.single = len(paths) == 1 && r.folders == nil && len(r.sources) == 1
	each(ctx, where(r.sources, func(s *source) bool { return !s.stream }), func(s *source) (err error) {
		if s.Searched, err = walk.Search(s.scanner, r.FS, s.Name); s.named {
			s.Binary, err = false, nil // that is for its reading to tell
		}
		return err
	})
	searched := make([]walk.Searched, len(r.sources))
	for i, s := range r.sources {
		searched[i] = s.Searched
	}
	for i, leads := range walk.Leads(searched, r.FS, func(i int) *scan.Scanner { return r.sources[i].scanner }) {
		if !r.sources[i].named {
			r.sources[i].leads = leads
		}
	}
	r.readAll(ctx, where(r.sources, (*source).matters))
	for _, s := range r.sources {
		if s.leads != nil { // a caller that cannot be read was still searched, and has no setting of its own to miss
			s.err = nil
		}
	}
	return nil
}

// list adds a source for each file that a path leads to.
func (r *run) list(ctx context.Context, name string) (wrong error) {
	add := func(s *source, p *policy.Policy) {
		if wrong == nil {
			s.scope, wrong = r.scopeOf(p)
			r.sources = append(r.sources, s)
		}
	}
	info, err := fs.Stat(r.FS, name)
	if err == nil && info.IsDir() {
		if r.opts.Launch != "" {
			return fmt.Errorf("a launch can be picked only in a file, and %s is a folder", name)
		}
		r.folders = append(r.folders, name)
		r.Unreadable = func(err error) { r.sources = append(r.sources, &source{err: err}) }
		r.File = func(file string, p *policy.Policy) {
			add(&source{Searched: walk.Searched{Name: file}, folder: name}, p)
		}
		err := r.Walk(ctx, path.Clean(name))
		return cmp.Or(err, wrong)
	}
	stream, force := err != nil || !info.Mode().IsRegular(), r.opts.ForceExclude
	p, wrong := r.Policy(path.Dir(name))
	if path.Base(name) != policy.FileName && (!force || !r.Excluded(name) && !r.Ignored(name)) {
		add(&source{Searched: walk.Searched{Name: name}, named: !force || stream, stream: stream}, p)
	}
	return wrong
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
			heads = left[:min(len(left), long)]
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
	for i, g := range in.Gaps { // a caller sets nothing itself, but may give a wrong value to a file that does
		in.Gaps[i].Incomplete = g.Incomplete || slices.Contains(s.leads, path.Base(g.Why.Subject))
	}
	for _, f := range in.Files {
		f.Tree = nil // or all that was opened stays in memory
	}
	s.in, s.launch, s.options = in, in.WithDoubts(launch), rocshmem.Choose(s.choices.Library(), in.Facts, host)
	return nil
}
