package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// outcomes gathers the states in which a condition holds, and those in which it fails.
type outcomes struct {
	holds, fails *state.Fork
	byDefault    *bool // a default had a part in deciding it
}

func (p *process) newOutcomes() outcomes { return outcomes{p.m.Fork(), p.m.Fork(), new(bool)} }

// test runs a condition, and adds its outcomes to o. The state after it is of no use.
func (p *process) test(st *syntax.Stmt, o outcomes) {
	inner := o
	if st.Negated {
		inner.holds, inner.fails = o.fails, o.holds
	}
	how, trial := p.simple(st)
	chain, _ := st.Cmd.(*syntax.BinaryCmd)
	switch {
	case trial != nil && !st.Background:
		p.visit(st, func() { p.testEach(how, trial, inner, st) })
	case chain != nil && (chain.Op == syntax.AndStmt || chain.Op == syntax.OrStmt) && !st.Background:
		p.visit(st, func() { p.testChain(chain, inner) })
	default:
		p.statement(st)
		p.testEach(state.Trials{}, func() {}, o, st)
	}
}

func (p *process) testChain(chain *syntax.BinaryCmd, o outcomes) {
	between, first := p.m.Fork(), o
	if chain.Op == syntax.AndStmt {
		first.holds = between
	} else {
		first.fails = between
	}
	p.test(chain.X, first)
	between.Join(p.because(value.Branch, chain))
	p.test(chain.Y, o)
}

func (p *process) testEach(how state.Trials, trial func(), o outcomes, at syntax.Node) {
	how.Condition = true
	start := p.m.Fork()
	p.m.Try(how, trial, func(bool) {
		*o.byDefault = *o.byDefault || p.m.Taint.Default
		status := p.m.Status
		p.noteOutcome(o.holds, state.Yes, status, at)
		p.noteOutcome(o.fails, state.No, status, at)
		start.Back()
	})
}

// noteOutcome adds the present state to the side of a condition that stands for one status. If the condition has
// the other, that side is unreachable unless the variables that it read were different, so there they are unknown.
func (p *process) noteOutcome(side *state.Fork, stands, status state.Truth, at syntax.Node) {
	start := p.m.Fork()
	defer start.Back()
	if status == -stands {
		p.m.Reach = max(p.m.Reach, state.Unreachable)
	}
	switch {
	case p.m.Reach > side.Best():
		return
	case status == -stands:
		p.m.ForgetRead(p.because(value.Branch, at))
	default:
		p.m.NarrowRead()
	}
	p.m.Status = stands
	side.Note()
}

// branch runs onYes and onNo from the outcomes of a condition, and joins them.
func (p *process) branch(at syntax.Node, condition *syntax.Stmt, onYes, onNo func()) {
	end, o, why := p.m.Fork(), p.newOutcomes(), p.because(value.Branch, at)
	p.test(condition, o)
	first, second := o.holds, o.fails
	if second.Best() < first.Best() {
		first, second, onYes, onNo = second, first, onNo, onYes
	}
	exits, launches := p.exits, p.ledger.Mark()
	first.Join(why)
	onYes()
	// A script that only stops unless a variable is set is meant to be run with it.
	onlyStops := p.m.Reach == state.Ended && p.exits > exits && !p.ledger.AnyProgram(launches)
	if onlyStops && *o.byDefault && second.Best() == state.Unreachable {
		second.Revive()
	}
	end.Note()
	second.Join(why)
	onNo()
	end.Note()
	end.Join(why)
}

func (p *process) andOr(c *syntax.BinaryCmd) {
	run, skip := func() { p.statement(c.Y) }, func() {}
	if c.Op == syntax.OrStmt {
		run, skip = skip, run
	}
	p.branch(c, c.X, run, skip)
}

func (p *process) ifClause(c *syntax.IfClause) {
	switch {
	case c == nil:
		p.m.Status = state.Yes
	case len(c.Cond) == 0: // an else
		p.statements(c.Then)
	default:
		last := len(c.Cond) - 1
		p.statements(c.Cond[:last])
		p.branch(c, c.Cond[last], func() { p.statements(c.Then) }, func() { p.ifClause(c.Else) })
	}
}

func (p *process) caseClause(c *syntax.CaseClause) {
	end, why := p.m.Fork(), p.because(value.Branch, c)
	resumed := false // so the word may have changed since bash expanded it
	for i, item := range c.Items {
		if p.m.Reach == state.Ended {
			break
		}
		o := p.newOutcomes()
		p.testEach(state.Trials{}, func() {
			p.m.Status = state.Maybe
			if !resumed {
				p.match(c.Word, item.Patterns)
			}
		}, o, item)
		o.holds.Join(why)
		p.caseBodies(c.Items[i:])
		if item.Op == syntax.Resume { // the next patterns are tried too
			o.fails.Note()
			resumed = true
		} else {
			end.Note()
		}
		o.fails.Join(why)
	}
	p.m.Status = state.Yes
	end.Note()
	end.Join(why)
}

func (p *process) match(word *syntax.Word, patterns []*syntax.Word) {
	e := p.expander()
	subject, matches := e.Word(word), state.No
	for _, pattern := range patterns {
		if pattern.Lit() == "*" { // whatever unread code has done
			p.m.Status = state.Yes
			return
		}
		matches = max(matches, e.Matches(subject, pattern))
	}
	p.decide(matches)
}

// caseBodies runs the first item, and those that ;& leads on to.
func (p *process) caseBodies(items []*syntax.CaseItem) {
	for _, item := range items {
		p.statements(item.Stmts)
		if item.Op != syntax.Fallthrough {
			return
		}
	}
}
