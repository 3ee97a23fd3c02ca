package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

const (
	maxDepth  = 200 // of brackets and expressions, as in CPython
	maxTokens = 1_000_000
)

type tokenKind uint8

const (
	symbol tokenKind = iota // a name, a keyword or an operator
	number
	literal   // text is decoded
	formatted // an f-string; inner has literals, and groups whose text is the format
	group     // text is the opening bracket
)

type token struct {
	kind  tokenKind
	text  string
	line  int
	span  mention.Span // of a string, between its quotes
	inner []token
}

func (t token) is(symbols ...string) bool {
	return t.kind == symbol && slices.Contains(symbols, t.text)
}

func (t token) opens(bracket string) bool { return t.kind == group && t.text == bracket }

func (t token) isName() bool { return t.kind == symbol && isWord(t.text[0]) }

// find returns the index of the first of these symbols, or -1.
func find(tokens []token, symbols ...string) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.is(symbols...) })
}

func split(tokens []token, symbols ...string) [][]token {
	var parts [][]token
	for i := find(tokens, symbols...); i >= 0; i = find(tokens, symbols...) {
		parts, tokens = append(parts, tokens[:i]), tokens[i+1:]
	}
	return append(parts, tokens)
}

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWord(s[n]) {
		n++
	}
	return n
}

// lexer cuts source into logical lines. After an error it has no more input.
type lexer struct {
	file  string
	rest  string
	size  int // of the whole source
	line  int
	count int // tokens in this logical line
	err   error
}

func (l *lexer) fail(line int, format string, args ...any) {
	if l.err == nil {
		l.err = job.Errorf(finding.Pos{File: l.file, Line: line}, format, args...)
	}
	l.rest = ""
}

func (l *lexer) take(n int) string {
	n = min(n, len(l.rest))
	text := l.rest[:n]
	l.rest, l.line = l.rest[n:], l.line+strings.Count(text, "\n")
	return text
}

func (l *lexer) logicalLine() (indent int, tokens []token) {
	l.count, l.rest = 0, strings.TrimLeft(l.rest, "\f")
	indent = len(l.rest) - len(strings.TrimLeft(l.rest, " \t"))
	tokens = l.until("\n", 0)
	l.take(1)
	return indent, tokens
}

// until returns the tokens before one of the bytes of end, which it leaves.
func (l *lexer) until(end string, depth int) []token {
	line := l.line
	if depth > maxDepth {
		l.fail(line, "brackets nest deeper than the limit of %d", maxDepth)
	}
	var tokens []token
	for l.rest != "" {
		switch c := l.rest[0]; {
		case strings.IndexByte(end, c) >= 0 && !strings.HasPrefix(l.rest, "!="):
			return tokens
		case c <= ' ':
			l.take(1)
		case strings.HasPrefix(l.rest, "\\\n"):
			l.take(2)
		case c == '#':
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(comment))
		default:
			tokens = append(tokens, l.token(depth))
		}
	}
	if depth > 0 {
		l.fail(line, "a bracket is never closed")
	}
	return tokens
}

func (l *lexer) token(depth int) token {
	t, c, n := token{line: l.line}, l.rest[0], wordLength(l.rest)
	switch {
	case c == '(' || c == '[' || c == '{':
		t.kind, t.text = group, l.take(1)
		i := strings.IndexByte("([{", c)
		t.inner = l.until(")]}"[i:i+1], depth+1)
		l.take(1)
	case c == ')' || c == ']' || c == '}':
		t.text = l.take(1)
		l.fail(t.line, "%s closes no bracket", t.text)
	case n <= 2 && n < len(l.rest) && (l.rest[n] == '"' || l.rest[n] == '\'') && strings.Trim(l.rest[:n], "rbuftRBUFT") == "":
		t = l.quoted(strings.ToLower(l.take(n)), depth)
	case isDigit(c) || c == '.' && len(l.rest) > 1 && isDigit(l.rest[1]):
		t.kind, t.text = number, l.take(numberLength(l.rest))
	case n > 0:
		t.text = l.take(n)
	default:
		t.text = l.take(operatorLength(l.rest))
	}
	if l.count++; l.count > maxTokens {
		l.fail(t.line, "a statement is longer than the limit of %d tokens", maxTokens)
	}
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

// quoted reads a string whose prefix has been taken.
func (l *lexer) quoted(prefix string, depth int) token {
	whole := token{kind: formatted, line: l.line}
	mark := l.rest[:1]
	if triple := strings.Repeat(mark, 3); strings.HasPrefix(l.rest, triple) {
		mark = triple
	}
	l.take(len(mark))
	whole.span.Start = l.size - len(l.rest)
	fields, raw := strings.ContainsAny(prefix, "ft"), strings.Contains(prefix, "r")
	var b strings.Builder
	line := l.line
	for !strings.HasPrefix(l.rest, mark) {
		switch {
		case l.rest == "" || l.rest[0] == '\n' && len(mark) == 1:
			l.fail(whole.line, "a string is never closed")
			return whole
		case l.rest[0] == '\\':
			b.WriteString(l.escape(raw, fields))
		case fields && (strings.HasPrefix(l.rest, "{{") || strings.HasPrefix(l.rest, "}}")):
			b.WriteByte(l.take(2)[0])
		case fields && l.rest[0] == '{':
			whole.inner = append(whole.inner, token{kind: literal, text: b.String(), line: line}, l.field(depth))
			b.Reset()
			line = l.line
		default:
			b.WriteString(l.take(1))
		}
	}
	whole.span.End = l.size - len(l.rest)
	l.take(len(mark))
	last := token{kind: literal, text: b.String(), line: line, span: whole.span}
	if whole.inner == nil {
		return last
	}
	whole.inner = append(whole.inner, last)
	return whole
}

// field reads one {expression:format} of an f-string.
func (l *lexer) field(depth int) token {
	t := token{kind: group, line: l.line}
	l.count++
	l.take(1)
	t.inner = l.until("}:!", depth+1)
	format := l.rest
	for l.rest != "" && l.rest[0] != '}' {
		if l.rest[0] == '{' {
			l.field(depth + 1)
		} else {
			l.take(1)
		}
	}
	t.text = format[:len(format)-len(l.rest)]
	l.take(1)
	return t
}

func (l *lexer) escape(raw, fields bool) string {
	switch next := l.rest[1:min(2, len(l.rest))]; {
	case fields && (next == "{" || next == "}"):
		return l.take(1)
	case raw:
		return l.take(2)
	case next == "\n":
		l.take(2)
		return ""
	case next == "'" || next == `"`:
		return l.take(2)[1:]
	}
	char, _, tail, err := strconv.UnquoteChar(l.rest, 0)
	if err != nil {
		return l.take(1)
	}
	l.take(len(l.rest) - len(tail))
	return string(char)
}
