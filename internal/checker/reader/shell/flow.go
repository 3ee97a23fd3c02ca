package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (s *shell) statements(list []*syntax.Stmt) {
	for _, statement := range list {
		if s.dead {
			return
		}
		s.statement(statement)
	}
}

func (s *shell) statement(st *syntax.Stmt) {
	s.visited[st] = true
	s.spend(4)
	if slices.ContainsFunc(st.Redirs, s.mayWriteCode) {
		defer func(outer bool) { s.saving = outer }(s.saving)
		s.saving = true
	}
	if st.Background {
		s.subshell(func() { s.command(st) })
		s.status = yes
		return
	}
	if s.command(st); st.Negated {
		s.status = -s.status
	}
}

// mayWriteCode reports whether output goes to a file that is not plainly a log.
func (s *shell) mayWriteCode(r *syntax.Redirect) bool {
	target := strings.ToLower(s.src.written(r.Word))
	return (r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrClob) &&
		!slices.ContainsFunc([]string{"/dev/", "log", "out", ".txt", ".csv", ".md"}, func(hint string) bool { return strings.Contains(target, hint) })
}

func (s *shell) command(st *syntax.Stmt) {
	switch c := st.Cmd.(type) {
	case *syntax.CallExpr:
		s.call(c, st.Redirs)
	case *syntax.DeclClause:
		s.each(func() { s.declaration(c) })
	case *syntax.Block:
		s.statements(c.Stmts)
	case *syntax.Subshell:
		s.subshell(func() { s.statements(c.Stmts) })
	case *syntax.BinaryCmd:
		s.chain(c)
	case *syntax.IfClause:
		s.ifClause(c)
	case *syntax.CaseClause:
		s.each(func() { s.caseClause(c) })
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
	case *syntax.TestClause:
		s.each(func() { s.decide(s.condition(c.X)) })
	case *syntax.ArithmCmd:
		s.each(func() { s.decide(s.arithmetic(c.X).truth()) })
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
	}
}

// let allows an expression in quotes.
func (s *shell) let(expr syntax.ArithmExpr) number {
	if word, ok := expr.(*syntax.Word); ok {
		return s.operand(s.string(word, bare), true)
	}
	return s.arithmetic(expr)
}

// subshell keeps the launches of body, and undoes all else.
func (s *shell) subshell(body func()) {
	mark, frames, soft := len(s.journal), s.frames, s.soft
	s.frames = nil
	body()
	s.rewind(mark)
	s.frames, s.dead, s.soft = frames, false, soft
}

func (s *shell) branchAt(n syntax.Node) string {
	return fmt.Sprintf("depends on the branch at line %d", s.at(n).Line)
}

// either takes the way that the status picks, or both.
func (s *shell) either(n syntax.Node, onYes, onNo func()) {
	switch {
	case s.dead:
	case s.status == yes:
		onYes()
	case s.status == no:
		onNo()
	default:
		f := s.fork()
		s.status = yes
		onYes()
		f.next()
		s.status = no
		onNo()
		f.next()
		f.join(s.branchAt(n))
	}
}

// chain runs a && b && c as a && { b && c; }, so that c sees b's effects for sure.
func (s *shell) chain(c *syntax.BinaryCmd) {
	list := []*syntax.Stmt{c.Y, c.X}
	for {
		first := list[len(list)-1]
		inner, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || inner.Op != c.Op || first.Negated {
			break
		}
		s.visited[first] = true
		list = append(list[:len(list)-1], inner.Y, inner.X)
	}
	slices.Reverse(list)
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		outer := s.saving
		for i, st := range list {
			// What goes down a pipe may be run, unless a log is its end.
			s.saving = outer || i+1 < len(list) && !strings.Contains(strings.ToLower(s.src.written(list[len(list)-1])), "log")
			s.subshell(func() { s.statement(st) })
		}
		s.saving = outer
		s.status = maybe
		return
	}
	var from func(i int)
	from = func(i int) {
		if s.statement(list[i]); i+1 == len(list) {
			return
		}
		if rest := func() { from(i + 1) }; c.Op == syntax.AndStmt {
			s.either(list[i], rest, func() {})
		} else {
			s.either(list[i], func() {}, rest)
		}
	}
	from(0)
}

func (s *shell) ifClause(c *syntax.IfClause) {
	s.status = yes // an else has no condition
	if c != nil {
		s.statements(c.Cond)
		s.either(c, func() { s.statements(c.Then) }, func() { s.ifClause(c.Else) })
	}
}

func (s *shell) caseClause(c *syntax.CaseClause) {
	subject := s.string(c.Word, bare)
	f, certain := s.fork(), false
	for i := 0; i < len(c.Items) && !certain; i++ {
		match := no
		for _, word := range c.Items[i].Patterns {
			if word.Lit() == "*" {
				match = yes
			} else if s.decide(s.matches(subject, word)); s.status > match {
				match = s.status
			}
		}
		if match != no {
			s.caseItems(c.Items[i:])
			f.next()
		}
		certain = match == yes
	}
	if !certain {
		s.status = yes
		f.next()
	}
	f.join(s.branchAt(c))
}

// caseItems runs the first item, and those that ;& or ;;& lead on to.
func (s *shell) caseItems(items []*syntax.CaseItem) {
	s.status = yes
	for i, item := range items {
		if i > 0 && items[i-1].Op != syntax.Fallthrough {
			s.status = maybe
		} else if i > 0 {
			s.status = yes
		}
		if s.either(item, func() { s.statements(item.Stmts) }, func() {}); item.Op == syntax.Break && (i == 0 || items[i-1].Op == syntax.Fallthrough) {
			return
		}
	}
}
