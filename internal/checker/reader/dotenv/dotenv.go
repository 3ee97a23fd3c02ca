// Package dotenv reads .env files, as Compose does.
package dotenv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read returns the job of a process that gets the variables of f.
func Read(f textfile.File) (job.Job, error) {
	vars, found, err := Vars(f)
	if err != nil {
		return job.Job{}, err
	}
	vars = slices.DeleteFunc(vars, func(v job.Var) bool { return !job.Relevant(v.Name) })
	launch := job.Launch{Label: "environment", Pos: finding.Pos{File: f.Name, Line: 1}, Vars: vars}
	return job.Job{Launches: []job.Launch{launch}, Findings: found}, nil
}

// Vars returns every variable of f, relevant or not, each once and with its
// last value.
func Vars(f textfile.File) ([]job.Var, []finding.Finding, error) {
	r := reader{rest: f.Unix(), pos: finding.Pos{File: f.Name, Line: 1}}
	if i := strings.IndexByte(r.rest, 0); i >= 0 {
		r.skip(i)
		return nil, nil, fmt.Errorf("%s: has a NUL byte, so this is not a text file", r.pos)
	}
	for r.rest != "" {
		pos := r.pos
		if err := r.entry(); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", pos, err)
		}
	}
	return r.env.All(), r.found, nil
}

type reader struct {
	rest     string
	pos      finding.Pos // of rest
	env      interpolate.Env
	found    []finding.Finding
	expander interpolate.Expander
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
		return r.assignment(job.Var{Name: name, Value: job.Value{Pos: pos}})
	case name != "" && (r.rest == "" || r.rest[0] == '\n' || r.rest[0] == '#'):
		r.line()
		if _, ok := r.env.Get(name); !ok {
			r.env.Set(job.Var{Name: name, Value: job.Value{Pos: pos}, Unresolved: "takes its value from outside the file"})
		}
		return nil
	}
	line := strings.TrimSpace(name + " " + uncommented(r.line()))
	names := settings(line)
	if len(names) == 0 {
		r.found = append(r.found, job.Unread("", pos, "%.60q is not NAME=value, so it is not read", line))
	}
	for _, name := range names {
		r.found = append(r.found, job.Unread(name, pos, "%s is on a line that is not NAME=value, so it is not checked", name))
	}
	return nil
}

// assignment reads what follows the equals sign.
func (r *reader) assignment(v job.Var) error {
	var raw, after string
	var mark byte
	if start := strings.TrimLeft(r.rest, blank); start != "" && (start[0] == '"' || start[0] == '\'') {
		mark, r.rest = start[0], start
		end := closingQuote(start)
		if end < 0 {
			return fmt.Errorf("the quote in the value of %s is never closed", v.Name)
		}
		raw = start[1:end]
		r.skip(end + 1)
		after = strings.Trim(uncommented(" "+r.line()), blank)
	} else {
		raw = strings.Trim(uncommented(r.line()), blank)
	}
	if mark == '\'' {
		v.Text = strings.ReplaceAll(raw, `\'`, `'`)
	} else {
		var err error
		if v.Text, v.Unresolved, err = r.expand(raw, mark == '"'); err != nil {
			return err
		}
	}
	if after != "" {
		v.Unresolved = "has text after its closing quote, which programs read differently"
	}
	r.env.Set(v)
	for _, word := range strings.Fields(raw + " " + after) {
		r.noteInside(word, v)
	}
	return nil
}

// noteInside reports a NAME=value that is a word of v's value.
func (r *reader) noteInside(word string, v job.Var) {
	end := strings.LastIndexByte(word, '=')
	for _, name := range settings(word[:max(end, 0)]) {
		r.found = append(r.found, job.Unread(name, v.Pos, "%s is inside the value of %.60s, so it is not checked", name, v.Name))
	}
}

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

// settings returns the relevant names among the words of s.
func settings(s string) []string {
	var names []string
	for s != "" {
		n := span(s, "_")
		if job.Relevant(s[:n]) {
			names = append(names, s[:n])
		}
		s = s[max(n, 1):]
	}
	return names
}
