// Package shell works out what a script's commands would get, without running any.
//
// It interprets the script over values that may be unknown, or one of several.
// Where a condition cannot be decided it follows both ways and joins the results.
// Its only access to the machine is to read the files that the script sources.
package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Past these limits a script is refused.
const (
	maxNesting   = 500     // of syntax, and of calls and launchers
	maxValueSize = 1 << 20 // Linux passes on no variable over 128 KiB
	maxPieces    = 1 << 16
	baseWork     = 1_000_000
	workPerByte  = 100
	parseCost    = 200
)

// Past these, a value becomes unresolved.
const (
	maxValues       = 32   // that one variable may have
	maxCombinations = 64   // of values, for one command
	maxUnrolled     = 256  // rounds of a loop
	maxEdited       = 1024 // bytes of a pattern or its subject
)

// reader is what all shells of one script share.
type reader struct {
	work, budget, depth int
	tree                *textfile.Tree

	launches   []launch
	aside      []job.Var
	findings   []finding.Finding
	unexported []stranded
	names      []string // the relevant ones so far
	functions  []function
	containers map[string]*environ // by --name
	assigned   []stranded          // every exported value, wherever it went
	lostAt     []deferred
	saving     bool // output goes to what may be run later
	inSlurm    bool
	// ghost is true for code that control never reaches. Its values are checked,
	// since a caller or another run may reach it, but it launches nothing.
	ghost bool

	relevance, used, including map[string]bool
	read, delivered            map[placed]bool
	setApart                   map[asideKey]bool
	reported                   map[string]bool
	visited                    map[*syntax.Stmt]bool
	active                     map[*syntax.Stmt]int
}

// shell is one shell process.
type shell struct {
	*reader
	state
	route
	parent   *shell
	src      *source
	sources  []*source // all that it has run
	status   truth
	chooser  *chooser
	soft     bool // the command in hand has used a soft value
	frames   []frame
	locals   map[string]*variable // what the function in hand must restore
	bareName placed               // the last name that was exported without a value
}

func newShell(src *source, size int) *shell {
	r := &reader{
		budget: baseWork + workPerByte*size, containers: map[string]*environ{},
		relevance: map[string]bool{}, used: map[string]bool{}, including: map[string]bool{src.name: true},
		read: map[placed]bool{}, delivered: map[placed]bool{}, setApart: map[asideKey]bool{},
		reported: map[string]bool{}, visited: map[*syntax.Stmt]bool{}, active: map[*syntax.Stmt]int{},
	}
	s := (&shell{reader: r, src: src}).child(command{})
	s.parent = nil
	return s
}

func (s *shell) child(cmd command) *shell {
	return &shell{reader: s.reader, state: state{vars: map[string]*variable{}, outer: cmd.env}, route: cmd.route, parent: s, src: s.src, chooser: &chooser{}}
}

// Read returns the launches of a script. One that launches nothing, such as a file
// to be sourced, has the environment at its end for its launch.
func Read(f textfile.File) (j job.Job, err error) {
	src, err := fileSource(f.Name, f.Text)
	if first, _, _ := strings.Cut(f.Text, "\n"); err != nil && (strings.Contains(first, "csh") || strings.Contains(first, "fish")) {
		err = fmt.Errorf("%w; only the syntax of bash and sh is understood", err)
	}
	if err != nil {
		return job.Job{}, err
	}
	defer catch(&err)
	s := newShell(src, len(f.Text))
	s.tree = f.Tree
	s.saved(f, src)
	s.within("return", "depends on where the script returns", func() { s.runSource(src) })
	s.end(finding.Pos{File: f.Name, Line: strings.Count(strings.TrimRight(src.code, "\n"), "\n") + 1})
	s.finish()
	return s.result(), nil
}

// Command returns the launches of one command, such as a container's, that starts
// with the variables env. These are all that are known, not only the relevant
// ones. The command may be "bash -c SCRIPT". An argument's Name is not used, and
// its Pos is where its text starts. If the command launches nothing, the result
// has no launches.
func Command(argv, env []job.Var) (j job.Job, err error) {
	if len(argv) == 0 {
		return job.Job{}, nil
	}
	defer catch(&err)
	cmd, size := command{pos: argv[0].Pos}, 0
	for _, arg := range argv {
		cmd.args, size = append(cmd.args, importText(arg)), size+len(arg.Text)
	}
	s := newShell(&source{name: cmd.pos.File}, size)
	for _, v := range env {
		s.relevant(v.Name)
		s.put(v.Name, importVar(v))
	}
	cmd.env = &environ{shell: s}
	s.each(func() { s.start(cmd) })
	return s.result(), nil
}

