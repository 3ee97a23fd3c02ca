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
	if text = quote.Terminal(text); s.Colour {
		return c.Paint(text)
	}
	return text
}

// Section writes some facts under a title, in 80 columns.
func (s Style) Section(title string, facts ...layout.Fact) string {
	return s.paint(layout.Bold, title) + "\n" + cmp.Or(list(14, facts...), "  none\n") + "\n"
}

// list writes the facts that have a text, beside a column of labels.
func list(width int, facts ...layout.Fact) (text string) {
	for _, f := range facts {
		if f.Text != "" {
			text += wrap(fmt.Sprintf("  %-*s ", width-1, f.Label), f.Text)
		}
	}
	return text
}

func wrap(head, text string) string { return strings.Join(layout.Wrap(head, text), "\n") + "\n" }
