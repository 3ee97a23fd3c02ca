package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const (
	maxRecursion = 16     // calls of a function within itself
	maxCost      = 30_000 // the steps after which a function that can change little is no longer run
)

// functions are those of one process.
type functions struct {
	defined  map[string]*state.Cell[definition]
	exported map[string]bool
	// locals holds what the function in hand must restore. It is nil outside any.
	locals map[string]*environ.Set
}

// definition is a function, or none.
type definition = state.Exact[function]

type function struct {
	body *syntax.Stmt
	src  *source
}

func (p *process) function(name string) *state.Cell[definition] {
	if p.defined[name] == nil {
		p.defined[name] = state.NewCell(p.m, state.Only(definition{}))
	}
	return p.defined[name]
}

// callFunction runs one, unless its summary will do. That is so for one that only prints to a person, and for
// one without a setting that is unreachable, or that launches nothing and has proved costly.
func (p *process) callFunction(f function, cmd launcher.Command) {
	p.ledger.Hand(cmd.Input)
	c := p.summary(f)
	tooDeep := c.active >= maxRecursion || c.active > 0 && p.m.Tight()
	why := value.Reason{Cause: value.Command, Subject: value.Shown(cmd.Name()), At: cmd.At}
	isGiven := slices.ContainsFunc(cmd.Args, p.ledger.Mentions)
	isLog := c.effects == prints && len(c.assigns) == 0 && (p.out == terminal || !p.keepsOutput() && !isGiven)
	isIdle := p.m.Reach != state.Live && p.out != substitution || c.effects&launches == 0 && (tooDeep || c.cost > maxCost)
	switch {
	case isLog:
		p.print(nil, cmd.Args[1:]...)
	case isIdle && c.effects&hasSetting == 0 && !c.exits && !isGiven:
		for _, name := range slices.Sorted(maps.Keys(c.assigns)) {
			p.vars.Forget(value.Computed(name, cmd.At), why)
		}
		p.printUnknown()
	case tooDeep:
		why.Cause = value.Limit
		p.unread(fact.DeepRecursion, cmd.At, why)
	default:
		outer, steps := p.vars.Arguments.Saved(), p.m.Steps
		p.m.MayTest()
		p.vars.SetArguments(cmd.Args[1:])
		p.runFunction(f)
		p.vars.Arguments.Put(outer)
		c.cost += p.m.Steps - steps
	}
}

func (p *process) runFunction(f function) {
	c, outer := p.summary(f), p.locals
	if c.active > 0 {
		defer p.m.Repeat(p.m.Steps)()
	}
	p.locals = map[string]*environ.Set{}
	c.active++
	p.enter(f.src, func() { p.catching("return", p.because(value.Branch, f.body), func() { p.statement(f.body) }) })
	c.active--
	for name, hidden := range p.locals {
		p.vars.Cell(name).Put(hidden)
	}
	p.locals = outer
}

// makeLocal hides a variable until the function in hand returns. The new one is exported if the old one is.
func (p *process) makeLocal(name string) {
	if p.locals != nil && p.locals[name] == nil {
		var local environ.Binding
		if p.locals[name] = p.vars.Cell(name).Saved(); p.vars.May(name, environ.Exported) {
			local.Attributes = environ.Exported
		}
		p.vars.Cell(name).Set(local)
	}
}
