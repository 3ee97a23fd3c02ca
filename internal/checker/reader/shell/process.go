package shell

import (
	"path"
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

	sources  map[string]*source // by the name of the file
	sites    map[*syntax.Stmt]*site
	captures []*state.Cell[files.Content] // one for each depth of captured output
	started  bool                         // a program, whose options a later line may have been meant to continue
	exits    int                          // that control has reached
}

// process is one shell process. A subshell is none: its changes are undone instead.
type process struct {
	*session
	parent *process
	name   string // its $0, if that is a file
	route  launcher.Route

	vars    *environ.Variables
	folders *state.Cell[environ.Binding] // the working folder, and then those that pushd has saved
	expand  expansion.Expander
	control
	functions
	streams
}

func (s *session) newProcess(env environ.Env, folder files.Place) *process {
	p := &process{session: s, vars: environ.New(s.m, s.ledger, env)}
	p.src, p.defined, p.exported = &source{}, map[string]*state.Cell[definition]{}, map[string]bool{}
	p.folders = state.NewCell(s.m, state.Only(environ.Scalar(folder.Text(value.Span{}))))
	p.expand = expansion.Expander{Machine: s.m, Ledger: s.ledger, Vars: p.vars, Shell: p}
	return p
}

// child runs body in the shell that a command starts.
func (p *process) child(cmd launcher.Command, body func(child *process)) {
	var folder files.Place
	var exported map[string]bool
	if !cmd.Elsewhere {
		folder, exported = p.folder(), p.exported
	}
	child := p.newProcess(cmd.Env, folder)
	child.parent, child.route, child.inUnreachable = p, cmd.Route, p.inUnreachable
	child.streams, child.piped = p.streams, nil
	for name := range exported {
		child.defined[name], child.exported[name] = state.NewCell(p.m, p.function(name).Get()), true
	}
	p.m.Isolate(func() { body(child) })
	p.m.SetStatus(state.Maybe)
	p.printUnknown()
}

// each runs a command that runs no others, once for each combination of the values that it reads.
func (p *process) each(command func()) { p.m.Each(state.Trials{}, command) }

func (p *process) because(cause value.Cause, n syntax.Node) value.Reason {
	return value.Reason{Cause: cause, At: p.src.At(n)}
}

// Exists implements [expansion.Shell].
func (p *process) Exists(name value.Text) bool { return p.files.Exists(p.folder(), name) }

// Special implements [expansion.Shell].
func (p *process) Special(name string, at value.Span) value.Text {
	switch name {
	case "PWD":
		return p.folder().Text(at)
	case "HOSTNAME":
		return value.Unknown(value.Reason{Cause: value.HostName, At: at})
	case "SLURM_SUBMIT_DIR", "PBS_O_WORKDIR", "LS_SUBCWD", "SGE_O_WORKDIR":
		return files.Start.Text(at)
	case "GITHUB_WORKSPACE", "CI_PROJECT_DIR":
		return p.files.Root().Text(at)
	case "0", "BASH_SOURCE":
		if file := map[string]string{"0": p.name, "BASH_SOURCE": p.src.file}[name]; file != "" {
			return files.InTree(file).Text(at)
		}
	case "?", "$", "!", "-", "_", "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "PPID", "BASHPID", "UID", "EUID",
		"LINENO", "BASH_REMATCH", "OPTARG", "OPTIND", "REPLY", "PIPESTATUS":
	default:
		if !p.vars.Inherited.Slurm || !strings.HasPrefix(name, "SLURM_") {
			return nil
		}
	}
	return value.Unknown(value.Reason{Cause: value.ShellVariable, Subject: name, At: at})
}

func (p *process) folder() files.Place { return files.Place{}.Locate(p.folders.Pick().Text()) }

// changeFolder is cd, pushd and popd. It may fail, unless the folder is among our files.
func (p *process) changeFolder(cmd launcher.Command) {
	const maxSaved = 16
	args, stack := options.Grammar{}.Scan(cmd.Args[1:]).Rest, p.folders.Pick().Items
	var place files.Place
	if len(args) == 1 && strings.IndexAny(args[0].String(), "-+") != 0 {
		place = p.folder().Locate(args[0])
		if !path.IsAbs(args[0].String()) && p.Exists(args[0]) {
			p.m.SetStatus(state.Yes)
		}
	}
	switch next := []value.Text{place.Text(cmd.At)}; {
	case cmd.Name() == "pushd":
		stack = append(next, stack[:min(len(stack), maxSaved)]...)
	case cmd.Name() == "popd" && len(stack) > 1:
		stack = stack[1:]
	default:
		stack = append(next, stack[1:]...)
	}
	p.folders.Set(environ.Binding{Items: stack, Attributes: environ.Defined})
}
