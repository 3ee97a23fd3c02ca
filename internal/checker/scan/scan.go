// Package scan finds each mention of a catalog's names in any text, and says what its shape shows.
//
// It knows the comments and strings of each language, from package language, and the few shapes in
// which all of them give a value: N=v, N: v, f("N", v), and "name: N" with "value: v". It follows no
// control flow, takes linear time, and cannot fail.
//
// A mention needs no verdict only where syntax shows a comment, prose or a read. What rests on a
// guess from some word is in guess.go, and can only make a fault count for less.
package scan

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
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
	Shape    Shape
	// Statement is the setting as a whole, without what else is on its line.
	Statement value.Span
}

// Role is what a mention does.
type Role uint8

// The roles.
const (
	Prose  Role = iota // it is in a comment, in a document's text, or in the output of a program
	Passes             // it is all that a statement exports or removes, as in "export N"
	Reads              // it gives no new value: it is read, forwarded or printed, or is an identifier
	Named              // it is one of several words in a program's string or a .txt file, and no number follows it there
	Bare               // it is in no known shape
	Sets               // it is given a value
)

// Shape is the way in which a value is given.
type Shape uint8

// The shapes.
const (
	Word     Shape = iota // N=v
	Key                   // N: v, or N = v
	Pair                  // name: N with value: v
	Argument              // setenv("N", v), or setenv N v
)

// Scanner finds the names of one catalog. It is safe for concurrent use.
type Scanner struct {
	catalog  catalog.Catalog
	prefixes []string
	needles  []string
}

// New returns the scanner of a catalog.
func New(c catalog.Catalog) *Scanner {
	var exact []string
	if with, ok := c.(catalog.WithExact); ok {
		exact = with.Exact()
	}
	return &Scanner{catalog: c, prefixes: c.Prefixes(), needles: needlesOf(c.Prefixes(), exact...)}
}

// File returns the mentions of a file, in order.
func (s *Scanner) File(f textfile.File, l language.Language) []Mention {
	return s.Text(Whole(f), l)
}

// Whole returns all the text of a file.
func Whole(f textfile.File) value.Text {
	return value.Literal(f.Text, value.Span{File: f.Name, Line: 1, End: len(f.Text)})
}

// Text returns the mentions in a text, with the spans that its pieces have.
func (s *Scanner) Text(text value.Text, l language.Language) []Mention {
	if !s.Possible(text.String()) {
		return nil
	}
	src, names := newSource(text, l), s.Names()
	if l.Embeds == language.CodeBlocks || l.Embeds == language.Cells {
		return s.document(src, names)
	}
	return s.code(src, names)
}

func (s *Scanner) code(src *source, names *Names) []Mention {
	var all []Mention
	for n := range names.in(src.text) {
		at := newSite(src, n.start, n.end)
		at.variable, _ = s.catalog.Lookup(at.Name)
		at.classify()
		if n.suffix {
			at.doubt()
		}
		if at.counts(n) {
			all = append(all, at.Mention)
		}
	}
	return all
}

// document returns the mentions of each block of code, and the settings that the prose names.
func (s *Scanner) document(src *source, names *Names) []Mention {
	var all []Mention
	inBlock := map[int]bool{}
	for _, block := range src.Blocks(src.pieces) {
		for _, m := range s.code(newSource(block.Text, *block.Language), names) {
			if m.Value.Reason().Cause == value.Template && src.Embeds == language.CodeBlocks { // N=<bytes> is the reader's to fill in
				m = Mention{Name: m.Name, At: m.At, Role: Prose}
			}
			all, inBlock[m.At.Start] = append(all, m), true
		}
	}
	for n := range names.in(src.text) {
		if at := src.span(n.start, n.end); n.Kind == catalog.Setting && !inBlock[at.Start] {
			all = append(all, Mention{Name: src.text[n.start:n.end], At: at, Role: Prose})
		}
	}
	slices.SortStableFunc(all, func(a, b Mention) int { return a.At.Start - b.At.Start })
	return all
}

// InCode returns a function that tells whether an offset of a file is outside its comments and its prose.
func InCode(f textfile.File, l language.Language) func(offset int) bool {
	if l.Embeds != language.CodeBlocks && l.Embeds != language.Cells {
		src := newSource(Whole(f), l)
		return func(offset int) bool { return src.stretchAt(offset).kind != comment }
	}
	var code []stretch
	for _, block := range l.Blocks(Whole(f)) {
		for _, p := range block.Text {
			code = append(code, stretch{start: p.At.Start, end: p.At.End, kind: quoted})
		}
	}
	slices.SortFunc(code, func(a, b stretch) int { return a.start - b.start })
	return func(offset int) bool { return find(code, offset).kind != bare }
}
