// Package quote keeps users' text from acting as anything but text.
package quote

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Printable reports whether a terminal shows s as it is.
func Printable(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) })
}

// Terminal escapes control characters, invisible ones and bad UTF-8, and leaves
// all else alone.
func Terminal(s string) string {
	if Printable(s) {
		return s
	}
	var b strings.Builder
	for s != "" {
		_, n := utf8.DecodeRuneInString(s)
		piece := s[:n]
		if !Printable(piece) {
			piece = strings.Trim(strconv.Quote(piece), `"`)
		}
		b.WriteString(piece)
		s = s[n:]
	}
	return b.String()
}

// Word returns s bare if it is one visible word, and in Go's quotes otherwise.
func Word(s string) string {
	if s == "" || !Printable(s) || strings.ContainsAny(s, ` "\`) {
		return strconv.Quote(s)
	}
	return s
}

// Shell returns a printable word that any POSIX shell expands to s, which must
// not end in a newline. It leaves a list such as ^a,b bare, so that the word also
// survives an unquoted $(...).
func Shell(s string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%^"
	switch {
	case strings.Trim(s, bare) == "":
		return s
	case Printable(s):
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	// POSIX has no $'...' before its 2024 edition, and dash has none at all.
	var b strings.Builder
	for _, c := range []byte(s) {
		if c != '%' && c != '-' && strings.IndexByte(bare, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\%03o`, c)
		}
	}
	return `"$(printf '` + b.String() + `')"`
}

// Assignment quotes the value of a NAME=value pair for a shell.
func Assignment(pair string) string {
	if name, value, ok := strings.Cut(pair, "="); ok {
		return name + "=" + Shell(value)
	}
	return pair
}
