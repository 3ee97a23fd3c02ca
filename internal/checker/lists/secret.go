package lists

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// likeSecret matches the tracked names whose text is not shown, since nothing declares which are secrets.
var likeSecret = regexp.MustCompile(`(?i)TOKEN|SECRET|PASS|KEY|CREDENTIAL|AUTH|COOKIE|DSN`)

func (c *combined) isSecret(name string) bool {
	if l, v := c.listed(name); l != nil {
		return v.Secret
	}
	return c.tracks(name) && c.owns(name) && likeSecret.MatchString(name)
}

// MarkSecrets gives the trait [value.Secret] to the text of each secret, also where another variable has it:
//
//	SHOP_TOKEN=abc
//	export SHOP_HEADER="Bearer $SHOP_TOKEN"
func MarkSecrets(f *fact.Facts, in catalog.Catalog) {
	c, ok := in.(*combined)
	if !ok || len(c.tracked) == 0 && !slices.ContainsFunc(c.lists, func(l *List) bool { return l.hasSecrets }) {
		return
	}
	var variables []*fact.Variable
	for i := range f.Assignments {
		variables = append(variables, &f.Assignments[i].Variable)
	}
	for _, launch := range f.Launches {
		for i := range launch.Env {
			variables = append(variables, &launch.Env[i])
		}
	}
	m := marker{combined: c, secret: map[string]bool{}, spans: map[line][]value.Span{}}
	for _, v := range variables {
		m.note(v)
	}
	for _, v := range variables {
		texts := slices.Clone(v.Value.Texts) // other variables may share them
		for i, t := range texts {
			texts[i] = m.marked(v.Name, t)
		}
		v.Value.Texts = texts
	}
	for i, flaw := range f.Flaws {
		f.Flaws[i].Value = m.marked(flaw.Name, flaw.Value)
	}
}

type line struct {
	file   string
	number int
}

type marker struct {
	*combined
	secret map[string]bool
	spans  map[line][]value.Span // in which a secret's text is written
}

func (m marker) note(v *fact.Variable) {
	if _, known := m.secret[v.Name]; !known {
		m.secret[v.Name] = m.isSecret(v.Name)
	}
	if !m.secret[v.Name] {
		return
	}
	for _, p := range slices.Concat(v.Value.Texts...) {
		if at := (line{p.At.File, p.At.Line}); p.S != value.Hole && !slices.Contains(m.spans[at], p.At) {
			m.spans[at] = append(m.spans[at], p.At)
		}
	}
}

func (m marker) marked(name string, t value.Text) value.Text {
	isWritten := func(p value.Piece) bool {
		return slices.ContainsFunc(m.spans[line{p.At.File, p.At.Line}], func(at value.Span) bool {
			return at.Start < p.At.End && p.At.Start < at.End
		})
	}
	switch {
	case m.secret[name] && t.String() == rules.SecretText: // it is our own output, which was saved
		return value.Unknown(value.Reason{Cause: value.Outside, Subject: name, At: t.At()})
	case m.secret[name], slices.ContainsFunc(t, isWritten):
		return t.With(value.Secret)
	}
	return t
}

// SecretLines returns the lines that hold the text of a secret, once that is marked.
func SecretLines(f *fact.Facts) []finding.Pos {
	var lines []finding.Pos
	for _, a := range f.Assignments {
		for _, t := range a.Value.Texts {
			for _, p := range t {
				for i := 0; p.Has(value.Secret) && p.S != value.Hole && i <= strings.Count(p.S, "\n"); i++ {
					lines = append(lines, finding.Pos{File: p.At.File, Line: p.At.Line + i})
				}
			}
		}
	}
	return lines
}
