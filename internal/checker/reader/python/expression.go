package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var comparisons = []string{"==", "!=", "<", ">", "<=", ">=", "in", "is", "not"}

// expression evaluates some tokens. If there are none, the result is unknown and stands at a given place.
func (r *reader) expression(tokens []token, at value.Span) operand {
	if len(tokens) == 0 || !r.enter(tokens[0].at) {
		return unknown(at)
	}
	defer r.leave()
	at = spanOf(tokens)
	switch {
	case tokens[0].is("lambda"):
		parameters, body, _ := cut(tokens[1:], ":")
		r.inOwnScope(func() {
			r.parameters(parameters, r.block)
			r.escape(r.expression(body, at), at)
		})
	case find(tokens, "for") > 0:
		return r.comprehension(tokens)
	case find(tokens, ",") >= 0:
		return r.list(tokens, at)
	case find(tokens, "if") >= 0:
		return r.conditional(tokens)
	case find(tokens, "or") >= 0:
		return r.firstTrue(split(tokens, "or"), at)
	case find(tokens, "and") >= 0:
		for i, part := range split(tokens, "and") {
			r.escape(r.operandOf(i, part), at)
		}
	case find(tokens, comparisons...) >= 0:
		for _, part := range split(tokens, comparisons...) {
			r.claim(r.expression(part, at), fact.Reads)
		}
	default:
		o, rest := r.climb(tokens, 0)
		for len(rest) > 0 { // a slice, an unpacking, await and the like
			r.escape(o, at)
			o, rest = r.climb(rest, 0)
			r.escape(o, at)
			o = unknown(at)
		}
		return o
	}
	return unknown(at)
}

