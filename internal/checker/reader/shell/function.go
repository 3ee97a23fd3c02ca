package shell

import (
	"cmp"
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxRecursion = 16 // calls of a function within itself

// functions are those of one process.
type functions struct {
	cells     map[string]*state.Cell[definition]
	exported  map[string]bool
	outer     *functions               // of the shell that started this one
	active    map[*syntax.FuncDecl]int // calls that are running
	cost      map[*syntax.FuncDecl]int // of all calls so far
	summaries map[*syntax.FuncDecl]*summary
	// locals holds what the function in hand must restore. It is nil outside any.
	locals map[string]*environ.Set
}

// definition is a function, or none.
type definition = state.Exact[function]

type function struct {
	*syntax.FuncDecl
	src *source
}

func (f *functions) export(name string) {
	if f.exported == nil {
		f.exported = map[string]bool{}
	}
	f.exported[name] = true
}

// inherited returns what the shells around this one have exported under a name.
func (f *functions) inherited(name string) *state.Set[definition] {
	switch {
	case f.outer == nil:
		return nil
	case f.outer.cells[name] == nil:
		return f.outer.inherited(name)
	case f.outer.exported[name] || f.outer.inherited(name) != nil:
		return f.outer.cells[name].Get()
	}
	return nil
}

func (p *process) function(name string) *state.Cell[definition] {
	f := &p.functions
	if f.cells == nil {
		f.cells, f.active = map[string]*state.Cell[definition]{}, map[*syntax.FuncDecl]int{}
		f.cost, f.summaries = map[*syntax.FuncDecl]int{}, map[*syntax.FuncDecl]*summary{}
	}
	if f.cells[name] == nil {
		f.cells[name] = state.NewCell(p.m, cmp.Or(f.inherited(name), state.Only(definition{})))
	}
	return f.cells[name]
}

func (p *process) define(c *syntax.FuncDecl) {
	if c.Name != nil {
		p.function(c.Name.Value).Set(definition{Is: function{c, p.src}})
	}
	p.m.Status = state.Yes
}

// callFunction reports whether a command is a function.
func (p *process) callFunction(cmd launcher.Command) bool {
	f := p.function(cmd.Args[0].String()).Pick().Is
	if f.FuncDecl == nil {
		return false
	}
	p.ledger.Hand(cmd.Input)
	depth := p.functions.active[f.FuncDecl]
	tooDeep := depth >= maxRecursion || depth > 0 && p.m.Tight()
	if (tooDeep || p.functions.cost[f.FuncDecl] > maxCost) && p.skip(f, cmd) {
		return true
	}
	if tooDeep {
		p.ledger.Gap(fact.DeepRecursion, cmd.At, value.Reason{Cause: value.Limit, Subject: value.Shown(f.Name.Value), At: cmd.At})
		p.vars.DoubtAll(cmd.At)
		p.printUnknown()
		return true
	}
	outer, spent := p.vars.Arguments.Saved(), p.m.Spent()
	p.vars.SetArguments(cmd.Args[1:])
	p.runFunction(f)
	p.vars.Arguments.Put(outer)
	p.functions.cost[f.FuncDecl] += p.m.Spent() - spent
	return true
}

func (p *process) runFunction(f function) {
	p.function(f.Name.Value)
	if p.functions.active[f.FuncDecl] > 0 {
		defer p.m.Repeat()()
	}
	defer p.enter(f.src)()
	p.m.Spend(10)
	outer := p.functions.locals
	p.functions.locals = map[string]*environ.Set{}
	p.functions.active[f.FuncDecl]++
	p.catching(returnJump, p.because(value.Branch, f.Body), func() { p.statement(f.Body) })
	p.functions.active[f.FuncDecl]--
	for _, name := range slices.Sorted(maps.Keys(p.functions.locals)) {
		p.vars.Cell(name).Put(p.functions.locals[name])
	}
	p.functions.locals = outer
}

// makeLocal hides a variable until the function in hand returns. The new one is exported if the old one is.
func (p *process) makeLocal(name string) {
	locals := p.functions.locals
	if locals == nil || locals[name] != nil {
		return
	}
	var local environ.Binding
	locals[name] = p.vars.Cell(name).Saved()
	if locals[name].Any(func(b environ.Binding) bool { return b.Has(environ.Exported) }) {
		local.Attributes = environ.Exported
	}
	p.vars.Cell(name).Set(local)
}
