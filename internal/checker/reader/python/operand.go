package python

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const (
	maxOptions = 32  // possible values that an expression keeps
	maxBits    = 256 // of an integer that is computed
)

// kind is the type of a scalar, in words that a message can use.
type kind string

const (
	anything kind = ""
	str      kind = "a string"
	integer  kind = "an integer"
	float    kind = "a float"
	boolean  kind = "a boolean"
	none     kind = "None"
)

// scalar is one possible value, with the text that str() gives for it. Only a string may be known in part.
type scalar struct {
	kind kind
	text value.Text
}

func (s scalar) isFalse() bool {
	return s.text.Size() == 0 || s.kind != str && slices.Contains([]string{"None", "0", "0.0", "False"}, s.text.String())
}

// operand is what is known of an expression. Whatever is no scalar has one option, which is unknown.
type operand struct {
	options []scalar
	// guarded means that a test or a later assignment may keep some option from getting here.
	guarded bool
	// literal means that it is a string or a list which is written right here, and so serves nothing else.
	literal bool

	dict  *dict
	items []operand // of a list or a tuple
	// path is the dotted name of what was imported or is built in, with "()" for a call.
	path string
	// keysOf and valuesOf mark the two targets of "for k, v in d.items()". Both mark d.items() itself.
	keysOf, valuesOf *dict
	spelled          bool // it is str(v)
}

func hole(why value.Reason) operand { return operand{options: []scalar{{text: value.Unknown(why)}}} }

func unknown(at value.Span) operand { return hole(value.Reason{Cause: value.Expression, At: at}) }

func known(k kind, text value.Text) operand { return operand{options: []scalar{{k, text}}} }

// text returns the one string that o is, which may have holes.
func (o operand) text() (value.Text, bool) {
	if len(o.options) != 1 || o.options[0].kind != str {
		return nil, false
	}
	return o.options[0].text, true
}

// combine applies f to each pair of options. Where f gives nothing, the result is unknown.
func combine(a, b operand, at value.Span, f func(a, b scalar) scalar) operand {
	out := operand{guarded: a.guarded || b.guarded}
	for _, x := range a.options {
		for _, y := range b.options {
			out.add(f(x, y), at)
		}
	}
	return out
}

// each applies f to each option.
func (o operand) each(at value.Span, f func(scalar) scalar) operand {
	return combine(o, unknown(at), at, func(s, _ scalar) scalar { return f(s) })
}

// add makes s an option. There is at most one of which nothing is known.
func (o *operand) add(s scalar, at value.Span) {
	if s.text == nil || len(o.options) >= maxOptions {
		s = unknown(at).options[0]
	}
	if s.kind != anything || !slices.ContainsFunc(o.options, func(s scalar) bool { return s.kind == anything }) {
		o.options = append(o.options, s)
	}
}

func toString(s scalar) scalar { return scalar{str, s.text} }

func toInteger(s scalar) scalar {
	text, at := strings.TrimSpace(s.text.String()), s.text.At()
	if len(text) > maxBits {
		return scalar{}
	}
	switch s.kind {
	case boolean:
		return fromInteger(big.NewInt(int64(slices.Index([]string{"False", "True"}, text))), at)
	case float:
		n, _ := big.NewFloat(s.float()).Int(nil)
		return fromInteger(n, at)
	}
	if n, ok := new(big.Int).SetString(text, 10); ok {
		return fromInteger(n, at)
	}
	return scalar{}
}

func (s scalar) float() float64 {
	f, _ := strconv.ParseFloat(s.text.String(), 64) // it is the text of a finite number
	return f
}

func fromInteger(n *big.Int, at value.Span) scalar {
	if n.BitLen() > maxBits {
		return scalar{}
	}
	return scalar{integer, value.Computed(n.String(), at)}
}

// fromFloat knows only the floats that Python spells with no exponent.
func fromFloat(f float64, at value.Span) scalar {
	if size := math.Abs(f); f != 0 && !(1e-4 <= size && size < 1e16) {
		return scalar{}
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if f == math.Trunc(f) {
		text += ".0"
	}
	return scalar{float, value.Computed(text, at)}
}

func parseNumber(t token) scalar {
	if len(t.text) > maxBits {
		return scalar{}
	}
	if n, ok := new(big.Int).SetString(t.text, 0); ok {
		return fromInteger(n, t.at)
	}
	if f, err := strconv.ParseFloat(strings.ReplaceAll(t.text, "_", ""), 64); err == nil {
		return fromFloat(f, t.at)
	}
	return scalar{}
}

// arithmetic gives nothing for all that is not simple and exact.
func arithmetic(op string, a, b scalar, at value.Span) scalar {
	if a.kind != integer && a.kind != float || b.kind != integer && b.kind != float {
		return scalar{}
	}
	if a.kind == integer && b.kind == integer && op != "/" {
		return integers(op, a, b, at)
	}
	switch x, y := a.float(), b.float(); op {
	case "+":
		return fromFloat(x+y, at)
	case "-":
		return fromFloat(x-y, at)
	case "*":
		return fromFloat(x*y, at)
	case "/":
		return fromFloat(x/y, at)
	}
	return scalar{}
}

func integers(op string, a, b scalar, at value.Span) scalar {
	x, _ := new(big.Int).SetString(a.text.String(), 10)
	y, _ := new(big.Int).SetString(b.text.String(), 10)
	small := y.IsUint64() && y.Uint64() <= maxBits
	switch {
	case op == "+":
		x.Add(x, y)
	case op == "-":
		x.Sub(x, y)
	case op == "*":
		x.Mul(x, y)
	case op == "|":
		x.Or(x, y)
	case op == "&":
		x.And(x, y)
	case op == "//" && y.Sign() > 0:
		x.Div(x, y)
	case op == "%" && y.Sign() > 0:
		x.Mod(x, y)
	case op == "<<" && small:
		x.Lsh(x, uint(y.Uint64()))
	case op == ">>" && small:
		x.Rsh(x, uint(y.Uint64()))
	case op == "**" && small && x.BitLen()*int(y.Uint64()) <= 2*maxBits:
		x.Exp(x, y, nil)
	default:
		return scalar{}
	}
	return fromInteger(x, at)
}
