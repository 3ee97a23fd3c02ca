package expansion

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// number is the result of arithmetic.
type number struct {
	n       int
	unknown value.Text // a hole, or nil
}

func (n number) word() *syntax.Word { return literal(strconv.Itoa(n.n)) }

func (n number) text(at value.Span) value.Text {
	if n.unknown != nil {
		return n.unknown.With(value.Quoted)
	}
	return value.Computed(strconv.Itoa(n.n), at)
}

// Arithmetic returns the status of (( expr )), and of let, which allows quotes around it.
func (e *Expander) Arithmetic(expr syntax.ArithmExpr) state.Truth {
	var n number
	if word, ok := expr.(*syntax.Word); ok {
		n = e.evaluate(e.Word(word))
	} else {
		n = e.arithmetic(expr)
	}
	if n.unknown != nil {
		return state.Maybe
	}
	return state.TruthOf(n.n != 0)
}

func (e *Expander) arithmetic(expr syntax.ArithmExpr) number {
	e.Machine.Spend(1)
	switch expr := expr.(type) {
	case nil:
		return number{}
	case *syntax.ParenArithm:
		return e.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		x := e.arithmetic(expr.X)
		step := map[syntax.UnAritOperator]int{syntax.Inc: 1, syntax.Dec: -1}[expr.Op]
		if step == 0 {
			return e.apply(expr, &syntax.UnaryArithm{Op: expr.Op, X: x.word()}, x)
		}
		if changed := e.store(expr.X, number{x.n + step, x.unknown}); !expr.Post {
			return changed
		}
		return x
	case *syntax.BinaryArithm:
		return e.binary(expr)
	case *syntax.Word:
		// The text of $x is pasted in before parsing, so a sum in it would regroup.
		if t := e.unsplit(expr, double); !hasOperator(strings.TrimLeft(t.String(), "+- ")) {
			return e.evaluate(t)
		}
	}
	return number{unknown: e.unknown(value.Expression, "", expr)}
}

func hasOperator(s string) bool { return strings.ContainsAny(s, "+-*/%<>()[]&|^~!=?") }

// The usual numbers of bash, and those that may overflow or have another base, which are not worked out.
var (
	numeral     = lazy.Regexp(`^-?(|[1-9]\d{0,17}|0[0-7]{0,17}|0[xX][[:xdigit:]]{1,15}|2#[01]{1,62}|10#\d{1,18})$`)
	rareNumeral = lazy.Regexp(`^(\d{19,}|0[xX]\w{16,}|\d+#\w+)$`)
)

// evaluate reads a number, an expression, or a name whose value is one of these in turn.
func (e *Expander) evaluate(t value.Text) number {
	defer e.Machine.Nest()()
	word, why := strings.TrimSpace(t.String()), value.Expression.At(t.At())
	switch {
	case numeral().MatchString(word):
		return e.apply(nil, literal(word))
	case t[0].IsPlace(), rareNumeral().MatchString(word):
	case !t.Known():
		why = t.Reason()
	case syntax.ValidName(word):
		e.Ledger.Show(t)
		if b := e.Vars.Pick(word); !b.Has(state.Outside) && (!b.Default || b.Text().Size() > 0) {
			return e.evaluate(b.Text())
		}
		why.Cause, why.Subject = value.Outside, word
	case !hasOperator(word):
		why.Cause = value.BadArithmetic
	default:
		e.Machine.Spend(state.Parse + t.Size())
		inner := *e
		var err error
		inner.Script, err = script.Parse(slices.Concat(value.Computed("((", why.At), t, value.Computed("))", why.At)))
		if err == nil && len(inner.Script.Tree.Stmts) == 1 {
			if cmd, ok := inner.Script.Tree.Stmts[0].Cmd.(*syntax.ArithmCmd); ok {
				return inner.arithmetic(cmd.X)
			}
		}
	}
	return number{unknown: value.Unknown(why)}
}

func (e *Expander) store(target syntax.ArithmExpr, n number) number {
	name, _, isElement := e.Script.Written(target).Cut("[")
	if isElement {
		n.unknown = e.unknown(value.Expression, "", target)
	}
	e.Vars.Set(name, n.text(e.Script.At(target)))
	return n
}

// assigning holds the operator that each of += and its kin applies.
var assigning = map[syntax.BinAritOperator]syntax.BinAritOperator{
	syntax.AddAssgn: syntax.Add, syntax.SubAssgn: syntax.Sub, syntax.MulAssgn: syntax.Mul, syntax.QuoAssgn: syntax.Quo,
	syntax.RemAssgn: syntax.Rem, syntax.AndAssgn: syntax.And, syntax.OrAssgn: syntax.Or, syntax.XorAssgn: syntax.Xor,
	syntax.ShlAssgn: syntax.Shl, syntax.ShrAssgn: syntax.Shr,
}

func (e *Expander) binary(expr *syntax.BinaryArithm) number {
	if expr.Op == syntax.Assgn {
		return e.store(expr.X, e.arithmetic(expr.Y))
	}
	x := e.arithmetic(expr.X)
	if ways, ok := expr.Y.(*syntax.BinaryArithm); ok && expr.Op == syntax.TernQuest {
		if x.unknown != nil {
			if x.n, ok = e.Machine.Choose(2, x.unknown.Reason()); !ok {
				return x
			}
		}
		if x.n != 0 {
			return e.arithmetic(ways.X)
		}
		return e.arithmetic(ways.Y)
	}
	op, y := cmp.Or(assigning[expr.Op], expr.Op), x
	if x.unknown != nil || (op != syntax.AndArit || x.n != 0) && (op != syntax.OrArit || x.n == 0) { // or else x decides
		y = e.arithmetic(expr.Y)
	}
	if op == syntax.Shl || op == syntax.Shr {
		y.n &= 63
	}
	result := e.apply(expr, &syntax.BinaryArithm{Op: op, X: x.word(), Y: y.word()}, x, y)
	if op != expr.Op {
		e.store(expr.X, result)
	}
	return result
}

// apply works out one operation, if its operands are known.
func (e *Expander) apply(at syntax.Node, operation syntax.ArithmExpr, operands ...number) number {
	for _, x := range operands {
		if x.unknown != nil {
			return x
		}
	}
	n, err := expand.Arithm(&expand.Config{}, operation)
	if err != nil {
		return number{unknown: e.unknown(value.BadArithmetic, "", at)}
	}
	return number{n: n}
}