func importText(v job.Var) text {
	if v.Unresolved != "" {
		return unknown(v.Unresolved, v.Pos)
	}
	return literal(strings.ReplaceAll(v.Text, hole, ""), v.Pos)
}

func importVar(v job.Var) *variable {
	out := &variable{values: []value{scalar(importText(v), v.Pos)}, why: v.Unresolved}
	for _, m := range v.Maybe {
		out.values = append(out.values, scalar(importText(job.Var{Value: m}), m.Pos))
	}
	for i := range out.values {
		out.values[i].exported = true
	}
	return out
}

// refusal unwinds the interpreter when a limit is passed.
type refusal struct{ error }

func (r *reader) refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case refusal:
		*err = p.error
	default:
		panic(p)
	}
}

func (s *shell) spend(work int) {
	if s.work += work; s.work > s.budget {
		s.refuse("%s: its loops, calls or expansions take more steps than the limit of %d", s.src.name, s.budget)
	}
}

// weary tells loops to stop unrolling while there is still work to spare.
func (r *reader) weary() bool { return r.work > r.budget/4 }

// nest counts one level, until the function that it returns is called.
func (r *reader) nest(pos finding.Pos) func() {
	if r.depth++; r.depth > maxNesting {
		r.refuse("%v: %w", pos, errNesting)
	}
	return func() { r.depth-- }
}

func (s *shell) enter(src *source) func() {
	outer, leave := s.src, s.nest(finding.Pos{File: src.name})
	s.src = src
	return func() {
		s.src = outer
		leave()
	}
}

func (s *shell) at(n syntax.Node) finding.Pos { return s.src.at(n.Pos()) }

func (s *shell) runSource(src *source) {
	defer s.enter(src)()
	if len(s.sources) == 0 {
		s.directives(src)
	}
	s.sources = append(s.sources, src)
	s.statements(src.tree.Stmts)
}

// saved reports a way of saving a file that a shell chokes on.
func (s *shell) saved(f textfile.File, src *source) {
	if f.Mark != "" {
		s.report(finding.Warning, finding.Suspicious, placed{pos: finding.Pos{File: f.Name, Line: 1}}, "",
			"the script has a byte-order mark or is UTF-16, which a shell cannot read; save it as plain UTF-8")
	}
	if src.crlf != nil {
		before, _, _ := strings.Cut(f.Text, "\r\n")
		s.report(finding.Warning, finding.Suspicious, placed{pos: finding.Pos{File: f.Name, Line: strings.Count(before, "\n") + 1}}, "",
			"lines end in CRLF: a shell keeps each carriage return in the value or command before it, and sbatch refuses the file; run dos2unix on it")
	}
}

// result marks which launches are minor.
func (r *reader) result() job.Job {
	anySure := slices.ContainsFunc(r.launches, func(l launch) bool { return l.sure })
	for _, d := range r.lostAt {
		if !r.delivered[d.at] {
			r.add(d.finding)
		}
	}
	r.undelivered(anySure)
	for _, u := range r.unexported {
		name := u.at.name
		if r.delivered[u.at] || !isSetting(name) && (r.used[name] || config.Identify(name).Current == "") {
			continue
		}
		if isSetting(name) {
			r.report(finding.Warning, finding.NotForwarded, u.at, "export "+name, "%s is assigned but not exported, so it does not reach the job", name)
		}
		u.exported = true
		r.setAside(name, only(u.value))
	}
	j := job.Job{Aside: r.aside, Findings: r.findings}
	var launched *launch // the last by a launcher
	for i, l := range r.launches {
		if next := i + 1; next < len(r.launches) && r.launches[next].Pos == l.Pos && r.launches[next].Label == l.Label && slices.EqualFunc(r.launches[next].Vars, l.Vars, sameVar) {
			continue // a loop's next round is the same
		}
		l.Minor = anySure && !l.sure
		if l.via != "" {
			launched = &r.launches[i]
		} else if launched != nil && !slices.ContainsFunc(l.Vars, func(v job.Var) bool { return v.Pos.File == l.Pos.File && v.Pos.Line > launched.Pos.Line }) {
			l.Minor = true // nothing was set for it: it deals with the results
		}
		j.Launches = append(j.Launches, l.Launch)
	}
	return j
}
