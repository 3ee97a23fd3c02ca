// Package place puts findings into their files: it turns spans into lines and columns, advice
// into a fix in the file's language, and a sure value into an edit of the literal that holds it.
package place

import (
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Edits gives findings the edits that their advice is sure of.
func Edits(all []finding.Finding, files []*fact.File) {
	pages := pagesOf(files)
	for i := range all {
		if f, p := &all[i], pages[all[i].File]; p != nil && f.Advice.Sure {
			p.settingOf(f.Written).edit(f)
		}
	}
	dropOverlaps(all)
}

func pagesOf(files []*fact.File) map[string]*page {
	pages := map[string]*page{}
	for _, f := range files {
		pages[f.Name] = &page{File: f}
	}
	return pages
}

// Findings gives each listed finding its columns, its excerpt and its fix. It is about one of these files, or about no file.
func Findings(all []finding.Finding, files []*fact.File, c catalog.Catalog) {
	pages := pagesOf(files)
	for i := range all {
		f := &all[i]
		if f.Unlisted {
			continue
		}
		p := pages[f.File]
		if p == nil || !p.hasLine(f.Line) { // the entries of "env -0" only stand for lines
			plainFix(f, unset)
			continue
		}
		line := p.line(f.Line)
		marked := f.At
		if !p.holds(marked) {
			marked = line
			marked.Start = line.End - len(strings.TrimLeft(p.text(line), " \t"))
		}
		f.Column, f.EndLine = p.column(f.Line, marked.Start), f.Line
		f.EndColumn = p.column(f.Line, max(min(marked.End, line.End), marked.Start))
		s := p.settingOf(f.Written)
		if v, isSetting := c.Lookup(f.Name); isSetting && !v.Secret {
			f.Source = p.excerpt(line, s.name, p.ownPart(f.Written.Value))
		} else if !v.Secret {
			f.Source = p.excerpt(line, s.name, value.Span{})
		}
		s.fix(f)
	}
}

// page finds the lines of a file, and counts its columns and saved bytes.
type page struct {
	*fact.File
	starts []int // of each line, and of the end; built on first use
	// One line may have many findings, so each count goes on from the one before.
	columns struct{ line, offset, column int }
	saved   struct{ offset, bytes int }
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
	start := p.starts[n-1]
	return value.Span{File: p.Name, Line: n, Start: start, End: start + len(strings.TrimRight(p.Text[start:p.starts[n]], " \t\r\n"))}
}

// holds reports whether a span has some bytes of this file, and starts on the line that it says.
func (p *page) holds(at value.Span) bool {
	return at.File == p.Name && p.hasLine(at.Line) && at.Start < at.End && at.End <= len(p.Text) &&
		p.starts[at.Line-1] <= at.Start && at.Start < p.starts[at.Line]
}

func (p *page) text(at value.Span) string { return p.Text[at.Start:at.End] }

// before returns what precedes a span on its line, up to a bound.
func (p *page) before(at value.Span) string {
	return p.Text[max(p.starts[at.Line-1], at.Start-reach):at.Start]
}

// after returns what follows a span, up to a bound.
func (p *page) after(at value.Span) string { return p.Text[at.End:min(len(p.Text), at.End+reach)] }

// reach bounds the text around a setting that is looked at.
const reach = 400

func (p *page) column(line, offset int) int {
	c := &p.columns
	if c.line != line {
		c.line, c.offset, c.column = line, p.starts[line-1], 1
	}
	if offset < c.offset {
		c.column -= utf8.RuneCountInString(p.Text[offset:c.offset])
	} else {
		c.column += utf8.RuneCountInString(p.Text[c.offset:offset])
	}
	c.offset = offset
	return c.column
}

// savedOffset returns where an offset of the text is in the file as it was saved.
func (p *page) savedOffset(offset int) int {
	s := &p.saved
	if offset < s.offset {
		s.bytes -= len(p.Encode(p.Text[offset:s.offset]))
	} else {
		s.bytes += len(p.Encode(p.Text[s.offset:offset]))
	}
	s.offset = offset
	return len(p.Mark) + s.bytes
}

// setting is a name and its value on a page. Either span is zero if the page does not have it.
type setting struct {
	*page
	name value.Span
	// literal holds the whole value, byte for byte.
	literal value.Span
	traits  value.Traits // of any of its pieces
	value   value.Text
}

func (p *page) settingOf(w finding.Written) setting {
	s := setting{page: p, value: w.Value}
	if p.holds(w.Name) {
		s.name = w.Name
	}
	text := w.Value.TrimRight("\r") // a shell keeps it, but it belongs to the line's end
	if at := p.verbatimStart(text); at.End-at.Start == text.Size() && text.Known() {
		s.literal = at
	}
	for _, piece := range text {
		s.traits |= piece.Traits
	}
	return s
}

// verbatimStart returns the span of as many of a text's first pieces as stand on one line just as they are.
func (p *page) verbatimStart(t value.Text) value.Span {
	var at value.Span
	for _, piece := range t {
		if piece.S == "" {
			continue
		}
		if !piece.Has(value.Verbatim) || !p.holds(piece.At) || p.text(piece.At) != piece.S || strings.Contains(piece.S, "\n") {
			break
		}
		if at == (value.Span{}) {
			at = piece.At
			continue
		}
		if at.End != piece.At.Start {
			break
		}
		at.End = piece.At.End
	}
	return at
}
