package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/expansion"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// session is what all processes of one script share.
type session struct {
	m      *state.Machine
	ledger *ledger.Ledger
	files  *files.Files
	memory *launcher.Memory

	sources   map[string]*source // by the name of the file
	sites     map[*syntax.Stmt]*site
	functions []*function
	captures  []*state.Cell // one for each depth of captured output
	started   bool          // a program, whose options a later line may have been meant to continue
	exits     int           // that control has reached
}

// process is one shell process. A subshell is none: its changes are undone instead.
type process struct {
	*session
	parent *process
	name   string // its $0, if that is a file
	route  launcher.Route

	vars   *environ.Variables
	expand expansion.Expander
	control
	streams
}

func (s *session) newProcess(env environ.Env) *process {
	p := &process{session: s, vars: environ.New(s.m, s.ledger, env)}
	p.src, p.expand = &source{}, expansion.Expander{Machine: s.m, Ledger: s.ledger, Files: s.files, Vars: p.vars, Shell: p}
	return p
}

// child runs body in the shell that a command starts, with some arguments.
func (p *process) child(cmd launcher.Command, args []value.Text, body func(child *process)) {
	child := p.newProcess(cmd.Env)
	child.parent, child.route, child.inUnreachable = p, cmd.Route, p.inUnreachable
	child.streams, child.piped = p.streams, nil
	p.m.Isolate(func() {
		if cmd.Elsewhere {
			p.files.Enter("cd", nil)
		}
		child.vars.SetArguments(args...)
		body(child)
		child.runUnvisited()
	})
	p.m.SetStatus(state.Maybe)
	p.printUnknown()
}

// each runs a command that runs no others, once for each combination of the values that it reads.
func (p *process) each(command func()) { p.m.Each(state.Trials{}, command) }

func (p *process) because(cause value.Cause, n syntax.Node) value.Reason {
	return cause.At(p.src.At(n))
}

// Special implements [expansion.Shell].
func (p *process) Special(name string, at value.Span) value.Text {
	switch name {
	case "PWD":
		if place := p.files.Working(at); place != nil {
			return place
		}
	case "HOSTNAME":
		return value.Unknown(value.HostName.At(at))
	case "SLURM_SUBMIT_DIR", "PBS_O_WORKDIR", "LS_SUBCWD", "SGE_O_WORKDIR":
		return files.Start(at)
	case "GITHUB_WORKSPACE", "CI_PROJECT_DIR":
		return p.files.Root(at)
	case "0", "BASH_SOURCE":
		if file := map[string]string{"0": p.name, "BASH_SOURCE": p.src.file}[name]; file != "" {
			return files.InTree(file, at)
		}
	case "?", "$", "!", "-", "_", "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "PPID", "BASHPID", "UID", "EUID",
		"LINENO", "BASH_REMATCH", "OPTARG", "OPTIND", "REPLY", "PIPESTATUS":
	default:
		if !p.vars.Inherited.Slurm || !strings.HasPrefix(name, "SLURM_") {
			return nil
		}
	}
	return value.Unknown(value.ShellVariable.Of(name, at))
}

// changeFolder is cd, pushd and popd. It may fail, unless the folder is among our files.
func (p *process) changeFolder(builtin string, args []value.Text) {
	var folder value.Text
	args = (options.Grammar{}).Scan(args).Rest
	if len(args) == 1 && strings.IndexAny(args[0].String(), "-+") != 0 {
		folder = args[0]
	}
	p.m.SetStatus(p.expand.Exists(folder))
	p.files.Enter(builtin, p.files.Locate(folder, ""))
}
