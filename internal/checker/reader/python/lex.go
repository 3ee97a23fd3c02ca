package python

import (
	"cmp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// lexer cuts source into tokens. After an error it has no more input.
type lexer struct {
	err  error
	rest string
	here value.Span // the empty span at which rest starts
}

func (l *lexer) fail(cause value.Cause, subject string, at value.Span) {
	l.err, l.rest = cmp.Or[error](l.err, &fact.Error{Reason: cause.Of(subject, at)}), ""
}

// take makes a token of the next n bytes.
func (l *lexer) take(n int) token {
	t := token{text: l.rest[:min(n, len(l.rest))], at: l.here}
	t.at.End += len(t.text)
	l.rest = l.rest[len(t.text):]
	l.here.Line += strings.Count(t.text, "\n")
	l.here.Start, l.here.End = t.at.End, t.at.End
	return t
}

// until returns the tokens before a closing bracket or the end of a line, and takes that too.
func (l *lexer) until(end byte, depth int) (tokens code) {
	start := l.here
	if depth > 200 { // as in CPython
		l.fail(value.Limit, "200 levels of nesting", start)
	}
	for l.rest != "" && l.rest[0] != end {
		switch c := l.rest[0]; {
		case c == ')' || c == ']' || c == '}':
			l.fail(value.Syntax, string(c)+" closes no bracket", l.here)
		case c <= ' ':
			l.take(1)
		case c == '\\': // the line goes on
			l.take(max(strings.IndexByte(l.rest, '\n'), 0) + 1)
		case c == '#':
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(comment))
		default:
			tokens = append(tokens, l.token(depth))
		}
	}
	if l.take(1).text == "" && depth > 0 {
		l.fail(value.Syntax, "a bracket is never closed", start)
	}
	return tokens
}

func (l *lexer) token(depth int) token {
	s, n := l.rest, 0
	for n < len(s) && (isWord(s[n]) || isDigit(s[0]) && s[n] == '.') {
		n++
	}
	switch bracket := strings.IndexByte("([{", s[0]); {
	case bracket >= 0:
		t := l.take(1)
		t.kind, t.inner = group, l.until(")]}"[bracket], depth+1)
		t.at.End = l.here.End
		return t
	case n <= 2 && n < len(s) && (s[n] == '"' || s[n] == '\'') && strings.Trim(s[:n], "rbuftRBUFT") == "":
		if strings.ContainsAny(l.take(n).text, "ftFT") {
			return l.quoted(formatted)
		}
		return l.quoted(literal)
	case n > 0:
		return l.take(n)
	case len(s) > 1 && s[1] == s[0] && strings.IndexByte("*/<>", s[0]) >= 0:
		n++
	}
	if len(s) > n+1 && s[n+1] == '=' && strings.IndexByte("+-*/%&|^@<>=!:", s[0]) >= 0 {
		n++
	}
	return l.take(n + 1)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c)
}

var quoted = lazy.Regexp(`\A(?s:"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|` +
	`"(?:\\\r?.|[^"\\\n])*"|'(?:\\\r?.|[^'\\\n])*')`)

// quoted takes a string. Its token is what stands between the quotes.
func (l *lexer) quoted(kind tokenKind) token {
	s, marks := quoted().FindString(l.rest), 1
	if s == "" {
		l.fail(value.Syntax, "a string is never closed", l.here)
		return token{kind: kind}
	} else if len(s) > 2 && s[0] == s[1] {
		marks = 3
	}
	l.take(marks)
	t := l.take(len(s) - 2*marks)
	t.kind = kind
	l.take(marks)
	return t
}
