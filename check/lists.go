package check

import (
	"fmt"
	"io/fs"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
)

// Registry declares a program's variables, as any [github.com/rocshmem-go/rocshmem/envvar.Registry] does.
type Registry interface {
	// Schema returns them as a JSON Schema.
	Schema() []byte
}

func (o Options) chooser(fsys fs.FS) (*lists.Chooser, error) {
	var given []*lists.List
	for i, registry := range o.Registries {
		name := fmt.Sprintf("Registries[%d]", i)
		if registry == nil {
			return nil, fmt.Errorf("%s is nil", name)
		}
		l, err := lists.Parse(name, registry.Schema())
		if err != nil {
			return nil, err
		}
		given = append(given, l)
	}
	return lists.NewChooser(fsys, given, o.Variables, o.Track)
}

// verifyAllowances refuses one that can match no name of any catalog in use.
func (r *run) verifyAllowances() error {
	var prefixes []string
	for _, p := range append([]*policy.Policy{{}}, r.walker.Policies...) {
		c, err := r.chooser.For(p)
		if err != nil {
			return err
		}
		if with, ok := c.(catalog.WithExact); ok {
			prefixes = append(prefixes, with.Exact()...)
		}
	}
	for _, p := range r.walker.Policies {
		if err := policy.Verify(p.Allow, prefixes...); err != nil {
			return fmt.Errorf("%s: %w", p.File, err)
		}
	}
	return policy.Verify(r.allowed, prefixes...)
}

// searchers has one for each catalog that its goroutine has met.
type searchers map[catalog.Catalog]*walk.Searcher

func (all searchers) of(s *source) *walk.Searcher {
	if all[s.catalog] == nil {
		all[s.catalog] = walk.NewSearcher(s.catalog)
	}
	return all[s.catalog]
}
