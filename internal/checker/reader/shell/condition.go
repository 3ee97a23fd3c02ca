package shell

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// decide sets the status of a test. One that a user's environment could turn goes
// both ways, so that no branch is left unchecked.
func (s *shell) decide(result truth) {
	if s.status = result; s.soft {
		s.status = maybe
	}
}

func (n number) truth() truth {
	if n.why != "" {
		return maybe
	}
	return truthOf(n.n != 0)
}

// test is the command [ without its ].
func test(args []text) truth {
	switch {
	case len(args) == 0:
		return no
	case len(args) == 1:
		return isFilled(args[0])
	case len(args) == 3 && args[0].String() != "!":
		return compare(args[1].String(), args[0], args[2])
	case args[0].String() == "!":
		return -test(args[1:min(len(args), 6)])
	case len(args) == 2 && args[0].String() == "-n":
		return isFilled(args[1])
	case len(args) == 2 && args[0].String() == "-z":
		return -isFilled(args[1])
	}
	return maybe
}

func isFilled(t text) truth {
	if t.why() != "" {
		return maybe
	}
	return truthOf(t.size() > 0)
}

func compare(op string, left, right text) truth {
	if left.why() != "" || right.why() != "" {
		return maybe
	}
	if among(op, " = == != ") {
		return truthOf(left.equal(right) == (op != "!="))
	}
	a, errA := strconv.ParseInt(left.String(), 10, 64)
	b, errB := strconv.ParseInt(right.String(), 10, 64)
	if errA != nil || errB != nil || !among(op, " -eq -ne -lt -le -gt -ge ") {
		return maybe
	}
	return truthOf(among(op, [...]string{" -lt -le -ne ", " -eq -le -ge ", " -gt -ge -ne "}[cmp.Compare(a, b)+1]))
}

// condition is the inside of [[ ]].
func (s *shell) condition(expr syntax.TestExpr) truth {
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return s.condition(expr.X)
	case *syntax.Word:
		return isFilled(s.string(expr, bare))
	case *syntax.UnaryTest:
		switch expr.Op {
		case syntax.TsNot, syntax.TsEmpStr:
			return -s.condition(expr.X)
		case syntax.TsNempStr:
			return s.condition(expr.X)
		}
	case *syntax.BinaryTest:
		left, leftOK := expr.X.(*syntax.Word)
		right, rightOK := expr.Y.(*syntax.Word)
		switch op := expr.Op.String(); {
		case op == "&&":
			return min(s.condition(expr.X), s.condition(expr.Y))
		case op == "||":
			return max(s.condition(expr.X), s.condition(expr.Y))
		case !leftOK || !rightOK:
		case op == "=" || op == "==":
			return s.matches(s.string(left, bare), right)
		case op == "!=":
			return -s.matches(s.string(left, bare), right)
		default:
			return compare(op, s.string(left, bare), s.string(right, bare))
		}
	}
	return maybe
}

func (s *shell) matches(subject text, word *syntax.Word) truth {
	glob, known := s.pattern(word)
	switch {
	case known && glob == "*":
		return yes
	case !known || subject.why() != "" || subject.size() > maxEdited:
		return maybe
	case !strings.ContainsAny(glob, `*?[\`):
		return truthOf(glob == subject.String())
	}
	s.spend(100)
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return maybe
	}
	matched, err := regexp.MatchString(expr, subject.String())
	if err != nil {
		return maybe
	}
	return truthOf(matched)
}
