// Package dotenv reads .env files, as Compose does.
package dotenv

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read returns the job of a process that gets the variables of f.
func Read(f textfile.File) (job.Job, error) {
	file, err := Parse(f)
	if err != nil {
		return job.Job{}, err
	}
	launch := job.Launch{Label: "environment", Pos: finding.Pos{File: f.Name, Line: 1}, Vars: file.Env.Relevant(), Open: file.Open}
	j := job.Job{Launches: []job.Launch{launch}, Findings: file.Findings}
	j.SetAside(file.Env.History())
	return j, nil
}

// File is what a .env file says.
type File struct {
	Env      interpolate.Env // every variable, relevant or not
	Findings []finding.Finding
	Open     bool // it has a line that is not understood
}

// Parse reads f. Its errors and findings quote nothing of f, which may hold secrets.
func Parse(f textfile.File) (*File, error) { return Scope{}.Parse(f, &interpolate.Expander{}) }

// Scope is the variables that a file may refer to, other than its own. A lookup may be nil.
type Scope struct {
	// Compose means that the file is known to be for Compose, and for no shell.
	Compose bool
	Outer   interpolate.Lookup // these win over the file's own
	Earlier interpolate.Lookup // those of the files before it
}

// ParseRaw reads f in Compose's raw format, which has no quotes and no references.
func (s Scope) ParseRaw(f textfile.File) *File {
	r := reader{Scope: s, rest: f.Unix(), pos: finding.Pos{File: f.Name, Line: 1}}
	for r.rest != "" {
		pos := r.pos
		switch name, text, assigned := strings.Cut(strings.TrimLeft(r.line(), blank), "="); {
		case name == "" && !assigned, strings.HasPrefix(name, "#"):
		case name == "" || strings.ContainsAny(name, blank):
			r.notFollowed(pos)
		case assigned:
			r.Env.Set(job.Var{Name: name, Value: job.Value{Text: text, Pos: pos}})
		default:
			r.inherit(name, pos)
		}
	}
	return &r.File
}

// Parse reads f within a scope and a budget.
func (s Scope) Parse(f textfile.File, expander *interpolate.Expander) (*File, error) {
	r := reader{Scope: s, expander: expander, rest: f.Unix(), pos: finding.Pos{File: f.Name, Line: 1}}
	if i := strings.IndexByte(r.rest, 0); i >= 0 {
		r.skip(i)
		return nil, job.Errorf(r.pos, "has a NUL byte, so this is not a text file")
	}
	for r.rest != "" {
		if err := r.entry(); err != nil {
			return nil, err
		}
	}
	return &r.File, nil
}

type reader struct {
	File
	Scope
	rest     string
	pos      finding.Pos // of rest
	expander *interpolate.Expander
}

const blank = " \t\r\v\f\u00a0\ufeff"

func (r *reader) skip(n int) {
	r.pos.Line += strings.Count(r.rest[:n], "\n")
	r.rest = r.rest[n:]
}

// line takes what is left of the line.
func (r *reader) line() string {
	line, rest, _ := strings.Cut(r.rest, "\n")
	r.rest = rest
	r.pos.Line++
	return line
}

// entry reads one line, and those that its quotes span.
func (r *reader) entry() error {
	pos := r.pos
	r.rest = strings.TrimLeft(r.rest, blank)
	if r.rest == "" || r.rest[0] == '#' || r.rest[0] == '\n' {
		r.line()
		return nil
	}
	if after, ok := strings.CutPrefix(r.rest, "export"); ok && after != strings.TrimLeft(after, blank) {
		r.rest = strings.TrimLeft(after, blank)
	}
	name := r.rest[:span(r.rest, "_.-[]")]
	r.rest = strings.TrimLeft(r.rest[len(name):], blank)
	switch {
	case name != "" && (strings.HasPrefix(r.rest, "=") || strings.HasPrefix(r.rest, ": ")):
		r.skip(1)
		return r.assignment(name, pos)
	case name != "" && (r.rest == "" || r.rest[0] == '\n' || r.rest[0] == '#'):
		r.line()
		r.inherit(name, pos)
		return nil
	}
	r.line()
	r.notFollowed(pos)
	return nil
}

func (r *reader) notFollowed(pos finding.Pos) {
	if !r.Open {
		r.Findings = append(r.Findings, job.Unread("", pos, "this line is not NAME=value, so it and others like it are not followed"))
	}
	r.Open = true
}

// inherit takes a line that is only a name.
func (r *reader) inherit(name string, pos finding.Pos) {
	v, ok := r.lookup(name)
	if !ok {
		v = job.Var{Name: name, Unresolved: "takes its value from outside the file"}
	}
	if own, set := r.Env.Get(name); !set || own.Value != v.Value {
		v.Pos = pos
		r.Env.Set(v)
	}
}

func (r *reader) lookup(name string) (job.Var, bool) {
	for _, get := range [...]interpolate.Lookup{r.Outer, r.Env.Get, r.Earlier} {
		if get != nil {
			if v, ok := get(name); ok {
				return v, true
			}
		}
	}
	return job.Var{}, false
}

// assignment reads what follows the equals sign.
func (r *reader) assignment(name string, pos finding.Pos) (err error) {
	v, after := job.Var{Value: job.Value{Pos: pos}}, ""
	start := strings.TrimLeft(r.rest, blank)
	switch line, _, _ := strings.Cut(start, "\n"); {
	case start == "" || start[0] != '"' && start[0] != '\'':
		v.Text = r.unquoted(r.line())
		v, err = r.expand(v.Value, false)
	case closingQuote(line) != len(line)-1 && shellQuoted().MatchString(line):
		v.Text = strings.ReplaceAll(line[1:len(line)-1], `'\''`, "'")
		r.Findings = append(r.Findings, job.Unread("", pos, "this value is quoted for a shell, and Compose cannot read it; use double quotes"))
		r.line()
	default:
		end := closingQuote(start)
		if end < 0 {
			return job.Errorf(pos, "a quote is never closed")
		}
		r.rest, v.Text = start, start[1:end]
		r.skip(end + 1)
		after = strings.Trim(uncommented(" "+r.line()), blank)
		if start[0] == '"' {
			v, err = r.expand(v.Value, true)
		} else {
			v.Text = strings.ReplaceAll(v.Text, `\'`, `'`)
		}
	}
	if v.Name = name; after != "" {
		v.Unresolved = "has text after its closing quote, which programs read differently"
	}
	r.Env.Set(v)
	return err
}

// shellQuoted matches a shell's word in single quotes. The files that 6c51a14 wrote with
// "export --format env" hold such words, and must keep opening.
var shellQuoted = lazy.Compile(`^'[^']*'(\\''[^']*')*$`)

// closingQuote returns the index of the quote that closes s[0], or -1.
func closingQuote(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i
		}
	}
	return -1
}

// unquoted returns a value without its comment. To Compose, only a space within the
// value starts one, so "X= # none" is not empty.
func (r *reader) unquoted(line string) string {
	if r.Compose {
		line, _, _ = strings.Cut(strings.TrimLeft(line, blank), " #")
		return strings.TrimRight(line, blank)
	}
	return strings.Trim(uncommented(line), blank)
}

func uncommented(line string) string {
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, "\t#")
	return line
}

// span counts the letters, digits and bytes of extra with which s starts.
func span(s, extra string) int {
	for i := range len(s) {
		c := s[i]
		if (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && strings.IndexByte(extra, c) < 0 {
			return i
		}
	}
	return len(s)
}
