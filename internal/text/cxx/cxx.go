// Package cxx splits C++ into tokens, for the little that kernels' sources are searched for.
package cxx

import "strings"

// A Token is a word, a number, a literal or one character of punctuation.
type Token struct {
	Text  string
	Start int // in bytes
	// StartsLine is true for the first token of a line, as the preprocessor counts lines.
	StartsLine bool
}

// End returns where the token ends.
func (t Token) End() int { return t.Start + len(t.Text) }

// IsWord reports whether the token is an identifier, a keyword or a number.
func (t Token) IsWord() bool { return t.Text != "" && isWordByte(t.Text[0]) }

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// Tokens is a text without its spaces and comments.
type Tokens []Token

// Split returns the tokens of code. It does not run the preprocessor, and cannot fail.
func Split(code string) Tokens {
	var tokens Tokens
	for at, startsLine := 0, true; at < len(code); {
		rest := code[at:]
		n, isToken := measure(rest)
		if isToken {
			tokens = append(tokens, Token{rest[:n], at, startsLine})
		}
		startsLine = !isToken && (startsLine || rest[0] == '\n')
		at += n
	}
	return tokens
}

// measure returns the length of what text starts with.
func measure(text string) (n int, isToken bool) {
	through := func(from int, end string) int {
		if i := strings.Index(text[from:], end); i >= 0 {
			return from + i + len(end)
		}
		return len(text)
	}
	switch c := text[0]; {
	case continuation(text) > 0:
		return continuation(text), false
	case c <= ' ' || c == '\\':
		return 1, false
	case strings.HasPrefix(text, "//"):
		for n < len(text) && text[n] != '\n' {
			n += max(continuation(text[n:]), 1)
		}
		return n, false
	case strings.HasPrefix(text, "/*"):
		return through(2, "*/"), false
	case strings.HasPrefix(text, `R"`):
		open := through(2, "(")
		return through(open, ")"+strings.TrimSuffix(text[2:open], "(")+`"`), true
	case c == '"' || c == '\'':
		for n = 1; n < len(text) && text[n] != c && text[n] != '\n'; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		return min(n+1, len(text)), true
	case isWordByte(c):
		for n < len(text) && (isWordByte(text[n]) || c <= '9' && c >= '0' && text[n] == '\'') {
			n++
		}
		return n, true
	}
	return 1, true
}

// continuation returns the length of the backslash and line end that text starts with, or 0.
func continuation(text string) int {
	for _, joint := range [...]string{"\\\n", "\\\r\n"} {
		if strings.HasPrefix(text, joint) {
			return len(joint)
		}
	}
	return 0
}

// Text returns the text of token i, or "" if there is none.
func (t Tokens) Text(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].Text
}

// After returns the index that follows the parentheses which open at i.
func (t Tokens) After(i int) int {
	for depth := 0; i < len(t); i++ {
		switch t[i].Text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return i
}

// Defined returns the names that the text gives a value or a body: "NAME = 1" that is
// no comparison, and "type name(...) {".
func (t Tokens) Defined() map[string]bool {
	names := map[string]bool{}
	for i, token := range t {
		if !token.IsWord() {
			continue
		}
		next := t.Text(i + 1)
		hasValue := next == "=" && t.Text(i+2) != "="
		hasBody := next == "(" && i > 0 && (t[i-1].IsWord() || t[i-1].Text == "*") && t.Text(t.After(i+1)) == "{"
		if hasValue || hasBody {
			names[token.Text] = true
		}
	}
	return names
}

// Defines returns the directives for macros that are given as "A=2", or as "A" for 1.
func Defines(macros []string) string {
	var text strings.Builder
	for _, macro := range macros {
		name, value, hasValue := strings.Cut(macro, "=")
		if !hasValue {
			value = "1"
		}
		text.WriteString("#define " + name + " " + value + "\n")
	}
	return text.String()
}
