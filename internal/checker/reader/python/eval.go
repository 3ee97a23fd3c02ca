package python

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// object is what is known of an expression. The zero object is one of which nothing is known.
type object struct {
	kind  kind
	texts []value.Text // what str() gives for it: several, if a condition or a loop picks one
	// guarded means that a test may keep it from getting here, and literal that it is a string which serves nothing else.
	guarded, literal bool

	*dict         // if it is one, or a list
	itemOf *dict  // whose values it takes in turn, as the v of "for k, v in table.items()"
	path   string // the dotted name of what was imported or is built in
}

// kind is the type of a value, in words that a message can use.
type kind string

const (
	str     kind = "a string"
	integer kind = "an integer"
	float   kind = "a float"
	boolean kind = "a boolean"
)

func of(k kind, t value.Text) object { return object{kind: k, texts: []value.Text{t}} }

// text returns what o surely is, or else a hole at a place.
func (o object) text(at value.Span) value.Text {
	if len(o.texts) == 1 {
		return o.texts[0]
	}
	return value.Unknown(value.Expression.At(at))
}

// alternatives returns the texts of o, or else a hole at a place.
func (o object) alternatives(at value.Span) []value.Text {
	if o.texts == nil {
		return []value.Text{o.text(at)}
	}
	return o.texts
}

// passOn records that a loop passes o on, which may be the unchanged value of a table's item.
func (o object) passOn() {
	if o.itemOf != nil && !o.guarded {
		o.itemOf.copied = true
	}
}

// isNothing reports whether a text stands for "no value". Programs keep that out in more ways than can be followed.
func isNothing(t value.Text) bool { return slices.Contains([]string{"", "0", "False"}, t.String()) }

// borrow marks a value that comes through a name, or as the default of one.
func (r *reader) borrow(o object, trait value.Traits, name string) object {
	o.guarded, o.literal = o.guarded || r.tested[name] || slices.ContainsFunc(o.texts, isNothing), false
	o.texts = slices.Clone(o.texts)
	for i, t := range o.texts {
		o.texts[i] = r.Copy(t, r.code[0].at).With(trait)
	}
	return o
}

// eval goes through any code. A dict in it escapes, unless it is all of the code or is only looked at.
func (r *reader) eval(c code) object {
	at := c.get(0).at
	if !r.Spend(len(c), r.code[0].at) {
		return object{}
	}
	if element, clause, found := c.cut("for"); found {
		names, source, _ := clause.cut("in")
		r.loop(names, r.eval(source))
		key, content, _ := element.cut(":")
		r.use(key)
		r.use(content).passOn()
		return object{}
	}
	if first, rest, found := c.cut("if"); found {
		condition, second, _ := rest.cut("else")
		r.use(condition)
		a, b := r.use(first), r.use(second)
		return object{texts: []value.Text{a.text(at), b.text(at)}, guarded: a.guarded || b.guarded}
	}
	return r.operators(&c, 0)
}

// use is eval for code whose result goes where it is not followed.
func (r *reader) use(c code) object {
	o := r.eval(c)
	o.escape(c.get(0).at)
	return o
}

// loop gives the last of its names what it takes from a table or a list.
func (r *reader) loop(names code, source object) {
	b := r.lookup(names.get(len(names) - 1))
	b.itemOf = source.itemOf
	if len(names) == 1 && b.once && len(source.list()) > 1 {
		b.texts = source.items
	}
	source.consult()
}

// precedence says how tightly an operator binds. All that is not listed, such as a comma or a keyword, is never worked out.
var precedence = map[string]int{"or": 1, "in": 2, "not": 2, "<<": 3, "+": 4, "-": 4, "*": 5, "/": 5, "//": 5, "**": 6}

// operators takes an operand, and the operators after it that have some least precedence.
func (r *reader) operators(c *code, least int) object {
	left := r.operand(c)
	for len(*c) > 0 && precedence[c.get(0).text] >= least && r.Err() == nil {
		operator := c.take()
		next := precedence[operator.text] + 1
		if operator.is("**") && r.Spend(len(*c), operator.at) { // it groups from the right
			next--
		}
		if operator.is("in") { // the strings on both sides are only compared
			r.shown(code{c.get(0)})
		}
		right := r.operators(c, next)
		left.escape(operator.at)
		if left.literal && operator.is("in", "not") {
			r.ClaimText(left.text(operator.at), fact.Reads)
		}
		if operator.is("in") {
			right.consult()
		} else {
			right.escape(operator.at)
		}
		guarded := left.guarded || right.guarded
		left = r.binary(operator, left, right)
		left.guarded = left.guarded || guarded
	}
	return left
}

