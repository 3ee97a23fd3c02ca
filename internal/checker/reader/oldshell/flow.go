package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

func (s *shell) statements(list []*syntax.Stmt) {
	for _, statement := range list {
		s.statement(statement)
	}
}

// begin reports whether a statement is to run. If so, end must be called after it.
// Code that is not reached runs only once.
func (s *shell) begin(st *syntax.Stmt) (end func(), runs bool) {
	if s.reach == dry && s.visited[st] && !s.rehearsing {
		s.reach = dead
	}
	if s.reach == dead {
		return nil, false
	}
	s.spend(4)
	out, rehearsing := s.out, s.rehearsing
	s.visited[st], s.out, s.rehearsing = true, s.sinkOf(st.Redirs), rehearsing || s.reach == dry
	return func() { s.out, s.rehearsing = out, rehearsing }, true
}

func (s *shell) statement(st *syntax.Stmt) {
	end, runs := s.begin(st)
	if !runs {
		return
	}
	if call, ok := st.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec" { // its redirections last
		out := s.out
		defer func() { s.out = out }()
	}
	defer end()
	if st.Background {
		s.subshell(func() { s.command(st) })
		s.status = yes
		return
	}
	if s.command(st); st.Negated {
		s.status = -s.status
	}
}

// simple returns one trial of a command that has no statements of its own, or nil.
func (s *shell) simple(st *syntax.Stmt) (*chooser, func()) {
	switch c := st.Cmd.(type) {
	case *syntax.CallExpr:
		if len(c.Args) > 0 {
			return &chooser{at: c}, func() { s.call(c, st.Redirs) }
		}
	case *syntax.DeclClause:
		return &chooser{}, func() { s.declaration(c) }
	case *syntax.TestClause:
		return &chooser{}, func() { s.decide(s.condition(c.X)) }
	case *syntax.ArithmCmd:
		return &chooser{}, func() { s.decide(s.arithmetic(c.X).truth()) }
	}
	return nil, nil
}

func (s *shell) command(st *syntax.Stmt) {
	if c, trial := s.simple(st); c != nil {
		if _, declares := st.Cmd.(*syntax.DeclClause); declares || mention.Possible(s.src.written(st)) {
			s.eachAndUnreached(c, trial)
		} else {
			s.eachOf(c, trial)
		}
		return
	}
	switch c := st.Cmd.(type) {
	case *syntax.CallExpr:
		s.assignOnly(c)
	case *syntax.Block:
		s.statements(c.Stmts)
	case *syntax.Subshell:
		s.subshell(func() { s.statements(c.Stmts) })
	case *syntax.BinaryCmd:
		s.chain(c)
	case *syntax.IfClause:
		s.ifClause(c)
	case *syntax.CaseClause:
		s.caseClause(c)
	case *syntax.ForClause:
		s.forClause(c)
	case *syntax.WhileClause:
		s.loop(c, c.Do, func() {
			if s.statements(c.Cond); c.Until {
				s.status = -s.status
			}
		}, func() {})
	case *syntax.FuncDecl:
		s.define(c)
	case *syntax.LetClause:
		for _, expr := range c.Exprs {
			s.each(func() { s.decide(s.let(expr).truth()) })
		}
	case *syntax.TimeClause:
		if c.Stmt != nil {
			s.statement(c.Stmt)
		}
	case *syntax.CoprocClause:
		s.subshell(func() { s.statement(c.Stmt) })
	case nil: // a redirection alone, as in $(<file)
		s.print(nil)
	}
}

// let allows an expression in quotes.
func (s *shell) let(expr syntax.ArithmExpr) number {
	if word, ok := expr.(*syntax.Word); ok {
		return s.operand(s.string(word, bare), true)
	}
	return s.arithmetic(expr)
}

// subshell keeps the launches and the output of body, and undoes all else.
func (s *shell) subshell(body func()) {
	start, frames, t, d, atExit := s.fork(), s.frames, s.traits, s.doubt, s.atExit
	s.frames = nil
	s.within("exit", "depends on where a subshell exits", body)
	output := s.get(captured)
	start.back()
	if output != s.get(captured) {
		s.put(captured, output)
	}
	s.frames, s.traits, s.doubt, s.atExit = frames, t, d, atExit
}

func (s *shell) chain(c *syntax.BinaryCmd) {
	if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
		s.andOr(c)
		return
	}
	if st := fedDocument(c); st != nil {
		s.subshell(func() { s.statement(st) })
		return
	}
	stages := []*syntax.Stmt{c.Y, c.X}
	for {
		inner, ok := stages[len(stages)-1].Cmd.(*syntax.BinaryCmd)
		if !ok || inner.Op != c.Op {
			break
		}
		stages = append(stages[:len(stages)-1], inner.Y, inner.X)
	}
	out := s.out
	for i, st := range slices.Backward(stages) {
		if s.out = elsewhere; i == 0 {
			s.out = out
		}
		if i == 0 && s.inexact { // the last stage may run in this shell
			f := s.fork()
			s.statement(st)
			f.next()
			f.next()
			f.join(s.branchAt(st))
			continue
		}
		s.subshell(func() { s.statement(st) })
	}
	s.status = maybe
}
