package captured

import (
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Parser follows the lines that one process printed with "env" or "export -p". A value, or an exported
// function, may take several. The shell's parser cannot do this, because grep may have removed any line.
type Parser struct {
	quote      byte // of a string that is still open
	inFunction bool
	heredocs   []string // the words that end a function's here-documents
	// name and value are those of a declaration that goes on in the next line.
	name  string
	value []byte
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
func (p *Parser) Open() bool { return p.inFunction || p.quote != 0 }

// Line takes the next line. For a variable it returns the name and the value, which may be parts of the line.
func (p *Parser) Line(line string) (kind Kind, name, value string) {
	if p.name != "" {
		return p.declaration(line)
	} else if p.inFunction && p.function(line) {
		return Inside, "", ""
	}
	if name, value = cutName(line); name != "" {
		p.inFunction = IsFunction(value)
		if p.inFunction {
			p.function(value)
		}
		return Plain, name, value
	}
	rest, declares := cutKeyword(line)
	switch name, value = cutName(rest); {
	case !declares && strings.HasSuffix(line, " () "): // as "export -f" and "set" print a function
		p.inFunction, kind = true, Inside
	case !declares:
	case name != "":
		p.name = name
		return p.declaration(value)
	case strings.HasSuffix(rest, " )"), !strings.ContainsAny(rest, "= "): // zsh's PATH with its array, or no value
		kind = Inside
	}
	return kind, "", ""
}

// IsFunction reports whether a value in the output of env is the start of an exported function.
func IsFunction(value string) bool { return strings.HasPrefix(value, "() {") }

// cutName splits a line of env, or returns no name. That may hold more than a shell allows, as BASH_FUNC_module%% does.
func cutName(line string) (name, value string) {
	for i, c := range []byte(line) {
		if c == '=' {
			return line[:i], line[i+1:]
		} else if (c|0x20)-'a' >= 26 && c != '_' && c < 0x80 && strings.IndexByte("0123456789%().:+-/", c) < 0 {
			break
		}
	}
	return "", ""
}

// cutKeyword removes "export " or "declare -x ", with any further options.
func cutKeyword(line string) (rest string, ok bool) {
	keyword, rest, _ := strings.Cut(line, " ")
	exported := keyword == "export"
	for (exported || keyword == "declare" || keyword == "typeset") && strings.HasPrefix(rest, "-") {
		option, after, _ := strings.Cut(rest, " ")
		rest, exported = after, exported || strings.Contains(option, "x")
	}
	return rest, exported
}

// declaration takes a line of a value, and removes its quotes. No shell prints an expansion or a second word.
func (p *Parser) declaration(line string) (kind Kind, name, value string) {
	const maxValue = 128 << 10 // the longest that Linux passes on
	d := *p
	*p = Parser{}
	for i := 0; i < len(line); i++ {
		switch c, rest := line[i], line[i+1:]; {
		case d.toggles(c):
		case d.quote == '\'':
			d.value = append(d.value, c)
		case c == '\\' && rest != "" && (d.quote == 0 || strings.ContainsAny(rest[:1], "\"\\$`")):
			d.value, i = append(d.value, rest[0]), i+1
		case c == '$' && d.quote == 0 && strings.HasPrefix(rest, "'"):
			escaped, closed := strings.CutSuffix(strings.TrimSpace(rest)[1:], "'")
			if text, _, err := expand.Format(nil, escaped, nil); closed && err == nil {
				return Declared, d.name, string(d.value) + text
			}
			return Other, "", ""
		case d.quote == 0 && c <= ' ' && strings.TrimSpace(rest) == "":
		case c == '$' || c == '`' || d.quote == 0 && strings.IndexByte(" \t;&|<>()", c) >= 0:
			return Other, "", ""
		default:
			d.value = append(d.value, c)
		}
	}
	if d.quote == 0 {
		return Declared, d.name, string(d.value)
	}
	*p = Parser{quote: d.quote, name: strings.Clone(d.name), value: append(d.value[:min(len(d.value), maxValue)], '\n')}
	return Inside, "", ""
}

// toggles takes a byte that opens or closes a string, and reports whether it is one.
func (p *Parser) toggles(c byte) bool {
	if (c == '"' || c == '\'') && (p.quote == 0 || p.quote == c) {
		p.quote ^= c
		return true
	}
	return false
}

// heredoc matches the start of a here-document as bash prints it. In 1<<n the shift follows no space.
var heredoc = lazy.Regexp(`^ <<-?['"]?([A-Za-z_][\w.-]*)`)

// function reports whether a line belongs to the open function, even if it looks like a variable. Bash
// indents a body, so where grep or sort has taken its end away, it ends before the next variable.
func (p *Parser) function(line string) bool {
	const maxHeredocs = 16 // as in bash
	line = strings.TrimRight(line, " \t\r")
	switch name, _ := cutName(line); {
	case len(p.heredocs) > 0 && p.quote == 0:
		if line == p.heredocs[0] {
			p.heredocs = p.heredocs[1:]
		}
		return true
	case line == "}", p.quote == 0 && name != "":
		*p = Parser{}
		return line == "}"
	}
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '\\' && p.quote != '\'':
			i++
		case p.toggles(line[i]), p.quote != 0:
		case strings.HasPrefix(line[i:], " <<") && len(p.heredocs) < maxHeredocs:
			if match := heredoc().FindStringSubmatch(line[i:]); match != nil {
				p.heredocs = append(p.heredocs, strings.Clone(match[1]))
			}
		}
	}
	return true
}
