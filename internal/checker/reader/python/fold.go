package python

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxOptions = 32 // possible values that an expression keeps

// kind is the type of a value, in words that a message can use.
type kind string

const (
	anything kind = ""
	str      kind = "a string"
	integer  kind = "an integer"
	float    kind = "a float"
	boolean  kind = "a boolean"
	none     kind = "None"
)

// option is one possible value, with the text that str() gives for it. Only a string may be known in part.
type option struct {
	kind kind
	text value.Text
	// guarded means that a test or another assignment may keep it from getting here.
	guarded bool
}

func (o option) isGuarded() bool { return o.guarded }

func (o option) isEmpty() bool { return o.kind == none || o.text.Size() == 0 }

func (o option) isFalse() bool {
	return o.isEmpty() || o.kind != str && slices.Contains([]string{"0", "0.0", "False"}, o.text.String())
}

func unknown(at value.Span) option {
	return option{text: value.Unknown(value.Reason{Cause: value.Expression, At: at})}
}

// options returns the possible values of some code. If there is no code, the one value is unknown at a given place.
func (r *reader) options(tokens []token, at value.Span) []option {
	return folder{reader: r, scope: r.block.scope}.fold(tokens, at)
}

// text returns what some code surely is, or else a hole.
func (r *reader) text(tokens []token, at value.Span) value.Text {
	if all := r.options(tokens, at); len(all) == 1 {
		return all[0].text
	}
	return unknown(at).text
}

// folder works out values, and changes nothing.
type folder struct {
	*reader
	scope *scope // whose names it sees
	depth int
	// within holds the names that are being worked out, of which none can help to define itself.
	within []*binding
}

