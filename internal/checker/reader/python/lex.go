package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxDepth = 200 // of brackets and expressions, as in CPython

type tokenKind uint8

const (
	symbol tokenKind = iota // a name, a keyword or an operator
	numeral
	literal // a string; inner has its stretches, and the fields of an f-string as groups whose text is the format
	stretch // text is decoded
	group   // text is the opening bracket
)

type token struct {
	kind  tokenKind
	text  string
	at    value.Span
	inner []token
}

func (t token) is(symbols ...string) bool {
	return t.kind == symbol && slices.Contains(symbols, t.text)
}

func (t token) opens(bracket string) bool { return t.kind == group && t.text == bracket }

// isDisplay reports whether t is {key: value}, and no set or comprehension.
func (t token) isDisplay() bool {
	return t.opens("{") && find(t.inner, "for") < 0 && (len(t.inner) == 0 || find(t.inner, ":", "**") >= 0)
}

// isPlainString reports whether some tokens are one string with no field.
func isPlainString(tokens []token) bool {
	return len(tokens) == 1 && tokens[0].kind == literal &&
		!slices.ContainsFunc(tokens[0].inner, func(t token) bool { return t.kind == group })
}

func (t token) isName() bool { return t.kind == symbol && isWord(t.text[0]) && !t.is(keywords...) }

var keywords = []string{
	"and", "as", "assert", "async", "await", "class", "def", "del", "elif", "else", "except", "for", "from", "global",
	"if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "raise", "return", "while", "with", "yield",
}

// find returns the index of the first of these symbols, or -1.
func find(tokens []token, symbols ...string) int {
	for i := range tokens {
		if tokens[i].kind == symbol && slices.Contains(symbols, tokens[i].text) {
			return i
		}
	}
	return -1
}

// cut is [strings.Cut].
func cut(tokens []token, symbols ...string) (before, after []token, found bool) {
	if i := find(tokens, symbols...); i >= 0 {
		return tokens[:i], tokens[i+1:], true
	}
	return tokens, nil, false
}

// split returns the parts between some symbols, without those that are empty.
func split(tokens []token, symbols ...string) [][]token {
	var parts [][]token
	for len(tokens) > 0 {
		var part []token
		part, tokens, _ = cut(tokens, symbols...)
		if len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// spanOf returns that of some tokens, of which there must be one.
func spanOf(tokens []token) value.Span {
	at := tokens[0].at
	at.End = tokens[len(tokens)-1].at.End
	return at
}

func dotted(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.text)
	}
	return b.String()
}

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// lexer cuts source into logical lines, and claims its comments. After an error it has no more input.
type lexer struct {
	x    *interpolate.Expander
	rest string
	here value.Span // the empty span at which rest starts
	open []token    // those of the line and of each bracket that is not yet closed
}

func (l *lexer) fail(cause value.Cause, subject string, at value.Span) {
	l.x.Fail(cause, subject, at)
	l.rest = ""
}

func (l *lexer) take(n int) string {
	text := l.rest[:min(n, len(l.rest))]
	l.rest = l.rest[len(text):]
	l.here.Line += strings.Count(text, "\n")
	l.here.Start, l.here.End = l.here.Start+len(text), l.here.End+len(text)
	return text
}

// since returns the span of what was taken from a place on.
func (l *lexer) since(start value.Span) value.Span {
	start.End = l.here.Start
	return start
}

func (l *lexer) logicalLine() (indent int, tokens []token) {
	indent = len(l.rest) - len(strings.TrimLeft(l.rest, " \t"))
	tokens = l.until("\n", 0)
	l.take(1)
	return indent, tokens
}

// until returns the tokens before one of the bytes of end, which it leaves.
func (l *lexer) until(end string, depth int) []token {
	start := l.here
	if depth > maxDepth {
		l.fail(value.Limit, "200 levels of nesting", start)
	}
	from := len(l.open)
	for l.rest != "" && (strings.IndexByte(end, l.rest[0]) < 0 || strings.HasPrefix(l.rest, "!=")) {
		switch c := l.rest[0]; {
		case c == 0:
			l.fail(value.Syntax, "it has a NUL byte", l.here)
		case c <= ' ':
			l.take(1)
		case c == '\\': // the line goes on
			l.skipLine()
		case c == '#':
			at := l.here
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(comment))
			l.x.Claim(l.since(at), fact.Comment)
		default:
			t := l.token(depth)
			l.open = append(l.open, t)
		}
	}
	if depth > 0 && l.rest == "" {
		l.fail(value.Syntax, "a bracket is never closed", start)
	}
	tokens := slices.Clone(l.open[from:])
	l.open = l.open[:from]
	return tokens
}

