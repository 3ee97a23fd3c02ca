package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

func (r *reader) statement(s statement) {
	tokens, at := s.tokens, spanOf(s.tokens)
	r.at, r.discarded = at, value.Span{}
	switch first, i := tokens[0], lastAssignment(tokens); {
	case s.body != nil:
		r.header(s)
	case first.is("import", "from"):
		r.x.Claim(at, fact.Reads)
		r.imports(tokens)
	case first.is("global", "nonlocal"):
		r.x.Claim(at, fact.Reads)
	case first.is("del"):
		for _, target := range split(tokens[1:], ",") {
			if owner, key, ok := r.subscript(target); ok {
				r.remove(owner.dict, key, at)
			}
		}
	case first.is("assert"):
		condition, message, _ := cut(tokens[1:], ",")
		r.expression(condition, at)
		r.message(message)
	case first.is("raise"):
		exception, _, _ := cut(tokens[1:], "from")
		if len(exception) > 0 {
			r.message(exception[len(exception)-1].inner)
		}
	case first.is("return", "yield"):
		r.escape(r.expression(tokens[1:], at), at)
	case i > 0:
		r.assignment(tokens[:i], tokens[i], tokens[i+1:])
	case first.kind == literal && len(tokens) == 1 && !slices.ContainsFunc(first.inner, token.isField):
		r.x.Claim(at, fact.Comment)
	default:
		r.discarded = tokens[len(tokens)-1].at
		r.expression(tokens, at)
	}
}

// message reads what is only shown to a person.
func (r *reader) message(tokens []token) {
	around := r.showing
	r.showing = true
	r.claim(r.expression(tokens, r.at), fact.Reads)
	r.showing = around
}

func (r *reader) header(s statement) {
	keyword, rest := s.tokens[0], s.tokens[1:]
	switch {
	case keyword.is("def", "class") && len(rest) > 0:
		r.bind(rest[0].text, rest[0].at, unknown(rest[0].at))
		for _, t := range rest[1:] {
			if t.opens("(") && keyword.is("def") {
				r.parameters(t.inner, s.body)
			}
		}
	case keyword.is("for"):
		target, source, _ := cut(rest, "in")
		item := r.itemOf(r.expression(source, keyword.at), keyword.at)
		r.block = s.body
		r.assign(target, item)
	case keyword.is("with", "except"):
		for _, item := range split(rest, ",") {
			source, target, _ := cut(item, "as")
			r.escape(r.expression(source, keyword.at), keyword.at)
			r.assign(target, unknown(keyword.at))
		}
	default:
		r.claim(r.expression(rest, keyword.at), fact.Reads)
	}
}

// parameters binds those of a function in its body. Their values are not known, whatever their defaults.
func (r *reader) parameters(tokens []token, body *block) {
	around := r.block
	for _, parameter := range split(tokens, ",") {
		names, fallback, _ := cut(parameter, "=")
		r.escape(r.expression(fallback, parameter[0].at), parameter[0].at)
		if i := slices.IndexFunc(names, token.isName); i >= 0 {
			r.block = body
			r.bind(names[i].text, names[i].at, unknown(names[i].at))
			r.block = around
		}
	}
}

// itemOf returns what a loop over an operand gives.
func (r *reader) itemOf(o operand, at value.Span) operand {
	item := unknown(at)
	switch {
	case o.keysOf != nil && o.valuesOf != nil:
		key, content := item, item
		key.keysOf, content.valuesOf = o.keysOf, o.valuesOf
		item.items = []operand{key, content}
	case o.dict != nil:
		o.dict.consulted = true
	case len(o.items) > 0:
		items := slices.Clone(o.items)
		if !o.literal { // the list may have been added to
			items = append(items, item)
		}
		item = r.either(at, items...)
		item.guarded = item.guarded || o.guarded
	}
	return item
}

func (r *reader) imports(tokens []token) {
	module := ""
	if tokens[0].is("from") {
		var from []token
		from, tokens, _ = cut(tokens[1:], "import")
		module = dotted(from) + "."
	} else {
		tokens = tokens[1:]
	}
	if len(tokens) == 1 && tokens[0].kind == group {
		tokens = tokens[0].inner
	}
	for _, item := range split(tokens, ",") {
		path, alias, _ := cut(item, "as")
		if len(alias) == 0 { // import a.b binds a
			path, alias = item[:1], item[:1]
		}
		r.bind(alias[0].text, alias[0].at, r.imported(module+dotted(path), alias[0].at))
	}
}

func dotted(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.text)
	}
	return b.String()
}

func (r *reader) imported(path string, at value.Span) operand {
	const longest = 100 // no path that matters is longer
	o := unknown(at)
	if path == "os.environ" {
		o.dict = r.environ
	} else if len(path) < longest {
		o.path = path
	}
	return o
}

func (r *reader) assignment(left []token, operator token, right []token) {
	o := r.expression(right, operator.at)
	if operator.is("=") {
		all := split(left, "=")
		o.literal = o.literal && len(all) == 1
		for _, target := range all {
			target, _, _ = cut(target, ":") // an annotation
			r.assign(target, o)
		}
		return
	}
	old := r.expression(left, operator.at)
	if operator.is("|=") && old.dict != nil {
		r.update(old.dict, o, operator.at)
		return
	}
	r.assign(left, r.binary(strings.TrimSuffix(operator.text, "="), old, o, spanOf(left)))
}

// assign gives a target, or each of several, its value.
func (r *reader) assign(target []token, o operand) {
	if len(target) == 0 {
		return
	}
	at := spanOf(target)
	if len(target) == 1 && target[0].isName() {
		if o.dict != nil {
			o.dict.named = true
		}
		r.bind(target[0].text, at, o)
		return
	}
	if len(target) == 1 && target[0].kind == group {
		r.assign(target[0].inner, o)
		return
	}
	if find(target, ",", "*") >= 0 {
		parts := split(target, ",", "*")
		whole := len(parts) == len(o.items) && find(target, "*") < 0
		for i, part := range parts {
			item := unknown(at)
			if whole {
				item = o.items[i]
				item.literal = false
			}
			r.assign(part, item)
		}
		if !whole {
			r.escape(o, at)
		}
		return
	}
	if owner, key, ok := r.subscript(target); ok {
		r.set(owner.dict, key, o, target[len(target)-1].at)
		return
	}
	if n := len(target); n > 2 && target[n-2].is(".") { // an attribute
		r.expression(target[:n-2], at)
	}
	r.escape(o, at)
}

// subscript evaluates the parts of a target such as env[key].
func (r *reader) subscript(target []token) (owner, key operand, ok bool) {
	n := len(target) - 1
	if n < 1 || !target[n].opens("[") {
		return owner, key, false
	}
	return r.expression(target[:n], target[n].at), r.expression(target[n].inner, target[n].at), true
}
