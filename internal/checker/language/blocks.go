package language

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Block is code that a document or a notebook holds.
type Block struct {
	Text     value.Text
	Language Language
}

// HasProse reports whether all that is outside a text's blocks is prose.
func (l Language) HasProse() bool { return l.Kind == Document || l.Kind == Notebook }

// Blocks returns the code in a document or a notebook.
func (l Language) Blocks(text value.Text) []Block {
	switch l.Kind {
	case Document:
		return codeBlocks(text)
	case Notebook:
		return cells(text)
	}
	return nil
}

var (
	// fence may start a list's item, or stand in a quotation.
	fence = pattern("^[\\s>]*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)[ {.]*([\\w+-]*)[^`]*$")
	// These match the lines after which AsciiDoc and reStructuredText have code.
	listing   = pattern(`^\[(?:source|listing),? ?(\w*).*\]`)
	announced = pattern(`^\s*\.\. (?:code|code-block|sourcecode|parsed-literal|prompt)::\s*(\S*)|^\s*([^.\s].*)?::\s*$`)
	// prose matches a line that is not indented, or that belongs to a list.
	prose = pattern("^ {0,2}[^ \t]|`|~~~|[^ ]\\.\\s*$|^\\s*([*-] |\\|)")
	// prompt also matches the mark of a quotation.
	prompt = pattern(`(?m)^[ \t]*\$ |\A *>`)
)

// codeBlocks reads Markdown, reStructuredText and AsciiDoc alike, since their marks do not clash.
func codeBlocks(text value.Text) (all []Block) {
	c := text.Cursor()
	// until takes the lines that precede the first for which ends is true.
	until := func(ends func(line string) bool) value.Text {
		n := 0
		for line := range strings.Lines(c.Rest()) {
			if ends(line) {
				break
			}
			n += len(line)
		}
		return c.Take(n)
	}
	upTo := func(mark string) value.Text {
		before, _, _ := strings.Cut(c.Rest(), mark)
		return c.Take(len(before))
	}
	afterBlank, inDirective := true, false // the indented lines of a directive such as ".. note::" are prose
	for c.Rest() != "" {
		first := c.Line()
		line := first.String()
		trimmed := strings.TrimSpace(line)
		if trimmed != "" && indent(line) == 0 {
			inDirective = strings.HasPrefix(line, ".. ")
		}
		switch underlines := !afterBlank && strings.Trim(trimmed, "~") == ""; {
		case strings.ContainsAny(line, "`~") && !underlines && fence().MatchString(line):
			opening := fence().FindStringSubmatch(line)
			all = append(all, blockOf(opening[2], until(func(line string) bool {
				line = strings.Trim(line, " \t\r\n>")
				return strings.HasPrefix(line, opening[1]) && strings.Trim(line, "`~") == ""
			})))
			c.Line()
		case strings.HasPrefix(trimmed, "<!--") && !strings.Contains(line, "-->"):
			upTo("-->")
		case strings.HasPrefix(trimmed, "<pre"):
			if !strings.Contains(line, "</pre>") {
				first = append(first, upTo("</pre>")...)
			}
			all = append(all, Block{first, record})
		case strings.HasPrefix(c.Rest(), "----") && listing().MatchString(line):
			c.Line()
			all = append(all, blockOf(listing().FindStringSubmatch(line)[1], upTo("----")))
		case strings.Contains(line, "::") && announced().MatchString(line):
			body := until(func(next string) bool { return strings.TrimSpace(next) != "" && indent(next) <= indent(line) })
			all = append(all, blockOf(announced().FindStringSubmatch(line)[1], body))
		case afterBlank && trimmed != "" && !inDirective && !prose().MatchString(line):
			all = append(all, blockOf("", append(first, until(prose().MatchString)...)))
		}
		afterBlank = strings.Trim(trimmed, " >") == ""
	}
	return all
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// blockOf takes a block with no label that we know for a script if it looks like one, and else for some output.
// So is a session, whose commands have prompts.
func blockOf(label string, body value.Text) Block {
	l, text := labelled(label), body.String()
	switch isScript := l.Form == Shell || label == "" && formOf(text, false) == Shell; {
	case isScript && !prompt().MatchString(text):
		l = shell
		if label == "" { // some of its lines may be output
			l.Kind = Record
		}
	case l.Open || l.Form == Shell || l.HasProse():
		l = record
	}
	if l.Kind == Definition {
		l.Kind = Example
	}
	return Block{body, l}
}