func (l *lexer) token(depth int) token {
	var t token
	start, c, n := l.here, l.rest[0], 0
	for n < len(l.rest) && isWord(l.rest[n]) {
		n++
	}
	switch {
	case c == '(' || c == '[' || c == '{':
		t.kind, t.text = group, l.take(1)
		i := strings.IndexByte("([{", c)
		t.inner = l.until(")]}"[i:i+1], depth+1)
		l.take(1)
	case c == ')' || c == ']' || c == '}':
		t.text = l.take(1)
		l.fail(value.Syntax, t.text+" closes no bracket", start)
	case n <= 2 && n < len(l.rest) && (l.rest[n] == '"' || l.rest[n] == '\'') && strings.Trim(l.rest[:n], "rbuftRBUFT") == "":
		t.kind, t.inner = literal, l.quoted(strings.ToLower(l.take(n)), depth)
	case isDigit(c) || c == '.' && len(l.rest) > 1 && isDigit(l.rest[1]):
		t.kind, t.text = numeral, l.take(numberLength(l.rest))
	case n > 0:
		t.text = l.take(n)
	default:
		t.text = l.take(operatorLength(l.rest))
	}
	t.at = l.since(start)
	return t
}

func numberLength(s string) int {
	hex := len(s) > 1 && s[1]|0x20 == 'x'
	n := 1
	for n < len(s) && (isWord(s[n]) || s[n] == '.' || !hex && s[n-1]|0x20 == 'e' && (s[n] == '+' || s[n] == '-')) {
		n++
	}
	return n
}

func operatorLength(s string) int {
	n := 1
	if len(s) > 1 && s[1] == s[0] && strings.IndexByte("*/<>", s[0]) >= 0 {
		n++
	}
	if len(s) > n && s[n] == '=' && strings.IndexByte("+-*/%&|^@<>=!:", s[0]) >= 0 {
		n++
	}
	return n
}

// quoted returns the parts of a string whose prefix has been taken. The first is always a stretch.
func (l *lexer) quoted(prefix string, depth int) []token {
	start, mark := l.here, l.rest[:1]
	if triple := strings.Repeat(mark, 3); strings.HasPrefix(l.rest, triple) {
		mark = triple
	}
	l.take(len(mark))
	special := "\\\r\n\x00" + mark[:1]
	if strings.ContainsAny(prefix, "ft") {
		special += "{}"
	}
	var parts []token
	for n := strings.IndexAny(l.rest, special); ; n = strings.IndexAny(l.rest, special) {
		at := l.here
		text := l.take(max(n, 0))
		parts = append(parts, token{kind: stretch, text: text, at: l.since(at)})
		part := token{kind: stretch, at: l.here}
		switch {
		case strings.HasPrefix(l.rest, mark):
			l.take(len(mark))
			return parts
		case n < 0 || l.rest[0] == 0 || l.rest[0] == '\n' && len(mark) == 1:
			l.fail(value.Syntax, "a string is never closed", start)
			return parts
		case l.rest[0] == '\r':
			l.take(1)
			continue
		case l.rest[0] == '\\':
			part.text = l.escape(strings.Contains(prefix, "r"))
		case strings.HasPrefix(l.rest, "{{"), strings.HasPrefix(l.rest, "}}"):
			part.text = l.take(2)[1:]
		case l.rest[0] == '{':
			l.take(1)
			part.kind, part.inner = group, l.until("}:!", depth+1)
			part.text, _, _ = strings.Cut(l.rest, "}")
			l.take(len(part.text) + 1)
		default:
			part.text = l.take(1)
		}
		part.at = l.since(part.at)
		parts = append(parts, part)
	}
}

// escape takes a backslash with what it escapes, and returns what they stand for.
func (l *lexer) escape(raw bool) string {
	next := l.rest[min(1, len(l.rest)-1)]
	char, _, tail, err := strconv.UnquoteChar(l.rest, next)
	switch {
	case raw && strings.IndexByte("\\'\"\n", next) >= 0:
		return l.take(2)
	case next == '\n' || next == '\r':
		l.skipLine()
		return ""
	case raw || err != nil || char == 0:
		return l.take(1)
	}
	l.take(len(l.rest) - len(tail))
	return string(char)
}

func (l *lexer) skipLine() {
	line, _, _ := strings.Cut(l.rest, "\n")
	l.take(len(line) + 1)
}
