package language

import (
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Block is code that a document or a notebook holds. Its lines end in LF, however the file was saved.
type Block struct {
	Text     value.Text
	Language Language
}

// Blocks returns the code in a text of this language. All else in a document or a notebook is prose.
func (l Language) Blocks(text value.Text) []Block {
	switch l.Embeds {
	case CodeBlocks:
		return codeBlocks(text)
	case Cells:
		return cells(text)
	}
	return nil
}

// lines returns each line of a text, with LF for its CRLF.
func lines(text value.Text) []value.Text {
	var all []value.Text
	for c := text.Cursor(); c.Rest() != ""; {
		line := c.Until("\n")
		if strings.HasSuffix(line.String(), "\r") {
			line = line.Slice(0, line.Size()-1)
		}
		all = append(all, append(line, c.Take(1)...))
	}
	return all
}

var (
	// fence may start a list's item, or stand in a quotation.
	fence = regexp.MustCompile("^[\\s>]*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)[ {.]*([\\w+-]*)[^`]*$")
	// announcement matches the line after which reStructuredText or AsciiDoc has code.
	announcement = regexp.MustCompile(`^\s*\.\. (?:code|code-block|sourcecode)::\s*(\S*)|^\[(?:source|listing),? ?(\w*).*\]|^\s*[^.\s].*::\s*$|^::\s*$`)
	// listParagraph matches an indented line that is a paragraph of a list, and no code.
	listParagraph = regexp.MustCompile("`|[^ ]\\.\\s*$|^\\s*([*-] |\\|)")
)

// document reads Markdown, reStructuredText and AsciiDoc alike, since their marks do not clash.
type document struct {
	lines []value.Text
	next  int
	found []Block
}

func codeBlocks(text value.Text) []Block {
	d := document{lines: lines(text)}
	for afterBlank := true; d.next < len(d.lines); {
		line := d.lines[d.next].String()
		d.block(line, afterBlank)
		afterBlank = strings.Trim(line, " \t\n>") == ""
	}
	return d.found
}

// block takes the next line, with any block or comment that it opens.
func (d *document) block(line string, afterBlank bool) {
	trimmed := strings.TrimSpace(line)
	opening := fence.FindStringSubmatch(line)
	announced := announcement.FindStringSubmatch(line)
	switch {
	case opening != nil && (afterBlank || strings.Trim(trimmed, "~") != ""): // else it underlines a heading
		d.next++
		body := d.until(func(line string) bool {
			line = strings.Trim(line, " \t\n>")
			return strings.HasPrefix(line, opening[1]) && strings.Trim(line, opening[1][:1]) == ""
		})
		d.add(opening[2], unquoted(body, strings.HasPrefix(trimmed, ">")))
		d.next++
	case strings.HasPrefix(trimmed, "<!--"):
		d.until(func(line string) bool { return strings.Contains(line, "-->") })
		d.next++
	case strings.HasPrefix(trimmed, "<pre"):
		start := d.next
		d.until(func(line string) bool { return strings.Contains(line, "</pre>") })
		d.next = min(d.next+1, len(d.lines))
		d.add("log", d.lines[start:d.next])
	case announced != nil && trimmed[0] == '[':
		d.next++
		if d.next < len(d.lines) && strings.HasPrefix(d.lines[d.next].String(), "----") {
			d.next++
			d.add(announced[2], d.until(func(line string) bool { return strings.HasPrefix(line, "----") }))
		}
	case announced != nil:
		d.next++
		d.add(announced[1], d.until(func(next string) bool { return strings.TrimSpace(next) != "" && indent(next) <= indent(line) }))
	case afterBlank && indent(line) >= 3 && trimmed != "" && !listParagraph.MatchString(line):
		d.add("", d.until(func(line string) bool {
			return indent(line) < 3 || listParagraph.MatchString(line) || fence.MatchString(line)
		}))
	default:
		d.next++
	}
}

func indent(line string) int {
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(margin) + 3*strings.Count(margin, "\t")
}

// until takes the lines that precede the first for which ends is true.
func (d *document) until(ends func(line string) bool) []value.Text {
	start := d.next
	for d.next < len(d.lines) && !ends(d.lines[d.next].String()) {
		d.next++
	}
	return d.lines[start:d.next]
}

func unquoted(lines []value.Text, inQuotation bool) []value.Text {
	for i := 0; inQuotation && i < len(lines); i++ {
		lines[i] = lines[i].TrimLeft(" >")
	}
	return lines
}

// add records a block. One with no label that we know is a script if it looks like one, and else some output.
func (d *document) add(label string, lines []value.Text) {
	var whole, commands, output value.Text
	continued := false
	for _, line := range lines {
		whole = append(whole, line...)
		command := line.TrimLeft(" \t")
		switch {
		case continued:
			commands = append(commands, line...)
		case strings.HasPrefix(command.String(), "$ "):
			commands = append(commands, command.From(len("$ "))...)
		default:
			output = append(output, line...)
			continue
		}
		continued = strings.HasSuffix(line.String(), "\\\n")
	}
	l, known := Labelled(label)
	switch {
	case commands != nil: // a session at a prompt
		d.found = append(d.found, Block{commands, shell}, Block{output, record})
	case label == "" && formOf(whole.String(), false) == Shell:
		unsure := shell
		unsure.Kind = Record // some of its lines may be output
		d.found = append(d.found, Block{whole, unsure})
	case known && !l.Open && l.Kind != Document && l.Kind != Notebook && label != "console":
		d.found = append(d.found, Block{whole, l})
	default:
		d.found = append(d.found, Block{whole, record})
	}
}
