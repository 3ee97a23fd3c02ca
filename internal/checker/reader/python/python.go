// Package python reads what a Python program puts in its environment. It follows
// constants and dicts from top to bottom, and runs nothing.
package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// maxSteps bounds the time and the memory that a file may cost.
const maxSteps = 3_000_000

// Read returns a launch for the program's own environment, and one for each
// copy of it that has settings of its own.
func Read(f textfile.File) (job.Job, error) {
	source, rebound := strings.ReplaceAll(f.Unix(), "\r", "\n"), map[string]bool{}
	r := follow(f.Name, source, rebound)
	if r.err == nil && len(rebound) > 0 && len(r.writes) > 0 {
		r = follow(f.Name, source, rebound) // now it is known which names change later
	}
	j := r.job()
	if r.err != nil {
		return job.Job{}, r.err
	}
	j.Claims = r.claims(source)
	return j, nil
}

func follow(file, source string, rebound map[string]bool) *reader {
	r := &reader{
		lexer:   lexer{file: file, rest: source, size: len(source), line: 1},
		steps:   maxSteps,
		blocks:  []*block{{indent: -1}},
		names:   map[string]*binding{},
		global:  map[string]string{},
		rebound: rebound,
		environ: &dict{environment: true}, process: &dict{environment: true, line: 1},
		used: map[int]bool{}, stored: map[int]bool{}, spliced: map[int]bool{},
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
	return r
}

type reader struct {
	lexer
	at    int // the line being evaluated
	steps int // left
	depth int

	blocks []*block
	branch string // why the code in hand may not run; empty if it does
	quiet  bool   // its strings are only shown
	names  map[string]*binding
	hidden bool // a comprehension or a lambda may hide its names
	// global holds the names that a function changes. It may be called after any other change.
	global map[string]string
	// rebound holds the names that change after a function or a loop has read them.
	rebound map[string]bool

	// shown holds the strings that are mere text. The rest hold the origins of names:
	// those that are looked up, given a value, and made part of a longer string.
	shown                 []mention.Span
	used, stored, spliced map[int]bool

	environ, process *dict
	changed          []*dict
	writes           []write
	launches         []job.Launch
	starts           []start
	found            []finding.Finding
}

// write is a value that was given to a setting's name in some dict.
type write struct {
	job.Var
	to            *dict
	scope, repeat *block
	after         int // how many starts precede it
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
		if v.kind == integer && !d.environment {
			v.kind = str // whatever takes it from here must spell it
		}
		r.writes = append(r.writes, write{r.variable(name, v), d, r.top().scope, r.top().repeat, len(r.starts)})
	}
}

func (r *reader) variable(name string, v value) job.Var {
	out := job.Var{Name: name, Value: job.Value{Pos: r.pos(v.line)}}
	switch {
	case v.kind == str:
		out.Text = v.text
		r.spend(len(v.text) / 16)
		return out
	case v.kind != unknown && v.kind != imported:
		out.Unresolved = "is not a string"
	default:
		out.Unresolved, out.Tail = v.why(), v.known().tail
	}
	out.Checked = v.isComplete() && !slices.ContainsFunc(v.choices(), func(choice value) bool {
		return choice.kind == inherited && choice.text != name
	})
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
	launch := job.Launch{Label: strings.TrimPrefix(label, "."), Pos: r.pos(line), Open: d.open}
	for _, key := range d.keys {
		if v, ok := d.at(key); ok && job.Relevant(key) {
			launch.Vars = append(launch.Vars, r.variable(key, v))
		}
	}
	r.launches, d.passed = append(r.launches, launch), true
}

func (r *reader) job() job.Job {
	var unpassed []int // into launches
	first := len(r.launches)
	r.launch(r.process, "os.environ", r.process.line)
	for _, d := range r.changed {
		if d.environment && !d.passed && d != r.environ {
			// A file that starts nothing and ends with the copy leaves it to what imports it.
			if leaves := len(r.starts) == 0 && d.scope == nil && r.at <= d.line; !d.shared && !leaves {
				unpassed = append(unpassed, len(r.launches))
			}
			r.launch(d, "copy of os.environ", d.line)
		}
	}
	if r.err != nil {
		return job.Job{}
	}
	missed := append(r.unpassed(unpassed), r.late(first)...)
	for _, m := range missed {
		r.found = append(r.found, job.Unread(m.Name, m.Pos, "%s may not reach the job: it %s", m.Name, m.why))
	}
	own := slices.IndexFunc(r.launches, func(l job.Launch) bool { return l.Label == "os.environ" })
	if own >= 0 {
		r.launches[own].Minor = !r.process.changed && len(r.launches) > 1
	}
	slices.SortStableFunc(r.launches, func(a, b job.Launch) int { return a.Pos.Line - b.Pos.Line })
	j := job.Job{Launches: r.launches, Findings: finding.Tidy(r.found)}
	var written []job.Var
	for _, w := range r.writes {
		written = append(written, w.Var)
	}
	j.SetAside(written)
	for _, m := range missed {
		m.doubt()
	}
	r.doubtLaunches(j.Launches)
	return j
}

// doubtLaunches gives a launch with computed names the settings of the dicts that
// are not seen to become an environment, since those may be where they come from.
func (r *reader) doubtLaunches(launches []job.Launch) {
	var stray job.Launch
	for _, w := range r.writes {
		if !w.to.environment && !w.to.passed && job.IsSetting(w.Name) {
			stray.Set(job.Var{Name: w.Name, Value: job.Value{Pos: w.Pos}, Unresolved: "may reach the environment under a computed name", Checked: true})
		}
	}
	for i := range launches {
		for _, v := range stray.Vars {
			if _, has := launches[i].Get(v.Name); !has && launches[i].Open && r.spend(1) {
				launches[i].Set(v)
			}
		}
	}
}
