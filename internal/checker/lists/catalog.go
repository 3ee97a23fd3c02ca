// Package lists widens a check beyond rocSHMEM's variables: to those that JSON Schemas declare, and to
// names that are only tracked. Each function that takes a catalog leaves rocSHMEM's own as it is.
package lists

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
)

// List is the variables of one schema.
type List struct {
	*envvar.Schema
	name   string   // its path, or another name for messages
	starts []string // of all its names
}

// Parse reads a schema in JSON. Its errors start with name.
func Parse(name string, data []byte) (*List, error) {
	schema, err := envvar.ParseSchema(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l := &List{Schema: schema, name: name, starts: slices.Clone(schema.Prefixes)}
	for _, v := range schema.Vars() {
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
	if slices.Contains(l.starts, "") {
		return nil, fmt.Errorf("%s: patternProperties: items need a prefix, by which their names are found", name)
	}
	return l, nil
}

func (l *List) mayHave(name string) bool {
	return slices.ContainsFunc(l.starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

// combined is rocSHMEM's catalog with lists and patterns. A name that several declare is rocSHMEM's, or else the first list's.
type combined struct {
	base    rocshmem.Catalog
	lists   []*List
	tracked []string
	starts  []string // of the names of both
}

// combine returns rocSHMEM's catalog, with these lists and with the names that match patterns such as HSA_*.
func combine(all []*List, track []string) (catalog.Catalog, error) {
	if len(all)+len(track) == 0 {
		return rocshmem.Catalog{}, nil
	}
	c := &combined{lists: all, tracked: track}
	for _, l := range all {
		c.starts = append(c.starts, l.starts...)
	}
	const word = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	for _, pattern := range track {
		start := pattern[:strings.IndexAny(pattern+"*", "*?[")]
		if _, err := path.Match(pattern, ""); err != nil || start == "" || strings.Trim(start, word) != "" {
			return nil, fmt.Errorf("cannot track %q: give a name, or the start of names and a pattern, as in 'HSA_*'", pattern)
		}
		c.starts = append(c.starts, start)
	}
	return c, nil
}

// added returns a catalog with its lists and patterns, of which rocSHMEM's own has none.
func added(in catalog.Catalog) *combined {
	c, _ := in.(*combined)
	return cmp.Or(c, &combined{})
}

// Prefixes implements [catalog.Catalog]. Only the first may be misspelled: HCCL_BUFFSIZE is no slip from
// NCCL_BUFFSIZE, but another library's.
func (c *combined) Prefixes() []string { return append(c.base.Prefixes(), c.starts...) }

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
		if v, found := l.Lookup(name); found && c.base.Identify(name).Kind != catalog.Setting && name != release.RCCLSwitch {
			return l, v
		}
	}
	return nil, envvar.Var{}
}

// Identify implements [catalog.Catalog].
func (c *combined) Identify(name string) catalog.Name {
	if l, _ := c.listed(name); l != nil {
		return catalog.Name{Kind: catalog.Setting}
	}
	own := c.base.Identify(name)
	if own.Kind.Followed() {
		return own
	}
	for _, l := range c.lists {
		if !l.mayHave(name) {
			continue
		}
		if u, unknown := l.Unknown(name); unknown { // of an open list, only a slip is
			slip := !l.Closed || nearest.OneSlip(name, u.Nearest)
			return catalog.Name{Kind: catalog.Unknown, Meant: u.Nearest, Slip: slip, Open: !l.Closed}
		}
	}
	for _, pattern := range c.tracked {
		if matches, _ := path.Match(pattern, name); matches && !strings.ContainsAny(name, " \t\r\n=,;:") {
			return catalog.Name{Kind: catalog.Setting}
		}
	}
	return own
}

// Load implements [catalog.WithLists]. A misspelled name shows a program as well as a right one does.
func (c *combined) Load(env envvar.Source) []envvar.Setting {
	var settings []envvar.Setting
	for _, l := range c.lists {
		for e := range env.All() {
			_, declared := l.Lookup(e.Name)
			if _, unknown := l.Unknown(e.Name); declared || unknown {
				settings = append(settings, l.Inspect(env)...)
				break
			}
		}
	}
	return settings
}
