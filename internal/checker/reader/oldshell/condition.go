package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// decide sets the status of a test. One of a value that unread code may have
// changed goes both ways.
func (s *shell) decide(result truth) {
	if s.status = result; s.doubted != nil {
		s.status = maybe
	}
}

func (n number) truth() truth {
	if n.why != "" {
		return maybe
	}
	return truthOf(n.n != 0)
}

// bracket is the command [ without its ].
func (s *shell) bracket(args []text) truth {
	if len(args) > maxCombinations || slices.ContainsFunc(args, isWord("(")) {
		return maybe
	}
	s.discard(join(args, " "))
	for _, joint := range []string{"-o", "-a"} {
		if i := slices.IndexFunc(args, isWord(joint)); i > 0 && i+1 < len(args) {
			if joint == "-o" {
				return max(s.bracket(args[:i]), s.bracket(args[i+1:]))
			}
			return min(s.bracket(args[:i]), s.bracket(args[i+1:]))
		}
	}
	switch {
	case len(args) == 0:
		return no
	case len(args) == 1:
		return isFilled(args[0])
	case len(args) == 3 && args[0].String() != "!":
		return compare(args[1].String(), args[0], args[2], no)
	case args[0].String() == "!":
		return -s.bracket(args[1:])
	case len(args) == 2:
		return s.unaryTest(args[0].String(), args[1])
	}
	return maybe
}

func (s *shell) unaryTest(op string, operand text) truth {
	switch {
	case op == "-n":
		return isFilled(operand)
	case op == "-z":
		return -isFilled(operand)
	case op == "-v" && syntax.ValidName(operand.String()):
		s.claim(operand.String(), operand.Pos())
		if v := s.pick(operand.String()); !v.outside && len(v.items) == 1 && v.text().Why() == "" || !v.outside && !v.set {
			return truthOf(v.set)
		}
	case among(op, " -f -e -r -s "): // a file that we lack may be there when the job runs
		if name, err := s.find(operand); err == nil && !strings.HasPrefix(operand.String(), "/") && s.tree.Head(name) != "" {
			return yes
		}
	}
	return maybe
}

func isFilled(t text) truth {
	if slices.ContainsFunc(t, func(p piece) bool { return p.IsPath() || p.Why == "" && p.S != "" }) {
		return yes
	}
	if t.Why() != "" {
		return maybe
	}
	return no
}

// compare applies a binary operator. Two numbers that are none give notNumbers.
func compare(op string, left, right text, notNumbers truth) truth {
	equality := among(op, " = == != ")
	switch {
	case equality && len(left) == 1 && len(right) == 1 && left[0].Kind == inTree && right[0].Kind == inTree: // $0 against $BASH_SOURCE
	case left.Why() != "" || right.Why() != "" || !equality && !among(op, " -eq -ne -lt -le -gt -ge "):
		return maybe
	}
	if equality {
		return truthOf(left.Equal(right) == (op != "!="))
	}
	a, errA := strconv.ParseInt(strings.TrimSpace(left.String()), 10, 64)
	b, errB := strconv.ParseInt(strings.TrimSpace(right.String()), 10, 64)
	if errA != nil || errB != nil {
		return notNumbers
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
		if expr.Op == syntax.TsNot {
			return -s.condition(expr.X)
		}
		if word, ok := expr.X.(*syntax.Word); ok {
			return s.unaryTest(expr.Op.String(), s.string(word, bare))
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
		case op == "=~":
			return s.matchesRegexp(s.string(left, bare), right)
		default: // the operands are arithmetic, in which nothing is 0
			zero := literal("0", s.at(expr))
			return compare(op, s.string(left, bare).Or(zero), s.string(right, bare).Or(zero), maybe)
		}
	}
	return maybe
}

func (s *shell) matchesRegexp(subject text, word *syntax.Word) truth {
	source := s.src.written(word)
	if word.Lit() == "" {
		if _, variable := word.Parts[0].(*syntax.ParamExp); !variable || len(word.Parts) > 1 {
			return maybe
		}
		source = s.string(word, bare).String()
	}
	s.spend(100)
	if subject.Why() != "" || strings.ContainsAny(source, hole+`\`) || len(source) > maxEdited || subject.Size() > maxEdited {
		return maybe
	}
	expr, err := regexp.CompilePOSIX(source)
	if err != nil {
		return maybe
	}
	return truthOf(expr.MatchString(subject.String()))
}

func (s *shell) matches(subject text, word *syntax.Word) truth {
	if len(subject) == 1 && subject[0].Kind == inTree && word.Lit() == "" {
		return compare("==", subject, s.string(word, bare), maybe)
	}
	glob, known := s.pattern(word)
	s.discard(literal(s.src.written(word), s.at(word)))
	switch {
	case known && glob == "*":
		return yes
	case !known || s.inexact || subject.Why() != "" || subject.Size() > maxEdited:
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
