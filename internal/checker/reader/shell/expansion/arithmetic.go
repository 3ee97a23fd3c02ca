package expansion

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Number is the result of arithmetic.
type Number struct {
	n   int64
	why value.Reason // it is not known
}

func (n Number) known() bool { return n.why == value.Reason{} }

// Text returns n as the code at a span gives it.
func (n Number) Text(at value.Span) value.Text {
	if !n.known() {
		return value.Unknown(n.why).With(value.Quoted)
	}
	return value.Computed(strconv.FormatInt(n.n, 10), at)
}

// Truth returns the status of (( n )).
func (n Number) Truth() state.Truth {
	if !n.known() {
		return state.Maybe
	}
	return state.TruthOf(n.n != 0)
}

func fromBool(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Arithmetic works out an expression, which may be nil.
func (e *Expander) Arithmetic(expr syntax.ArithmExpr) Number {
	e.Machine.Spend(1)
	switch expr := expr.(type) {
	case nil:
		return Number{}
	case *syntax.ParenArithm:
		return e.Arithmetic(expr.X)
	case *syntax.UnaryArithm:
		return e.unary(expr)
	case *syntax.BinaryArithm:
		return e.binary(expr)
	case *syntax.Word:
		// The text of $x is pasted in before parsing, so a sum in it would regroup.
		if t := e.unsplit(expr, double); expr.Lit() != "" || !t.Known() || !hasOperator(strings.TrimLeft(t.String(), "+- ")) {
			return e.Evaluate(t)
		}
	}
	return Number{why: e.reason(value.Expression, "", expr)}
}

func hasOperator(s string) bool { return strings.ContainsAny(s, "+-*/%<>()[]&|^~!=?") }

// Evaluate reads a number, an expression, or a name whose value is one of these in turn.
func (e *Expander) Evaluate(t value.Text) Number {
	word := strings.TrimSpace(t.String())
	unknown := func(cause value.Cause, subject string) Number {
		return Number{why: value.Reason{Cause: cause, Subject: subject, At: t.At()}}
	}
	switch {
	case len(t) > 0 && files.IsPlace(t[0]):
		return unknown(value.Expression, "")
	case !t.Known() || word == "":
		return Number{why: t.Reason()}
	case syntax.ValidName(word):
		e.Ledger.Claim(t, fact.Reads)
		b := e.Vars.Pick(word)
		if b.Has(environ.Outside) || b.Default && b.Text().Size() == 0 {
			return unknown(value.Outside, word)
		}
		defer e.Machine.Nest()()
		return e.Evaluate(b.Text())
	}
	if n, ok := integer(word); ok {
		return Number{n: n}
	}
	if !hasOperator(word) {
		return unknown(value.BadArithmetic, "")
	}
	inner, cmd := e.reparse("((", t, "))")
	if cmd, ok := cmd.(*syntax.ArithmCmd); ok {
		defer e.Machine.Nest()()
		return inner.Arithmetic(cmd.X)
	}
	return unknown(value.Expression, "")
}

func integer(word string) (int64, bool) {
	digits, negative := strings.CutPrefix(word, "-")
	base := 0
	if prefix, rest, found := strings.Cut(digits, "#"); found {
		base, _ = strconv.Atoi(prefix)
		digits = rest
	} else if strings.ContainsAny(digits, "_oO") || strings.HasPrefix(strings.ToLower(digits), "0b") { // Go's forms, and not bash's
		return 0, false
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(digits, "+"), base, 64)
	if negative {
		n = -n
	}
	return int64(n), err == nil
}

func (e *Expander) unary(expr *syntax.UnaryArithm) Number {
	x := e.Arithmetic(expr.X)
	switch expr.Op {
	case syntax.Inc, syntax.Dec:
		changed := Number{x.n + 1, x.why}
		if expr.Op == syntax.Dec {
			changed.n = x.n - 1
		}
		e.store(expr.X, changed)
		if !expr.Post {
			return changed
		}
	case syntax.Not:
		x.n = fromBool(x.n == 0)
	case syntax.BitNegation:
		x.n = ^x.n
	case syntax.Minus:
		x.n = -x.n
	}
	return x
}

func (e *Expander) store(target syntax.ArithmExpr, n Number) {
	word, ok := target.(*syntax.Word)
	if !ok {
		return
	}
	if element, ok := word.Parts[0].(*syntax.ParamExp); ok && element.Param != nil {
		e.Vars.Forget(e.Script.Literal(element.Param), e.reason(value.Expression, "", word))
		return
	}
	e.Vars.Assign(e.Script.Written(word), environ.Scalar(n.Text(e.Script.At(word))))
}

// assigning holds the operator that each of += and its kin applies.
var assigning = map[syntax.BinAritOperator]syntax.BinAritOperator{
	syntax.AddAssgn: syntax.Add, syntax.SubAssgn: syntax.Sub, syntax.MulAssgn: syntax.Mul, syntax.QuoAssgn: syntax.Quo,
	syntax.RemAssgn: syntax.Rem, syntax.AndAssgn: syntax.And, syntax.OrAssgn: syntax.Or, syntax.XorAssgn: syntax.Xor,
	syntax.ShlAssgn: syntax.Shl, syntax.ShrAssgn: syntax.Shr,
}

func (e *Expander) binary(expr *syntax.BinaryArithm) Number {
	if expr.Op == syntax.Assgn {
		y := e.Arithmetic(expr.Y)
		e.store(expr.X, y)
		return y
	}
	x := e.Arithmetic(expr.X)
	if ways, ok := expr.Y.(*syntax.BinaryArithm); ok && expr.Op == syntax.TernQuest {
		return e.ternary(x, ways)
	}
	if x.known() && (expr.Op == syntax.AndArit && x.n == 0 || expr.Op == syntax.OrArit && x.n != 0) {
		return Number{n: fromBool(x.n != 0)}
	}
	op, assigns := assigning[expr.Op]
	if !assigns {
		op = expr.Op
	}
	result := e.apply(expr, op, x, e.Arithmetic(expr.Y))
	if assigns {
		e.store(expr.X, result)
	}
	return result
}

func (e *Expander) ternary(condition Number, ways *syntax.BinaryArithm) Number {
	if !condition.known() {
		way, chosen := e.Machine.Choose(2, condition.why)
		if !chosen {
			return condition
		}
		condition.n = int64(way)
	}
	if condition.n != 0 {
		return e.Arithmetic(ways.X)
	}
	return e.Arithmetic(ways.Y)
}

func (e *Expander) apply(at syntax.Node, op syntax.BinAritOperator, x, y Number) Number {
	switch {
	case !x.known():
		return x
	case !y.known():
		return y
	case op == syntax.Shl || op == syntax.Shr:
		y.n &= 63
	}
	n, err := expand.Arithm(&expand.Config{}, &syntax.BinaryArithm{Op: op, X: literalOf(x.n), Y: literalOf(y.n)})
	if err != nil {
		return Number{why: e.reason(value.BadArithmetic, "", at)}
	}
	return Number{n: int64(n)}
}

func literalOf(n int64) *syntax.Word { return wordOf(&syntax.Lit{Value: strconv.FormatInt(n, 10)}) }
