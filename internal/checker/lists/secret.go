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
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// secretWords mark the tracked names whose text is not shown, since nothing declares which are secrets.
var secretWords = []string{"TOKEN", "SECRET", "PASS", "KEY", "CREDENTIAL", "AUTH", "COOKIE", "DSN"}

func (c *combined) isSecret(name string) bool {
	if l, v := c.listed(name); l != nil {
		return v.Secret
	}
	inName := func(word string) bool { return strings.Contains(strings.ToUpper(name), word) }
	return slices.ContainsFunc(secretWords, inName) && c.Identify(name) == catalog.Name{Kind: catalog.Setting}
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

// given matches what follows a name that gets a literal: in an assignment, a map, a call, or a pair of name and value.
const given = `(["'\]]*[ \t]*(=|:|,?\s+value:)|["'],)[ \t]*["']?(\$\{\w+:?[-=])?` + literal

// literal matches the start of text that is long enough for a secret, and is no reference or call.
const literal = `[^\s$"'{(\[.][^\s"'(\[.]{5}`

const secretName = `(token|secret(_key_base)?|passw(or)?d|passphrase|credentials?|apikey|[_-](key|pass|pwd|auth))`

var (
	getsLiteral = lazy.Regexp(`^` + given)
	// credential matches a secret that no list need declare: that of a name such as HF_TOKEN, an option, a header or a URL.
	credential = lazy.Regexp(`(?i)` + secretName + given + `|(--[\w-]*` + secretName + `|\bbearer)[ \t]+["']?` + literal +
		`|://[^\s:/@]*:[^\s$@/{][^\s@/]*@`)
)

// SecretLines returns the lines that hold the text of a secret, once that is marked, or of what looks like one.
func SecretLines(f *fact.Facts, in catalog.Catalog) []finding.Pos {
	var lines []finding.Pos
	c := added(in)
	for _, file := range f.Files {
		line, counted := 1, 0
		for _, at := range credential().FindAllStringIndex(file.Text, -1) {
			line, counted = line+strings.Count(file.Text[counted:at[1]], "\n"), at[1]
			lines = append(lines, finding.Pos{File: file.Name, Line: line})
		}
		for _, at := range file.Mentions { // a secret is one under a misspelled name too, and in a comment
			if name := file.Text[at.Start:at.End]; c.isSecret(cmp.Or(c.Identify(name).Meant, name)) {
				if text := getsLiteral().FindString(file.Text[at.End:]); text != "" {
					lines = append(lines, finding.Pos{File: file.Name, Line: at.Line + strings.Count(text, "\n")})
				}
			}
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
