// Package layout puts variables and their values into words, for a terminal or for
// Markdown. Package envvar and the checker share it, so that they print alike.
package layout

import (
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// columns is the width of help and tables.
const columns = 80

// Fact is one labelled line about a variable, such as "default" and "8080".
type Fact struct{ Label, Text string }

// MarkdownCategory returns the heading that stands above the variables of a category.
func MarkdownCategory(name string) string { return "\n## Category " + escapeMarkdown(name) + "\n" }

// MarkdownVariable returns the section about one variable.
func MarkdownVariable(name, description string, facts []Fact) string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n### %s\n\n", escapeMarkdown(name))
	if description != "" {
		fmt.Fprintf(&b, "%s\n\n", escapeMarkdown(description))
	}
	for _, f := range facts {
		fmt.Fprintf(&b, "- **%s:** %s\n", escapeMarkdown(f.Label), escapeMarkdown(f.Text))
	}
	return b.String()
}

// Indent is [Wrap] with the margin of a remark below a line.
func Indent(text string) []string { return Wrap("      ", text) }

// Wrap breaks text between words into lines, which start with head or as many spaces. A long word runs over.
// The lines are safe on a terminal.
func Wrap(head, text string) []string {
	words := strings.Split(quote.Terminal(text), " ")
	lines := []string{quote.Terminal(head) + words[0]}
	for _, word := range words[1:] {
		if last := len(lines) - 1; width(lines[last]+" "+word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, strings.Repeat(" ", width(head))+word)
		}
	}
	return lines
}

// Colour is a Select Graphic Rendition code.
type Colour string

// The colours.
const (
	Bold   Colour = "1"
	Dim    Colour = "2"
	Red    Colour = "1;31"
	Yellow Colour = "1;33"
	Cyan   Colour = "36"
)

// Paint returns text in that colour.
func (c Colour) Paint(text string) string { return "\x1b[" + string(c) + "m" + text + "\x1b[0m" }

// escapeMarkdown keeps text from being read as markup.
func escapeMarkdown(text string) string {
	text = quote.Terminal(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", text[i]) >= 0
	}
	var b strings.Builder
	for i, r := range text {
		if strings.ContainsRune("\\`*[<&~$", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) || i == 0 && strings.ContainsRune("#>", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
