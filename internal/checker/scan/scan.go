// Package scan finds each mention of a catalog's names in any text, and says what its shape shows.
//
// It knows the comments and strings of each language, from package language, and the few shapes in
// which all of them give a value: N=v, N: v, f("N", v), and "name: N" with "value: v". It looks only at
// what stands near a name, so it takes linear time, and it cannot fail.
//
// A mention needs no verdict only where syntax shows a comment, prose or a read. What goes by
// words is in doubt.go, and can only make a fault count for less.
package scan

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Mention is one occurrence of a name.
type Mention struct {
	Name string
	At   value.Span
	Role Role

	// The rest is only for a mention that Sets.
	Value value.Text
	// Override is the variable or input whose absence picks Value: the HEAP of ${HEAP:-8G}.
	Override string
	Path     fact.Path
	Keyed    bool // it is given as by N: v or f("N", v), and not as by N=v or setenv N v
	Report   bool // it seems to tell of the variable's own value, wherever its text goes
}

// Role is what a mention does.
type Role uint8

// The roles.
const (
	Prose  Role = iota // it is in a comment, in a document's text, or in the output of a program
	Passes             // it is all that a statement exports or removes, as in "export N"
	Reads              // it gives no new value: it is read, forwarded or printed, or is an identifier
	Named              // it stands in a message or a list, and no value follows it there
	Bare               // it is in no known shape
	Sets               // it is given a value
)

// Text returns the mentions in a text, in order, with the spans that its pieces have.
func (s *Scanner) Text(text value.Text, l language.Language) (all []Mention) {
	names, inBlock := s.names(text.String()), map[int]bool{}
	if names == nil {
		return nil
	}
	for _, block := range l.Blocks(text) {
		for _, m := range s.Text(block.Text, block.Language) {
			if l.Kind == language.Document && m.Value.Reason().Cause == value.Template {
				m = Mention{Name: m.Name, At: m.At} // N=<bytes> is for its reader to fill in
			}
			all, inBlock[m.At.Start] = append(all, m), true
		}
	}
	src := newSource(text, l)
	for _, n := range names {
		switch at := src.site(n.span); {
		case !l.HasProse():
			at.variable, _ = s.Catalog.Lookup(at.Name)
			at.read()
			if at.counts(n) {
				at.Path = max(at.Path, n.path)
				all = append(all, at.Mention)
			}
		case n.Kind == catalog.Setting && !inBlock[at.At.Start]:
			all = append(all, at.Mention)
		}
	}
	slices.SortStableFunc(all, func(a, b Mention) int { return a.At.Start - b.At.Start })
	return all
}
