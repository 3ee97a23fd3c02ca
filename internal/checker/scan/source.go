package scan

import (
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// source is a text in a language. Offsets are into the text, and slice turns them into spans of the file.
type source struct {
	language.Language
	text   string
	pieces value.Text

	// These are filled on first use, since most texts have no mention.
	starts    []int // of each piece
	breaks    []int // the offset of each line feed
	stretches []stretch
}

func newSource(text value.Text, l language.Language) *source {
	return &source{Language: l, text: text.String(), pieces: text}
}

func (s *source) index() {
	if s.starts != nil {
		return
	}
	s.starts = make([]int, len(s.pieces)+1)
	for i, p := range s.pieces {
		s.starts[i+1] = s.starts[i] + len(p.S)
	}
	end := 0
	for line := range strings.Lines(s.text) {
		end += len(line)
		if strings.HasSuffix(line, "\n") {
			s.breaks = append(s.breaks, end-1)
		}
	}
	s.stretches = lex(s.text, s.Language)
}

// slice is [value.Text.Slice] in logarithmic time. An empty range keeps its place.
func (s *source) slice(from, to int) value.Text {
	s.index()
	var out value.Text
	first := min(sort.SearchInts(s.starts, from+1), len(s.pieces)) - 1
	for i := first; i == first || i < len(s.pieces) && s.starts[i] < to; i++ {
		p, start := s.pieces[i], s.starts[i]
		a, b := max(from, start), min(to, s.starts[i+1])
		if p.Has(value.Verbatim) {
			p.At.Line += sort.SearchInts(s.breaks, a) - sort.SearchInts(s.breaks, start)
			p.At.Start, p.At.End = p.At.Start+a-start, p.At.Start+b-start
		}
		p.S = s.text[a:b]
		out = append(out, p)
	}
	return out
}

func (s *source) span(from, to int) value.Span {
	text := s.slice(from, to)
	at := text[0].At
	if last := text[len(text)-1].At; last.File == at.File && last.End > at.End {
		at.End = last.End
	}
	return at
}

// window is how far a line is looked at, on either side of an offset. It keeps a scan linear.
const window = 512

// upTo returns the part of a line that precedes an offset.
func (s *source) upTo(offset int) string {
	text := s.text[max(offset-window, 0):offset]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// from returns the rest of a line, without its LF or CRLF.
func (s *source) from(offset int) string {
	text, _, _ := strings.Cut(s.text[min(offset, len(s.text)):min(offset+2*window, len(s.text))], "\n")
	return strings.TrimSuffix(text, "\r")
}

// skip returns the first offset, from one on, whose byte is not among some.
func (s *source) skip(offset int, chars string) int {
	text := s.text[min(offset, len(s.text)):min(offset+window, len(s.text))]
	return min(offset, len(s.text)) + len(text) - len(strings.TrimLeft(text, chars))
}

func (s *source) stretchAt(offset int) stretch {
	s.index()
	return find(s.stretches, offset)
}

// codeBefore returns some lines that precede an offset, with blanks for their comments and strings.
func (s *source) codeBefore(offset int) string {
	start := max(offset-2*window, 0)
	code := []byte(s.text[start:offset])
	i := sort.Search(len(s.stretches), func(i int) bool { return s.stretches[i].end > start })
	for ; i < len(s.stretches) && s.stretches[i].start < offset; i++ {
		for k := max(s.stretches[i].start, start); k < min(s.stretches[i].end, offset); k++ {
			code[k-start] = ' '
		}
	}
	return string(code)
}
