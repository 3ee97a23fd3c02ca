package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// toEnd takes a process to the state in which it ends, and reports whether it has one.
// If the end of its code is not reached, that is the state at its last exit.
func (p *process) toEnd() bool {
	if p.m.Reach != state.Live && p.atExit != nil {
		for _, name := range p.ledger.Names() {
			p.vars.Cell(name).Put(cmp.Or(p.atExit[name], state.Only(environ.Binding{})))
		}
		p.m.Reach = state.Live
	}
	return p.m.Reach == state.Live
}

// end deals with what is set when the main script ends. A file with no #! line that
// starts no launcher may be sourced, and so leaves its values to its caller.
func (p *process) end(code value.Text) {
	p.toEnd()
	p.m.Reach = state.Live
	anyProgram := p.ledger.AnyProgram(0)
	isJob := anyProgram && strings.HasPrefix(code.String(), "#!") ||
		slices.ContainsFunc(p.ledger.Since(0), func(l ledger.Launch) bool { return l.Launched })
	leavesValues := false
	for _, name := range p.ledger.Names() {
		for _, b := range p.vars.Get(name).Values {
			at := ledger.Place{Name: name, At: b.At}
			switch {
			case !b.Has(environ.Defined) || p.ledger.IsServed(at) || !p.vars.Cell(name).Changed():
			case !b.Has(environ.Exported):
				if !p.ledger.IsRead(at) { // or else the script has used it in some other way
					p.ledger.Lose(at, b.Text(), fact.NotExported)
				}
			case isJob:
				p.ledger.LoseAfterLaunch(at, b.Text())
			default:
				leavesValues = true
			}
		}
	}
	if !anyProgram || leavesValues {
		last := code.TrimRight("\r\n")
		at := last.From(last.Size() - 1).At()
		if last == nil {
			at = code.At()
		}
		at.Start = at.End
		p.leaveEnvironment(at)
	}
}

func (p *process) leaveEnvironment(at value.Span) {
	p.launch(launcher.Command{Env: p.env(), At: at})
	end := &p.ledger.Since(p.ledger.Mark() - 1)[0]
	end.Program, end.Lost = "end of the script", nil
}

// runUnvisited runs, as unreachable code, the statements with settings in them that control never came
// to: functions that nothing calls, and what follows an exit.
func (p *process) runUnvisited() {
	p.out, p.frames = unknownCaller, nil
	for _, src := range p.ran {
		if src.swept {
			continue
		}
		src.swept = true
		leave := p.enter(src)
		syntax.Walk(src.Tree, p.runIfUnvisited)
		leave()
	}
}

func (p *process) runIfUnvisited(n syntax.Node) (descend bool) {
	st, isStatement := n.(*syntax.Stmt)
	decl, isFunction := n.(*syntax.FuncDecl)
	if isFunction && decl.Name != nil {
		st = decl.Body
	} else if !isStatement {
		return true
	}
	if !p.ledger.Mentions(p.src.Written(st)) {
		return false
	}
	if p.visited[st] {
		return true
	}
	start := p.m.Fork()
	defer start.Back()
	p.m.Reach = state.Unreachable
	if isFunction {
		p.vars.Arguments.Set(environ.Binding{Attributes: environ.Outside})
		p.runFunction(function{decl, p.src})
	} else {
		p.statement(st)
	}
	return true
}
