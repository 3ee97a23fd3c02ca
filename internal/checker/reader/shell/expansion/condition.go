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
	if len(args) > 64 || find("(") >= 0 {
		return state.Maybe
	}
	if i := find("-o"); i > 0 && i+1 < len(args) {
		return max(e.Test(args[:i]), e.Test(args[i+1:]))
	}
	if i := find("-a"); i > 0 && i+1 < len(args) {
		return min(e.Test(args[:i]), e.Test(args[i+1:]))
	}
	switch {
	case len(args) == 0:
		return state.No
	case len(args) == 1:
		return isFilled(args[0])
	case args[0].String() == "!":
		return -e.Test(args[1:])
	case len(args) == 2:
		return e.unaryTest(args[0].String(), args[1])
	case len(args) == 3:
		return compare(args[1].String(), args[0], args[2], state.No)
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
		if !syntax.ValidName(operand.String()) {
			break
		}
		b := e.Vars.Pick(operand.String())
		if !b.Has(environ.Outside) && (!b.Has(environ.Defined) || len(b.Items) == 1 && b.Text().Known()) {
			return state.TruthOf(b.Has(environ.Defined))
		}
	case "-f", "-e", "-r": // a file that we lack may be there when the job runs
		if !strings.HasPrefix(operand.String(), "/") && e.Shell.Exists(operand) {
			return state.Yes
		}
	}
	return state.Maybe
}

func isFilled(t value.Text) state.Truth {
	switch {
	case slices.ContainsFunc(t, func(p value.Piece) bool { return files.IsPlace(p) || p.S != value.Hole && p.S != "" }):
		return state.Yes
	case !t.Known():
		return state.Maybe
	}
	return state.No
}

func isOurFile(t value.Text) bool { return len(t) == 1 && t[0].Why.Cause == value.InTree }

// compare applies a binary operator. Operands that should be numbers, and are none, give notNumbers.
func compare(op string, left, right value.Text, notNumbers state.Truth) state.Truth {
	equality := op == "=" || op == "==" || op == "!="
	switch {
	case equality && isOurFile(left) && isOurFile(right): // $0 against $BASH_SOURCE
		return state.TruthOf((left[0].Why.Subject == right[0].Why.Subject) == (op != "!="))
	case !left.Known() || !right.Known():
		return state.Maybe
	case equality:
		return state.TruthOf(left.Equal(right) == (op != "!="))
	}
	a, errA := strconv.ParseInt(strings.TrimSpace(left.String()), 10, 64)
	b, errB := strconv.ParseInt(strings.TrimSpace(right.String()), 10, 64)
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
		return e.binaryTest(expr)
	}
	return state.Maybe
}

func (e *Expander) binaryTest(expr *syntax.BinaryTest) state.Truth {
	left, leftOK := expr.X.(*syntax.Word)
	right, rightOK := expr.Y.(*syntax.Word)
	switch op := expr.Op.String(); {
	case op == "&&":
		return min(e.Condition(expr.X), e.Condition(expr.Y))
	case op == "||":
		return max(e.Condition(expr.X), e.Condition(expr.Y))
	case !leftOK || !rightOK:
		return state.Maybe
	case op == "=" || op == "==":
		return e.Matches(e.Word(left), right)
	case op == "!=":
		return -e.Matches(e.Word(left), right)
	case op == "=~":
		return e.matchesRegexp(e.Word(left), right)
	}
	number := func(word *syntax.Word) value.Text { // in arithmetic, nothing is 0
		if t := e.Word(word); t.Size() > 0 {
			return t
		}
		return value.Computed("0", e.Script.At(word))
	}
	return compare(expr.Op.String(), number(left), number(right), state.Maybe)
}

func (e *Expander) matchesRegexp(subject value.Text, word *syntax.Word) state.Truth {
	source := e.Script.Code(word)
	if word.Lit() == "" {
		if _, isVariable := word.Parts[0].(*syntax.ParamExp); !isVariable || len(word.Parts) > 1 {
			return state.Maybe
		}
		source = e.Word(word).String()
	}
	if strings.ContainsAny(source, value.Hole+`\`) || len(source) > maxOperand {
		return state.Maybe
	}
	return e.search(subject, source, regexp.CompilePOSIX)
}

// Matches reports whether a pattern of case or [[ matches.
func (e *Expander) Matches(subject value.Text, word *syntax.Word) state.Truth {
	if isOurFile(subject) && word.Lit() == "" {
		return compare("==", subject, e.Word(word), state.Maybe)
	}
	glob, known := e.pattern(word)
	switch {
	case !known:
		return state.Maybe
	case glob == "*":
		return state.Yes
	case !strings.ContainsAny(glob, `*?[\`) && subject.Known() && !e.Shell.IgnoresCase():
		return state.TruthOf(glob == subject.String())
	}
	source, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return state.Maybe
	}
	return e.search(subject, source, regexp.Compile)
}

func (e *Expander) search(subject value.Text, source string, compile func(string) (*regexp.Regexp, error)) state.Truth {
	if !subject.Known() || subject.Size() > maxOperand || e.Shell.IgnoresCase() {
		return state.Maybe
	}
	e.Machine.Spend(100)
	expr, err := compile(source)
	if err != nil {
		return state.Maybe
	}
	return state.TruthOf(expr.MatchString(subject.String()))
}
