// Package output writes settings and findings for people and for programs.
package output

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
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

// paint makes text safe on a terminal, and gives it a colour.
func (s Style) paint(c layout.Colour, text string) string {
	text = quote.Terminal(text)
	if s.Colour {
		return c.Paint(text)
	}
	return text
}

// Section writes some lines under a title.
func (s Style) Section(title, lines string) string {
	return s.paint(layout.Bold, title) + "\n" + cmp.Or(lines, "  none\n") + "\n"
}

// Fact writes a text beside its label, in 80 columns. With no text it is empty.
func Fact(label, text string) string {
	if text == "" {
		return ""
	}
	return wrap(fmt.Sprintf("  %-15s ", label), text)
}

func wrap(head, text string) string { return strings.Join(layout.Wrap(head, text), "\n") + "\n" }
