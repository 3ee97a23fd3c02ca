package captured

import (
	"bytes"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Parser follows the lines that one process printed with "env" or "export -p". A value, or an exported
// function, may take several. The shell's parser cannot do this, because grep may have removed any line.
type Parser struct{ open *construct }

// construct is a function or a declaration that goes on in the next line.
type construct struct {
	quote    byte     // of a string that is still open
	heredocs []string // the words that end a function's here-documents
	// name is nil for a function.
	name, value []byte
}

// Kind is what a line is to a Parser.
type Kind uint8

// The kinds.
const (
	Other    Kind = iota // more of the value before it, or other output
	Plain                // a variable of env
	Declared             // a variable of "export -p", or its last line
	Inside               // a part of a function, or of a declaration that goes on or gives no text
)

// Open reports whether the next line may be Inside.
func (p *Parser) Open() bool { return p.open != nil }

// Line takes the next line. For a variable it returns the name and the value, which may be parts of the line.
func (p *Parser) Line(line []byte) (kind Kind, name, value []byte) {
	switch {
	case p.open == nil:
	case p.open.name != nil:
		return p.declaration(*p.open, line)
	case p.inFunction(line):
		return Inside, nil, nil
	}
	name = nameOf(line)
	if name != nil {
		value = line[len(name)+1:]
		if IsFunction(value) {
			p.open = &construct{}
			p.inFunction(value)
		}
		return Plain, name, value
	}
	rest, ok := cutKeyword(line)
	name = nameOf(rest)
	switch {
	case !ok && bytes.HasSuffix(line, []byte(" () ")): // as "export -f" and "set" print a function
		p.open = &construct{}
		return Inside, nil, nil
	case !ok:
	case name != nil:
		return p.declaration(construct{name: name, value: make([]byte, 0, len(rest))}, rest[len(name)+1:])
	case bytes.HasSuffix(rest, []byte(" )")), !bytes.ContainsAny(rest, "= "): // zsh's PATH with its array, or no value
		return Inside, nil, nil
	}
	return Other, nil, nil
}

// IsFunction reports whether a value in the output of env is the start of an exported function.
func IsFunction(value []byte) bool { return bytes.HasPrefix(value, []byte("() {")) }

// nameOf returns the name that a line of env assigns to, or nil. It may hold more than a shell
// allows, as BASH_FUNC_module%% does.
func nameOf(line []byte) []byte {
	for i, c := range line {
		if c == '=' && i > 0 {
			return line[:i]
		} else if (c|0x20)-'a' >= 26 && c != '_' && c < 0x80 && strings.IndexByte("0123456789%().:+-/", c) < 0 {
			break
		}
	}
	return nil
}

// cutKeyword removes "export " or "declare -x ", with any further options.
func cutKeyword(line []byte) (rest []byte, ok bool) {
	keyword, rest, _ := bytes.Cut(line, []byte(" "))
	exported := string(keyword) == "export"
	if !exported && string(keyword) != "declare" && string(keyword) != "typeset" {
		return nil, false
	}
	for bytes.HasPrefix(rest, []byte("-")) {
		var option []byte
		option, rest, _ = bytes.Cut(rest, []byte(" "))
		exported = exported || bytes.ContainsRune(option, 'x')
	}
	return rest, exported
}

// declaration takes a line of a value, and removes its quotes. No shell prints an expansion or a second word.
func (p *Parser) declaration(d construct, line []byte) (kind Kind, name, value []byte) {
	const maxValue = 128 << 10 // the longest that Linux passes on
	p.open = nil
	for i := 0; i < len(line); i++ {
		switch c, rest := line[i], line[i+1:]; {
		case d.toggles(c):
		case d.quote == '\'':
			d.value = append(d.value, c)
		case c == '\\' && len(rest) > 0 && (d.quote == 0 || strings.IndexByte("\"\\$`", rest[0]) >= 0):
			d.value, i = append(d.value, rest[0]), i+1
		case c == '$' && d.quote == 0 && len(rest) > 1 && rest[0] == '\'':
			escaped, closed := bytes.CutSuffix(bytes.TrimRight(rest[1:], " \t\r"), []byte("'"))
			text, _, err := expand.Format(nil, string(escaped), nil)
			if !closed || err != nil {
				return Other, nil, nil
			}
			return Declared, d.name, append(d.value, text...)
		case d.quote == 0 && c <= ' ' && len(bytes.TrimSpace(rest)) == 0:
		case c == '$' || c == '`' || d.quote == 0 && strings.IndexByte(" \t;&|<>()", c) >= 0:
			return Other, nil, nil
		default:
			d.value = append(d.value, c)
		}
	}
	if d.quote == 0 {
		return Declared, d.name, d.value
	}
	d.value = append(d.value[:min(len(d.value), maxValue)], '\n')
	p.open = &construct{quote: d.quote, name: bytes.Clone(d.name), value: d.value}
	return Inside, nil, nil
}

// toggles takes a byte that opens or closes a string, and reports whether it is one.
func (c *construct) toggles(b byte) bool {
	if (b == '"' || b == '\'') && (c.quote == 0 || c.quote == b) {
		c.quote ^= b
		return true
	}
	return false
}

// heredoc matches the start of a here-document as bash prints it. In 1<<n the shift follows no space.
var heredoc = lazy.Regexp(`^ <<-?['"]?([A-Za-z_][\w.-]*)`)

// inFunction reports whether a line belongs to the open function, even if it looks like a variable. Bash
// indents a body, so where grep or sort has taken its end away, it ends before the next variable.
func (p *Parser) inFunction(line []byte) bool {
	const maxHeredocs = 16 // as in bash
	f, line := p.open, bytes.TrimRight(line, " \t\r")
	switch {
	case len(f.heredocs) > 0 && f.quote == 0:
		if string(line) == f.heredocs[0] {
			f.heredocs = f.heredocs[1:]
		}
		return true
	case string(line) == "}", f.quote == 0 && nameOf(line) != nil:
		p.open = nil
		return string(line) == "}"
	}
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '\\' && f.quote != '\'':
			i++
		case f.toggles(line[i]), f.quote != 0:
		case bytes.HasPrefix(line[i:], []byte(" <<")) && len(f.heredocs) < maxHeredocs:
			if match := heredoc().FindSubmatch(line[i:]); match != nil {
				f.heredocs = append(f.heredocs, string(match[1]))
			}
		}
	}
	return true
}
