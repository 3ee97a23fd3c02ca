package check

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
)

// source is one file, or the environment.
type source struct {
	name    string
	named   bool // it was not only met in a folder
	stream  bool // it can be read only once, and so is not searched first
	policy  *policy.Policy
	catalog catalog.Catalog
	err     error
	found   walk.Found
	folder  string // the path under which it was met, if any
	// leads holds, for a script with no mention, the base names of the files through which it may reach one.
	leads []string
	// verdict is nil for the many files that are only searched.
	*verdict
}

// visit checks each file that paths lead to. A script with no mention is read too if it may source or call
// a file that has one, since it decides what that file is given, and what becomes of its settings.
func (r *run) visit(ctx context.Context, paths []string) error {
	var all []*source
	var badList error
	err := r.inParallel(ctx, r.search, func(queue func(*source)) error {
		return r.list(ctx, paths, func(s *source) {
			if s.err == nil && badList == nil {
				s.catalog, badList = r.chooser.For(s.policy)
			}
			if badList == nil {
				all = append(all, s)
				queue(s)
			}
		})
	})
	if err = cmp.Or(err, badList); err != nil {
		return err
	}
	wanted := slices.DeleteFunc(slices.Clone(all), func(s *source) bool { return s.err != nil || !s.isWanted() })
	err = r.readAll(ctx, wanted, func(s *source) { s.err = r.read(s) })
	if err != nil {
		return err
	}
	// A caller that cannot be read was still searched, and has no setting of its own to miss.
	err = r.readAll(ctx, r.callers(ctx, all), func(s *source) { _ = r.read(s) })
	if err != nil {
		return err
	}
	r.learnReleases(ctx, all)
	err = r.inParallel(ctx, func(s *source, _ searchers) { s.err = s.judge() }, func(queue func(*source)) error {
		for _, s := range all {
			if s.verdict != nil && s.in.Facts != nil {
				queue(s)
			}
		}
		return nil
	})
	for _, s := range all {
		if s.err == nil && !s.found.Binary {
			r.files++
		}
		if s.err != nil || s.verdict != nil {
			s.verdict = cmp.Or(s.verdict, new(verdict))
			r.sources = append(r.sources, s)
		}
	}
	return err
}

// list adds a source for each file that paths lead to, in a fixed order.
func (r *run) list(ctx context.Context, paths []string, add func(*source)) error {
	r.walker.Unreadable = func(err error) { add(&source{err: err}) }
	for _, name := range paths {
		info, statErr := fs.Stat(r.fsys, name)
		if statErr == nil && info.IsDir() {
			r.walked = true
			if r.Launch != "" {
				return fmt.Errorf("a launch can be picked only in a file, and %s is a folder", name)
			}
			r.walker.File = func(file string, p *policy.Policy) { add(&source{name: file, folder: name, policy: p}) }
			if err := r.walker.Walk(ctx, path.Clean(name)); err != nil {
				return err
			}
			continue
		}
		p, err := r.walker.Policy(path.Dir(name))
		if err != nil {
			return err
		}
		if path.Base(name) != policy.FileName && (!r.ForceExclude || !r.walker.Excluded(name) && !r.walker.Ignored(name)) {
			stream := statErr != nil || !info.Mode().IsRegular()
			add(&source{name: name, named: !r.ForceExclude || stream, stream: stream, policy: p})
		}
	}
	return nil
}

// isWanted reports whether s is read for its own sake.
func (s *source) isWanted() bool { return s.named || s.found.Mentions }

func (r *run) search(s *source, searchers searchers) {
	switch {
	case s.err != nil || s.stream:
	case s.named: // it is read in any case, and that reports any error
		found, _ := searchers.of(s).Search(r.fsys, s.name)
		s.found.Names = found.Names
	default:
		s.found, s.err = searchers.of(s).Search(r.fsys, s.name)
	}
}

// callers returns the scripts without a mention that may lead to a file with one.
func (r *run) callers(ctx context.Context, all []*source) []*source {
	searched := make([]walk.Searched, len(all))
	for i, s := range all {
		searched[i].Name, searched[i].Mentions = s.name, s.verdict != nil && s.mentions
		if !s.isWanted() {
			searched[i].Names = s.found.Names
		}
	}
	var callers []*source
	own := searchers{}
	mentions := func(by int, name string) bool { return ctx.Err() == nil && own.of(all[by]).Mentions(r.fsys, name) }
	for i, leads := range walk.Leads(searched, mentions) {
		if all[i].leads = leads; leads != nil {
			callers = append(callers, all[i])
		}
	}
	return callers
}

// inParallel works on the sources that list queues, on all cores.
func (r *run) inParallel(ctx context.Context, work func(*source, searchers), list func(queue func(*source)) error) error {
	queue := make(chan *source, 1024)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			own := searchers{}
			for s := range queue {
				if ctx.Err() == nil {
					work(s, own)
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
