package captured

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Function follows the body of a shell function in the output of env. A line of
// the body is no variable, even where it looks like one.
type Function struct {
	quote    byte     // of a string that is still open
	heredocs []string // the words that end the here-documents to come
	closed   bool
}

// OpenFunction returns the function that a variable's value starts, or nil.
func OpenFunction(value string) *Function {
	if !strings.HasPrefix(value, "() {") {
		return nil
	}
	f := &Function{}
	f.scan(value)
	return f
}

// Takes reports whether the next line belongs to the function. Bash indents a body,
// so where grep or sort has taken its end away, it ends before the next variable.
func (f *Function) Takes(line string) bool {
	switch _, _, variable := pair(line); {
	case f.closed:
		return false
	case len(f.heredocs) > 0 && f.quote == 0:
		if line == f.heredocs[0] {
			f.heredocs = f.heredocs[1:]
		}
	case line == "}":
		f.closed = true
	case variable && f.quote == 0:
		f.closed = true
		return false
	default:
		f.scan(line)
	}
	return true
}

// Closed reports whether the function's end was seen.
func (f *Function) Closed() bool { return f.closed }

// heredoc matches the start of a here-document as bash prints it.
var heredoc = lazy.Compile(`^<<-?['"]?([A-Za-z_][\w.-]*)`)

func (f *Function) scan(line string) {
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
		case c == '<' && i > 0 && (line[i-1] == ' ' || '0' <= line[i-1] && line[i-1] <= '9' && !strings.Contains(line, "((")):
			if match := heredoc().FindStringSubmatch(line[i:]); match != nil {
				f.heredocs = append(f.heredocs, match[1])
			}
		}
	}
}
