// Package python reads what a Python program puts in its environment. It follows
// constants and dicts from top to bottom, and runs nothing.
package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// A file may cost this many steps, and one more for each of its bytes.
const maxSteps = 2_000_000

// Read returns a launch for the program's own environment, and one for each
// copy of it that has settings of its own.
func Read(f textfile.File) (job.Job, error) {
	r := reader{
		lexer:   lexer{file: f.Name, rest: strings.ReplaceAll(f.Unix(), "\r", "\n"), line: 1},
		steps:   maxSteps + len(f.Text),
		blocks:  []*block{{indent: -1}},
		names:   map[string]*binding{},
		global:  map[string]string{},
		environ: &dict{environment: true}, process: &dict{environment: true, line: 1},
		setLater: map[string]string{},
	}
	if i := strings.IndexByte(r.rest, 0); i >= 0 {
		r.take(i)
		r.fail(r.line, "has a NUL byte, so this is not a text file")
	}
	for r.rest != "" {
		if indent, tokens := r.lexer.logicalLine(); len(tokens) > 0 && r.err == nil {
			r.logicalLine(indent, tokens)
		}
	}
	j := r.job()
	if r.err != nil {
		return job.Job{}, r.err
	}
	return j, nil
}

type reader struct {
	lexer
	at    int // the line being evaluated
	steps int // left
	depth int

	blocks     []*block
	inFunction int
	branch     string // why the code in hand may not run; empty if it does
	quiet      bool   // its strings are only shown
	names      map[string]*binding
	// global and setLater hold the names and the environment's keys that a
	// function changes. It may be called after any other change.
	global, setLater map[string]string

	environ, process *dict
	changed          []*dict
	writes           []write
	mentions         []*mention
	launches         []job.Launch
	found            []finding.Finding
}

// write is a value that was given to a setting's name in some dict.
type write struct {
	job.Var
	to *dict
}

func (r *reader) pos(line int) finding.Pos { return finding.Pos{File: r.file, Line: line} }

// spend counts work that the size of the file does not bound.
func (r *reader) spend(steps int) bool {
	if r.steps -= steps; r.steps < 0 {
		r.fail(r.at, "its strings and dicts grow past the limit of %d steps", maxSteps)
	}
	return r.err == nil
}

// enter reports whether an expression may nest deeper. If so, leave must follow.
func (r *reader) enter() bool {
	if r.depth >= 3*maxDepth {
		r.fail(r.at, "an expression nests deeper than the limit of %d", maxDepth)
	}
	if r.err != nil {
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

func (r *reader) write(d *dict, name string, v value) {
	if job.Relevant(name) && r.spend(1+len(v.choices())) {
		r.writes = append(r.writes, write{r.variable(name, v), d})
	}
}

func (r *reader) variable(name string, v value) job.Var {
	out := job.Var{Name: name, Value: job.Value{Pos: r.pos(v.line)}}
	switch {
	case v.kind == str:
		out.Text = v.text
		r.spend(len(v.text) / 16)
		return out
	case v.isScalar():
		out.Unresolved = "is not a string"
	default:
		out.Unresolved = v.why()
	}
	for _, choice := range v.choices() {
		if (choice.kind == str || choice.kind == integer) && r.spend(1+len(choice.text)/16) {
			out.Maybe = append(out.Maybe, job.Value{Text: choice.text, Pos: r.pos(choice.line)})
		}
	}
	return out
}

func (r *reader) launch(d *dict, label string, line int) {
	if !r.spend(len(d.keys)) {
		return
	}
	launch := job.Launch{Label: strings.TrimPrefix(label, "."), Pos: r.pos(line)}
	for _, key := range d.keys {
		if v, ok := d.values[key]; ok && job.Relevant(key) {
			launch.Vars = append(launch.Vars, r.variable(key, v))
		}
	}
	if d.open {
		r.found = append(r.found, job.Unread("", launch.Pos, "some names in this environment are computed, so they are not checked"))
	}
	r.launches, d.passed = append(r.launches, launch), true
}

func (r *reader) job() job.Job {
	r.launch(r.process, "os.environ", r.process.line)
	for _, d := range r.changed {
		if d.environment && !d.passed && d != r.environ {
			r.launch(d, "copy of os.environ", d.line)
		}
	}
	own := slices.IndexFunc(r.launches, func(l job.Launch) bool { return l.Label == "os.environ" })
	if own >= 0 {
		r.launches[own].Minor = !r.process.changed && len(r.launches) > 1
	}
	slices.SortStableFunc(r.launches, func(a, b job.Launch) int { return a.Pos.Line - b.Pos.Line })
	r.reportMentions()
	return job.Job{Launches: r.launches, Aside: r.aside(), Findings: finding.Tidy(r.found)}
}

// aside returns the writes that no launch has: those that were replaced, and
// those to a dict that is not seen to become an environment.
func (r *reader) aside() []job.Var {
	type named struct {
		name string
		job.Value
	}
	launched := map[named]bool{}
	for _, launch := range r.launches {
		for _, v := range launch.Vars {
			launched[named{v.Name, v.Value}] = true
			for _, maybe := range v.Maybe {
				launched[named{v.Name, maybe}] = true
			}
		}
	}
	var aside []job.Var
	for _, w := range r.writes {
		missing := func(v job.Value) bool { return !launched[named{w.Name, v}] }
		if (len(w.Maybe) > 0 || !missing(w.Value)) && !slices.ContainsFunc(w.Maybe, missing) {
			continue
		}
		if w.Unresolved == "" && !w.to.environment {
			w.Unresolved, w.Maybe, w.Text = "is not seen to reach the environment", []job.Value{w.Value}, ""
		}
		aside = append(aside, w.Var)
	}
	return aside
}
