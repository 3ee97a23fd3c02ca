package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxUnrolled = 256 // rounds of a loop

func (p *process) whileClause(c *syntax.WhileClause) {
	p.loop(c, c.Do, func() {
		p.statements(c.Cond)
		if c.Until {
			p.m.Status = -p.m.Status
		}
	}, func() {})
}

func (p *process) forClause(c *syntax.ForClause) {
	switch head := c.Loop.(type) {
	case *syntax.CStyleLoop:
		evaluate := func(expr syntax.ArithmExpr) {
			p.m.Status = state.Yes
			if expr != nil {
				p.each(func() { p.decide(p.expander().Arithmetic(expr).Truth()) })
			}
		}
		evaluate(head.Init)
		p.loop(c, c.Do, func() { evaluate(head.Cond) }, func() { evaluate(head.Post) })
	case *syntax.WordIter:
		p.m.Each(state.Trials{Coarse: p.coarseAt(c)}, func() { p.forWords(c, head) })
	}
	p.m.Status = state.Maybe
}

func (p *process) words(c *syntax.ForClause, head *syntax.WordIter) []value.Text {
	items := p.expander().Fields(head.Items...)
	if !head.InPos.IsValid() {
		args := p.vars.PickArguments()
		items = slices.Clone(args.Items)
		if args.Has(environ.Outside) {
			return []value.Text{value.Unknown(value.Reason{Cause: value.Argument, Subject: "the argument $@", At: p.src.At(c)})}
		}
	}
	for i, item := range items {
		if strings.ContainsAny(item.String(), "*?") {
			items[i] = value.Unknown(p.because(value.FileNames, c))
		}
	}
	return items
}

func (p *process) forWords(c *syntax.ForClause, head *syntax.WordIter) {
	items, name := p.words(c, head), p.src.Literal(head.Name)
	taint, entry, why := p.m.Taint, p.m.Reach, p.because(value.Loop, c)
	take := func(item value.Text) {
		p.each(func() {
			p.m.Taint = taint
			p.vars.Assign(name, environ.Scalar(item))
		})
	}
	counted := !c.Select && environ.Counted(items)
	defer p.m.Repeat()()
	p.catching(breakJump, why, func() {
		for ; counted && len(items) > 0 && len(items) <= maxUnrolled && !p.m.Tight(); items = items[1:] {
			take(items[0])
			p.round(c, c.Do)
			if p.m.Reach > entry {
				return
			}
		}
		if len(items) == 0 {
			return
		}
		rounds := func() {
			p.fixpoint(c, func() {
				anyItem := p.m.Fork()
				for _, item := range items {
					take(item)
					anyItem.Next()
				}
				anyItem.Join(why)
				p.round(c, c.Do)
			})
		}
		if counted {
			rounds()
		} else {
			p.perhaps(why, rounds)
		}
	})
}

func (p *process) round(loop syntax.Node, body []*syntax.Stmt) {
	p.catching(continueJump, p.because(value.Loop, loop), func() { p.statements(body) })
}

// loop unrolls a loop for as long as its condition is known.
func (p *process) loop(c syntax.Node, body []*syntax.Stmt, condition, after func()) {
	entry, why := p.m.Reach, p.because(value.Loop, c)
	round := func() {
		p.round(c, body)
		if p.m.Reach == entry {
			after()
			condition()
		}
	}
	defer p.m.Repeat()()
	p.catching(breakJump, why, func() {
		breaks := p.frames[len(p.frames)-1]
		condition()
		for n := 0; n < maxUnrolled && p.m.Status == state.Yes && p.m.Reach == entry && breaks.Best() > entry && !p.m.Tight(); n++ {
			round()
		}
		if p.m.Status != state.No && p.m.Reach == entry {
			p.perhaps(why, func() { p.fixpoint(c, round) })
		}
	})
	p.m.Status = state.Maybe
}

func (p *process) fixpoint(loop syntax.Node, body func()) {
	if p.loops == nil {
		p.loops = map[syntax.Node]*state.Loop{}
	}
	if p.loops[loop] == nil {
		p.loops[loop] = &state.Loop{}
	}
	p.m.Fixpoint(p.loops[loop], p.because(value.Loop, loop), body)
}

// perhaps joins the state after body with the one before it.
func (p *process) perhaps(why value.Reason, body func()) {
	f := p.m.Fork()
	f.Note()
	body()
	f.Note()
	f.Join(why)
}