// levels has the operators that are folded, from those that bind most loosely. A sign and ** come after them.
var levels = [][]string{{"or"}, {"|"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%"}}

func (f folder) fold(tokens []token, at value.Span) []option {
	const maxDepth = 50 // past it the value is unknown
	f.depth++
	if len(tokens) == 0 || f.depth > maxDepth || !f.x.Spend(interpolate.ItemSize+len(tokens), at) {
		return []option{unknown(at)}
	}
	at = spanOf(tokens)
	if first, rest, found := cut(tokens, "if"); found {
		_, second, _ := cut(rest, "else")
		return limited(append(f.fold(first, at), f.fold(second, at)...), at)
	}
	for _, operators := range levels {
		for i := len(tokens) - 2; i > 0; i-- {
			if isSign := tokens[i-1].kind == symbol && !tokens[i-1].isName(); tokens[i].is(operators...) && !isSign {
				return f.binary(tokens[i].text, f.fold(tokens[:i], at), f.fold(tokens[i+1:], at), at)
			}
		}
	}
	if tokens[0].is("-") {
		return f.binary("-", []option{number(integer, 0, at)}, f.fold(tokens[1:], at), at)
	}
	if base, exponent, found := cut(tokens, "**"); found {
		return f.binary("**", f.fold(base, at), f.fold(exponent, at), at)
	}
	return f.operand(tokens, at)
}

func limited(all []option, at value.Span) []option {
	if len(all) > maxOptions {
		return append(all[:maxOptions-1], unknown(at))
	}
	return all
}

func (f folder) operand(tokens []token, at value.Span) []option {
	t := tokens[0]
	switch {
	case !slices.ContainsFunc(tokens, func(t token) bool { return t.kind != literal }):
		return f.strings(tokens, at)
	case len(tokens) > 1:
		return f.result(tokens, at)
	case t.kind == numeral:
		if n, err := strconv.ParseInt(t.text, 0, 64); err == nil {
			return []option{number(integer, float64(n), at)}
		}
		if n, err := strconv.ParseFloat(strings.ReplaceAll(t.text, "_", ""), 64); err == nil {
			return []option{number(float, n, at)}
		}
	case t.is("True", "False"):
		return []option{{kind: boolean, text: value.Computed(t.text, at)}}
	case t.is("None"):
		return []option{{kind: none, text: value.Computed(t.text, at)}}
	case t.opens("("):
		return f.fold(t.inner, at)
	case f.scope.lookup(t) != nil && !slices.Contains(f.within, f.scope.lookup(t)):
		return f.constant(f.scope.lookup(t), at)
	}
	return []option{unknown(at)}
}

// constant returns all that the file gives to a name. Of several places, each but the last may be replaced.
func (f folder) constant(b *binding, at value.Span) []option {
	var all []option
	own := f.scope == b.scope
	f.scope, f.within = b.scope, append(slices.Clip(f.within), b)
	for i, code := range b.values[:min(len(b.values), maxOptions+1)] {
		some := f.fold(code, at)
		if b.count > 1 && !some[0].text.Known() { // that place may convert the others
			return []option{unknown(at)}
		}
		last := own && i == len(b.values)-1 && len(code) > 0 && code[0].at.Start < at.Start
		all = append(all, f.borrowed(some, value.Borrowed, b.count > 1 && !last)...)
	}
	// The test that lets this line run may also be the one that picks the value.
	return f.borrowed(limited(all, at), value.Borrowed, f.tested[b.name.text] || f.block.tested && len(all) > 1)
}

// borrowed marks values that come through a name or as a default. One that stands for "no value" is
// guarded, since programs keep that out in more ways than can be followed.
func (f folder) borrowed(all []option, trait value.Traits, guarded bool) []option {
	for i, o := range all {
		all[i] = option{o.kind, o.text.With(trait), o.guarded || guarded || o.isEmpty() || f.block.tested && o.isFalse()}
	}
	return all
}

// result works out str(x), int(x), and what is read from the environment.
func (f folder) result(tokens []token, at value.Span) []option {
	path, rest := f.pathIn(f.scope, tokens)
	call := tokens[len(tokens)-1]
	first, second := argument(call, 0, "key"), argument(call, 1, "default")
	switch {
	case (path == "str" || path == "int") && len(rest) == 1 && second == nil:
		all := f.fold(first, at)
		for i, o := range all {
			if path == "str" {
				all[i].kind = str
			} else if n, err := strconv.ParseFloat(o.text.String(), 64); err == nil {
				all[i] = number(integer, math.Trunc(n), o.text.At())
			} else {
				all[i] = unknown(at)
			}
			all[i].guarded = o.guarded
		}
		return all
	case path == "os.getenv" && len(rest) == 1, path == "os.environ" && (len(rest) == 1 || len(rest) == 3 && rest[1].is("get")):
		key := f.fold(first, at)
		name := key[0].text.String()
		if len(key) > 1 || !key[0].text.Known() || f.environ.index(name) >= 0 || f.stored[name] && !f.x.Follows(name) {
			break // the program itself may have set it
		}
		if second != nil {
			return f.borrowed(f.fold(second, at), value.Default, f.tested[name])
		}
		return []option{{text: value.Unknown(value.Reason{Cause: value.Outside, Subject: name, At: at})}}
	}
	return []option{unknown(at)}
}

func (f folder) strings(tokens []token, at value.Span) []option {
	all := []option{{kind: str}}
	for _, t := range tokens {
		for _, part := range t.inner {
			next := []option{{kind: str, text: value.Literal(part.text, part.at)}}
			switch {
			case part.kind == group && (part.text == "" || part.text == ":d"):
				next = f.fold(part.inner, part.at)
			case part.kind == group:
				next = []option{unknown(part.at)}
			case part.text == "":
				continue
			case len(part.text) != part.at.End-part.at.Start || strings.Contains(part.text, `\`):
				next[0].text = value.Computed(part.text, part.at)
			}
			all = f.binary("join", all, next, at)
		}
	}
	for i := range all {
		all[i].text = interpolate.Placed(all[i].text, tokens[0].inner[0].at)
	}
	return all
}

func (f folder) binary(operator string, left, right []option, at value.Span) []option {
	if operator == "or" { // the file is read as if it started with an empty environment
		kept := slices.DeleteFunc(slices.Clone(left), func(o option) bool {
			return o.isFalse() || o.kind == anything && o.text.Reason().Cause == value.Outside
		})
		if len(kept) == len(left) && !slices.ContainsFunc(kept, func(o option) bool { return !o.text.Known() }) {
			return kept
		}
		return limited(append(kept, right...), at)
	}
	var all []option
	for _, a := range left {
		for _, b := range right {
			o := arithmetic(operator, a, b, at)
			joins := operator == "join" || operator == "+" && (a.kind == str || b.kind == str)
			if joins && f.x.Spend(a.text.Size()+b.text.Size()+interpolate.ItemSize*(len(a.text)+len(b.text)), at) {
				o = option{kind: str, text: slices.Concat(a.text, b.text)}
			}
			o.guarded = a.guarded || b.guarded
			all = append(all, o)
		}
	}
	return limited(all, at)
}

var operations = map[string]func(x, y float64) float64{
	"|":  func(x, y float64) float64 { return float64(int64(x) | int64(y)) },
	"<<": func(x, y float64) float64 { return x * math.Pow(2, y) },
	">>": func(x, y float64) float64 { return math.Floor(x / math.Pow(2, y)) },
	"+":  func(x, y float64) float64 { return x + y },
	"-":  func(x, y float64) float64 { return x - y },
	"*":  func(x, y float64) float64 { return x * y },
	"/":  func(x, y float64) float64 { return x / y },
	"//": func(x, y float64) float64 { return math.Floor(x / y) },
	"%":  func(x, y float64) float64 { return x - y*math.Floor(x/y) },
	"**": math.Pow,
}

func arithmetic(operator string, a, b option, at value.Span) option {
	if operations[operator] == nil || a.kind != integer && a.kind != float || b.kind != integer && b.kind != float {
		return unknown(at)
	}
	x, _ := strconv.ParseFloat(a.text.String(), 64) // number wrote both
	y, _ := strconv.ParseFloat(b.text.String(), 64)
	if a.kind == float || b.kind == float || operator == "/" || operator == "**" && y < 0 {
		return number(float, operations[operator](x, y), at)
	}
	return number(integer, operations[operator](x, y), at)
}

// number knows only those that a float64 holds exactly, and that Python spells with no exponent.
func number(k kind, n float64, at value.Span) option {
	if size := math.Abs(n); n != 0 && !(1e-4 <= size && size < 1<<53) {
		return unknown(at)
	}
	text := strconv.FormatFloat(n+0, 'f', -1, 64) // -0 + 0 is 0
	if k == float && n == math.Trunc(n) {
		text += ".0"
	}
	return option{kind: k, text: value.Computed(text, at)}
}
