package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// control is where in its code a process is.
type control struct {
	src    *source
	ran    []*source // all that it has run
	frames []frame
	loops  map[syntax.Node]*state.Loop
	// inUnreachable means that a statement which was unreachable from its start is running.
	inUnreachable bool
	// atExit holds the followed variables as they were at the last exit.
	atExit map[string]*environ.Set
}

// enter makes src the code in hand, until the function that it returns is called.
func (p *process) enter(src *source) func() {
	outer, leave := p.src, p.m.Nest()
	p.src = src
	return func() {
		p.src = outer
		leave()
	}
}

func (p *process) run(src *source) {
	defer p.enter(src)()
	if !src.swept {
		p.ran = append(p.ran, src)
	}
	p.statements(src.Tree.Stmts)
}

// runFile runs code that may end with return.
func (p *process) runFile(src *source) {
	p.catching(returnJump, value.Reason{Cause: value.Branch, At: src.Text.At()}, func() { p.run(src) })
}

func (p *process) statements(list []*syntax.Stmt) {
	start := p.m.Mark()
	for _, st := range list {
		from := p.m.Mark()
		p.statement(st)
		p.m.Compact(start, from)
	}
}

// visit runs a statement with body, unless control has ended. Unreachable code runs only once.
func (p *process) visit(st *syntax.Stmt, body func()) {
	if p.m.Reach == state.Unreachable && p.visited[st] && !p.inUnreachable {
		p.m.Reach = state.Ended
	}
	if p.m.Reach == state.Ended {
		return
	}
	p.m.Spend(4)
	outer := p.inUnreachable
	p.visited[st], p.inUnreachable = true, outer || p.m.Reach == state.Unreachable
	body()
	p.inUnreachable = outer
}

func (p *process) statement(st *syntax.Stmt) {
	p.visit(st, func() {
		switch {
		case st.Background:
			p.subshell(st, func() { p.command(st) })
			p.m.Status = state.Yes
		case st.Negated:
			p.command(st)
			p.m.Status = -p.m.Status
		default:
			p.command(st)
		}
	})
}

// simple returns one trial of a command that has no statements of its own, or nil.
func (p *process) simple(st *syntax.Stmt) (state.Trials, func()) {
	switch c := st.Cmd.(type) {
	case *syntax.CallExpr:
		if len(c.Args) > 0 {
			p.checkDollar(c.Args[0])
			piped := p.takePiped()
			return state.Trials{Coarse: p.coarseAt(c)}, func() { p.call(c, st.Redirs, piped) }
		}
	case *syntax.DeclClause:
		return state.Trials{}, func() { p.redirected(st.Redirs, func(value.Text) { p.declaration(c) }) }
	case *syntax.TestClause:
		return state.Trials{}, func() { p.decide(p.expander().Condition(c.X)) }
	case *syntax.ArithmCmd:
		return state.Trials{}, func() { p.decide(p.expander().Arithmetic(c.X).Truth()) }
	}
	return state.Trials{}, nil
}

// decide sets the status of a test. One of a value that unread code may have changed goes both ways.
func (p *process) decide(result state.Truth) {
	p.m.Status = result
	if p.m.Taint.Doubt != nil {
		p.m.Status = state.Maybe
	}
}

func (p *process) command(st *syntax.Stmt) {
	if how, trial := p.simple(st); trial != nil {
		_, declares := st.Cmd.(*syntax.DeclClause)
		how.Unreached = declares || p.ledger.Mentions(p.src.Written(st))
		p.m.Each(how, trial)
		return
	}
	p.takePiped()
	p.redirectedAsWhole(st.Redirs, func() { p.compound(st) })
}

func (p *process) compound(st *syntax.Stmt) {
	switch c := st.Cmd.(type) {
	case *syntax.CallExpr:
		p.assignments(c)
	case *syntax.Block:
		p.statements(c.Stmts)
	case *syntax.Subshell:
		p.subshell(c, func() { p.statements(c.Stmts) })
	case *syntax.BinaryCmd:
		if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
			p.andOr(c)
		} else {
			p.pipeline(c)
		}
	case *syntax.IfClause:
		p.ifClause(c)
	case *syntax.CaseClause:
		p.caseClause(c)
	case *syntax.ForClause:
		p.forClause(c)
	case *syntax.WhileClause:
		p.whileClause(c)
	case *syntax.FuncDecl:
		p.define(c)
	case *syntax.LetClause:
		for _, expr := range c.Exprs {
			p.each(func() { p.let(expr) })
		}
	case *syntax.TimeClause:
		if c.Stmt != nil {
			p.statement(c.Stmt)
		}
	case *syntax.CoprocClause:
		p.subshell(c, func() { p.statement(c.Stmt) })
	case nil: // a redirection alone, as in $(<file)
		p.m.Status = state.Maybe
		if slices.ContainsFunc(st.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrIn }) {
			p.printUnknown()
		}
	}
}

// let allows an expression in quotes.
func (p *process) let(expr syntax.ArithmExpr) {
	e := p.expander()
	if word, ok := expr.(*syntax.Word); ok {
		p.decide(e.Evaluate(e.Word(word)).Truth())
	} else {
		p.decide(e.Arithmetic(expr).Truth())
	}
}

// subshell keeps the launches, the output and the files of body, and undoes all else.
func (p *process) subshell(at syntax.Node, body func()) { p.subshellAt(p.src.At(at), body) }

func (p *process) subshellAt(at value.Span, body func()) {
	frames, out, locals := p.frames, p.out, maps.Clone(p.functions.locals)
	p.frames = nil
	p.m.Isolate(func() { p.catching(exitJump, value.Reason{Cause: value.Branch, At: at}, body) })
	p.frames, p.out, p.functions.locals = frames, out, locals
}

// jumpKind is a command that leaves the code in hand.
type jumpKind uint8

const (
	breakJump jumpKind = iota
	continueJump
	returnJump
	exitJump // from a subshell
)

// frame is a place that a jump goes to.
type frame struct {
	kind jumpKind
	*state.Fork
}

// catching runs body, and joins the jumps out of it with its normal end.
func (p *process) catching(kind jumpKind, why value.Reason, body func()) {
	f := p.m.Fork()
	p.frames = append(p.frames, frame{kind, f})
	body()
	p.frames = p.frames[:len(p.frames)-1]
	if f.Best() != state.Ended {
		f.Note()
		f.Join(why)
	}
}

// jump leaves so many frames of a kind, and reports whether there were as many.
func (p *process) jump(kind jumpKind, levels int) bool {
	for _, f := range slices.Backward(p.frames) {
		if f.kind == kind {
			levels--
		}
		if f.kind == kind && levels <= 0 {
			f.Note()
			p.m.Reach = state.Ended
			return true
		}
		if f.kind == returnJump && kind != exitJump {
			break
		}
	}
	return false
}

func (p *process) exit() {
	if !p.jump(exitJump, 1) && p.m.Reach == state.Live {
		p.exits++
		p.atExit = map[string]*environ.Set{}
		for _, name := range p.ledger.Names() {
			p.atExit[name] = p.vars.Get(name)
		}
	}
	p.m.Reach = state.Ended
}
