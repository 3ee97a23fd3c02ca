// Package lists widens a check beyond rocSHMEM's variables: to those that JSON Schemas declare, and to
// names that are only tracked. Each function that takes a catalog leaves rocSHMEM's own as it is.
package lists

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
)

// List is the variables of one schema.
type List struct {
	*envvar.Schema

	starts     []string // of all its names
	hasSecrets bool
	// structured means that it has a required variable, a section or items, so that one name can call for another.
	structured bool
}

// Parse reads a schema in JSON. Its errors start with name.
func Parse(name string, data []byte) (*List, error) {
	schema, err := envvar.ParseSchema(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l, vars := &List{Schema: schema, starts: slices.Clone(schema.Prefixes)}, schema.Vars()
	for _, v := range vars {
		l.hasSecrets, l.structured = l.hasSecrets || v.Secret, l.structured || v.Required
		for _, name := range append(v.Also, v.Name) {
			name, _, _ = strings.Cut(name, "<") // an item's index or key
			if word, _, found := strings.Cut(name, "_"); found && len(schema.Prefixes) == 0 {
				name = word + "_"
			}
			if !l.mayHave(name) {
				l.starts = append(l.starts, name)
			}
		}
	}
	l.structured = l.structured || len(schema.Inspect(envvar.Entries())) < len(vars)
	if slices.Contains(l.starts, "") {
		return nil, fmt.Errorf("%s: patternProperties: items need a prefix, by which their names are found", name)
	}
	return l, nil
}

func (l *List) mayHave(name string) bool {
	return slices.ContainsFunc(l.starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

func (l *List) has(name string) bool {
	if !l.mayHave(name) {
		return false
	}
	_, found := l.Lookup(name)
	return found
}

// combined is rocSHMEM's catalog with lists and patterns. A name that several declare is rocSHMEM's, or else the first list's.
type combined struct {
	base    rocshmem.Catalog
	lists   []*List
	tracked []string
	starts  []string // of the names of both
}

var trackable = regexp.MustCompile(`^(\w+)(?:[*?\[][\w*?\[\]^-]*)?$`)

// Catalog returns rocSHMEM's, with these lists and with the names that match patterns such as HSA_*.
func Catalog(all []*List, track []string) (catalog.Catalog, error) {
	if len(all)+len(track) == 0 {
		return rocshmem.Catalog{}, nil
	}
	c := &combined{lists: all, tracked: track}
	for _, l := range all {
		c.starts = append(c.starts, l.starts...)
	}
	for _, pattern := range track {
		parts := trackable.FindStringSubmatch(pattern)
		if _, err := path.Match(pattern, ""); err != nil || parts == nil {
			return nil, fmt.Errorf("cannot track %q: give a name, or the start of names and a pattern, as in 'HSA_*'", pattern)
		}
		c.starts = append(c.starts, parts[1])
	}
	return c, nil
}

// Prefixes implements [catalog.Catalog].
func (c *combined) Prefixes() []string { return append(c.base.Prefixes(), c.starts...) }

// Exact implements [catalog.WithExact]. HCCL_BUFFSIZE is no slip from NCCL_BUFFSIZE, but another library's.
func (c *combined) Exact() []string { return c.starts }

// Modules implements [catalog.WithModules].
func (c *combined) Modules() []string {
	parts := c.base.Modules()
	for _, l := range c.lists {
		parts = append(parts, l.Prefixes...)
	}
	return parts
}

// Lookup implements [catalog.Catalog].
func (c *combined) Lookup(name string) (envvar.Var, bool) {
	if l, v := c.listed(name); l != nil {
		return v, true
	}
	return c.base.Lookup(name)
}

// listed returns the list that has a name, or nil.
func (c *combined) listed(name string) (*List, envvar.Var) {
	for _, l := range c.lists {
		if !l.mayHave(name) {
			continue
		}
		if v, found := l.Lookup(name); found && c.base.Identify(name).Kind != catalog.Setting {
			return l, v
		}
	}
	return nil, envvar.Var{}
}

// Identify implements [catalog.Catalog].
func (c *combined) Identify(name string) catalog.Name {
	own := c.base.Identify(name)
	switch {
	case own.Kind == catalog.Context || own.Kind == catalog.Setting:
		return own
	case slices.ContainsFunc(c.lists, func(l *List) bool { return l.has(name) }):
		return catalog.Name{Kind: catalog.Setting}
	case own.Kind == catalog.Unknown:
		return own
	}
	for _, l := range c.lists {
		if !l.mayHave(name) {
			continue
		}
		if u, unknown := l.Unknown(name); unknown {
			return catalog.Name{Kind: catalog.Unknown, Meant: u.Nearest, Slip: l.Closed && nearest.OneSlip(name, u.Nearest)}
		}
	}
	if c.tracks(name) {
		return catalog.Name{Kind: catalog.Setting}
	}
	return own
}

func (c *combined) tracks(name string) bool {
	return slices.ContainsFunc(c.tracked, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // Catalog has tried the pattern
		return matches && !strings.ContainsAny(name, " \t\r\n=,;:")
	})
}

// owns reports whether a name is followed for the sake of a list or a pattern, and not for rocSHMEM's.
func (c *combined) owns(name string) bool {
	l, _ := c.listed(name)
	return l != nil || !c.base.Identify(name).Kind.Followed() && c.Identify(name).Kind.Followed()
}