// operand takes a token, unless it is an operator, with the attributes, subscripts and calls that follow it.
func (r *reader) operand(c *code) (o object) {
	t := c.get(0)
	if t.is("-") && c.get(1).isName() && isDigit(c.get(1).text[0]) && r.Spend(len(*c), t.at) { // a sign, which binds less tightly than **
		return r.binary(c.take(), number(integer, 0, t.at), r.operators(c, precedence["**"]))
	}
	if t.kind == symbol && !t.isName() {
		return o
	}
	o = r.atom(c.take())
	for name := t.text; r.Spend(len(o.path), t.at); c.take() {
		if o.path == "os.environ" {
			o.dict = r.environ
		}
		switch next := c.get(0); {
		case next.isString():
			o = r.binary(token{text: "+"}, o, r.spell(next))
		case o.dict != nil && next.is(".") && c.get(2).opens("("):
			o, *c = r.method(o.dict, c.get(1).text, c.get(2)), (*c)[2:]
		case o.dict != nil && next.opens("["):
			o = r.method(o.dict, "get", next)
		case next.is("."):
			o.escape(c.take().at)
			name = c.get(0).text
			o = object{path: o.path + "." + name}
		case next.kind == group:
			o = r.call(o.path, name, next)
		default:
			return o
		}
	}
	return object{}
}

func (r *reader) atom(t token) object {
	switch {
	case t.isString():
		return r.spell(t)
	case t.isDisplay():
		return object{dict: r.fill(&dict{block: r.block}, t)}
	case t.opens("(") && !t.inner.has(","):
		return r.eval(t.inner)
	case t.kind == group:
		list := &dict{block: r.block}
		for _, item := range t.inner.items() {
			list.items = append(list.items, r.use(item).text(t.at).With(value.Quoted))
		}
		return object{dict: list}
	case t.is("True", "False"):
		return of(boolean, value.Computed(t.text, t.at))
	case !isDigit(t.text[0]):
		b := r.lookup(t)
		b.uses++
		return r.borrow(b.object, value.Borrowed, t.text)
	}
	if n, err := strconv.ParseInt(t.text, 0, 64); err == nil {
		return number(integer, float64(n), t.at)
	}
	return number(float, parse(t.text), t.at)
}

var field = lazy.Regexp(`\{[^{}]*\}`)

// spell evaluates a string. One with an escape is unknown, as is a field with a format.
func (r *reader) spell(t token) object {
	o, text := object{kind: str, literal: t.kind == literal}, value.Literal(t.text, t.at)
	if !o.literal {
		rest := text.Cursor()
		for text = nil; rest.Rest() != ""; {
			before, inner := rest.Match(field())
			l := lexer{rest: strings.Trim(inner.String(), "{}"), here: inner.From(1).At()} // its errors are none of the file
			l.here.End = l.here.Start
			text = append(text, before...)
			if inner != nil {
				v := r.eval(l.until('\n', 0))
				if l.err != nil {
					v = object{}
				}
				text, o.guarded = append(text, v.text(t.at)...), o.guarded || v.guarded
				if before.String() == "=" { // as in f"{k}={v}"
					v.passOn()
				}
			}
		}
	}
	if !strings.ContainsAny(t.text, "\\\r\x00") && (o.literal || !strings.ContainsAny(text.String(), "{}")) {
		o.texts = []value.Text{interpolate.Placed(text, t.at)}
	}
	return o
}

// convert returns what one of the readOnly functions makes of its last argument.
func convert(function string, o object, call token) object {
	switch {
	case call.inner.has(",", "="):
	case function == "str":
		return object{kind: str, texts: o.texts, guarded: o.guarded, itemOf: o.itemOf}
	case function == "int":
		n := number(integer, math.Trunc(parse(o.text(call.at).String())), call.at)
		n.guarded = o.guarded
		return n
	case function == "sorted":
		return object{itemOf: o.itemOf}
	}
	return object{}
}

func (r *reader) binary(operator token, a, b object) object {
	left, right := a.text(operator.at), b.text(operator.at)
	switch {
	case operator.is("or") && a.kind == "" && left.Reason().Cause == value.Outside:
		return r.borrow(b, value.Default, "") // the file is read as if it started with an empty environment
	case operator.is("+") && (a.kind == str || b.kind == str):
		return of(str, append(left, right...))
	case a.kind != integer && a.kind != float || b.kind != integer && b.kind != float:
		return object{}
	}
	x, y := parse(left.String()), parse(right.String())
	n, known := map[string]float64{
		"<<": x * math.Pow(2, y), "+": x + y, "-": x - y, "*": x * y, "/": x / y, "//": math.Floor(x / y), "**": math.Pow(x, y),
	}[operator.text]
	if !known {
		return object{}
	}
	if b.kind == float || operator.is("/") || operator.is("**") && y < 0 {
		a.kind = float
	}
	return number(a.kind, n, operator.at)
}

// parse returns NaN for what is no number.
func parse(s string) float64 {
	if n, err := strconv.ParseFloat(s, 64); err == nil {
		return n
	}
	return math.NaN()
}

// number knows only those that a float64 holds exactly, and that Python spells with no exponent.
func number(k kind, n float64, at value.Span) object {
	if size := math.Abs(n); n != 0 && !(1e-4 <= size && size < 1<<53) {
		return object{}
	}
	text := strconv.FormatFloat(n+0, 'f', -1, 64) // -0 + 0 is 0
	if k == float && n == math.Trunc(n) {
		text += ".0"
	}
	return of(k, value.Computed(text, at))
}
