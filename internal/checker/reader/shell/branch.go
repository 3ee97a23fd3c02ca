package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// outcomes gathers the states in which a condition holds, and those in which it fails.
type outcomes struct{ holds, fails *state.Fork }

// test runs a condition, and adds its outcomes to o. The state after it is of no use.
func (p *process) test(st *syntax.Stmt, o outcomes) {
	inner := o
	if st.Negated {
		inner = outcomes{o.fails, o.holds}
	}
	how, trial := p.simple(st, p.site(st))
	switch chain, _ := st.Cmd.(*syntax.BinaryCmd); {
	case trial != nil && !st.Background:
		p.visit(st, func(*site) { p.testEach(state.Trials{Coarse: how.Coarse}, trial, inner, st) })
	case chain != nil && (chain.Op == syntax.AndStmt || chain.Op == syntax.OrStmt) && !st.Background:
		between := p.m.Fork()
		first := outcomes{between, inner.fails}
		if chain.Op == syntax.OrStmt {
			first = outcomes{inner.holds, between}
		}
		p.visit(st, func(*site) {
			p.test(chain.X, first)
			between.Join(p.because(value.Branch, chain))
			p.test(chain.Y, inner)
		})
	default:
		p.statement(st)
		p.testEach(state.Trials{}, func() {}, o, st)
	}
}

// testEach adds the state after each trial to both sides. If the trial cannot have a side's status, it is unreachable there.
func (p *process) testEach(how state.Trials, trial func(), o outcomes, at syntax.Node) {
	start, why := p.m.Fork(), p.because(value.Branch, at)
	p.m.Try(how, trial, func(bool) {
		after, status := p.m.Fork(), p.m.Status
		add := func(side *state.Fork, its state.Truth) {
			if status == -its {
				p.m.Reach = max(p.m.Reach, state.Unreachable)
			}
			if p.m.Reach <= side.Best() {
				p.m.Assume(status != -its, why)
				p.m.Status = its
				side.Note()
			}
			after.Back()
		}
		add(o.holds, state.Yes)
		add(o.fails, state.No)
		start.Back()
	})
}

// branch runs onYes and onNo from the outcomes of a condition, and joins them.
func (p *process) branch(at syntax.Node, condition *syntax.Stmt, onYes, onNo func()) {
	end, first, second, why := p.m.Fork(), p.m.Fork(), p.m.Fork(), p.because(value.Branch, at)
	again := p.site(condition).visited && !p.inUnreachable
	p.m.Taint.Default = false
	p.test(condition, outcomes{first, second})
	if second.Best() < first.Best() {
		first, second, onYes, onNo = second, first, onNo, onYes
	}
	byDefault, exits, launches := p.m.Taint.Default, p.exits, p.ledger.Mark()
	first.Join(why)
	onYes()
	// A script that only stops unless a variable is set is meant to be run with it.
	onlyStops := p.m.Reach == state.Ended && p.exits > exits && !slices.ContainsFunc(p.ledger.Launches[launches:], ledger.IsProgram)
	if onlyStops && byDefault && second.Best() == state.Unreachable {
		second.Revive()
	}
	if again && second.Best() != state.Live { // that arm has had its one run
		return
	}
	end.Note()
	second.Join(why)
	onNo()
	end.Note()
	end.Join(why)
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
	for i := 0; i < len(c.Items) && p.m.Reach != state.Ended; i++ {
		item, o := c.Items[i], outcomes{p.m.Fork(), p.m.Fork()}
		p.testEach(state.Trials{}, func() {
			if p.m.Status = state.Maybe; !resumed {
				p.match(c.Word, item.Patterns)
			}
		}, o, item)
		o.holds.Join(why)
		for _, body := range c.Items[i:] { // ;& leads on to the next
			if p.statements(body.Stmts); body.Op != syntax.Fallthrough {
				break
			}
		}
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
	subject, matches := p.expand.Word(word), state.No
	for _, glob := range patterns {
		if glob.Lit() == "*" { // whatever unread code has done
			p.m.Status = state.Yes
			return
		}
		matches = max(matches, p.expand.Matches(subject, glob))
	}
	p.decide(matches)
}

const maxUnrolled = 256 // rounds of a loop

func (p *process) whileClause(c *syntax.WhileClause) {
	p.loop(c, c.Do, nil, func() {
		if p.statements(c.Cond); c.Until {
			p.m.Status = -p.m.Status
		}
	})
}

func (p *process) forClause(c *syntax.ForClause, s *site) {
	switch head := c.Loop.(type) {
	case *syntax.CStyleLoop:
		p.arithmetic(head.Init)
		p.loop(c, c.Do, head.Post, func() { p.arithmetic(head.Cond) })
	case *syntax.WordIter:
		p.m.Each(state.Trials{Coarse: &s.coarse}, func() { p.forWords(c, head) })
	}
	p.m.Status = state.Maybe
}

// loop unrolls a loop for as long as its condition is known.
func (p *process) loop(c syntax.Node, body []*syntax.Stmt, step syntax.ArithmExpr, condition func()) {
	entry, why := p.m.Reach, p.because(value.Loop, c)
	round := func() {
		if p.catching("continue", why, func() { p.statements(body) }); p.m.Reach == entry {
			p.arithmetic(step)
			condition()
		}
	}
	defer p.m.Repeat()()
	p.catching("break", why, func() {
		breaks := p.frames[len(p.frames)-1]
		condition()
		for n := 0; n < maxUnrolled && p.m.Status == state.Yes && p.m.Reach == entry && breaks.Best() > entry && !p.m.Tight(); n++ {
			round()
		}
		if p.m.Status != state.No && p.m.Reach == entry {
			breaks.Note()
			p.m.Fixpoint(why, round)
		}
	})
	p.m.Status = state.Maybe
}

func (p *process) forWords(c *syntax.ForClause, head *syntax.WordIter) {
	items := p.expand.Fields(head.Items...)
	if !head.InPos.IsValid() {
		at := &syntax.ParamExp{Dollar: c.Pos(), Rbrace: c.Pos(), Param: &syntax.Lit{Value: "@"}}
		items = p.expand.Fields(&syntax.Word{Parts: []syntax.WordPart{at}})
	}
	for i, item := range items {
		if strings.ContainsAny(item.String(), "*?") {
			items[i] = value.Unknown(p.because(value.FileNames, c))
		}
	}
	taint, entry, why := p.m.Taint, p.m.Reach, p.because(value.Loop, c)
	round := func(anyOf []value.Text) {
		taken := p.m.Fork()
		for _, item := range anyOf {
			p.each(func() {
				p.m.Taint = taint
				p.vars.Assign(p.src.Literal(head.Name), environ.Scalar(item))
			})
			taken.Note()
			taken.Back()
		}
		taken.Join(why)
		p.catching("continue", why, func() { p.statements(c.Do) })
	}
	counted := !c.Select && environ.Counted(items)
	defer p.m.Repeat()()
	p.catching("break", why, func() {
		for ; counted && len(items) > 0 && len(items) <= maxUnrolled && !p.m.Tight() && p.m.Reach == entry; items = items[1:] {
			round(items[:1])
		}
		if !counted { // there may be none
			p.frames[len(p.frames)-1].Note()
		}
		if len(items) > 0 && p.m.Reach == entry {
			p.m.Fixpoint(why, func() { round(items) })
		}
	})
}
