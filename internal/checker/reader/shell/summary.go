package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// maxCost is the number of steps after which a function that has a summary is no longer run.
const maxCost = 20_000

// summary is all that a function can do, with those that it calls, by its syntax alone.
type summary struct {
	// matters means that it may touch a setting or launch a job, so that it must be run.
	matters bool
	assigns map[string]bool
}

// inert holds the builtins that change no variable.
var inert = setOf([]string{":", "true", "false", "test", "[", "exit", "return", "break", "continue", "shift"})

func (p *process) summarize(f function) *summary {
	if s := p.functions.summaries[f.FuncDecl]; s != nil {
		return s
	}
	p.m.Spend(len(f.src.Code(f.Body)) / 4)
	s := &summary{matters: p.ledger.Mentions(f.src.Written(f.Body)), assigns: map[string]bool{}}
	p.functions.summaries[f.FuncDecl] = s
	syntax.Walk(f.Body, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Assign:
			if n.Name != nil {
				s.assigns[n.Name.Value] = true
			} else if !slices.Contains([]string{"-a", "-A", "-i", "-r", "-g"}, n.Value.Lit()) { // a computed name, or a reference
				s.matters = true
			}
		case *syntax.WordIter:
			s.assigns[n.Name.Value] = true
		case *syntax.ParamExp:
			if n.Exp != nil && n.Param != nil && (n.Exp.Op == syntax.AssignUnset || n.Exp.Op == syntax.AssignUnsetOrNull) {
				s.assigns[n.Param.Value] = true
			}
		case *syntax.BinaryArithm:
			s.mayAssign(n.X)
		case *syntax.UnaryArithm:
			s.mayAssign(n.X)
		case *syntax.FuncDecl, *syntax.LetClause:
			s.matters = true
		case *syntax.CallExpr:
			p.summarizeCall(s, n.Args)
		}
		return !s.matters
	})
	return s
}

func (s *summary) mayAssign(n syntax.Node) {
	if word, ok := n.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		s.assigns[word.Lit()] = true
	}
}

func (p *process) summarizeCall(s *summary, args []*syntax.Word) {
	if len(args) == 0 {
		return
	}
	name := args[0].Lit()
	for _, d := range p.function(name).Get().Values {
		switch {
		case d.Is.FuncDecl != nil:
			callee := p.summarize(d.Is)
			s.matters = s.matters || callee.matters
			maps.Copy(s.assigns, callee.assigns)
		case name == "read", name == "unset", name == "printf" && len(args) > 1 && args[1].Lit() == "-v":
			for _, arg := range args[1:] {
				s.mayAssign(arg)
				s.matters = s.matters || arg.Lit() == ""
			}
		default:
			s.matters = s.matters || !inert[name] && !utilities[name]
		}
	}
}

// skip applies the summary of a function in the place of a call, and reports whether it could.
func (p *process) skip(f function, cmd launcher.Command) bool {
	s := p.summarize(f)
	if s.matters || slices.ContainsFunc(cmd.Args, p.ledger.Mentions) {
		return false
	}
	why := value.Reason{Cause: value.Command, Subject: value.Shown(f.Name.Value), At: cmd.At}
	for _, name := range slices.Sorted(maps.Keys(s.assigns)) {
		p.vars.Forget(value.Computed(name, cmd.At), why)
	}
	p.printUnknown()
	return true
}
