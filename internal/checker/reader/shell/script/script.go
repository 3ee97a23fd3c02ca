// Package script parses shell code, and knows where each byte of it was written.
package script

import (
	"slices"
	"sort"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Script is parsed code: a file, or a string such as that of eval or bash -c, which may have holes.
type Script struct {
	Tree *syntax.File
	Text value.Text

	code     string // of Text
	parsed   string // what the parser was given in its place, of the same length
	starts   []int  // of each piece of Text
	newlines []int
}

// Parse returns a [*fact.Error] for code that is not bash's, or is nested too deeply.
func Parse(t value.Text) (*Script, error) {
	s, start := &Script{Text: t, code: t.String()}, 0
	for _, p := range t {
		s.starts, start = append(s.starts, start), start+len(p.S)
	}
	for i := range len(s.code) {
		if s.code[i] == '\n' {
			s.newlines = append(s.newlines, i)
		}
	}
	return s, s.parse()
}

func (s *Script) offsets(n syntax.Node) (from, to int) {
	to = min(int(n.End().Offset()), len(s.code))
	return min(int(n.Pos().Offset()), to), to
}

// Code returns the code of a node.
func (s *Script) Code(n syntax.Node) string {
	from, to := s.offsets(n)
	return s.code[from:to]
}

// Written returns the code of a node, with its spans.
func (s *Script) Written(n syntax.Node) value.Text { return s.slice(s.offsets(n)) }

// At returns the span of a node. Of a node that was put together from several places, it is the first.
func (s *Script) At(n syntax.Node) value.Span { return s.span(s.offsets(n)) }

// Place returns the span at which a user would look for a command. Of code that was put together,
// as in bash -c "$TOP/run.sh", that is its first piece which came through no variable.
func (s *Script) Place(n syntax.Node) value.Span {
	written := s.Written(n)
	i := slices.IndexFunc(written, func(p value.Piece) bool { return p.S != value.Hole && !p.Has(value.Borrowed) })
	if i > 0 {
		return written[i:].At()
	}
	return s.At(n)
}

func (s *Script) span(from, to int) value.Span {
	if len(s.Text) == 0 {
		return value.Span{}
	}
	return s.cut(s.pieceAt(from), from, to).At
}

func (s *Script) pieceAt(offset int) int { return max(sort.SearchInts(s.starts, offset+1)-1, 0) }

// cut returns what piece i has of a range of the code. Unlike [value.Text.Slice], it counts no lines.
func (s *Script) cut(i, from, to int) value.Piece {
	p, start := s.Text[i], s.starts[i]
	from, to = max(from, start), min(to, start+len(p.S))
	if p.Has(value.Verbatim) {
		p.At.Line += sort.SearchInts(s.newlines, from) - sort.SearchInts(s.newlines, start)
		p.At.Start, p.At.End = p.At.Start+from-start, p.At.Start+to-start
	}
	p.S, p.Traits = s.code[from:to], p.Traits&^value.Quoted // those were the quotes around the code
	return p
}

func (s *Script) slice(from, to int) (t value.Text) {
	for i := s.pieceAt(from); i < len(s.Text) && s.starts[i] < to; i++ {
		if p := s.cut(i, from, to); p.S != "" {
			t = append(t, p)
		}
	}
	return t
}

// Literal returns the text of a literal.
func (s *Script) Literal(lit *syntax.Lit) value.Text { return s.Decoded(lit.Value, lit, 0) }

// Decoded returns the string that the parser found in a node, after an opening quote of some length.
// The parser leaves out continued line ends, carriage returns, and some backslashes within backquotes.
func (s *Script) Decoded(want string, n syntax.Node, quote int) (t value.Text) {
	from := min(int(n.Pos().Offset())+quote, len(s.parsed))
	i := from
	for rest := want; rest != ""; i++ {
		switch {
		case i < len(s.parsed) && s.parsed[i] == rest[0]:
			rest = rest[1:]
		case i < len(s.parsed) && strings.IndexByte("\\\r\n", s.parsed[i]) >= 0:
			t, from = append(t, s.slice(from, i)...), i+1
		default:
			return s.Computed(want, n)
		}
	}
	return append(t, s.slice(from, i)...)
}

// Computed returns a string that was made of a node. It is unknown if it took in a hole.
func (s *Script) Computed(made string, n syntax.Node) value.Text {
	if strings.Contains(made, standIn) {
		return value.Unknown(value.Expression.At(s.At(n)))
	}
	from, _ := s.offsets(n)
	return value.Computed(made, s.At(n)).With(s.Text[s.pieceAt(from)].Traits & value.Borrowed)
}

// CR returns the carriage return that bash takes for the end of a node, or nil.
func (s *Script) CR(n syntax.Node) value.Text {
	if _, to := s.offsets(n); !strings.HasPrefix(s.code[to:], "\r\n") && !strings.HasPrefix(s.code[max(to-1, 0):], "\r\n") {
		return nil
	}
	at := s.At(n)
	at.Start = at.End
	return value.Computed("\r", at)
}

// Substitution names $(...) by its first program, since the arguments may hold a secret.
func Substitution(list []*syntax.Stmt) string {
	for len(list) > 0 {
		switch cmd := list[0].Cmd.(type) {
		case *syntax.BinaryCmd:
			list = []*syntax.Stmt{cmd.X, cmd.Y}
			continue
		case *syntax.CallExpr:
			if len(cmd.Args) > 0 && cmd.Args[0].Lit() != "" && !strings.Contains(cmd.Args[0].Lit(), standIn) {
				more := strings.Repeat(" "+value.Elision, min(len(cmd.Args)+len(list)-2, 1))
				return "$(" + value.Shown(cmd.Args[0].Lit()) + more + ")"
			}
		}
		break
	}
	return "$(" + value.Elision + ")"
}
