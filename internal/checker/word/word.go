// Package word holds the words of a command after a shell has expanded them. Parts
// of a word may be unknown, and each part remembers where it was written.
package word

import (
	"path"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// Text is an expanded word. Its pieces keep their places, so that a setting is
// reported at its own line however it reached the launcher.
type Text []Piece

// Piece is a stretch of a Text that is known, or unknown, as a whole.
type Piece struct {
	S   string // a single Hole if the piece is unknown
	Pos finding.Pos
	Why string // for an unknown piece: "depends on ..."
	Location
	// Quoted marks an unknown piece that cannot be several words.
	Quoted bool
	// MayBeValue marks a word that is taken for an operand, though the unknown option before it may take it.
	MayBeValue bool
}

// Hole stands for unknown text. No script has it: one with a NUL is binary.
const Hole = "\x00"

// Location is what is known of an unknown piece. A folder's full path is never
// known, since the job runs on another machine, but its place among our files may be.
type Location struct {
	Kind Kind
	Path string
}

// Kind says what an unknown piece stands for.
type Kind int8

// The kinds.
const (
	Plain     Kind = iota
	InTree         // Path is that of a file which we can open
	FromStart      // Path starts from the folder in which the script was started
	ThisHost       // the name of the host
	Hook           // the code with which a tool such as conda sets itself up
	Failure        // arithmetic at which bash fails
)

// Text returns the unknown word that stands for l.
func (l Location) Text(why string, pos finding.Pos) Text {
	return Text{{S: Hole, Pos: pos, Why: why, Location: l}}
}

// IsPath reports whether l is a place among our files.
func (l Location) IsPath() bool { return l.Kind == InTree || l.Kind == FromStart }

// Join returns the place that a relative path leads to from l.
func (l Location) Join(name string) Location { return Location{l.Kind, path.Join(l.Path, name)} }

// Literal returns a known word that starts at pos.
func Literal(s string, pos finding.Pos) Text { return Text{{S: s, Pos: pos}} }

// Unknown returns a word of which nothing is known.
func Unknown(why string, pos finding.Pos) Text { return Location{}.Text(why, pos) }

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

// Base returns what follows the last slash.
func (t Text) Base() string {
	s := t.String()
	return s[strings.LastIndexByte(s, '/')+1:]
}

// Why returns "" if all of t is known.
func (t Text) Why() string {
	for _, p := range t {
		if p.Why != "" {
			return p.Why
		}
	}
	return ""
}

// Pos returns where t starts.
func (t Text) Pos() finding.Pos {
	if len(t) == 0 {
		return finding.Pos{}
	}
	return t[0].Pos
}

// Size is the length of String.
func (t Text) Size() int {
	n := 0
	for _, p := range t {
		n += len(p.S)
	}
	return n
}

// Equal reports whether the same is known of t and u.
func (t Text) Equal(u Text) bool {
	return t.Size() == u.Size() && t.String() == u.String() && (t.Size() == 0 || t[0].Location == u[0].Location)
}

// Or returns t, or other if t is empty.
func (t Text) Or(other Text) Text {
	if len(t) == 0 {
		return other
	}
	return t
}

// MayBeWords reports whether t is unknown as a whole, and may be any number of words.
func (t Text) MayBeWords() bool {
	return len(t) == 1 && t[0].Why != "" && !t[0].Quoted && t[0].Kind == Plain
}

// AsOneWord marks a word that is unknown as a whole as being in quotes.
func (t Text) AsOneWord() Text {
	if len(t) == 1 && t[0].Why != "" {
		t = Text{t[0]}
		t[0].Quoted = true
	}
	return t
}

// Slice takes offsets into String.
func (t Text) Slice(from, to int) Text {
	var out Text
	for _, p := range t {
		n := len(p.S)
		if a, b := max(from, 0), min(to, n); a < b {
			p.Pos.Line += strings.Count(p.S[:a], "\n")
			p.S = p.S[a:b]
			out = append(out, p)
		}
		from, to = from-n, to-n
	}
	return out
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

// TrimLeft is [strings.TrimLeft].
func (t Text) TrimLeft(cutset string) Text {
	return t.From(t.Size() - len(strings.TrimLeft(t.String(), cutset)))
}

// Step is what Fields does with a byte.
type Step int8

// The steps.
const (
	Keep     Step = iota
	Drop          // leave it out
	Separate      // leave it out, and start another field
)

// Fields cuts t up as step says of each byte, in order. No field is empty.
func (t Text) Fields(step func(c byte) Step) []Text {
	var fields []Text
	var field Text
	for _, p := range t {
		all, start := p.S, 0
		flush := func(end int) {
			if p.S = all[start:end]; p.S != "" {
				field = append(field, p)
			}
			p.Pos.Line += strings.Count(all[start:min(end+1, len(all))], "\n")
			start = end + 1
		}
		for i := range len(all) {
			next := step(all[i])
			if next != Keep {
				flush(i)
			}
			if next == Separate && field != nil {
				fields, field = append(fields, field), nil
			}
		}
		flush(len(all))
	}
	if field != nil {
		fields = append(fields, field)
	}
	return fields
}

// Split cuts t at each of the separators that is outside the given quotes, and drops those.
func (t Text) Split(separators, quotes string) []Text {
	var open byte
	return t.Fields(func(c byte) Step {
		switch {
		case open != 0 && c == open, open == 0 && strings.IndexByte(quotes, c) >= 0:
			open ^= c
			return Drop
		case open == 0 && strings.IndexByte(separators, c) >= 0:
			return Separate
		}
		return Keep
	})
}

// Lines returns the lines that are not empty.
func (t Text) Lines() []Text { return t.Split("\n", "") }

// Words splits a line that no shell expands. It knows quotes, the backslash, and the
// # that starts a comment even within a word.
func (t Text) Words() []Text {
	var open byte
	var escaped, comment bool
	return t.Fields(func(c byte) Step {
		switch {
		case comment:
		case escaped:
			escaped = false
			return Keep
		case c == '\\':
			escaped = true
		case open != 0 && c == open, open == 0 && (c == '"' || c == '\''):
			open ^= c
		case open != 0:
			return Keep
		case c == '#':
			comment = true
		case c == ' ' || c == '\t':
			return Separate
		default:
			return Keep
		}
		return Drop
	})
}

// Join is [strings.Join].
func Join(texts []Text, separator string) Text {
	var out Text
	for i, t := range texts {
		if i > 0 && separator != "" {
			out = append(out, Piece{S: separator, Pos: t.Pos()})
		}
		out = append(out, t...)
	}
	return out
}

// Is returns a test for one word.
func Is(s string) func(Text) bool { return func(t Text) bool { return t.String() == s } }

// Among reports whether s is in a list with spaces around each item.
func Among(s, list string) bool {
	return s != "" && !strings.Contains(s, " ") && strings.Contains(list, " "+s+" ")
}
