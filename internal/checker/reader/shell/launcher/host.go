package launcher

import (
	"cmp"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Host is what a launcher may use of the shell that met its command.
type Host struct {
	Shell
	Machine *state.Machine
	Ledger  *ledger.Ledger
	Vars    *environ.Variables
	Memory  *Memory
	// Listed says why the command's unknown words may hold any of the script's variables.
	Listed value.Reason
}

// Memory is what the launchers of one script remember from one command to the next.
type Memory struct {
	containers map[string]environ.Env // by their names
	cluster    *environ.Env           // of Ray
	// mayBeValue holds the words that were taken for a program, though an unknown option may take them.
	mayBeValue map[value.Span]bool
}

// NewMemory returns that of a script which has started nothing.
func NewMemory() *Memory {
	return &Memory{containers: map[string]environ.Env{}, mayBeValue: map[value.Span]bool{}}
}

// Shown returns as much of a program's name as may be printed. In "srun --site-token x app", x may be a secret.
func (m *Memory) Shown(program value.Text) string {
	if m.mayBeValue[program.At()] {
		return value.Elision
	}
	return value.Shown(program.String())
}

func (h *Host) scan(g options.Grammar, args []value.Text) options.Scanned {
	s := g.Scan(args)
	if s.RestMayBeValue {
		h.Memory.mayBeValue[s.Rest[0].At()] = true
	}
	return s
}

// hand has the settings checked in words that go to something which is not followed.
func (h *Host) hand(words ...value.Text) { h.Ledger.Hand(words...) }

// behind returns the environment on the other side of a barrier.
func (h *Host) behind(env environ.Env, b environ.Barrier) environ.Env {
	b.Hidden = cmp.Or(b.Hidden, h.Listed)
	return env.Behind(b)
}

// binding returns that of the first of the names which is set in this trial.
func (h *Host) binding(env environ.Env, names ...string) (environ.Binding, bool) {
	for _, name := range names {
		if b := state.Pick(h.Machine, env.Get(name)); b.Has(environ.Defined) {
			return b, true
		}
	}
	return environ.Binding{}, false
}

// variable is binding for the value alone.
func (h *Host) variable(env environ.Env, names ...string) (value.Text, bool) {
	b, set := h.binding(env, names...)
	return b.Text(), set
}

// define sets a variable that is the launcher's own, and no user's.
func (h *Host) define(env environ.Env, name string, t value.Text) environ.Env {
	b := environ.Scalar(t)
	b.At, b.Born, b.Attributes = t.At(), h.Machine.Tick(), b.Attributes|environ.Exported
	return env.With(name, state.Only(b))
}

// pass applies to env what a user wrote: NAME=value, or a bare NAME with its value in from.
func (h *Host) pass(env, from environ.Env, arg value.Text) environ.Env {
	h.Machine.Spend(1 + env.Size()/2)
	name, t, assigns := arg.Cut("=")
	switch {
	case !name.Known():
		h.hand(arg)
		if !h.Ledger.MayBeSetting(name.String()) {
			return env
		}
		if (assigns || name.String() == value.Hole) && name.Reason().Cause != value.OwnExport {
			h.Ledger.Gap(fact.UnknownName, arg.At(), name.Reason())
			env.Open = name.Reason()
		}
		return env.AskUnknown(name, from)
	case assigns:
		b := environ.Scalar(t)
		b.Attributes |= environ.Exported
		if !h.Ledger.Follows(name.String()) {
			h.hand(t)
		}
		return env.With(name.String(), state.Only(h.Vars.Bind(name, b)))
	case syntax.ValidName(name.String()):
		h.Ledger.Named(name)
		return env.Ask(name.String(), from)
	}
	return env
}

// set is pass for a launcher that takes no bare name.
func (h *Host) set(env environ.Env, arg value.Text) environ.Env {
	return h.pass(env, environ.Env{}, arg)
}

func (h *Host) unset(env environ.Env, name value.Text) environ.Env {
	if !name.Known() {
		return env.Doubted(name.Reason())
	}
	h.Vars.Removed(name)
	return env.Without(name.String())
}

// snapshot keeps an environment for later commands, whatever the shell does meanwhile.
func (h *Host) snapshot(env environ.Env) environ.Env {
	h.Machine.Spend(env.Size())
	kept := environ.Env{}.Merge(env)
	for _, name := range h.Ledger.Names() {
		kept = kept.Copy(name, env, name)
	}
	return kept
}

// read returns the text of a file that may hold settings. If it cannot, it records a gap, and
// returns the reason for what depends on the file.
func (h *Host) read(kind fact.GapKind, name value.Text) (value.Text, value.Reason) {
	text, why := h.Read(name)
	if why == known {
		return text, known
	}
	return nil, h.unread(kind, name, why)
}

func (h *Host) unread(kind fact.GapKind, name value.Text, why value.Reason) value.Reason {
	h.Ledger.Gap(kind, name.At(), why)
	return value.Reason{Cause: value.UnreadFile, Subject: files.Shown(name), At: name.At()}
}

// flaw records one for the name of an item such as NAME=value, if that is like a setting's.
func (h *Host) flaw(kind fact.FlawKind, item value.Text, related value.Span) {
	if name, _, _ := item.Cut("="); h.Ledger.LikeSetting(name.String()) {
		h.Ledger.Flaw(fact.Flaw{Kind: kind, Name: name.String(), At: name.At(), Related: related})
	}
}
