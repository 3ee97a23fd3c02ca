// Package output writes settings and findings for people and for programs.
package output

import (
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// Style says what a terminal adds to text.
type Style struct {
	Colour   bool
	Excerpts bool // a finding shows its line
}

// StyleFor returns the style that suits where text goes.
func StyleFor(w io.Writer) Style {
	f, ok := w.(*os.File)
	terminal := ok && term.IsTerminal(int(f.Fd()))
	return Style{Colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Excerpts: terminal}
}

// Select Graphic Rendition codes.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	yellow = "1;33"
	cyan   = "36"
)

func (s Style) paint(code, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

const columns = 80

func width(text string) int { return utf8.RuneCountInString(text) }

// pad returns the spaces that fill text up to n columns, and at least one.
func pad(text string, n int) string { return strings.Repeat(" ", max(1, n-width(text))) }

// wrap breaks text between words, under a hanging indent as wide as head.
func wrap(head, text string) string {
	var b strings.Builder
	b.WriteString(head)
	used := width(head)
	for i, word := range strings.Split(text, " ") {
		switch {
		case i == 0:
		case used+1+width(word) > columns:
			b.WriteString("\n" + strings.Repeat(" ", width(head)))
			used = width(head)
		default:
			b.WriteByte(' ')
			used++
		}
		b.WriteString(word)
		used += width(word)
	}
	return b.String() + "\n"
}
