package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// branch runs onYes and onNo after a condition, and joins them.
func (p *process) branch(at syntax.Node, condition *syntax.Stmt, onYes, onNo func()) {
	why, again := p.because(value.Branch, at), p.site(p.src, condition).visited && !p.inUnreachable
	p.m.Taint.Default = false
	assume := p.m.Test(why, func() { p.statement(condition) })
	first, isKnown := state.Yes, !p.m.May(state.Yes) || !p.m.May(state.No)
	if !p.m.May(state.Yes) {
		first, onYes, onNo = state.No, onNo, onYes
	}
	arms, byDefault, exits, launches := p.m.Fork(), p.m.Taint.Default, p.exits, p.ledger.Mark()
	assume(first)
	onYes()
	// A script that only stops unless a variable is set is meant to be run with it.
	revive := byDefault && p.m.Reach == state.Ended && p.exits > exits && !p.ledger.HasProgram(launches)
	if isKnown && again && !revive { // the other arm has had its one run
		return
	}
	arms.Note()
	arms.Back()
	assume(-first)
	if revive {
		p.m.Reach = state.Live
	}
	onNo()
	arms.Join(why)
}

func (p *process) ifClause(c *syntax.IfClause) {
	switch {
	case c == nil:
		p.m.SetStatus(state.Yes)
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
	for i, item := range c.Items {
		assume := p.m.Test(why, func() { p.each(func() { p.match(c.Word, item.Patterns) }) })
		arms := p.m.Fork()
		assume(state.Yes)
		for _, body := range c.Items[i:] { // ;& leads on to the next, and where ;;& leads is not worked out
			p.statements(body.Stmts)
			if body.Op == syntax.Resume {
				p.unread(fact.UnknownCode, why.At, why)
			}
			if body.Op != syntax.Fallthrough {
				break
			}
		}
		end.Note()
		arms.Back()
		assume(state.No)
	}
	p.m.SetStatus(state.Yes)
	end.Join(why)
}

func (p *process) match(word *syntax.Word, patterns []*syntax.Word) {
	subject, matches := p.expand.Word(word), state.No
	for _, glob := range patterns {
		if glob.Lit() == "*" { // whatever unread code has done
			p.m.SetStatus(state.Yes)
			return
		}
		matches = max(matches, p.expand.Matches(subject, glob))
	}
	p.m.Decide(matches)
}

const maxUnrolled = 256 // rounds of a loop

// loop runs a body for as long as next leaves a true status. It unrolls the loop while that is known,
// and tells next whether it still does.
func (p *process) loop(c syntax.Node, body []*syntax.Stmt, next func(unrolling bool)) {
	entry, why := p.m.Reach, p.because(value.Loop, c)
	unrolling := true
	round := func() {
		p.catching("continue", why, func() { p.statements(body) })
		if p.m.Reach == entry {
			unrolling = unrolling && !p.m.OverBudget()
			next(unrolling)
		}
	}
	defer p.m.Repeat(p.m.Steps)()
	p.catching("break", why, func() {
		next(!p.m.OverBudget())
		for n := 0; unrolling && !p.m.May(state.No) && p.m.Reach == entry; n++ {
			unrolling = n < maxUnrolled
			round()
		}
		unrolling = false
		if p.m.May(state.Yes) && p.m.Reach == entry {
			p.frames[len(p.frames)-1].Note()
			p.m.Fixpoint(why, round)
		}
	})
	p.m.SetStatus(state.Maybe)
}

func (p *process) whileClause(c *syntax.WhileClause) {
	p.loop(c, c.Do, func(bool) {
		p.statements(c.Cond)
		if c.Until {
			p.m.Negate()
		}
		if breaks := p.frames[len(p.frames)-1]; breaks.Best == state.Live && p.m.May(state.Yes) { // it may have ended
			p.m.SetStatus(state.Maybe)
		}
	})
}

func (p *process) forClause(c *syntax.ForClause) {
	switch head := c.Loop.(type) {
	case *syntax.CStyleLoop:
		step := head.Init
		p.loop(c, c.Do, func(bool) {
			p.arithmetic(step, head.Cond)
			step = head.Post
		})
	case *syntax.WordIter:
		p.each(func() { p.forWords(c, head) })
	}
}

func (p *process) forWords(c *syntax.ForClause, head *syntax.WordIter) {
	words := head.Items
	if !head.InPos.IsValid() {
		all := &syntax.ParamExp{Dollar: c.Pos(), Rbrace: c.Pos(), Param: &syntax.Lit{Value: "@"}}
		words = []*syntax.Word{{Parts: []syntax.WordPart{all}}}
	}
	items := p.expand.Fields(words...)
	for i, item := range items {
		if strings.ContainsAny(item.String(), "*?") {
			items[i] = value.Unknown(p.because(value.FileNames, c))
		}
	}
	taint, counted := p.m.Taint, !c.Select && state.Counted(items) && len(items) < maxUnrolled
	p.loop(c, c.Do, func(unrolling bool) {
		anyOf, status := items, state.Maybe
		counted = counted && unrolling
		if len(items) == 0 {
			p.m.SetStatus(state.No)
			return
		} else if counted {
			anyOf, items, status = items[:1], items[1:], state.Yes
		}
		p.m.Each(state.Trials{Exact: true}, func() {
			why := p.because(value.Loop, c)
			item := value.Unknown(why)
			if i, chosen := p.m.Choose(len(anyOf), why); chosen {
				item = anyOf[i]
			}
			p.m.Taint = taint
			p.vars.Set(p.src.Literal(head.Name), item)
		})
		p.m.SetStatus(status)
	})
}
