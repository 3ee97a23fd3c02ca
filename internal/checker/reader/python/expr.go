package python

import (
	"cmp"
	"slices"
	"strings"
)

// expr evaluates every token, even where it cannot tell the result: any of them
// may change the environment or name a setting.
func (r *reader) expr(tokens []token) value {
	if len(tokens) == 0 || !r.enter() {
		return value{}
	}
	defer r.leave()
	r.at = tokens[0].line
	if find(tokens, "for", "lambda", "if", "or", "and") >= 0 {
		defer func(branch string) { r.branch = branch }(r.branch)
		r.branch = cmp.Or(r.branch, r.dependsOn("expression"))
	}
	switch {
	case find(tokens, "for", "lambda") >= 0:
		defer func(hidden bool) { r.hidden = hidden }(r.hidden)
		r.hidden = true
		for _, v := range r.each(split(tokens, "for", "lambda", "in", "if", "else", ":", ",")) {
			r.escapeItems(v)
		}
		return value{}
	case find(tokens, ",") >= 0:
		return r.sequence(tokens)
	case len(tokens) > 1 && tokens[1].is(":="):
		v := r.expr(tokens[2:])
		r.bind(tokens[0].text, either("", v, value{}))
		return v
	case find(tokens, "else") >= 0:
		return r.conditional(split(tokens, "else"))
	case find(tokens, "or") >= 0:
		return firstTrue(r.each(split(tokens, "or")))
	case find(tokens, "and") >= 0:
		values := r.each(split(tokens, "and"))
		r.escape(value{items: values[max(len(values)-1, 0):]}, true)
		return value{}
	}
	if parts := split(tokens, "in", "not", "is", "==", "!=", "<", ">", "<=", ">="); len(parts) > 1 {
		for _, v := range r.each(parts) {
			r.use(v)
		}
		return value{}
	}
	p := parser{r, tokens}
	v := p.operation(1)
	for len(p.rest) > 0 {
		p.operation(1)
		v = value{}
	}
	return v
}

func (r *reader) sequence(tokens []token) value {
	items := r.each(split(tokens, ","))
	r.useNames(items)
	return value{kind: sequence, items: items}
}

// conditional evaluates "a if x else b if y else c", cut at each "else".
func (r *reader) conditional(arms [][]token) value {
	why := r.dependsOn("condition")
	var values []value
	for _, arm := range arms {
		if parts := r.each(split(arm, "if")); len(parts) > 0 {
			values = append(values, parts[0])
		}
	}
	return either(why, values...)
}

func (r *reader) each(parts [][]token) []value {
	var values []value
	for _, part := range parts {
		if len(part) > 0 {
			values = append(values, r.expr(part))
		}
	}
	return values
}

// firstTrue is the operator "or".
func firstTrue(values []value) value {
	for i, v := range values {
		isFalse := v.unset || v.kind == none || v.kind == str && v.text == "" ||
			v.kind != str && v.isScalar() && slices.Contains([]string{"0", "0.0", "False"}, v.text)
		switch {
		case i == len(values)-1 || v.isScalar() && !isFalse:
			return v
		case !isFalse:
			return either(v.why(), values[i:]...)
		}
	}
	return value{}
}

// parser evaluates operators and what they bind. Each method takes a token, if
// there is one.
type parser struct {
	*reader
	rest []token
}

func (p *parser) next() token {
	t := p.rest[0]
	p.rest = p.rest[1:]
	return t
}

const unary = 7

func precedence(t token) int {
	switch {
	case t.is("|"):
		return 1
	case t.is("^"):
		return 2
	case t.is("&"):
		return 3
	case t.is("<<", ">>"):
		return 4
	case t.is("+", "-"):
		return 5
	case t.is("*", "/", "//", "%", "@"):
		return 6
	case t.is("**"):
		return unary
	}
	return 0
}

func (p *parser) operation(least int) value {
	if len(p.rest) == 0 || !p.enter() {
		p.rest = nil
		return value{}
	}
	defer p.leave()
	var v value
	if p.rest[0].is("-", "+", "~") {
		op := p.next().text
		v = p.binary(op, value{kind: integer, text: "0"}, p.operation(unary))
	} else {
		v = p.primary()
	}
	for len(p.rest) > 0 && precedence(p.rest[0]) >= least {
		op := p.next()
		v = p.binary(op.text, v, p.operation(min(precedence(op)+1, unary)))
	}
	return v
}

// primary evaluates an atom with its attributes, calls and subscripts.
func (p *parser) primary() value {
	v := p.atom()
	for len(p.rest) > 0 {
		switch t := p.rest[0]; {
		case t.is(".") && len(p.rest) > 2 && p.rest[2].opens("(") && v.kind != imported:
			v, p.rest = p.method(v, p.rest[1].text, p.rest[2]), p.rest[3:]
		case t.is(".") && len(p.rest) > 1:
			v, p.rest = p.attribute(v, p.rest[1].text), p.rest[2:]
		case t.opens("("):
			v = p.call(v, p.next())
		case t.opens("["):
			v = p.get(v, p.expr(p.next().inner), nil)
		default:
			return v
		}
	}
	return v
}

