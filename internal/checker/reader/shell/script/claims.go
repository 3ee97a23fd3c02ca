package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Claims calls claim for each part of the code whose syntax alone shows what a name in it is.
func (s *Script) Claims(claim func(value.Text, fact.Claim)) {
	var call syntax.Command                                                                    // the last that has begun
	inNoOp := func(n syntax.Node) bool { return runs(call, ":") && call.End().After(n.Pos()) } // as in : "${N:=1}"
	for n := range syntax.Preorder(s.Tree) {
		switch n := n.(type) {
		case *syntax.Comment:
			if !language.IsDirective("#" + n.Text) {
				claim(s.Written(n), fact.Comment)
			}
		case *syntax.CallExpr:
			call = n
		case *syntax.ParamExp:
			if n.Param != nil && isPlain(n) && (s.followsItsName(n) || inNoOp(n)) {
				claim(s.Written(n.Param), fact.PassesOn)
			} else if n.Param != nil {
				claim(s.Written(n.Param), fact.Reads)
			}
		case *syntax.BinaryCmd:
			if n.Op == syntax.Pipe && runs(n.X.Cmd, "echo") && runs(n.Y.Cmd, "tee") {
				s.claimShown(n.X, claim)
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

func runs(cmd syntax.Command, program string) bool {
	call, ok := cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == program
}

// claimShown claims the first name of echo "N=${N:-unset}" | tee log. A default with a digit may be a value for the file.
func (s *Script) claimShown(echo *syntax.Stmt, claim func(value.Text, fact.Claim)) {
	for n := range syntax.Preorder(echo) {
		p, ok := n.(*syntax.ParamExp)
		if ok && p.Param != nil && p.Exp != nil && p.Exp.Word != nil && s.followsItsName(p) &&
			!strings.ContainsAny(s.Code(p.Exp.Word), "0123456789$") {
			from, _ := s.offsets(p)
			claim(s.slice(from-len(p.Param.Value), from), fact.Reads)
		}
	}
}

// isPlain reports whether an expansion gives the variable's value unchanged, if it has one.
func isPlain(p *syntax.ParamExp) bool {
	return !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Names == 0 &&
		(p.Exp == nil || p.Exp.Op >= syntax.DefaultUnset && p.Exp.Op <= syntax.AssignUnsetOrNull)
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
