package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const (
	maxRecursion = 16    // calls of a function within itself
	maxCost      = 2_000 // the steps after which a function that can change little is no longer run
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

// callee is what is known of the body of a function.
type callee struct {
	active int // calls that are running
	cost   int // of all calls so far
	// These sum up what it can do, with the functions that it calls, by its syntax alone. Assigns is nil until then.
	assigns  map[string]bool
	matters  bool // it has a setting in it
	exits    bool // its last command is exit, so that it may be there to stop a value
	launches bool // it may start a job, or do what assigns does not show
}

func (p *process) function(name string) *state.Cell[definition] {
	if p.defined[name] == nil {
		p.defined[name] = state.NewCell(p.m, state.Only(definition{}))
	}
	return p.defined[name]
}

func (p *process) callFunction(f function, cmd launcher.Command) {
	p.ledger.Hand(cmd.Input)
	c := p.summary(f)
	tooDeep := c.active >= maxRecursion || c.active > 0 && p.m.Tight()
	// Unreachable code launches nothing, so it matters only for the values in it.
	isIdle := p.m.Reach != state.Live && p.out != substitution || !c.launches && (tooDeep || c.cost > maxCost)
	switch why := (value.Reason{Cause: value.Command, Subject: value.Shown(cmd.Name()), At: cmd.At}); {
	case isIdle && !c.matters && !c.exits && !slices.ContainsFunc(cmd.Args, p.ledger.Mentions):
		for _, name := range slices.Sorted(maps.Keys(c.assigns)) {
			p.vars.Forget(value.Computed(name, cmd.At), why)
		}
		p.printUnknown()
	case tooDeep:
		why.Cause = value.Limit
		p.unread(fact.DeepRecursion, cmd.At, why)
	default:
		outer, steps := p.vars.Arguments.Saved(), p.m.Steps
		p.vars.SetArguments(cmd.Args[1:])
		p.runFunction(f)
		p.vars.Arguments.Put(outer)
		c.cost += p.m.Steps - steps
	}
}

func (p *process) runFunction(f function) {
	c, outer := p.summary(f), p.locals
	if c.active > 0 {
		defer p.m.Repeat()()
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

// inert holds the builtins that change no variable but those which their words name.
var inert = strings.Fields(": true false test [ exit return break continue shift read unset")

func (p *process) summary(f function) (c *callee) {
	p.enter(f.src, func() { c = &p.site(f.body).callee })
	if c.assigns != nil {
		return c
	}
	c.matters, c.assigns = p.site(f.body).mentions, map[string]bool{}
	mayAssign := func(n syntax.Node) {
		if word, ok := n.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			c.assigns[word.Lit()] = true
		}
	}
	last := ""
	for n := range syntax.Preorder(f.body) {
		switch n := n.(type) {
		case *syntax.Assign:
			if n.Name != nil {
				c.assigns[n.Name.Value] = true
			} else if !slices.Contains([]string{"-a", "-A", "-i", "-r", "-g"}, n.Value.Lit()) { // a computed name, or a reference
				c.launches = true
			}
		case *syntax.WordIter:
			c.assigns[n.Name.Value] = true
		case *syntax.BinaryArithm:
			mayAssign(n.X)
		case *syntax.UnaryArithm:
			mayAssign(n.X)
		case *syntax.ParamExp:
			c.launches = c.launches || n.Exp != nil && strings.HasSuffix(n.Exp.Op.String(), "=")
		case *syntax.FuncDecl, *syntax.LetClause:
			c.launches = true
		case *syntax.CallExpr:
			if len(n.Args) == 0 {
				continue
			}
			last = n.Args[0].Lit()
			for _, d := range p.function(last).Get().Values {
				if d.Is.body == nil {
					c.launches = c.launches || !slices.Contains(inert, last) && !utilities[last]
					continue
				}
				inner := p.summary(d.Is)
				c.matters, c.launches = c.matters || inner.matters, c.launches || inner.launches
				maps.Copy(c.assigns, inner.assigns)
			}
			if last == "read" || last == "unset" || last == "printf" && len(n.Args) > 1 && n.Args[1].Lit() == "-v" {
				for _, arg := range n.Args[1:] {
					mayAssign(arg)
					c.launches = c.launches || arg.Lit() == ""
				}
			}
		}
	}
	c.exits = last == "exit"
	return c
}
