package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
)

// run is one check. It lists its sources, searches them all, reads those that bear on a setting,
// chooses their releases, judges them, and merges what they say.
type run struct {
	opts Options
	walk.Walker
	chooser *lists.Chooser
	scopes  map[*policy.Policy]*scope

	sources []*source // in order
	folders []string  // the paths that are such
	single  bool      // there is one source, and no folder
}

// scope is what holds for the files under one policy, with the options put over it.
type scope struct {
	policy  *policy.Policy
	choices policy.Choices
	catalog catalog.Catalog
	scanner *scan.Scanner
}

// source is one file, or the environment.
type source struct {
	*scope
	walk.Searched
	named  bool   // it was not only met in a folder
	stream bool   // it can be read only once, and so is not searched first
	folder string // the path under which it was met, if any
	// leads holds, for a script with no mention, the base names of the files through which it may reach one.
	leads []string
	err   error

	in       audit.Source // with no facts, for the many files that are only searched
	launch   fact.Launch
	options  rocshmem.Options
	findings []finding.Finding
}

func (s *source) matters() bool { return s.named || s.Mentions || s.leads != nil }
func (s *source) isRead() bool  { return s.in.Facts != nil }

func (o Options) choices() policy.Choices {
	return policy.Choices{ROCm: o.ROCm, Target: o.Target, FailOn: string(o.FailOn)}
}

func newRun(fsys fs.FS, opts Options) (r *run, err error) {
	if err := errors.Join(opts.choices().Validate(), policy.OneOf("form", opts.Form, language.Forms()...)); err != nil {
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
	r = &run{opts: opts, Walker: walk.Walker{FS: fsys}, scopes: map[*policy.Policy]*scope{}}
	r.chooser, err = lists.NewChooser(fsys, given, opts.Variables, opts.Track)
	return r, err
}

func (r *run) scopeOf(p *policy.Policy) (*scope, error) {
	if r.scopes[p] == nil {
		c, err := r.chooser.For(p)
		if err != nil {
			return nil, err
		}
		r.scopes[p] = &scope{policy: p, choices: r.opts.choices().Or(p.Choices), catalog: c, scanner: scan.New(c)}
	}
	return r.scopes[p], nil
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
