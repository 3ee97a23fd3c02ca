package captured

import (
	"bytes"
	"strings"
)

// Parser follows the lines that one process printed with "env" or "export -p". A value, or
// an exported function, may take several. The zero Parser takes the lines of either command.
type Parser struct {
	only     syntaxOf
	function *function // that the last line was within
	// statement is the start of a declaration whose quote is still open.
	statement []byte
	quote     byte
}

type syntaxOf uint8

const (
	either syntaxOf = iota
	env
	exports
)

// Kind is what a line is to a Parser.
type Kind uint8

// The kinds.
const (
	Other    Kind = iota // more of the value before it, or other output
	Variable             // a variable, or the end of one
	Inside               // a part of a function, or of a declaration that goes on
)

// maxValue is the longest that Linux passes on.
const maxValue = 128 << 10

// Line takes the next line. For a Variable it returns the name and the value, which may be parts of the line.
func (p *Parser) Line(line []byte) (kind Kind, name, value []byte) {
	if p.function != nil {
		taken := p.function.takes(line)
		if p.function.closed {
			p.function = nil
		}
		if taken {
			return Inside, nil, nil
		}
	}
	if p.statement != nil {
		return p.goOn(line)
	}
	if name = nameOf(line); name != nil && p.only != exports {
		value = line[len(name)+1:]
		if bytes.HasPrefix(value, []byte("() {")) {
			p.function = openFunction(value)
		}
		return Variable, name, value
	}
	if rest, ok := cutKeyword(line); ok && p.only != env {
		return p.declaration(rest)
	}
	if _, rest, _ := bytes.Cut(line, []byte(" ")); p.only != env && string(bytes.TrimSpace(rest)) == "()" {
		p.function = &function{} // as "export -f" prints it
		return Inside, nil, nil
	}
	return Other, nil, nil
}

// Open reports whether the next line may be Inside.
func (p *Parser) Open() bool { return p.function != nil || p.statement != nil }

// inName has the bytes of names, which may hold more than a shell allows, as BASH_FUNC_module%% does.
var inName = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || strings.ContainsRune("0123456789_%().:+-/", rune(c))
	}
	return table
}()

// nameOf returns the name that a line of env assigns to, or nil.
func nameOf(line []byte) []byte {
	for i, c := range line {
		if c == '=' && i > 0 {
			return line[:i]
		}
		if !inName[c] {
			break
		}
	}
	return nil
}
