package lists

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// isSecret goes by the name of a tracked variable, since nothing declares which are secrets.
func (c *combined) isSecret(name string) bool {
	if l, v := c.listed(name); l != nil {
		return v.Secret
	}
	return secret.MayBeName(name) && c.Identify(name) == catalog.Name{Kind: catalog.Setting}
}

// Prepare fits the facts of a source to a catalog's lists. A schema has none, since its keys only look like settings.
func Prepare(f *fact.Facts, in catalog.Catalog) {
	c := added(in)
	if len(c.starts) == 0 {
		return
	}
	if len(f.Files) > 0 && strings.Contains(strings.ToLower(f.Files[0].Text), "properties") {
		if _, err := parseFile(f.Files[0].File); err == nil {
			*f = fact.Facts{Files: f.Files[:1]}
		}
	}
	c.markSecrets(f)
}

// markSecrets gives the trait [value.Secret] to the text of each secret, also where another variable has it:
//
//	SHOP_TOKEN=abc
//	export SHOP_HEADER="Bearer $SHOP_TOKEN"
func (c *combined) markSecrets(f *fact.Facts) {
	spans := map[finding.Pos][]value.Span{}
	for _, v := range f.Variables() {
		if !c.isSecret(v.Name) {
			continue
		}
		for _, p := range slices.Concat(v.Value.Texts...) {
			if line := finding.PosOf(p.At); p.S != value.Hole && !slices.Contains(spans[line], p.At) {
				spans[line] = append(spans[line], p.At)
			}
		}
	}
	isSecrets := func(p value.Piece) bool {
		overlaps := func(at value.Span) bool { return at.Start < p.At.End && p.At.Start < at.End }
		return slices.ContainsFunc(spans[finding.PosOf(p.At)], overlaps)
	}
	marked := func(name string, t value.Text) value.Text {
		switch {
		case t.String() == rules.SecretText && c.isSecret(name): // it is our own output, which was saved
			return value.Unknown(value.Reason{Cause: value.Outside, Subject: name, At: t.At()})
		case c.isSecret(name), slices.ContainsFunc(t, isSecrets):
			return t.With(value.Secret)
		}
		return t
	}
	for _, v := range f.Variables() {
		v.Value.Texts = slices.Clone(v.Value.Texts) // other variables may share them
		for i, t := range v.Value.Texts {
			v.Value.Texts[i] = marked(v.Name, t)
		}
	}
	for i, flaw := range f.Flaws {
		f.Flaws[i].Value = marked(flaw.Name, flaw.Value)
	}
}

// SecretLines returns the lines that hold the text of a secret, once that is marked, or of what looks like one.
func SecretLines(f *fact.Facts, in catalog.Catalog) []finding.Pos {
	var lines []finding.Pos
	c := added(in)
	for _, file := range f.Files {
		offsets := secret.Find(file.Text)
		for _, at := range file.Mentions { // a secret is one under a misspelled name too, and in a comment
			name, length := file.Text[at.Start:at.End], secret.Given(file.Text[at.End:])
			if length > 0 && c.isSecret(cmp.Or(c.Identify(name).Meant, name)) {
				offsets = append(offsets, at.End+length)
			}
		}
		line, counted := 1, 0
		for _, at := range slices.Sorted(slices.Values(offsets)) {
			line, counted = line+strings.Count(file.Text[counted:at], "\n"), at
			lines = append(lines, finding.Pos{File: file.Name, Line: line})
		}
	}
	for _, a := range f.Assignments {
		for _, p := range slices.Concat(a.Value.Texts...) {
			for i := 0; p.Has(value.Secret) && p.S != value.Hole && i <= strings.Count(p.S, "\n"); i++ {
				lines = append(lines, finding.Pos{File: p.At.File, Line: p.At.Line + i})
			}
		}
	}
	return lines
}
