// Package place puts findings into their files: it turns spans into lines and columns, advice
// into a fix in the file's language, and a sure value into an edit of the literal that holds it.
package place

import (
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Findings gives each listed finding its columns, its excerpt and its fix. It is about one of these files, or about no file.
func Findings(all []finding.Finding, files []*fact.File) {
	pages := pagesOf(files)
	for i := range all {
		f := &all[i]
		if f.Unlisted {
			continue
		}
		s := settingOf(f, pages)
		if s.page == nil {
			plainFix(f, f.Advice, "unset ")
			continue
		}
		line, marked := s.line(f.Line), f.At
		if !s.holds(marked) {
			marked.Start, marked.End = line.End-len(strings.TrimLeft(s.text(line), " \t")), line.End
		}
		f.Column, f.EndLine = s.column(f.Line, marked.Start), f.Line
		f.EndColumn = s.column(f.Line, max(min(marked.End, line.End), marked.Start))
		f.Source = s.excerpt(line, s.text(s.name), s.text(s.literal))
		s.fix(f)
	}
}

// page finds the lines of a file, and counts its columns and saved bytes.
type page struct {
	*fact.File
	starts []int // of each line, and of the end; built on first use
	// One line may have many findings, so each count goes on from the one before.
	columns, saved counter
	counted        int // the line of columns
}

func pagesOf(files []*fact.File) map[string]*page {
	pages := map[string]*page{}
	for _, f := range files {
		pages[f.Name] = &page{File: f}
	}
	return pages
}

func (p *page) hasLine(n int) bool {
	if p.starts == nil {
		p.starts = []int{0}
		for line := range strings.Lines(p.Text) {
			p.starts = append(p.starts, p.starts[len(p.starts)-1]+len(line))
		}
	}
	return n > 0 && n < len(p.starts)
}

// line returns the span of a line, without the space at its end.
func (p *page) line(n int) value.Span {
	text := strings.TrimRight(p.Text[p.starts[n-1]:p.starts[n]], " \t\r\n")
	return value.Span{File: p.Name, Line: n, Start: p.starts[n-1], End: p.starts[n-1] + len(text)}
}

// holds reports whether a span has some bytes of this file, and starts on the line that it says.
func (p *page) holds(at value.Span) bool {
	return at.File == p.Name && p.hasLine(at.Line) && at.Start < at.End && at.End <= len(p.Text) &&
		p.starts[at.Line-1] <= at.Start && at.Start < p.starts[at.Line]
}

func (p *page) text(at value.Span) string { return p.Text[at.Start:at.End] }

// counter has the measure of a text up to an offset.
type counter struct{ offset, count int }

func (c *counter) moveTo(offset int, text string, measure func(string) int) int {
	c.count += measure(text[min(c.offset, offset):offset]) - measure(text[min(c.offset, offset):c.offset])
	c.offset = offset
	return c.count
}

func (p *page) column(line, offset int) int {
	if p.counted != line {
		p.counted, p.columns = line, counter{p.starts[line-1], 1}
	}
	return p.columns.moveTo(offset, p.Text, utf8.RuneCountInString)
}

// savedOffset returns where an offset of the text is in the file as it was saved.
func (p *page) savedOffset(offset int) int {
	return len(p.Mark) + p.saved.moveTo(offset, p.Text, func(text string) int { return len(p.Encode(text)) })
}

// setting is a name and its value on a page. Either span is zero if the page does not have it.
type setting struct {
	*page
	name value.Span
	// literal holds the whole value on one line, byte for byte.
	literal    value.Span
	hasLiteral bool
	traits     value.Traits // of any of its pieces
}

// settingOf returns that of a finding. It has no page if the finding is on none.
func settingOf(f *finding.Finding, pages map[string]*page) (s setting) {
	p := pages[f.File]
	if p == nil || !p.hasLine(f.Line) { // the entries of "env -0" only stand for lines
		return s
	}
	s.page = p
	if p.holds(f.Written.Name) {
		s.name = f.Written.Name
	}
	text, verbatim := f.Written.Value.TrimRight("\r"), true // a shell keeps that, but it belongs to the line's end
	for _, piece := range text {
		s.traits, verbatim = s.traits|piece.Traits, verbatim && piece.Has(value.Verbatim)
	}
	if at := text.At(); verbatim && p.holds(at) && p.text(at) == text.String() && !strings.Contains(p.text(at), "\n") {
		s.literal, s.hasLiteral = at, true
	}
	return s
}
