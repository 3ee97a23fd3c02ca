package value

import (
	"slices"
	"strings"
)

// Text is one string. Its pieces keep their spans, so that a setting is reported and
// edited where it was written, however it reached a launch.
type Text []Piece

// Piece is a stretch of a Text that is known, or not, as a whole.
type Piece struct {
	// S is its text, or Hole.
	S  string
	At Span
	// Why is nil unless the piece is a hole. Copies of the piece share it, so it never changes.
	Why *Reason
	Traits
}

// Reason returns that of a hole, and the zero Reason for any other piece.
func (p Piece) Reason() Reason {
	if p.Why == nil {
		return Reason{}
	}
	return *p.Why
}

// Is reports whether p is a hole with a cause.
func (p Piece) Is(cause Cause) bool { return p.Why != nil && p.Why.Cause == cause }

// Same reports whether p and q are the same text from the same place.
func (p Piece) Same(q Piece) bool { return p.At == q.At && p.S == q.S }

// Span is a range of bytes in the decoded text of a file. The zero Span is the process's environment.
type Span struct {
	File       string
	Line       int // of Start, from 1
	Start, End int
}

// Holds reports whether inner lies within s.
func (s Span) Holds(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// Traits say how a piece came to be where it is.
type Traits uint8

// The traits.
const (
	// Verbatim means that S is the very bytes of the span, which an edit can replace.
	Verbatim Traits = 1 << iota
	// Default means that it is a fallback, which a caller can replace, as in ${N:-1}.
	Default
	// Borrowed means that it came through a variable of another name. It may be that one's
	// secret, and that one may have other uses.
	Borrowed
	// Quoted means that it stands in quotes. A hole in quotes cannot be several words.
	Quoted
	// Secret means that it is the text of a variable that is declared a secret.
	Secret
)

// Has reports whether t includes a trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// Hole stands for unknown text in a String. No text file has it.
const Hole = "\x00"

// Literal returns text that stands at a span just as it is.
func Literal(s string, at Span) Text { return Text{{S: s, At: at, Traits: Verbatim}} }

// Whole returns all the text of a file.
func Whole(file, text string) Text { return Literal(text, Span{File: file, Line: 1, End: len(text)}) }

// Computed returns known text that the code at a span comes to.
func Computed(s string, at Span) Text { return Text{{S: s, At: at}} }

// Unknown returns a text of which nothing is known.
func Unknown(why Reason) Text { return Text{{S: Hole, At: why.At, Why: &why}} }

// With returns t with more traits on each piece.
func (t Text) With(traits Traits) Text {
	marked := make(Text, len(t))
	for i, p := range t {
		p.Traits |= traits
		marked[i] = p
	}
	return marked
}

// String has a Hole for each unknown piece.
func (t Text) String() string {
	if len(t) == 1 {
		return t[0].S
	}
	var b strings.Builder
	for _, p := range t {
		b.WriteString(p.S)
	}
	return b.String()
}

// Known reports whether t has no hole.
func (t Text) Known() bool { return t.Reason() == Reason{} }

// Reason returns that of the first hole.
func (t Text) Reason() Reason {
	for _, p := range t {
		if p.S == Hole {
			return p.Reason()
		}
	}
	return Reason{}
}

// At returns the span of t: that of its first piece, and of those that follow it closely on the same line.
func (t Text) At() Span {
	if len(t) == 0 {
		return Span{}
	}
	at := t[0].At
	for _, p := range t[1:] {
		if p.At.File == at.File && p.At.Line == at.Line && p.At.Start >= at.End {
			at.End = p.At.End
		}
	}
	return at
}

// Size is the length of String.
func (t Text) Size() int {
	n := 0
	for _, p := range t {
		n += len(p.S)
	}
	return n
}

// Equal reports whether the same is known of t and u, wherever they were written.
func (t Text) Equal(u Text) bool { return t.Size() == u.Size() && t.String() == u.String() }

// Slice takes offsets into String. A verbatim piece that is cut gets the span of what is left of it.
func (t Text) Slice(from, to int) Text {
	var out Text
	for _, p := range t {
		n := len(p.S)
		if a, b := max(from, 0), min(to, n); a < b {
			out = append(out, p.slice(a, b))
		}
		from, to = from-n, to-n
	}
	return out
}

func (p Piece) slice(from, to int) Piece {
	if p.Has(Verbatim) {
		p.At.Line += strings.Count(p.S[:from], "\n")
		p.At.Start, p.At.End = p.At.Start+from, p.At.Start+to
	}
	p.S = p.S[from:to]
	return p
}

// From returns t from an offset into String.
func (t Text) From(offset int) Text { return t.Slice(offset, t.Size()) }

// Cut is [strings.Cut].
func (t Text) Cut(separator string) (before, after Text, found bool) {
	i := strings.Index(t.String(), separator)
	if i < 0 {
		return t, nil, false
	}
	return t.Slice(0, i), t.From(i + len(separator)), true
}

// Has reports whether a piece of t has a trait.
func (t Text) Has(trait Traits) bool {
	return slices.ContainsFunc(t, func(p Piece) bool { return p.Has(trait) })
}

// Is reports whether t is one hole, with one of some causes.
func (t Text) Is(causes ...Cause) bool { return len(t) == 1 && slices.ContainsFunc(causes, t[0].Is) }

// IsPlace reports whether p stands for a path among our files.
func (p Piece) IsPlace() bool { return p.Is(InTree) || p.Is(FromStart) }
