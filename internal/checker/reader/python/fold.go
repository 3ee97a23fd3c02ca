package python

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// kind is the type of a value, in words that a message can use.
type kind string

const (
	anything kind = ""
	str      kind = "a string"
	integer  kind = "an integer"
	float    kind = "a float"
	boolean  kind = "a boolean"
)

// folded is a value, with the text that str() gives for it. Only a string may be known in part.
type folded struct {
	kind kind
	text value.Text
}

const maxSteps = 500 // for one value; they also end a name that is defined by itself

// folder works out the value of an expression, and changes nothing.
type folder struct {
	*reader
	at      value.Span // of the code in hand
	steps   int
	guarded bool // a test may keep the value from getting here
}

// text returns what some code surely is, or else a hole.
func (r *reader) text(c code, at value.Span) value.Text {
	return (&folder{reader: r, at: at}).fold(c, r.block.scope).text
}

func (f *folder) unknown() folded {
	return folded{text: value.Unknown(value.Expression.At(f.at))}
}

// levels has the operators from those that bind most loosely. Of the first level, none is worked out.
var levels = [][]string{
	strings.Fields(", lambda if and not in is == != < > <= >= | ^ & %"),
	{"or"}, {"<<"}, {"+", "-"}, {"*", "/", "//"}, {"**"},
}

func (f *folder) fold(c code, s *scope) folded {
	f.steps++
	if len(c) > 0 {
		f.at = c[0].at
	}
	if len(c) == 0 || f.steps+len(c) > maxSteps || !f.x.Spend(len(c), f.at) || c.has(levels[0]...) {
		return f.unknown()
	}
	for _, operators := range levels[1:] {
		for i, t := range slices.Backward(c) {
			if t.is(operators...) && (t.text != "**" || !c[:i].has("**")) { // ** groups from the right
				return f.binary(t, f.fold(c[:i], s), f.fold(c[i+1:], s))
			}
		}
	}
	switch t, b := c[0], s.lookup(c[0]); {
	case t.isString() && c.get(1).isString():
		return folded{str, slices.Concat(f.spell(t, s), f.fold(c[1:], s).text)}
	case t.isString() && len(c) == 1:
		return folded{str, f.spell(t, s)}
	case len(c) > 1:
		return f.result(c, s)
	case t.is("True", "False"):
		return folded{boolean, value.Computed(t.text, t.at)}
	case t.opens("("):
		return f.fold(t.inner, s)
	case b.value != nil:
		return f.borrow(f.fold(b.value, b.scope), value.Borrowed, t.text)
	}
	if n, err := strconv.ParseInt(c[0].text, 0, 64); err == nil {
		return f.number(integer, float64(n), c[0].at)
	}
	n, err := strconv.ParseFloat(c[0].text, 64)
	if err != nil {
		return f.unknown()
	}
	return f.number(float, n, c[0].at)
}

// isNothing reports whether a text stands for "no value". Programs keep that out in more ways than can be followed.
func isNothing(t value.Text) bool { return slices.Contains([]string{"", "0", "False"}, t.String()) }

// borrow marks a value that comes through a name, or as the default of one.
func (f *folder) borrow(v folded, trait value.Traits, name string) folded {
	f.guarded = f.guarded || f.tested[name] || isNothing(v.text)
	return folded{v.kind, v.text.With(trait)}
}

// result works out str(x), int(x), and what is read from the environment.
func (f *folder) result(c code, s *scope) folded {
	call := c[len(c)-1]
	first, second := f.fold(call.argument(0, "key"), s).text, call.argument(1, "default")
	switch s.lookup(c[0]).path + c[1:].spelling() {
	case "str(":
		return folded{str, first}
	case "int(":
		if n, err := strconv.ParseFloat(first.String(), 64); err == nil && second == nil {
			return f.number(integer, math.Trunc(n), first.At())
		}
	case "os.getenv(", "os.environ.get(", "os.environ[":
		switch name := first.String(); {
		case !first.Known() || f.stored[name]: // the program itself may have set it
		case second != nil:
			return f.borrow(f.fold(second, s), value.Default, name)
		default:
			return folded{text: value.Unknown(value.Outside.Of(name, call.at))}
		}
	}
	return f.unknown()
}

// spell returns the text of a string. One with an escape is unknown, as is a field with a format.
func (f *folder) spell(t token, s *scope) (text value.Text) {
	isDoubled := t.kind == formatted && (strings.Contains(t.text, "{{") || strings.Contains(t.text, "}}"))
	if isDoubled || strings.ContainsAny(t.text, "\\\r\x00") || !f.x.Spend(len(t.text), f.at) {
		return f.unknown().text
	}
	rest := value.Literal(t.text, t.at)
	for t.kind == formatted && strings.Contains(rest.String(), "{") && f.steps < maxSteps {
		before, field, _ := rest.Cut("{")
		field, rest, _ = field.Cut("}")
		// An error in a field is none of the file.
		l := lexer{x: interpolate.New(f.x.Recorder), rest: field.String(), here: field.Cursor().Here()}
		text = slices.Concat(text, before, f.fold(l.until('\n', 0), s).text)
	}
	if f.steps >= maxSteps {
		return f.unknown().text
	}
	return interpolate.Placed(append(text, rest...), t.at)
}

var operations = map[string]func(x, y float64) float64{
	"<<": func(x, y float64) float64 { return x * math.Pow(2, y) },
	"+":  func(x, y float64) float64 { return x + y },
	"-":  func(x, y float64) float64 { return x - y },
	"*":  func(x, y float64) float64 { return x * y },
	"/":  func(x, y float64) float64 { return x / y },
	"//": func(x, y float64) float64 { return math.Floor(x / y) },
	"**": math.Pow,
}

func (f *folder) binary(t token, a, b folded) folded {
	operator := t.text
	x, _ := strconv.ParseFloat(a.text.String(), 64)
	y, _ := strconv.ParseFloat(b.text.String(), 64)
	switch {
	case operator == "or" && a.kind == anything && a.text.Reason().Cause == value.Outside:
		return f.borrow(b, value.Default, "") // the file is read as if it started with an empty environment
	case operator == "+" && (a.kind == str || b.kind == str):
		return folded{str, slices.Concat(a.text, b.text)}
	case operator == "or" || a.kind != integer && a.kind != float || b.kind != integer && b.kind != float:
		return f.unknown()
	case a.kind == float || b.kind == float || operator == "/" || operator == "**" && y < 0:
		return f.number(float, operations[operator](x, y), t.at)
	}
	return f.number(integer, operations[operator](x, y), t.at)
}

// number knows only those that a float64 holds exactly, and that Python spells with no exponent.
func (f *folder) number(k kind, n float64, at value.Span) folded {
	if size := math.Abs(n); n != 0 && !(1e-4 <= size && size < 1<<53) {
		return f.unknown()
	}
	text := strconv.FormatFloat(n+0, 'f', -1, 64) // -0 + 0 is 0
	if k == float && n == math.Trunc(n) {
		text += ".0"
	}
	return folded{k, value.Computed(text, at)}
}
