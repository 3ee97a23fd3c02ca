package expansion

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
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
		e.Ledger.Consume(args[0], ledger.Compared)
		return compare(args[1].String(), args[0], args[2])
	}
	return state.Maybe
}

func (e *Expander) unaryTest(op string, operand value.Text) state.Truth {
	switch op {
	case "-n":
		return isFilled(operand)
	case "-z":
		return -isFilled(operand)
	case "-v":
		if name := operand.String(); syntax.ValidName(name) {
			if b := e.Vars.Pick(name); !b.Has(state.Outside) && (!b.Has(state.Defined) || len(b.Items) == 1 && b.Text().Known()) {
				return state.TruthOf(b.Has(state.Defined))
			}
		}
	case "-f", "-e", "-r":
		return e.Exists(operand)
	}
	return state.Maybe
}

// Exists is Yes for one of our files. One that we lack may be there when the job runs.
func (e *Expander) Exists(name value.Text) state.Truth {
	if !strings.HasPrefix(name.String(), "/") && e.Files.Exists(name) {
		return state.Yes
	}
	return state.Maybe
}

func isFilled(t value.Text) state.Truth {
	switch {
	case slices.ContainsFunc(t, func(p value.Piece) bool { return p.IsPlace() || p.S > value.Hole }):
		return state.Yes
	case !t.Known():
		return state.Maybe
	}
	return state.No
}

// compare applies a binary operator. A test of a word that is no number fails.
func compare(op string, left, right value.Text) state.Truth {
	a, b := left.String(), right.String()
	if left.Is(value.InTree) && right.Is(value.InTree) { // $0 against $BASH_SOURCE
		a, b = left.Reason().Subject, right.Reason().Subject
	}
	x, errX := strconv.Atoi(strings.TrimSpace(a))
	y, errY := strconv.Atoi(strings.TrimSpace(b))
	holds, known := map[string]bool{
		"=": a == b, "==": a == b, "!=": a != b, "-eq": x == y, "-ne": x != y, "-lt": x < y, "-le": x <= y, "-gt": x > y, "-ge": x >= y,
	}[op]
	if !known || strings.Contains(a+b, value.Hole) {
		return state.Maybe
	}
	return state.TruthOf(holds && (op[0] != '-' || errX == nil && errY == nil))
}

// Condition is the inside of [[ ]].
func (e *Expander) Condition(expr syntax.TestExpr) state.Truth {
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return e.Condition(expr.X)
	case *syntax.Word:
		return isFilled(e.Word(expr))
	case *syntax.UnaryTest:
		if word, ok := expr.X.(*syntax.Word); ok && expr.Op != syntax.TsNot {
			return e.unaryTest(expr.Op.String(), e.Word(word))
		}
		return -e.Condition(expr.X)
	case *syntax.BinaryTest:
		left, _ := expr.X.(*syntax.Word)
		right, _ := expr.Y.(*syntax.Word)
		switch op := expr.Op.String(); op {
		case "&&":
			return min(e.Condition(expr.X), e.Condition(expr.Y))
		case "||":
			return max(e.Condition(expr.X), e.Condition(expr.Y))
		case "=", "==":
			return e.Matches(e.Word(left), right)
		case "!=":
			return -e.Matches(e.Word(left), right)
		case "=~":
			return e.search(e.Word(left), e.regexp(right))
		default: // here a word that is no numeral is arithmetic
			if x, y := e.Word(left), e.Word(right); decimals().MatchString(x.String() + " " + y.String()) {
				return compare(op, x, y)
			}
		}
	}
	return state.Maybe
}

var decimals = lazy.Regexp(`^-?(0|[1-9]\d*) -?(0|[1-9]\d*)$`)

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
	e.Ledger.Consume(subject, ledger.Compared)
	if subject.Is(value.InTree) && word.Lit() == "" {
		return compare("==", subject, e.Word(word))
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
