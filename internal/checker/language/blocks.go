package language

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Block is code that a document or a notebook holds. The lines of a script end in LF, however the file was saved.
type Block struct {
	Text     value.Text
	Language *Language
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
		line, _, _ := strings.Cut(c.Rest(), "\n")
		if !strings.HasSuffix(line, "\r") {
			all = append(all, c.Take(len(line)+1))
			continue
		}
		body := c.Take(len(line) - 1)
		c.Accept("\r")
		all = append(all, append(body, c.Take(1)...))
	}
	return all
}

var (
	// fence may start a list's item, or stand in a quotation.
	fence = regexp.MustCompile("^[\\s>]*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)[ {.]*([\\w+-]*)[^`]*$")
	// announcement matches the line after which reStructuredText or AsciiDoc has code.
	announcement = regexp.MustCompile(`^\s*\.\. (?:code|code-block|sourcecode|parsed-literal|prompt)::\s*(\S*)|^\[(?:source|listing),? ?(\w*).*\]|^\s*[^.\s].*::\s*$|^::\s*$`)
	// listParagraph matches an indented line that is a paragraph of a list, and no code.
	listParagraph = regexp.MustCompile("`|~~~|[^ ]\\.\\s*$|^\\s*([*-] |\\|)")
)

// document reads Markdown, reStructuredText and AsciiDoc alike, since their marks do not clash.
type document struct {
	*value.Cursor
	found []Block
	// inDirective means that the indented lines belong to a directive such as ".. note::", and are prose.
	inDirective bool
}

func codeBlocks(text value.Text) []Block {
	d := document{Cursor: text.Cursor()}
	for afterBlank := true; d.Rest() != ""; {
		line := d.line()
		d.block(line, afterBlank)
		afterBlank = strings.Trim(line, " \t\r\n>") == ""
	}
	return d.found
}

// line returns the next line, and does not take it.
func (d *document) line() string {
	for line := range strings.Lines(d.Rest()) {
		return line
	}
	return ""
}

func (d *document) takeLine() value.Text { return d.Take(len(d.line())) }

// until takes the lines that precede the first for which ends is true.
func (d *document) until(ends func(line string) bool) value.Text {
	n := 0
	for line := range strings.Lines(d.Rest()) {
		if ends(line) {
			break
		}
		n += len(line)
	}
	return d.Take(n)
}

// submatch spares most lines the cost of a pattern, which needs one of some marks.
func submatch(pattern *regexp.Regexp, line string, marks ...string) []string {
	if !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(line, mark) }) {
		return nil
	}
	return pattern.FindStringSubmatch(line)
}

// block takes the next line, with any block or comment that it opens.
func (d *document) block(line string, afterBlank bool) {
	trimmed := strings.TrimSpace(line)
	if trimmed != "" && indent(line) == 0 {
		d.inDirective = strings.HasPrefix(line, ".. ")
	}
	opening, announced := submatch(fence, line, "```", "~~~"), submatch(announcement, line, "::", "[source", "[listing")
	switch {
	case opening != nil && (afterBlank || strings.Trim(trimmed, "~") != ""): // else it underlines a heading
		d.takeLine()
		d.add(opening[2], d.until(func(line string) bool {
			line = strings.Trim(line, " \t\r\n>")
			return strings.HasPrefix(line, opening[1]) && strings.Trim(line, opening[1][:1]) == ""
		}))
		d.takeLine()
	case strings.HasPrefix(trimmed, "<!--"):
		d.until(func(line string) bool { return strings.Contains(line, "-->") })
		d.takeLine()
	case strings.HasPrefix(trimmed, "<pre"):
		body := d.until(func(line string) bool { return strings.Contains(line, "</pre>") })
		d.add(record.Name, append(body, d.takeLine()...))
	case announced != nil && strings.HasPrefix(line, "["):
		d.takeLine()
		if d.Accept("----") {
			d.takeLine()
			d.add(announced[2], d.until(func(line string) bool { return strings.HasPrefix(line, "----") }))
		}
	case announced != nil:
		d.takeLine()
		d.add(announced[1], d.until(func(next string) bool { return strings.TrimSpace(next) != "" && indent(next) <= indent(line) }))
	case afterBlank && trimmed != "" && !d.inDirective && isIndentedCode(line):
		d.add("", d.until(func(line string) bool { return !isIndentedCode(line) }))
	default:
		d.takeLine()
	}
}

func indent(line string) int {
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(margin) + 3*strings.Count(margin, "\t")
}

func isIndentedCode(line string) bool { return indent(line) >= 3 && !listParagraph.MatchString(line) }

// maxScript is the size of the largest block that is taken for a script.
const maxScript = 256 << 10

// add records a block. One with no label that we know is a script if it looks like one, and else some output.
func (d *document) add(label string, body value.Text) {
	l, known := Labelled(label)
	small := body.Size() <= maxScript
	switch {
	case small && (l.Form == Shell || (!known || l.Open) && submatch(prompt, body.String(), "$ ") != nil):
		d.addScript(body, label != "console")
	case small && label == "" && formOf(body.String(), false) == Shell:
		unsure := shell
		unsure.Kind = Record // some of its lines may be output
		d.found = append(d.found, Block{value.Concat(lines(body), ""), &unsure})
	case known && !l.Open && l.Form != Shell && l.Kind != Document && l.Kind != Notebook:
		d.found = append(d.found, Block{body, &l})
	default:
		d.found = append(d.found, Block{body, &record})
	}
}

var prompt = regexp.MustCompile(`(?m)^[ \t>]*\$ `)

// addScript parts the commands of a session from their output. With no prompt, it is all one or the other.
func (d *document) addScript(body value.Text, allCommands bool) {
	quotation := strings.HasPrefix(strings.TrimLeft(body.String(), " "), ">")
	allCommands = allCommands && submatch(prompt, body.String(), "$ ") == nil
	var commands, output value.Text
	continued := false
	for _, line := range lines(body) {
		if quotation {
			line = line.TrimLeft(" >")
		}
		switch typed := submatch(prompt, line.String(), "$ "); {
		case continued || allCommands:
			commands = append(commands, line...)
		case typed != nil:
			commands = append(commands, line.From(len(typed[0]))...)
		default:
			output = append(output, line...)
			continue
		}
		continued = strings.HasSuffix(line.String(), "\\\n")
	}
	d.found = append(d.found, Block{commands, &shell}, Block{output, &record})
}
