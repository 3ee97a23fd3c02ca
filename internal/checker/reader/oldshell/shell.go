// Package shell works out what a script's commands would get, without running any.
//
// It interprets the script over values that may be unknown, or one of several.
// Where a condition cannot be decided it follows both ways and joins the results.
// Its only access to the machine is to read the files that the script names.
package shell

import (
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// reader is what all shells of one script share.
type reader struct {
	budget
	record
	tree       *textfile.Tree
	main       string             // the name of the script
	parsed     map[string]*source // by the name of the file
	including  map[string]bool
	found      map[string]string     // the file for each path from the starting folder, or ""
	root       func() (string, bool) // of the script's repository
	functions  []*function
	containers map[string]launcher.Env // by --name
	inSlurm    bool
	filtered   int  // when a launcher last dropped the environment
	carries    bool // the unknown words of the launcher in hand may hold the environment
	// inexact means that an option has changed how patterns match or pipelines end.
	inexact   bool
	rewritten map[string]int // how often the script has written to a file of each base name

	visited map[*syntax.Stmt]bool
	// blunt holds the commands that are too costly to try with each value.
	blunt map[syntax.Node]bool
	// written holds what each loop has been seen to assign.
	written map[syntax.Node]map[string]value
	// doubt is about the last code that ran unread, and clock orders values against it.
	doubt doubt
	clock int
	exits int // that control has reached
}

// shell is one shell process.
type shell struct {
	*reader
	state
	route
	parent  *shell
	script  string // its $0, if that is a file
	src     *source
	status  truth
	chooser *chooser
	traits  // of the values that the command in hand has used
	out     sink
	frames  []frame
	locals  map[string]*variable // what the function in hand must restore
	defined []*function
	// rehearsing means that a statement which began dry is running.
	rehearsing bool
	atExit     map[string]*variable // the settings at the last exit
	bareName   job.Claim            // the last name that was exported without a value
}

func newShell(src *source, tree *textfile.Tree) *shell {
	r := &reader{
		record: newRecord(), tree: tree, main: src.name, parsed: map[string]*source{}, including: map[string]bool{src.name: true},
		rewritten: map[string]int{}, found: map[string]string{}, root: sync.OnceValues(func() (string, bool) { return tree.Root(path.Dir(src.name)) }),
		containers: map[string]launcher.Env{}, visited: map[*syntax.Stmt]bool{},
		written: map[syntax.Node]map[string]value{}, blunt: map[syntax.Node]bool{},
	}
	s := (&shell{reader: r, src: src}).child(command{})
	s.parent = nil
	return s
}

func (s *shell) child(cmd command) *shell {
	child := &shell{
		reader: s.reader, state: state{vars: map[string]*variable{}, outer: cmd.env, reach: s.reach},
		route: cmd.route, parent: s, src: s.src, chooser: &chooser{}, traits: s.traits, rehearsing: s.rehearsing, out: s.out,
	}
	if !cmd.elsewhere && s.vars != nil {
		child.put(workingDir, s.get(workingDir))
	}
	return child
}

// Read returns the launches of a script. One that launches nothing, such as a file
// to be sourced, has the environment at its end for its launch.
func Read(f textfile.File) (j job.Job, err error) {
	src, err := fileSource(f)
	if err != nil {
		return job.Job{}, err
	}
	defer catch(&err)
	s := newShell(src, f.Tree)
	s.script, s.tokens = f.Name, job.Tokens(f.Text)
	start := finding.Pos{File: f.Name, Line: 1}
	s.put(workingDir, only(scalar(location{Kind: fromStart, Path: "."}.Text("depends on the working folder", start), start)))
	s.saved(f)
	s.submitted(src)
	s.runFile(src)
	s.end(finding.Pos{File: f.Name, Line: strings.Count(strings.TrimRight(src.code, "\n"), "\n") + 1}, strings.HasPrefix(f.Text, "#!"))
	s.finish()
	return s.result(), nil
}

// Command returns the launches of one command, such as a container's, that starts
// with the variables env. These are all that are known, not only the relevant
// ones. The command may be "bash -c SCRIPT". An argument's Name is not used, and
// its Pos is where its text starts. If the command launches nothing, the result
// has no launches. No file is read, since the command runs among other files.
func Command(argv, env []job.Var) (j job.Job, err error) {
	if len(argv) == 0 {
		return job.Job{}, nil
	}
	defer catch(&err)
	cmd := command{pos: argv[0].Pos}
	s := newShell(&source{name: cmd.pos.File}, nil)
	s.work = maxWork - baseWork // a file may have many commands
	for _, arg := range argv {
		cmd.args, s.work = append(cmd.args, importText(arg)), max(s.work-workPerByte*len(arg.Text), 0)
	}
	s.withheld = s.work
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
	s.statements(src.tree.Stmts)
}

// runFile runs code that may end with return.
func (s *shell) runFile(src *source) {
	s.within("return", "depends on where "+src.name+" returns", func() { s.runSource(src) })
}

// saved reports a way of saving a file that a shell chokes on.
func (s *shell) saved(f textfile.File) {
	if f.Mark != "" {
		s.report(finding.Warning, finding.Suspicious, job.Claim{Pos: finding.Pos{File: f.Name, Line: 1}},
			"the script has a byte-order mark or is UTF-16, which a shell cannot read; save it as plain UTF-8")
	}
	if f.BareCR {
		s.report(finding.Warning, finding.Suspicious, job.Claim{Pos: finding.Pos{File: f.Name, Line: 1}},
			"lines end in a carriage return alone, so a shell takes the script for one line; run mac2unix on it")
	}
	if before, _, crlf := strings.Cut(f.Text, "\r\n"); crlf {
		s.report(finding.Warning, finding.Suspicious, job.Claim{Pos: finding.Pos{File: f.Name, Line: strings.Count(before, "\n") + 1}},
			"lines end in CRLF: a shell keeps each carriage return in the value or command before it, and sbatch refuses the file; run dos2unix on it")
	}
}
