package python

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

const (
	maxChoices = 64  // known values kept for one that is unknown
	maxBits    = 256 // of an integer that is computed
)

type valueKind uint8

const (
	unknown valueKind = iota
	str
	integer
	float
	boolean
	none
	mapping
	sequence
	imported  // text is its dotted name
	inherited // what the variable named text had when the program started
)

// value is what is known of an expression.
type value struct {
	kind valueKind
	// text is what str() gives. Of an unknown, it says why, in words that follow
	// a variable's name.
	text string
	// items are a sequence's, or the known values that an unknown may have.
	items []value
	dict  *dict
	line  int // where it was stored in a dict
	// origin is the offset of a literal that is a variable's name, or 0.
	origin   int
	unset    bool  // an unknown that is None in an empty environment
	complete bool  // an unknown that has no value but its items
	ends     *ends // of an unknown string, or nil
}

// ends is the known text at the start and the end of a string.
type ends struct{ head, tail string }

func (v value) known() ends {
	switch {
	case v.kind == str:
		return ends{v.text, v.text}
	case v.ends != nil:
		return *v.ends
	}
	return ends{}
}

// isComplete reports whether choices holds every value that v may have.
func (v value) isComplete() bool { return v.kind != unknown && v.kind != imported || v.complete }

func (v value) why() string {
	if v.kind != unknown || v.text == "" {
		return "is computed when the program runs"
	}
	return v.text
}

func (v value) isScalar() bool { return str <= v.kind && v.kind <= none }

// choices returns the known values that v may have.
func (v value) choices() []value {
	if v.kind == unknown {
		return v.items
	}
	return []value{v}
}

// either returns an unknown that may be any of these.
func either(why string, values ...value) value {
	out := value{text: why, complete: true}
	for _, v := range values {
		choices := v.choices()
		out.complete = out.complete && v.isComplete() && len(out.items)+len(choices) <= maxChoices
		if v.ends != nil {
			out.ends = &ends{tail: v.ends.tail}
		}
		out.items = append(out.items, choices[:min(len(choices), maxChoices-len(out.items))]...)
	}
	return out
}

// apply calls f on v, or on each of its choices.
func apply(v value, f func(value) value) value {
	if v.kind != unknown {
		return f(v)
	}
	out := value{text: v.text, complete: v.complete}
	for _, choice := range v.items {
		result := f(choice)
		out.complete = out.complete && result.isComplete()
		if out.items = append(out.items, result.choices()...); len(out.items) >= maxChoices {
			out.items, out.complete = out.items[:maxChoices], false
			break
		}
	}
	return out
}

func toStr(v value) value {
	if !v.isScalar() {
		return value{}
	}
	v.kind = str
	return v
}

func toInt(v value) value {
	switch v.kind {
	case boolean:
		return fromInt(big.NewInt(int64(slices.Index([]string{"False", "True"}, v.text))))
	case float:
		n, _ := big.NewFloat(v.float()).Int(nil)
		return fromInt(n)
	case str, integer:
		if len(v.text) > maxBits {
			break
		}
		if n, ok := new(big.Int).SetString(strings.TrimSpace(v.text), 10); ok {
			return fromInt(n)
		}
	}
	return value{}
}

func (v value) float() float64 {
	f, _ := strconv.ParseFloat(v.text, 64) // text is that of a finite number
	return f
}

func fromInt(n *big.Int) value {
	if n.BitLen() > maxBits {
		return value{}
	}
	return value{kind: integer, text: n.String()}
}

// fromFloat spells f as Python does.
func fromFloat(f float64) value {
	size := math.Abs(f)
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return value{}
	case size >= 1e16 || size != 0 && size < 1e-4:
		return value{kind: float, text: strconv.FormatFloat(f, 'e', -1, 64)}
	case f == math.Trunc(f):
		return value{kind: float, text: strconv.FormatFloat(f, 'f', 1, 64)}
	}
	return value{kind: float, text: strconv.FormatFloat(f, 'f', -1, 64)}
}

func parseNumber(text string) value {
	if len(text) > maxBits {
		return value{}
	}
	if n, ok := new(big.Int).SetString(text, 0); ok {
		return fromInt(n)
	}
	if f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil {
		return fromFloat(f)
	}
	return value{}
}

// arithmetic gives an unknown for all that is not simple and exact.
func arithmetic(op string, a, b value) value {
	if a.kind != integer && a.kind != float || b.kind != integer && b.kind != float {
		return value{}
	}
	if a.kind == integer && b.kind == integer && op != "/" {
		return integers(op, a, b)
	}
	switch x, y := a.float(), b.float(); op {
	case "+":
		return fromFloat(x + y)
	case "-":
		return fromFloat(x - y)
	case "*":
		return fromFloat(x * y)
	case "/":
		return fromFloat(x / y)
	}
	return value{}
}

func integers(op string, a, b value) value {
	x, _ := new(big.Int).SetString(a.text, 10)
	y, _ := new(big.Int).SetString(b.text, 10)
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
		return value{}
	}
	return fromInt(x)
}

func (r *reader) binary(op string, a, b value) value {
	if op == "|" && (a.dict != nil || b.dict != nil) {
		d := r.newDict()
		r.update(d, a)
		r.update(d, b)
		return d.value()
	}
	out := apply(a, func(a value) value {
		return apply(b, func(b value) value {
			if !r.spend(1 + (len(a.text)+len(b.text))/16) {
				return value{}
			}
			if op == "+" && a.kind == str && b.kind == str {
				if !r.quiet {
					r.spliced[a.origin], r.spliced[b.origin] = true, true
				}
				return value{kind: str, text: a.text + b.text}
			}
			return arithmetic(op, a, b)
		})
	})
	if out.kind == unknown && b.kind == unknown {
		out.text = cmp.Or(out.text, b.text)
	}
	if op == "+" && !out.isComplete() {
		out.ends = &ends{a.known().head, b.known().tail}
		if b.kind == str && b.text == "" {
			out.ends.tail = a.known().tail
		}
	}
	return out
}
