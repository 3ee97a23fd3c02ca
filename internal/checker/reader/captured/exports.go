package captured

import (
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// cutKeyword removes "export " or "declare -x ", with any further options.
func cutKeyword(s string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(s, "export ")
	exported := ok
	if !ok && (strings.HasPrefix(s, "declare ") || strings.HasPrefix(s, "typeset ")) {
		rest = s[len("declare "):]
	}
	for strings.HasPrefix(rest, "-") {
		end := strings.IndexAny(rest, " \n")
		if end < 0 || rest[end] != ' ' {
			return s, false
		}
		exported, rest = exported || strings.Contains(rest[:end], "x"), rest[end+1:]
	}
	return rest, exported
}

func startsAsExports(text string) bool {
	_, ok := cutKeyword(strings.TrimSpace(text))
	return ok
}

// declaration is one statement of the output of "export -p".
type declaration struct {
	name, text string
	line       int
	valued     bool
	// plain is false for what a shell would not print: an expansion, an array or
	// a second word.
	plain bool
}

// declarations calls other with each line that is not a declaration or blank.
func (r *reader) declarations(text string, other func(text string, line int)) ([]declaration, error) {
	var all []declaration
	for line := 1; text != ""; {
		rest, ok := cutKeyword(strings.TrimLeft(text, " \t"))
		if !ok {
			var first string
			if first, text, _ = strings.Cut(text, "\n"); strings.TrimSpace(first) != "" {
				other(first, line)
			}
			line++
			continue
		}
		d := declaration{line: line}
		rest, closed := d.scan(rest)
		if !closed {
			return nil, job.Errorf(r.pos(line), "a quote is never closed")
		}
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		all, text = append(all, d), rest
	}
	return all, nil
}

// scan reads NAME=value, up to the first line end outside quotes.
func (d *declaration) scan(s string) (rest string, closed bool) {
	var b strings.Builder
	d.plain, closed = true, true
	for closed && s != "" && s[0] != '\n' {
		switch {
		case s[0] == '\'':
			var text string
			text, s, closed = strings.Cut(s[1:], "'")
			b.WriteString(text)
		case s[0] == '"':
			s, closed = d.doubleQuoted(&b, s[1:])
		case strings.HasPrefix(s, "$'"):
			s, closed = dollarQuoted(&b, s[2:])
		case s[0] == '\\' && len(s) > 1:
			b.WriteByte(s[1])
			s = s[2:]
		default:
			d.plain = d.plain && !strings.ContainsAny(s[:1], "$`; \t(")
			b.WriteByte(s[0])
			s = s[1:]
		}
	}
	d.name, d.text, d.valued = strings.Cut(b.String(), "=")
	return strings.TrimPrefix(s, "\n"), closed
}

func (d *declaration) doubleQuoted(b *strings.Builder, s string) (rest string, closed bool) {
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '"':
			return s[i+1:], true
		case s[i] == '\\' && i+1 < len(s) && strings.IndexByte("\"\\$`", s[i+1]) >= 0:
			i++
		case s[i] == '$' || s[i] == '`':
			d.plain = false
		}
		b.WriteByte(s[i])
	}
	return "", false
}

func dollarQuoted(b *strings.Builder, s string) (rest string, closed bool) {
	for s != "" && s[0] != '\'' {
		char, multibyte, tail, err := strconv.UnquoteChar(s, '\'')
		switch {
		case strings.HasPrefix(s, `\E`) || strings.HasPrefix(s, `\e`):
			b.WriteByte('\x1b')
			tail = s[2:]
		case strings.HasPrefix(s, `\C-`) && len(s) > 3: // as zsh writes a control character
			b.WriteByte(s[3] & 0x1f)
			tail = s[4:]
		case s[0] != '\\' || err != nil:
			b.WriteByte(s[0])
			tail = s[1:]
		case multibyte:
			b.WriteRune(char)
		default:
			b.WriteByte(byte(char))
		}
		s = tail
	}
	return strings.CutPrefix(s, "'")
}

// exports reads the output of "export -p".
func (r *reader) exports(text string) error {
	all, err := r.declarations(text, func(text string, line int) {
		if !strings.HasPrefix(strings.TrimSpace(text), "#") {
			r.stray(text, line)
		}
	})
	for _, d := range all {
		switch {
		case !d.plain:
			r.stray(d.name+" "+d.text, d.line)
		case d.valued:
			r.set(r.variable(d.name, d.text, d.line))
		}
	}
	return err
}

// isExports leaves all that could be a script to the shell's reader.
func isExports(text string) bool {
	var r reader
	pure := true
	all, err := r.declarations(text, func(string, int) { pure = false })
	var signs evidence
	for _, d := range all {
		signs.add(d.name)
		// An array, or zsh's tied PATH, is not plain and yet is printed.
		pure = pure && (d.plain || strings.HasPrefix(d.text, "("))
	}
	return err == nil && pure && (signs.enough() || strings.HasPrefix(strings.TrimSpace(text), "declare "))
}

// Declaration reads one statement of the output of "export -p", and returns it as env
// would have printed it, or "" if a shell did not print it. It is not closed if it
// ends within quotes.
func Declaration(statement string) (assignment string, closed bool) {
	rest, ok := cutKeyword(statement)
	if !ok {
		return "", true
	}
	var d declaration
	if _, closed = d.scan(strings.TrimRight(rest, " \t\r")); !closed || !d.plain || !d.valued {
		return "", closed
	}
	return d.name + "=" + d.text, true
}
