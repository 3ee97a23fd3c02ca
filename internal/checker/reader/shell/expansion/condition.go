package expansion

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Test is the command test.
func (e *Expander) Test(args []value.Text) state.Truth {
	find := func(word string) int {
		return slices.IndexFunc(args, func(t value.Text) bool { return t.String() == word })
	}
	switch or, and := find("-o"), find("-a"); {
	case len(args) > 64 || find("(") >= 0:
	case or > 0 && or+1 < len(args):
		return max(e.Test(args[:or]), e.Test(args[or+1:]))
	case and > 0 && and+1 < len(args):
		return min(e.Test(args[:and]), e.Test(args[and+1:]))
	case len(args) <= 1:
		return isFilled(slices.Concat(args...))
	case args[0].String() == "!":
		return -e.Test(args[1:])
	case len(args) == 2:
		return e.unaryTest(args[0].String(), args[1])
	case len(args) == 3:
		e.Ledger.Consume(args[0])
		return compare(args[1].String(), args[0], args[2], state.No)
	}
	return state.Maybe
}

func (e *Expander) unaryTest(op string, operand value.Text) state.Truth {
	switch name := operand.String(); {
	case op == "-n":
		return isFilled(operand)
	case op == "-z":
		return -isFilled(operand)
	case op == "-v" && syntax.ValidName(name):
		if b := e.Vars.Pick(name); !b.Has(environ.Outside) && (!b.Has(environ.Defined) || len(b.Items) == 1 && b.Text().Known()) {
			return state.TruthOf(b.Has(environ.Defined))
		}
	case op == "-f" || op == "-e" || op == "-r": // a file that we lack may be there when the job runs
		if !strings.HasPrefix(name, "/") && e.Shell.Exists(operand) {
			return state.Yes
		}
	}
	return state.Maybe
}

func isFilled(t value.Text) state.Truth {
	switch {
	case slices.ContainsFunc(t, func(p value.Piece) bool { return files.IsPlace(p) || p.S > value.Hole }):
		return state.Yes
	case !t.Known():
		return state.Maybe
	}
	return state.No
}

func isOurFile(t value.Text) bool { return len(t) == 1 && t[0].Is(value.InTree) }

// compare applies a binary operator. Operands that should be numbers, and are none, give notNumbers.
func compare(op string, left, right value.Text, notNumbers state.Truth) state.Truth {
	switch equality := op == "=" || op == "==" || op == "!="; {
	case equality && isOurFile(left) && isOurFile(right): // $0 against $BASH_SOURCE
		return state.TruthOf((left[0].Why.Subject == right[0].Why.Subject) == (op != "!="))
	case !left.Known() || !right.Known():
		return state.Maybe
	case equality:
		return state.TruthOf(left.Equal(right) == (op != "!="))
	}
	a, errA := strconv.Atoi(strings.TrimSpace(left.String()))
	b, errB := strconv.Atoi(strings.TrimSpace(right.String()))
	holds, known := map[string]bool{"-eq": a == b, "-ne": a != b, "-lt": a < b, "-le": a <= b, "-gt": a > b, "-ge": a >= b}[op]
	switch {
	case !known:
		return state.Maybe
	case errA != nil || errB != nil:
		return notNumbers
	}
	return state.TruthOf(holds)
}

// Condition is the inside of [[ ]].
func (e *Expander) Condition(expr syntax.TestExpr) state.Truth {
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return e.Condition(expr.X)
	case *syntax.Word:
		return isFilled(e.Word(expr))
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return -e.Condition(expr.X)
		}
		if word, ok := expr.X.(*syntax.Word); ok {
			return e.unaryTest(expr.Op.String(), e.Word(word))
		}
	case *syntax.BinaryTest:
		left, leftOK := expr.X.(*syntax.Word)
		right, rightOK := expr.Y.(*syntax.Word)
		switch op := expr.Op.String(); {
		case op == "&&":
			return min(e.Condition(expr.X), e.Condition(expr.Y))
		case op == "||":
			return max(e.Condition(expr.X), e.Condition(expr.Y))
		case !leftOK || !rightOK:
		case op == "=" || op == "==":
			return e.Matches(e.Word(left), right)
		case op == "!=":
			return -e.Matches(e.Word(left), right)
		case op == "=~":
			return e.search(e.Word(left), e.regexp(right))
		default:
			return compare(op, e.Word(left), e.Word(right), state.Maybe)
		}
	}
	return state.Maybe
}

// regexp returns that of a literal or of one variable. It has a hole if it is not known, or may not be Go's.
func (e *Expander) regexp(word *syntax.Word) string {
	source := e.Script.Code(word)
	if _, isVariable := word.Parts[0].(*syntax.ParamExp); isVariable && len(word.Parts) == 1 {
		source = e.Word(word).String()
	} else if word.Lit() == "" {
		return value.Hole
	}
	return strings.ReplaceAll(source, `\`, value.Hole)
}

// Matches reports whether a pattern of case or [[ matches.
func (e *Expander) Matches(subject value.Text, word *syntax.Word) state.Truth {
	if e.Ledger.Consume(subject); isOurFile(subject) && word.Lit() == "" {
		return compare("==", subject, e.Word(word), state.Maybe)
	}
	glob := e.pattern(word)
	if !strings.ContainsAny(glob, `*?[\`+value.Hole) && subject.Known() {
		return state.TruthOf(glob == subject.String())
	}
	source, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return state.Maybe
	}
	return e.search(subject, source)
}

func (e *Expander) search(subject value.Text, source string) state.Truth {
	if !subject.Known() || max(subject.Size(), len(source)) > maxOperand || strings.Contains(source, value.Hole) {
		return state.Maybe
	}
	e.Machine.Spend(100)
	found, err := regexp.MatchString(source, subject.String())
	if err != nil {
		return state.Maybe
	}
	return state.TruthOf(found)
}
