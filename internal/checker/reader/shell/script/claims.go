package script

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var directive = regexp.MustCompile(`^(?:SBATCH|SLURM|PBS|BSUB|\$|FLUX:|flux:)\s`)

// Claims calls claim for each part of the code whose syntax alone shows what a name in it is.
func (s *Script) Claims(claim func(value.Text, fact.Claim)) {
	discarded := map[syntax.Node]bool{}
	for n := range syntax.Preorder(s.Tree) {
		switch n := n.(type) {
		case *syntax.Comment:
			if !directive.MatchString(n.Text) {
				claim(s.Written(n), fact.Comment)
			}
		case *syntax.CallExpr:
			if len(n.Args) > 1 && n.Args[0].Lit() == ":" { // as in : "${N:=1}"
				for _, arg := range n.Args[1:] {
					discarded[onlyPart(arg)] = true
				}
			}
			if len(n.Args) > 1 && n.Args[0].Lit() == "echo" {
				s.claimReports(n, claim)
			}
		case *syntax.ParamExp:
			switch {
			case n.Param == nil:
			case isPlain(n) && (discarded[n] || s.followsItsName(n)):
				claim(s.Written(n.Param), fact.PassesOn)
			default:
				claim(s.Written(n.Param), fact.Reads)
			}
		case *syntax.TestClause:
			claim(s.Written(n), fact.Reads)
		case *syntax.CaseItem:
			for _, pattern := range n.Patterns {
				claim(s.Written(pattern), fact.Reads)
			}
		}
	}
}

// claimReports claims the first name of echo "N=${N:-unset}", wherever that goes, unless it is a line of a script.
func (s *Script) claimReports(echo *syntax.CallExpr, claim func(value.Text, fact.Claim)) {
	for _, arg := range echo.Args[1:] {
		if strings.HasPrefix(strings.TrimLeft(s.Code(arg), `"`), "export") {
			return
		}
		for n := range syntax.Preorder(arg) {
			if p, ok := n.(*syntax.ParamExp); ok && p.Param != nil && s.followsItsName(p) {
				from, _ := s.offsets(p)
				claim(s.slice(from-len(p.Param.Value), from), fact.Reads)
			}
		}
	}
}

func onlyPart(w *syntax.Word) syntax.Node {
	if len(w.Parts) != 1 {
		return w
	}
	if quoted, ok := w.Parts[0].(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
		return quoted.Parts[0]
	}
	return w.Parts[0]
}

// isPlain reports whether an expansion gives the variable's value unchanged, if it has one.
func isPlain(p *syntax.ParamExp) bool {
	if p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil || p.Names != 0 {
		return false
	}
	return p.Exp == nil || p.Exp.Op >= syntax.DefaultUnset && p.Exp.Op <= syntax.AssignUnsetOrNull
}

// followsItsName reports whether an expansion is the whole value that is given to its own name, as
// in N="$N" and -genv N $N. That first name has a claim of its own, which is Reads in echo N=$N.
func (s *Script) followsItsName(p *syntax.ParamExp) bool {
	from, to := s.offsets(p)
	before, after := strings.TrimSuffix(s.code[:from], `"`), strings.TrimPrefix(s.code[to:], `"`)
	if !strings.HasSuffix(before, p.Param.Value+"=") && !strings.HasSuffix(before, p.Param.Value+" ") {
		return false
	}
	before = before[:len(before)-len(p.Param.Value)-1]
	startsWord := before == "" || strings.HasSuffix(before, "ENV_") || strings.ContainsAny(before[len(before)-1:], " \t\n\"'=,;(")
	return startsWord && (after == "" || strings.ContainsAny(after[:1], " \t\r\n,;)&|"))
}

// LateComments returns the comments that follow the start of the first command.
func (s *Script) LateComments() []value.Text {
	var late []value.Text
	for n := range syntax.Preorder(s.Tree) {
		if c, ok := n.(*syntax.Comment); ok && len(s.Tree.Stmts) > 0 && c.Hash.After(s.Tree.Stmts[0].Pos()) {
			late = append(late, s.Written(c))
		}
	}
	return late
}

// Reads reports whether some part of the code expands a variable.
func (s *Script) Reads(name string) bool { return s.variables()[name].read }

// Names reports whether some part of the code expands a variable, or gives it a value.
func (s *Script) Names(name string) bool { return s.variables()[name] != use{} }

type use struct{ read, assigned bool }

func (s *Script) variables() map[string]use {
	if s.uses != nil {
		return s.uses
	}
	s.uses = map[string]use{}
	for n := range syntax.Preorder(s.Tree) {
		if p, ok := n.(*syntax.ParamExp); ok && p.Param != nil {
			s.uses[p.Param.Value] = use{true, s.uses[p.Param.Value].assigned}
		} else if a, ok := n.(*syntax.Assign); ok && a.Name != nil && !a.Naked {
			s.uses[a.Name.Value] = use{s.uses[a.Name.Value].read, true}
		}
	}
	return s.uses
}
