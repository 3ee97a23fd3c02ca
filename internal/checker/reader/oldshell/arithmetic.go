package shell

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// number is the result of arithmetic. It is unknown if it has a why.
type number struct {
	n     int64
	why   string
	fails bool
}

func (n number) text(pos finding.Pos) text {
	if n.fails {
		return location{Kind: failure}.Text(n.why, pos)
	}
	if n.why != "" {
		return unknown(n.why, pos)
	}
	return literal(strconv.FormatInt(n.n, 10), pos)
}

// failsAt returns the result of arithmetic that is an error.
func failsAt(code string) number {
	return number{why: "is not set, because bash fails at " + code, fails: true}
}

func (s *shell) arithmetic(expr syntax.ArithmExpr) number {
	s.spend(1)
	switch expr := expr.(type) {
	case nil:
		return number{}
	case *syntax.ParenArithm:
		return s.arithmetic(expr.X)
	case *syntax.Word:
		return s.operand(s.string(expr, double), expr.Lit() != "")
	case *syntax.UnaryArithm:
		return s.unary(expr)
	case *syntax.BinaryArithm:
		return s.binary(expr)
	}
	return number{why: "depends on " + s.src.quoted(expr)}
}

// operand reads a number, or a name whose value is an expression in turn. The text
// of $x is pasted in before parsing, so a sum there would regroup: that is unknown.
func (s *shell) operand(t text, whole bool) number {
	word := strings.TrimSpace(t.String())
	switch {
	case t.Why() != "" || word == "":
		return number{why: t.Why(), fails: len(t) == 1 && t[0].Kind == failure}
	case syntax.ValidName(word):
		s.used[word] = true
		v := s.pick(word)
		if v.outside || v.soft && v.text().Size() == 0 {
			return number{why: "depends on $" + word + ", which this file does not set"}
		}
		defer s.nest(t.Pos())()
		return s.operand(v.text(), true)
	}
	if n, ok := integer(word); ok {
		return number{n: n}
	}
	if !strings.ContainsAny(word, "+-*/%<>()[]&|^~!=?") {
		return failsAt(operandName(word) + ", which is not an integer")
	}
	src, err := stringSource(join([]text{literal("((", t.Pos()), t, literal("))", t.Pos())}, ""), s.src.name)
	if s.spend(parseCost); whole && err == nil && len(src.tree.Stmts) == 1 {
		if command, ok := src.tree.Stmts[0].Cmd.(*syntax.ArithmCmd); ok {
			defer s.enter(src)()
			return s.arithmetic(command.X)
		}
	}
	return number{why: "depends on how bash reads " + operandName(word) + " in arithmetic"}
}

// operandName quotes only a number, since other text may be any variable's.
func operandName(operand string) string {
	if word.IsNumeral(operand) {
		return strconv.Quote(operand)
	}
	return "an operand"
}

func integer(word string) (int64, bool) {
	digits, negative := strings.CutPrefix(word, "-")
	base := 0
	if prefix, rest, found := strings.Cut(digits, "#"); found {
		base, _ = strconv.Atoi(prefix)
		digits = rest
	} else if strings.ContainsAny(digits, "_oO") || strings.HasPrefix(strings.ToLower(digits), "0b") {
		return 0, false
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(digits, "+"), base, 64)
	if negative {
		n = -n
	}
	return int64(n), err == nil
}

func (s *shell) unary(expr *syntax.UnaryArithm) number {
	x := s.arithmetic(expr.X)
	switch expr.Op {
	case syntax.Inc, syntax.Dec:
		changed := number{n: x.n + 1, why: x.why}
		if expr.Op == syntax.Dec {
			changed.n -= 2
		}
		if s.store(expr.X, changed); !expr.Post {
			return changed
		}
	case syntax.Not:
		x.n = int64(max(0, truthOf(x.n == 0)))
	case syntax.BitNegation:
		x.n = ^x.n
	case syntax.Minus:
		x.n = -x.n
	}
	return x
}

func (s *shell) store(target syntax.ArithmExpr, n number) {
	word, ok := target.(*syntax.Word)
	if !ok {
		return
	}
	name, pos := word.Lit(), s.at(word)
	if element, ok := word.Parts[0].(*syntax.ParamExp); ok && element.Param != nil {
		name, n = element.Param.Value, number{why: "depends on " + s.src.quoted(word)}
	}
	s.assign(name, scalar(n.text(pos), pos))
}

func (s *shell) binary(expr *syntax.BinaryArithm) number {
	if expr.Op == syntax.Assgn {
		y := s.arithmetic(expr.Y)
		s.store(expr.X, y)
		return y
	}
	x := s.arithmetic(expr.X)
	if ways, ok := expr.Y.(*syntax.BinaryArithm); ok && expr.Op == syntax.TernQuest {
		if x.why != "" {
			way, fine := s.choose(choiceKey{offset: expr.OpPos.Offset() + 1}, 2, x.why)
			if x.n = int64(way); !fine {
				return x
			}
		}
		if x.n != 0 {
			return s.arithmetic(ways.X)
		}
		return s.arithmetic(ways.Y)
	}
	if x.why == "" && (expr.Op == syntax.AndArit && x.n == 0 || expr.Op == syntax.OrArit && x.n != 0) {
		return number{n: int64(max(0, truthOf(x.n != 0)))}
	}
	y := s.arithmetic(expr.Y)
	op, assigns := plainOperator(expr.Op)
	result := cmp.Or(number{why: x.why, fails: x.fails}, number{why: y.why, fails: y.fails})
	if result.why == "" {
		if n, ok := apply(op, x.n, y.n); ok {
			result.n = n
		} else {
			result = failsAt(s.src.quoted(expr))
		}
	}
	if assigns {
		s.store(expr.X, result)
	}
	return result
}

func plainOperator(op syntax.BinAritOperator) (plain syntax.BinAritOperator, assigns bool) {
	for _, plain := range []syntax.BinAritOperator{
		syntax.Add, syntax.Sub, syntax.Mul, syntax.Quo, syntax.Rem, syntax.And, syntax.Or, syntax.Xor, syntax.Shl, syntax.Shr,
	} {
		if base, ok := strings.CutSuffix(op.String(), "="); ok && base == plain.String() {
			return plain, true
		}
	}
	return op, false
}

func apply(op syntax.BinAritOperator, x, y int64) (int64, bool) {
	word := func(n int64) *syntax.Word {
		return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: strconv.FormatInt(n, 10)}}}
	}
	if op == syntax.Shl || op == syntax.Shr {
		y &= 63
	}
	n, err := expand.Arithm(&expand.Config{}, &syntax.BinaryArithm{Op: op, X: word(x), Y: word(y)})
	return int64(n), err == nil
}
