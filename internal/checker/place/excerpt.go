package place

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// syntaxOnly matches what a language itself puts around a name and a value.
var syntaxOnly = regexp.MustCompile(`^\W*(?:(?:export|ENV|ARG|name|value|setenv|os\.environ|env|e|x|\$\{\w+)\W*)*$`)

// ownPart returns the span of the start of a value that is written for its setting.
func (p *page) ownPart(t value.Text) value.Span {
	if !t.Known() { // no rule has seen where the setting's own text ends
		return value.Span{}
	}
	for i, piece := range t {
		if piece.Has(value.Borrowed) {
			return p.verbatimStart(t[:i])
		}
	}
	return p.verbatimStart(t.TrimRight("\r"))
}

// excerpt returns a line for [finding.Finding.Source]. Of its words only the name and the value stay.
func (p *page) excerpt(line, name, text value.Span) string {
	if !line.Holds(name) && !line.Holds(text) || line.End-line.Start > 100*reach {
		return ""
	}
	var b strings.Builder
	at := line.Start
	for _, kept := range []value.Span{name, text, {Start: line.End, End: line.End}} {
		if kept.Start < at || kept.End > line.End {
			continue
		}
		between := p.Text[at:kept.Start]
		if !syntaxOnly.MatchString(between) {
			between = strings.Repeat(finding.Hidden, utf8.RuneCountInString(between))
		}
		b.WriteString(between + p.text(kept))
		at = kept.End
	}
	return b.String()
}
