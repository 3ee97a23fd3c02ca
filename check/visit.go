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
			if badList == nil && (s.err != nil || !r.isSchema(s.name)) {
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
	r.walker.File = func(name string, p *policy.Policy) { add(&source{name: name, policy: p}) }
	r.walker.Unreadable = func(err error) { add(&source{err: err}) }
	for _, name := range paths {
		info, statErr := fs.Stat(r.fsys, name)
		if statErr == nil && info.IsDir() {
			r.walked = true
			if r.Launch != "" {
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

// callers returns the scripts without a mention from which a chain of names leads to a file with one.
// A script's folder is often computed, so base names are compared; its reader finds out what is true.
func (r *run) callers(ctx context.Context, all []*source) []*source {
	var reached []string
	namedBy := map[string][]*source{}
	searched, searchers := map[string]bool{}, searchers{}
	for _, s := range all {
		searched[s.name] = true
		if s.verdict != nil && s.mentions {
			reached = append(reached, path.Base(s.name))
		}
	}
	for _, s := range all {
		if s.isWanted() {
			continue
		}
		for _, name := range s.found.Names {
			namedBy[path.Base(name)] = append(namedBy[path.Base(name)], s)
			// The file may also be ignored, or lie outside the folders that were walked.
			if !searched[name] && ctx.Err() == nil && searchers.of(s).Mentions(r.fsys, name) {
				reached = append(reached, path.Base(name))
			}
			searched[name] = true
		}
	}
	var callers []*source
	for i := 0; i < len(reached); i++ {
		for _, s := range namedBy[reached[i]] {
			if s.leads == nil {
				callers, reached = append(callers, s), append(reached, path.Base(s.name))
			}
			s.leads = append(s.leads, reached[i])
		}
		delete(namedBy, reached[i])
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
