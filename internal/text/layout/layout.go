// Package layout puts variables and their values into words, for a terminal or for
// Markdown. Package envvar and the checker share it, so that they print alike.
package layout

import (
	"fmt"
	"strings"
	"unicode/utf8"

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

// Indent breaks text between words into indented lines. A long word runs over.
func Indent(text string) []string {
	const margin = "      "
	var lines []string
	for word := range strings.SplitSeq(quote.Terminal(text), " ") {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+" "+word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, margin+word)
		}
	}
	return lines
}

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
