package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Claims calls claim for each part of the code whose syntax alone shows what a name in it is.
func (s *Script) Claims(claim func(value.Text, fact.Claim)) {
	var call *syntax.CallExpr // the last that has begun
	for n := range syntax.Preorder(s.Tree) {
		switch n := n.(type) {
		case *syntax.Comment:
			if !language.IsDirective("#" + n.Text) {
				claim(s.Written(n), fact.Comment)
			}
		case *syntax.CallExpr:
			call = n
		case *syntax.ParamExp:
			inNoOp := call != nil && runs(call, ":") && call.End().After(n.Pos()) // as in : "${N:=1}"
			if n.Param != nil && plain().MatchString(s.Code(n)) && (s.followsItsName(n) || inNoOp) {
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

// plain matches an expansion that gives the variable's value unchanged, if it has one.
var plain = lazy.Regexp(`^\$(\w+$|\{\w+(\}|:?[-=?]))`)

// followsItsName reports whether an expansion is the whole value that is given to its own name, as
// in N="$N" and -genv N $N. That first name has a claim of its own, which is Reads in echo N=$N.
func (s *Script) followsItsName(p *syntax.ParamExp) bool {
	from, to := s.offsets(p)
	// The name, and a few bytes before it and after the expansion.
	before, after := s.code[max(from-len(p.Param.Value)-len(`ENV_="`), 0):from], s.code[to:min(to+2, len(s.code))]
	return givenToHole().MatchString(strings.Replace(before, p.Param.Value, value.Hole, 1) + value.Hole + after)
}

var givenToHole = lazy.Regexp(`(^|ENV_|[\s"'=,;(])\x00[= ]"?\x00"?($|[\s,;)&|])`)
