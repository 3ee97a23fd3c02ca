package captured

import (
	"bytes"
	"regexp"
)

// function follows the body of a shell function in the output of env. A line of the body is no
// variable, even where it looks like one. A parser cannot do this: grep may have removed any line.
type function struct {
	quote    byte     // of a string that is still open
	heredocs []string // the words that end the here-documents to come
	closed   bool
}

func openFunction(firstLine []byte) *function {
	f := &function{}
	f.scan(firstLine)
	return f
}

// takes reports whether the next line belongs to the function. Bash indents a body, so where
// grep or sort has taken its end away, it ends before the next variable.
func (f *function) takes(line []byte) bool {
	switch {
	case len(f.heredocs) > 0 && f.quote == 0:
		if string(line) == f.heredocs[0] {
			f.heredocs = f.heredocs[1:]
		}
	case string(line) == "}":
		f.closed = true
	case f.quote == 0 && nameOf(line) != nil:
		f.closed = true
		return false
	default:
		f.scan(line)
	}
	return true
}

// heredoc matches the start of a here-document as bash prints it.
var heredoc = regexp.MustCompile(`^<<-?['"]?([A-Za-z_][\w.-]*)`)

func (f *function) scan(line []byte) {
	const maxHeredocs = 16                           // as in bash
	arithmetic := bytes.Contains(line, []byte("((")) // where 1<<n is a shift
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && f.quote != '\'':
			i++
		case f.quote != 0:
			if c == f.quote {
				f.quote = 0
			}
		case c == '"' || c == '\'':
			f.quote = c
		case c == '<' && i > 0 && (line[i-1] == ' ' || '0' <= line[i-1] && line[i-1] <= '9' && !arithmetic):
			if match := heredoc.FindSubmatch(line[i:]); match != nil && len(f.heredocs) < maxHeredocs {
				f.heredocs = append(f.heredocs, string(match[1]))
			}
		}
	}
}
