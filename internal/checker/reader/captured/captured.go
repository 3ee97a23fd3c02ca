// Package captured reads environments that a program wrote down: the output of
// "env", "env -0" and "export -p", and the JSON of rocshmem-env.
package captured

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read returns the job of a process with the environment in f.
func Read(f textfile.File) (job.Job, error) {
	r := reader{file: f.Name, index: map[string]int{}}
	var err error
	switch text := lines(f); {
	case strings.Contains(text, "\x00"):
		err = r.nulSeparated(f.Text)
	case isJSON(text):
		err = r.document(text)
	case startsAsExports(text):
		err = r.exports(text)
	default:
		r.env(text)
	}
	if err != nil {
		return job.Job{}, err
	}
	launch := job.Launch{Label: "environment", Pos: r.pos(1), Vars: r.vars}
	return job.Job{Launches: []job.Launch{launch}, Aside: r.aside, Findings: r.found}, nil
}

// Recognize reports whether the content of f is clearly a captured environment,
// and not a script or a .env file that someone wrote.
func Recognize(f textfile.File) bool {
	switch text := lines(f); {
	case strings.Contains(text, "\x00"):
		r := reader{index: map[string]int{}}
		return r.nulSeparated(f.Text) == nil
	case isJSON(text):
		return isDocument(text)
	case startsAsExports(text):
		return isExports(text)
	default:
		return isEnv(text)
	}
}

// lines returns the text with LF for line ends. If only some lines end in CR,
// it belongs to their values.
func lines(f textfile.File) string {
	if n := strings.Count(f.Text, "\n"); n > 0 && n == strings.Count(f.Text, "\r\n") {
		return strings.TrimSuffix(f.Unix(), "\r")
	}
	return f.Text
}

type reader struct {
	file  string
	vars  []job.Var
	index map[string]int // into vars
	aside []job.Var
	found []finding.Finding
}

func (r *reader) pos(line int) finding.Pos { return finding.Pos{File: r.file, Line: line} }

func (r *reader) variable(name, text string, line int) job.Var {
	return job.Var{Name: name, Value: job.Value{Text: text, Pos: r.pos(line)}}
}

// set keeps a value that v replaces aside: the file may hold several dumps.
func (r *reader) set(v job.Var) {
	if !job.Relevant(v.Name) {
		return
	}
	i, ok := r.index[v.Name]
	if !ok {
		r.index[v.Name], r.vars = len(r.vars), append(r.vars, v)
		return
	}
	if r.vars[i].Text != v.Text {
		r.aside = append(r.aside, r.vars[i])
	}
	r.vars[i] = v
}

// stray reports the settings on a line that is not a variable.
func (r *reader) stray(text string, line int) {
	for _, word := range strings.FieldsFunc(text, func(c rune) bool { return !isNameRune(c) }) {
		if job.Relevant(word) {
			r.found = append(r.found, job.Unread(word, r.pos(line), "%s is on a line that is not a variable, so it is not checked", word))
		}
	}
}

func isNameRune(c rune) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// setByShell reports whether a variable is one that people do not write down.
func setByShell(name string) bool {
	return slices.Contains([]string{"_", "SHLVL", "PWD", "OLDPWD", "LS_COLORS", "SSH_CONNECTION"}, name) || strings.HasPrefix(name, "BASH_FUNC_")
}

// setByLogin reports whether a variable is in most environments, and in few
// files that people write.
func setByLogin(name string) bool {
	return slices.Contains([]string{"PATH", "HOME", "SHELL", "HOSTNAME", "LOGNAME", "TERM"}, name)
}

// evidence weighs the signs that a program wrote a list of variables.
type evidence int

func (e *evidence) add(name string) {
	switch {
	case setByShell(name):
		*e += 2
	case setByLogin(name):
		*e++
	}
}

func (e evidence) enough() bool { return e >= 2 }
