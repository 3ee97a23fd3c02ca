package lists

import (
	"errors"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Missing implements [catalog.WithRequired].
func (c *combined) Missing(env envvar.Source) []string {
	var names []string
	for _, l := range c.lists {
		if !l.structured || !l.hasAny(env) {
			continue
		}
		for _, s := range l.Inspect(env) {
			if s.Err != nil && errors.Is(s.Err, envvar.ErrRequired) {
				names = append(names, s.Name)
			}
		}
	}
	return names
}

// hasAny reports whether an environment is meant for the program of l, if only by a misspelled name.
func (l *List) hasAny(env envvar.Source) bool {
	for e := range env.All() {
		if _, declared := l.Lookup(e.Name); declared {
			return true
		}
		if _, unknown := l.Unknown(e.Name); unknown {
			return true
		}
	}
	return false
}