// enter reports whether an expression may nest deeper. If so, leave must follow.
func (r *reader) enter(at value.Span) bool {
	if r.depth > 3*maxDepth {
		r.x.Fail(value.Limit, "200 levels of nesting", at)
	}
	if r.x.Err() != nil {
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

// inOwnScope reads the code of a lambda or a comprehension, whose names hide those around it.
func (r *reader) inOwnScope(read func()) {
	around := r.block
	r.block = &block{parent: around, loop: around.loop, tested: around.tested}
	r.block.scope = &scope{outer: around.scope, names: map[string]history{}, body: r.block}
	read()
	r.block = around
}

// perhaps evaluates code that may be skipped.
func (r *reader) perhaps(tokens []token, at value.Span) operand {
	around := r.block
	r.block = around.branch()
	defer func() { r.block = around }()
	return r.expression(tokens, at)
}

// operandOf evaluates one of those of "and" or "or", of which only the first surely runs.
func (r *reader) operandOf(i int, tokens []token) operand {
	if i == 0 {
		return r.expression(tokens, tokens[0].at)
	}
	return r.perhaps(tokens, tokens[0].at)
}

func (r *reader) conditional(tokens []token) operand {
	at := spanOf(tokens)
	first, rest, _ := cut(tokens, "if")
	condition, second, _ := cut(rest, "else")
	r.expression(condition, at)
	return r.either(at, r.perhaps(first, at), r.perhaps(second, at))
}

// firstTrue evaluates "a or b".
func (r *reader) firstTrue(parts [][]token, at value.Span) operand {
	var out operand
	settled := false
	for i, part := range parts {
		o := r.operandOf(i, part)
		r.escapeDicts(o, at)
		if settled {
			continue
		}
		settled, out.guarded = true, out.guarded || o.guarded
		for _, s := range o.options {
			// The file is read as if it started with an empty environment.
			skipped := i < len(parts)-1 && (s.isFalse() || s.kind == anything && s.text.Reason().Cause == value.Outside)
			if !skipped {
				out.add(s, at)
			}
			settled = settled && !skipped && s.text.Known()
		}
	}
	if out.options == nil {
		return unknown(at)
	}
	return out
}

func (r *reader) list(tokens []token, at value.Span) operand {
	o := unknown(at)
	o.literal = true
	for _, item := range split(tokens, ",") {
		o.items = append(o.items, r.expression(item, at))
	}
	return o
}

// comprehension reads one for what it mentions. Its result is not known.
func (r *reader) comprehension(tokens []token) operand {
	at := spanOf(tokens)
	element, clauses, _ := cut(tokens, "for")
	r.inOwnScope(func() {
		for _, clause := range split(clauses, "for") {
			target, rest, _ := cut(clause, "in")
			source, condition, _ := cut(rest, "if")
			r.assign(target, r.itemOf(r.expression(source, at), at))
			for _, part := range split(condition, "if") {
				r.expression(part, at)
			}
		}
		for _, part := range split(element, ":") {
			r.escapeDicts(r.expression(part, at), at)
		}
	})
	return unknown(at)
}

// precedence orders the operators of arithmetic. A sign comes between * and **.
var precedence = map[string]int{
	"|": 1, "^": 2, "&": 3, "<<": 4, ">>": 4, "+": 5, "-": 5, "*": 6, "/": 6, "//": 6, "%": 6, "@": 6, "**": 8,
}

const signPrecedence = 7

// climb evaluates the operators that bind more tightly than some precedence, and returns the tokens that are left.
func (r *reader) climb(tokens []token, above int) (operand, []token) {
	first := tokens[0]
	if !r.enter(first.at) {
		return unknown(first.at), nil
	}
	defer r.leave()
	var left operand
	rest := tokens
	if first.is("-", "+") && len(tokens) > 1 {
		left, rest = r.climb(tokens[1:], signPrecedence)
		left = r.binary(first.text, known(integer, value.Computed("0", first.at)), left, first.at)
	} else {
		left, rest = r.primary(tokens)
	}
	for len(rest) > 1 && rest[0].kind == symbol && precedence[rest[0].text] > above {
		operator := rest[0].text
		var right operand
		right, rest = r.climb(rest[1:], min(precedence[operator], signPrecedence)) // ** groups from the right
		left = r.binary(operator, left, right, spanOf(tokens[:len(tokens)-len(rest)]))
	}
	return left, rest
}

func (r *reader) binary(operator string, a, b operand, at value.Span) operand {
	if operator == "|" && (a.dict != nil || b.dict != nil) {
		o := r.newDict(at)
		r.update(o.dict, a, at)
		r.update(o.dict, b, at)
		return o
	}
	if operator != "+" || a.items != nil || b.items != nil {
		r.escape(a, at)
		r.escape(b, at)
	}
	return combine(a, b, at, func(x, y scalar) scalar {
		mayBeStrings := (x.kind == str || x.kind == anything) && (y.kind == str || y.kind == anything)
		if operator != "+" || !mayBeStrings || x.kind != str && y.kind != str {
			return arithmetic(operator, x, y, at)
		}
		if !r.x.Spend(x.text.Size()+y.text.Size()+stepSize*(len(x.text)+len(y.text)), at) {
			return scalar{}
		}
		return scalar{str, interpolate.Placed(slices.Concat(x.text, y.text), at)}
	})
}

// primary evaluates an atom with its attributes, subscripts and calls.
func (r *reader) primary(tokens []token) (operand, []token) {
	o, rest := r.atom(tokens)
	for len(rest) > 0 {
		switch t := rest[0]; {
		case t.is(".") && len(rest) > 2 && rest[2].opens("("):
			o, rest = r.method(o, rest[1], rest[2]), rest[3:]
		case t.is(".") && len(rest) > 1:
			o, rest = r.attribute(o, rest[1]), rest[2:]
		case t.opens("("):
			o, rest = r.call(o.path, dotted(tokens[:1]), t), rest[1:]
		case t.opens("["):
			key := r.expression(t.inner, t.at)
			r.claim(key, fact.Reads)
			r.escapeDicts(operand{items: o.items}, t.at)
			o, rest = r.get(o.dict, key, nil, t.at), rest[1:]
		default:
			return o, rest
		}
	}
	return o, nil
}

func (r *reader) attribute(owner operand, name token) operand {
	r.x.Claim(name.at, fact.Reads)
	if owner.path == "" {
		r.escape(owner, name.at)
		return unknown(name.at)
	}
	return r.imported(owner.path+"."+name.text, name.at)
}

func (r *reader) atom(tokens []token) (operand, []token) {
	t, rest := tokens[0], tokens[1:]
	switch {
	case t.kind == literal:
		n := 1
		for n < len(tokens) && tokens[n].kind == literal {
			n++
		}
		return r.strings(tokens[:n]), tokens[n:]
	case t.kind == number:
		return unknown(t.at).each(t.at, func(scalar) scalar { return parseNumber(t) }), rest
	case t.is("True", "False"):
		return known(boolean, value.Computed(t.text, t.at)), rest
	case t.is("None"):
		return known(none, value.Computed(t.text, t.at)), rest
	case t.isName():
		return r.read(t), rest
	case t.kind != group:
		return unknown(t.at), rest
	case t.opens("(") || find(t.inner, "for") > 0:
		return r.expression(t.inner, t.at), rest
	case t.opens("{") && (len(t.inner) == 0 || find(t.inner, ":") > 0 || t.inner[0].is("**")):
		return r.display(t), rest
	}
	return r.list(t.inner, t.at), rest
}

// strings evaluates adjacent literals.
func (r *reader) strings(tokens []token) operand {
	at := spanOf(tokens)
	o, fields := known(str, nil), false
	var run value.Text
	for _, t := range tokens {
		for _, part := range t.inner {
			if r.showing && part.kind == stretch {
				r.x.Claim(part.at, fact.Reads)
			}
			switch {
			case part.kind == group:
				field := r.expression(part.inner, part.at).each(part.at, toString)
				if !slices.Contains([]string{"", "!s", ":d", ":s"}, part.text) {
					field = unknown(part.at)
				}
				o = r.binary("+", r.binary("+", o, known(str, run), at), field, at)
				run, fields = nil, true
			case part.text == "":
			case len(part.text) == part.at.End-part.at.Start && !strings.Contains(part.text, `\`):
				run = append(run, value.Literal(part.text, part.at)...)
			default:
				run = append(run, value.Computed(part.text, part.at)...)
			}
		}
	}
	if !fields {
		return operand{options: []scalar{{str, interpolate.Placed(run, tokens[0].inner[0].at)}}, literal: true}
	}
	return r.binary("+", o, known(str, run), at)
}
