package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// control is where in its code a process is.
type control struct {
	src    *source
	ran    []*source // all with settings in it that it has run
	frames []frame
	// locals holds what the function in hand must restore. It is nil outside any.
	locals map[*state.Cell]*state.Set
	// inUnreachable means that a statement which was unreachable from its start is running.
	inUnreachable bool
	// atExit holds the followed variables as they were at the last exit.
	atExit map[string]*state.Set
}

// site is what is remembered of a statement from one run of it to the next.
type site struct {
	mentions bool // a setting
	visited  bool
	function int // its number, if it is the body of one that was defined
}

func (s *session) site(src *source, st *syntax.Stmt) *site {
	if s.sites[st] == nil {
		s.sites[st] = &site{mentions: src.mentions && s.ledger.Mentions(src.Written(st))}
	}
	return s.sites[st]
}

// enter runs body with src for the code in hand.
func (p *process) enter(src *source, body func()) {
	defer p.m.Nest()()
	outer, script := p.src, p.expand.Script
	p.src, p.expand.Script = src, src.Script
	body()
	p.src, p.expand.Script = outer, script
}

func (p *process) run(src *source) {
	if src.mentions && src.cost == 0 {
		p.ran = append(p.ran, src)
	}
	steps := p.m.Steps
	p.m.Spend(1)
	p.enter(src, func() { p.statements(src.Tree.Stmts) })
	src.cost += p.m.Steps - steps
}

// runFile runs code that may end with return.
func (p *process) runFile(src *source) {
	src.running = true
	p.catching("return", value.Branch.At(src.Text.At()), func() { p.run(src) })
	src.running = false
}

func (p *process) statements(list []*syntax.Stmt) {
	for _, st := range list {
		p.statement(st)
	}
}

// statement runs one, unless control has ended. Unreachable code runs only once.
func (p *process) statement(st *syntax.Stmt) {
	s, outer := p.site(p.src, st), p.inUnreachable
	if p.m.Reach == state.Unreachable && s.visited && !outer {
		p.m.Reach = state.Ended
	}
	if p.m.Reach == state.Ended {
		return
	}
	p.m.Spend(4)
	s.visited, p.inUnreachable = true, outer || p.m.Reach == state.Unreachable
	if st.Background {
		p.subshell(p.src.At(st), func() { p.command(st, s.mentions) })
		p.m.SetStatus(state.Yes)
	} else {
		p.command(st, s.mentions)
	}
	if st.Negated && !st.Background {
		p.m.Negate()
	}
	p.inUnreachable = outer
}

func (p *process) command(st *syntax.Stmt, mentions bool) {
	piped := p.piped
	p.piped = nil
	if c, ok := st.Cmd.(*syntax.CallExpr); ok && len(c.Args) > 0 {
		if mentions || p.src.mentions && launcher.Knows([]value.Text{p.src.Written(c.Args[0])}) {
			p.checkContinuation(c)
		}
		p.m.Each(state.Trials{Unreached: mentions, Exact: mentions}, func() { p.call(c, st.Redirs, piped) })
		return
	}
	var d redirection
	if len(st.Redirs) > 0 { // the command is not run again for each name that its file may have
		p.each(func() { d = p.redirection(st.Redirs) })
		p.ledger.Escape(d.input)
	}
	p.redirect(d, func() { p.compound(st.Cmd, state.Trials{Unreached: true, Exact: mentions}) })
}

// compound runs any command that has no program.
func (p *process) compound(cmd syntax.Command, assigning state.Trials) {
	switch c := cmd.(type) {
	case *syntax.CallExpr:
		p.assignments(c, assigning)
	case *syntax.DeclClause:
		p.m.Each(assigning, func() { p.declaration(c) })
	case *syntax.TestClause:
		p.each(func() { p.m.Decide(p.expand.Condition(c.X)) })
	case *syntax.ArithmCmd:
		p.arithmetic(c.X)
	case *syntax.Block:
		p.statements(c.Stmts)
	case *syntax.Subshell:
		p.subshell(p.src.At(c), func() { p.statements(c.Stmts) })
	case *syntax.BinaryCmd:
		switch run, skip := func() { p.statement(c.Y) }, func() {}; c.Op {
		case syntax.AndStmt:
			p.branch(c, c.X, run, skip)
		case syntax.OrStmt:
			p.branch(c, c.X, skip, run)
		default:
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
		p.m.SetStatus(state.Yes)
		if c.Name != nil {
			p.define(c)
		}
	case *syntax.LetClause:
		p.arithmetic(c.Exprs...)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			p.statement(c.Stmt)
		}
	case *syntax.CoprocClause:
		p.subshell(p.src.At(c), func() { p.statement(c.Stmt) })
	case nil: // a redirection alone, as in $(<file)
		p.m.SetStatus(state.Maybe)
		if p.out == substitution {
			p.printUnknown()
		}
	}
}

// arithmetic has the status of its last expression. One that is nil holds.
func (p *process) arithmetic(exprs ...syntax.ArithmExpr) {
	for _, expr := range exprs {
		p.m.SetStatus(state.Yes)
		if expr != nil {
			p.each(func() { p.m.Decide(p.expand.Arithmetic(expr)) })
		}
	}
}

// subshell keeps the launches, the output and the files of body, and undoes all else.
func (p *process) subshell(at value.Span, body func()) {
	frames, out, locals := p.frames, p.out, maps.Clone(p.locals)
	p.frames = nil
	p.m.Isolate(func() { p.catching("exit", value.Branch.At(at), body) })
	p.frames, p.out, p.locals = frames, out, locals
}

// frame is a place that a command jumps to: break, continue, return, or exit within a subshell.
type frame struct {
	command string
	*state.Fork
}

// catching runs body, and joins the jumps out of it with its normal end.
func (p *process) catching(command string, why value.Reason, body func()) {
	f := p.m.Fork()
	p.frames = append(p.frames, frame{command, f})
	body()
	p.frames = p.frames[:len(p.frames)-1]
	if f.Best != state.Ended {
		f.Join(why)
	}
}

// jump leaves so many frames of a command.
func (p *process) jump(command string, levels int) {
	for _, f := range slices.Backward(p.frames) {
		if f.command == command {
			levels--
			if levels <= 0 {
				f.Note()
				p.m.Reach = state.Ended
				return
			}
		} else if f.command == "return" && command != "exit" {
			return
		}
	}
	if command != "exit" {
		return
	}
	if p.m.IsLive() {
		p.exits, p.atExit = p.exits+1, map[string]*state.Set{}
		for _, name := range p.ledger.Names() {
			p.atExit[name] = p.vars.Get(name)
		}
	}
	p.m.Reach = state.Ended
}
