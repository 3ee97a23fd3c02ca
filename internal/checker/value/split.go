package value

import (
	"slices"
	"strings"
)

// Step is what [Text.Fields] does with a byte.
type Step uint8

// The steps.
const (
	Keep     Step = iota
	Drop          // leave it out
	Separate      // leave it out, and start another field
)

// Fields cuts t up as step says of each byte, in order. No field is empty, and each piece keeps its span.
func (t Text) Fields(step func(c byte) Step) []Text {
	var fields []Text
	var field Text
	for _, rest := range t {
		for i := 0; i < len(rest.S); i++ {
			next := step(rest.S[i])
			if next == Keep {
				continue
			}
			if i > 0 {
				field = append(field, rest.slice(0, i))
			}
			if next == Separate && field != nil {
				fields, field = append(fields, field), nil
			}
			rest, i = rest.slice(i+1, len(rest.S)), -1
		}
		if rest.S != "" {
			field = append(field, rest)
		}
	}
	if field != nil {
		fields = append(fields, field)
	}
	return fields
}

// Quoting is how a line keeps its separators within a field.
type Quoting struct {
	Quotes string
	// Escape makes the next byte plain, except in single quotes. Comment ends the line, even within a word. Each may be 0.
	Escape, Comment byte
	// Everywhere means that Escape works in single quotes too, as it does for sbatch.
	Everywhere bool
	// Marks says what becomes of quotes and escapes: Keep or Drop.
	Marks Step
}

// SplitQuoted cuts t at each of the separators that is neither quoted nor escaped.
func (t Text) SplitQuoted(separators string, q Quoting) []Text {
	var open byte
	var escaped, ended bool
	return t.Fields(func(c byte) Step {
		switch {
		case escaped:
			escaped = false
		case ended, open == 0 && q.Comment != 0 && c == q.Comment:
			ended = true
			return Drop
		case q.Escape != 0 && c == q.Escape && (open != '\'' || q.Everywhere):
			escaped = true
			return q.Marks
		case open != 0 && c == open, open == 0 && strings.IndexByte(q.Quotes, c) >= 0:
			open ^= c
			return q.Marks
		case open == 0 && strings.IndexByte(separators, c) >= 0:
			return Separate
		}
		return Keep
	})
}

// Split cuts t at each of the separators that is outside the given quotes, and drops those quotes.
func (t Text) Split(separators, quotes string) []Text {
	return t.SplitQuoted(separators, Quoting{Quotes: quotes, Marks: Drop})
}

// Words splits a line of options that no shell expands.
func (t Text) Words() []Text {
	return t.SplitQuoted(" \t", Quoting{Quotes: `"'`, Escape: '\\', Everywhere: true, Comment: '#', Marks: Drop})
}

// Lines returns the lines that are not empty, without their LF or CRLF.
func (t Text) Lines() []Text { return t.Split("\r\n", "") }

// TrimLeft is [strings.TrimLeft].
func (t Text) TrimLeft(cutset string) Text {
	return t.From(t.Size() - len(strings.TrimLeft(t.String(), cutset)))
}

// TrimRight is [strings.TrimRight].
func (t Text) TrimRight(cutset string) Text {
	return t.Slice(0, len(strings.TrimRight(t.String(), cutset)))
}

// Trim is [strings.Trim].
func (t Text) Trim(cutset string) Text { return t.TrimLeft(cutset).TrimRight(cutset) }

// Unquoted removes a pair of quotes that stands around all of t.
func (t Text) Unquoted() Text {
	if s := t.String(); len(s) > 1 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0] {
		return t.Slice(1, len(s)-1)
	}
	return t
}

// Concat is [strings.Join]. A separator is placed at the start of the text that follows it.
func Concat(texts []Text, separator string) (out Text) {
	for i, t := range texts {
		if i > 0 && separator != "" {
			at := t.At()
			if len(t) == 0 && len(out) > 0 {
				at = out[len(out)-1].At
			}
			at.End = at.Start
			out = append(out, Piece{S: separator, At: at})
		}
		out = append(out, t...)
	}
	return slices.Clip(out)
}
