package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/expansion"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/modules"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// session is what all processes of one script share.
type session struct {
	m      *state.Machine
	ledger *ledger.Ledger
	files  *files.Files
	memory *launcher.Memory

	sources map[string]*source // by the name of the file
	visited map[*syntax.Stmt]bool
	coarse  map[syntax.Node]*bool // for [state.Trials]
	// captures holds a cell for each depth of captured output.
	captures []*state.Cell[files.Content]
	exits    int // that control has reached
}

// source is code that has been parsed.
type source struct {
	*script.Script
	file    string // empty for a string
	running bool
	cost    int  // of all calls so far
	swept   bool // its unvisited statements have been run
}

// process is one shell process. A subshell is none: its changes are undone instead.
type process struct {
	*session
	parent *process
	name   string // its $0, if that is a file
	route  launcher.Route

	vars      *environ.Variables
	modules   *modules.System
	folders   *state.Cell[folders]
	functions functions
	// caseless and lastPipe mean that the options nocasematch and lastpipe may be set.
	caseless, lastPipe bool

	control
	streams
}

func (s *session) newProcess(env environ.Env, folder files.Place) *process {
	p := &process{session: s, vars: environ.New(s.m, s.ledger, env), folders: state.NewCell(s.m, state.Only(folders{folder}))}
	p.src = &source{}
	p.modules = modules.New(s.m, s.ledger, p.vars, s.files, p.folder)
	return p
}

// child runs body in the shell that a command starts.
func (p *process) child(cmd launcher.Command, body func(child *process)) {
	var folder files.Place
	if !cmd.Elsewhere {
		folder = p.folder()
	}
	child := p.newProcess(cmd.Env, folder)
	child.parent, child.route, child.src, child.inUnreachable = p, cmd.Route, p.src, p.inUnreachable
	child.streams = streams{out: p.out, depth: p.depth, substituting: p.substituting}
	if !cmd.Elsewhere {
		child.functions.outer = &p.functions
	}
	p.m.Isolate(func() { body(child) })
	p.m.Status = state.Maybe
	p.printUnknown()
}

// env returns the environment of the next command.
func (p *process) env() environ.Env { return p.modules.Apply(p.vars.Env()) }

func (p *process) expander() *expansion.Expander {
	return &expansion.Expander{Machine: p.m, Ledger: p.ledger, Vars: p.vars, Script: p.src.Script, Shell: p}
}

// each runs a command that runs no others, once for each combination of the values that it reads.
func (p *process) each(command func()) { p.m.Each(state.Trials{}, command) }

// coarseAt returns the flag of a command that may run others.
func (s *session) coarseAt(n syntax.Node) *bool {
	if s.coarse[n] == nil {
		s.coarse[n] = new(bool)
	}
	return s.coarse[n]
}

func (p *process) because(cause value.Cause, n syntax.Node) value.Reason {
	return value.Reason{Cause: cause, At: p.src.At(n)}
}

// IgnoresCase implements [expansion.Shell].
func (p *process) IgnoresCase() bool { return p.caseless }

// Exists implements [expansion.Shell].
func (p *process) Exists(name value.Text) bool { return p.files.Exists(p.folder(), name) }

// Special implements [expansion.Shell].
func (p *process) Special(name string, at value.Span) (value.Text, bool) {
	switch name {
	case "PWD":
		return p.folder().Text(at), true
	case "HOSTNAME":
		return value.Unknown(value.Reason{Cause: value.HostName, At: at}), true
	case "SLURM_SUBMIT_DIR", "PBS_O_WORKDIR", "LS_SUBCWD", "SGE_O_WORKDIR":
		return files.Start.Text(at), true
	case "GITHUB_WORKSPACE", "CI_PROJECT_DIR":
		return p.files.Root().Text(at), true
	case "0", "BASH_SOURCE":
		if file := map[string]string{"0": p.name, "BASH_SOURCE": p.src.file}[name]; file != "" {
			return files.InTree(file).Text(at), true
		}
	case "?", "$", "!", "-", "_", "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "PPID", "BASHPID", "UID", "EUID",
		"LINENO", "BASH_REMATCH", "OPTARG", "OPTIND", "REPLY", "PIPESTATUS":
	default:
		if !p.vars.Inherited.Slurm || !strings.HasPrefix(name, "SLURM_") {
			return nil, false
		}
	}
	return value.Unknown(value.Reason{Cause: value.ShellVariable, Subject: name, At: at}), true
}

// folders holds the working folder, and then those that pushd has saved.
type folders []files.Place

func (f folders) Unify(other folders) (folders, bool) { return f, slices.Equal(f, other) }
func (folders) Top([]folders, value.Reason) folders   { return folders{{}} }
func (folders) Size() int                             { return 0 }

func (p *process) folder() files.Place { return p.folders.Pick()[0] }

// changeFolder is cd, pushd and popd. It may fail, unless the folder is among our files.
func (p *process) changeFolder(cmd launcher.Command) {
	const maxSaved = 16
	args, stack := options.Grammar{}.Scan(cmd.Args[1:]).Rest, p.folders.Pick()
	var place files.Place
	if len(args) == 1 && args[0].String() != "-" && !strings.HasPrefix(args[0].String(), "+") {
		place = stack[0].Locate(args[0])
		if !path.IsAbs(args[0].String()) && p.Exists(args[0]) {
			p.m.Status = state.Yes
		}
	}
	switch name := cmd.Name(); {
	case name == "pushd":
		p.folders.Set(append(folders{place}, stack[:min(len(stack), maxSaved)]...))
	case name == "popd" && len(stack) > 1:
		p.folders.Set(stack[1:])
	default:
		p.folders.Set(append(folders{place}, stack[1:]...))
	}
}
