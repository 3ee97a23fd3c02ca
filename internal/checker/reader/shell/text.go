package shell

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// text is an expanded word. Each piece remembers where it was written, so that a
// setting is reported at its own line however it reached the launcher.
type text []piece

type piece struct {
	s   string // a single hole if the piece is unknown
	pos finding.Pos
	why string // for an unknown piece: "depends on ..."
	location
	// quoted marks an unknown piece that cannot be several words.
	quoted bool
}

// hole stands for unknown text. No script has it: one with a NUL is binary.
const hole = "\x00"

func literal(s string, pos finding.Pos) text { return text{{s: s, pos: pos}} }

func unknown(why string, pos finding.Pos) text { return text{{s: hole, pos: pos, why: why}} }

// String has a hole for each unknown piece.
func (t text) String() string {
	if len(t) == 1 {
		return t[0].s
	}
	var b strings.Builder
	for _, p := range t {
		b.WriteString(p.s)
	}
	return b.String()
}

// why returns "" if all of t is known.
func (t text) why() string {
	for _, p := range t {
		if p.why != "" {
			return p.why
		}
	}
	return ""
}

func (t text) pos() finding.Pos {
	if len(t) == 0 {
		return finding.Pos{}
	}
	return t[0].pos
}

func (t text) size() int {
	n := 0
	for _, p := range t {
		n += len(p.s)
	}
	return n
}

func (t text) equal(u text) bool {
	return t.size() == u.size() && t.String() == u.String() && (t.size() == 0 || t[0].location == u[0].location)
}

// or returns t, or other if t is empty.
func (t text) or(other text) text {
	if len(t) == 0 {
		return other
	}
	return t
}

// slice takes offsets into String.
func (t text) slice(from, to int) text {
	var out text
	for _, p := range t {
		n := len(p.s)
		if a, b := max(from, 0), min(to, n); a < b {
			p.pos.Line += strings.Count(p.s[:a], "\n")
			p.s = p.s[a:b]
			out = append(out, p)
		}
		from, to = from-n, to-n
	}
	return out
}

func (t text) from(offset int) text { return t.slice(offset, t.size()) }

func (t text) cut(separator string) (before, after text, found bool) {
	i := strings.Index(t.String(), separator)
	if i < 0 {
		return t, nil, false
	}
	return t.slice(0, i), t.from(i + len(separator)), true
}

// split cuts t at each separator that is outside the given quotes, and drops those.
func (t text) split(separator byte, quotes string) []text {
	parts := []text{nil}
	var open byte
	for _, p := range t {
		start := 0
		flush := func(end int) {
			last := &parts[len(parts)-1]
			*last = append(*last, text{p}.slice(start, end)...)
			start = end + 1
		}
		for i, c := range []byte(p.s) {
			switch {
			case open != 0 && c == open, open == 0 && strings.IndexByte(quotes, c) >= 0:
				open ^= c
				flush(i)
			case open == 0 && c == separator:
				flush(i)
				parts = append(parts, nil)
			}
		}
		flush(len(p.s))
	}
	return slices.DeleteFunc(parts, func(part text) bool { return len(part) == 0 })
}

func join(texts []text, separator string) text {
	var out text
	for i, t := range texts {
		if i > 0 && separator != "" {
			out = append(out, piece{s: separator, pos: t.pos()})
		}
		out = append(out, t...)
	}
	return out
}

// among reports whether word is in a list with spaces around each item.
func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}
