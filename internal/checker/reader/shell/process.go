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
	captures []*state.Cell // one for each depth of captured output
	started  bool          // a program, whose options a later line may have been meant to continue
	exits    int           // that control has reached
}

// process is one shell process. A subshell is none: its changes are undone instead.
type process struct {
	*session
	parent *process
	name   string // its $0, if that is a file
	route  launcher.Route

	vars      *environ.Variables
	cwd       *state.Cell
	functions map[string]*state.Cell
	exported  []string // of the functions
	expand    expansion.Expander
	control
	streams
}

func (s *session) newProcess(env environ.Env, folder files.Place) *process {
	p := &process{session: s, vars: environ.New(s.m, s.ledger, env), functions: map[string]*state.Cell{}}
	p.src, p.cwd = &source{}, s.m.Cell(state.Only(state.Holding(folder.Text(value.Span{}), state.Defined)))
	p.expand = expansion.Expander{Machine: s.m, Ledger: s.ledger, Vars: p.vars, Shell: p}
	return p
}

// child runs body in the shell that a command starts, with some arguments.
func (p *process) child(cmd launcher.Command, args []value.Text, body func(child *process)) {
	child := p.newProcess(cmd.Env, files.Place{})
	child.parent, child.route, child.inUnreachable = p, cmd.Route, p.inUnreachable
	child.streams, child.piped = p.streams, nil
	if !cmd.Elsewhere { // what it does to these cells is undone
		child.cwd, child.exported = p.cwd, slices.Clip(p.exported)
		for _, name := range p.exported {
			child.functions[name] = p.function(name)
		}
	}
	p.m.Isolate(func() {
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

// Exists implements [expansion.Shell].
func (p *process) Exists(name value.Text) bool { return p.files.Exists(p.folder(), name) }

// Special implements [expansion.Shell].
func (p *process) Special(name string, at value.Span) value.Text {
	switch name {
	case "PWD":
		return p.folder().Text(at)
	case "HOSTNAME":
		return value.Unknown(value.HostName.At(at))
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
	return value.Unknown(value.ShellVariable.Of(name, at))
}

func (p *process) folder() files.Place { return files.Place{}.Locate(p.cwd.Pick().Text()) }

// changeFolder is cd and pushd, which may fail unless the folder is among our files. After popd the folder is not known.
func (p *process) changeFolder(cmd launcher.Command) {
	var place files.Place
	if args := (options.Grammar{}).Scan(cmd.Args[1:]).Rest; len(args) == 1 && args[0].String() != "-" {
		if !path.IsAbs(args[0].String()) && p.Exists(args[0]) {
			p.m.SetStatus(state.Yes)
		}
		place = p.folder().Locate(args[0])
	}
	p.cwd.Set(state.Holding(place.Text(cmd.At), state.Defined))
}