func (r *reader) attribute(v value, name string) value {
	switch {
	case v.kind != imported || len(v.text) > 100:
		r.escape(v, true) // a method may be kept
		return value{text: v.why()}
	case v.text == "os" && (name == "environ" || name == "environb"):
		return r.environ.value()
	}
	return value{kind: imported, text: v.text + "." + name}
}

func (p *parser) atom() value {
	t := p.next()
	switch {
	case t.kind == number:
		return parseNumber(t.text)
	case t.kind == literal || t.kind == formatted:
		v := p.text(p.joined(t))
		for len(p.rest) > 0 && (p.rest[0].kind == literal || p.rest[0].kind == formatted) {
			v = p.binary("+", v, p.text(p.joined(p.next())))
		}
		return v
	case t.opens("{"):
		return p.display(t.inner)
	case t.opens("[") && find(t.inner, "for") < 0:
		return p.sequence(t.inner)
	case t.kind == group:
		return p.expr(t.inner)
	case t.is("True", "False"):
		return value{kind: boolean, text: t.text}
	case t.is("None"):
		return value{kind: none, text: t.text}
	case t.isName():
		return p.lookup(t.text)
	}
	return value{}
}

// joined returns t with the literals that follow it, in one step however many.
func (p *parser) joined(t token) token {
	parts := []string{t.text}
	for t.kind == literal && len(p.rest) > 0 && p.rest[0].kind == literal {
		t.span.End = p.rest[0].span.End
		parts = append(parts, p.next().text)
	}
	t.text = strings.Join(parts, "")
	return t
}

func (r *reader) text(t token) value {
	if r.quiet {
		r.shown = append(r.shown, t.span)
	}
	v := value{kind: str, text: t.text}
	if t.kind == literal {
		if wordLength(t.text) == len(t.text) && strings.Contains(t.text, "_") && t.text == strings.ToUpper(t.text) {
			v.origin = t.span.Start
		}
		return v
	}
	for _, part := range t.inner {
		var piece value
		if part.kind == literal {
			piece = value{kind: str, text: part.text}
		} else if field := r.expr(part.inner); slices.Contains([]string{"", "!s", ":d", ":s"}, part.text) {
			piece = apply(field, toStr)
		}
		v = r.binary("+", v, piece)
	}
	return v
}

// display evaluates what stands between braces.
func (r *reader) display(tokens []token) value {
	if find(tokens, "for") >= 0 {
		return r.expr(tokens)
	}
	if find(tokens, ":", "**") < 0 && len(tokens) > 0 {
		return r.sequence(tokens) // a set
	}
	d := r.newDict()
	for _, item := range split(tokens, ",") {
		switch colon := find(item, ":"); {
		case len(item) > 0 && item[0].is("**"):
			r.update(d, r.expr(item[1:]))
		case colon > 0:
			r.store(d, r.expr(item[:colon]), r.expr(item[colon+1:]), item[0].line)
		default:
			r.expr(item)
		}
	}
	return d.value()
}

// arguments are those of a call.
type arguments struct {
	list     []value
	keywords *dict
	env      value
	line     int
}

// at returns an unknown for an argument that is missing.
func (a arguments) at(i int) value {
	if i >= len(a.list) {
		return value{}
	}
	return a.list[i]
}

func (r *reader) arguments(function string, call token) arguments {
	defer func(quiet bool) { r.quiet = quiet }(r.quiet)
	quiet := onlyShows(function, call.inner) || r.quiet && slices.Contains([]string{"format", "str", "join", "dedent"}, function)
	args := arguments{keywords: r.newDict(), line: call.line}
	parts := [][]token{call.inner}
	if find(call.inner, "for") < 0 {
		parts = split(call.inner, ",")
	}
	for _, part := range parts {
		r.quiet = quiet
		switch {
		case len(part) == 0:
		case part[0].is("**"):
			r.update(args.keywords, r.expr(part[1:]))
		case len(part) > 1 && part[1].is("="):
			r.quiet = quiet || part[0].is("help", "description", "epilog", "reason", "usage", "doc")
			v := r.expr(part[2:])
			r.store(args.keywords, value{kind: str, text: part[0].text}, v, part[0].line)
			if part[0].is("env") {
				args.env = v
			}
		default:
			args.list = append(args.list, r.expr(part))
		}
	}
	r.at = call.line
	return args
}

// onlyShows reports whether a function's strings can set nothing.
func onlyShows(function string, args []token) bool {
	switch function {
	case "print":
		// What is printed to a file may be a script.
		i := find(args, "file")
		return i < 0 || find(args[i:], "stderr", "stdout") >= 0
	case "debug", "info", "warn", "warning", "error", "critical", "exception", "log", "exit", "skip", "fail", "fatal", "warning_once", "info_once", "startswith":
		return true
	}
	return strings.HasSuffix(function, "Error") || strings.HasSuffix(function, "Exception") || strings.HasSuffix(function, "Warning") || function == "SystemExit"
}
