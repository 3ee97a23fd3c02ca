package value

import (
	"iter"
	"regexp"
	"strings"
)

// Cursor takes a Text apart from the left, in linear time, which repeated slicing would not do.
type Cursor struct {
	rest   string
	head   Piece // what is left of the piece in hand
	pieces Text  // those after it
}

// Cursor returns one at the start of t.
func (t Text) Cursor() *Cursor {
	if len(t) == 0 {
		return &Cursor{}
	}
	return &Cursor{rest: t.String(), head: t[0], pieces: t[1:]}
}

// Rest returns the string that is not yet taken.
func (c *Cursor) Rest() string { return c.rest }

// Here returns the empty span at which Rest starts.
func (c *Cursor) Here() Span {
	c.advance()
	at := c.head.At
	at.End = at.Start
	return at
}

// Take returns the next n bytes, or as many as are left.
func (c *Cursor) Take(n int) Text {
	var out Text
	for n = min(n, len(c.rest)); n > 0; {
		c.advance()
		size := min(n, len(c.head.S))
		out = append(out, c.head.slice(0, size))
		c.head, c.rest, n = c.head.slice(size, len(c.head.S)), c.rest[size:], n-size
	}
	return out
}

// Accept skips a prefix, and reports whether it was there.
func (c *Cursor) Accept(prefix string) bool {
	found := strings.HasPrefix(c.rest, prefix)
	if found {
		c.Take(len(prefix))
	}
	return found
}

// While takes the characters that are among some.
func (c *Cursor) While(chars string) Text {
	return c.Take(len(c.rest) - len(strings.TrimLeft(c.rest, chars)))
}

// Until takes all that precedes the first of some characters.
func (c *Cursor) Until(chars string) Text {
	if i := strings.IndexAny(c.rest, chars); i >= 0 {
		return c.Take(i)
	}
	return c.Take(len(c.rest))
}

// Line takes a line, with its line feed.
func (c *Cursor) Line() Text {
	line, _, _ := strings.Cut(c.rest, "\n")
	return c.Take(len(line) + 1)
}

// Match takes the next match of a pattern, and what precedes it. If there is none, all precedes it.
func (c *Cursor) Match(pattern *regexp.Regexp) (before, match Text) {
	at := append(pattern.FindStringIndex(c.rest), len(c.rest), len(c.rest))
	return c.Take(at[0]), c.Take(at[1] - at[0])
}

// Groups is [Cursor.Match], and also returns each named group that took part in the match. If there is no match, that is nil.
func (c *Cursor) Groups(pattern *regexp.Regexp) (before, match Text, groups map[string]Text) {
	at := pattern.FindStringSubmatchIndex(c.rest)
	if at == nil {
		return c.Take(len(c.rest)), nil, nil
	}
	before, match, groups = c.Take(at[0]), c.Take(at[1]-at[0]), map[string]Text{}
	for i, name := range pattern.SubexpNames() {
		if name != "" && at[2*i] >= 0 {
			groups[name] = match.Slice(at[2*i]-at[0], at[2*i+1]-at[0])
		}
	}
	return before, match, groups
}

// Matches yields the [Cursor.Groups] of one match after another. The pattern must not match empty text.
func (t Text) Matches(pattern *regexp.Regexp) iter.Seq[map[string]Text] {
	return func(yield func(map[string]Text) bool) {
		for c := t.Cursor(); ; {
			if _, _, groups := c.Groups(pattern); groups == nil || !yield(groups) {
				return
			}
		}
	}
}

func (c *Cursor) advance() {
	for c.head.S == "" && len(c.pieces) > 0 {
		c.head, c.pieces = c.pieces[0], c.pieces[1:]
	}
}
