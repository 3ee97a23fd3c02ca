package python

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// block is the body of a compound statement.
type block struct {
	indent int
	branch string // why it may not run; empty if it does
	closed bool
	// outer is not nil in a function or class, and holds what its names hide.
	outer  map[string]*binding
	global map[string]bool
	scope  *block // the nearest function or class, or nil
	repeat *block // the nearest function or loop, or nil
	guard  *block // the nearest block that may not run, or nil
}

// binding is an assignment to a name.
type binding struct {
	value    value
	guard    *block
	previous *binding
	repeat   *block // where it was made
	// borrower is a function or loop that has read it from outside.
	borrower *block
}

func (r *reader) top() *block { return r.blocks[len(r.blocks)-1] }

func (r *reader) dependsOn(what string) string {
	return fmt.Sprintf("depends on the %s on line %d", what, r.at)
}

func (r *reader) logicalLine(indent int, tokens []token) {
	for r.top().indent >= indent {
		r.closeBlock()
	}
	r.branch, r.at = r.top().branch, tokens[0].line
	if tokens[0].is("async") && len(tokens) > 1 {
		tokens = tokens[1:]
	}
	colon := find(tokens, ":")
	compound := tokens[0].is("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class") ||
		tokens[0].is("match", "case") && colon > 1 && !tokens[1].is("=", ".")
	if compound && colon > 0 {
		r.header(indent, tokens[0].text, tokens[1:colon])
		tokens = tokens[colon+1:]
	}
	for _, statement := range split(tokens, ";") {
		if len(statement) > 0 {
			r.statement(statement)
		}
	}
}

func (r *reader) closeBlock() {
	b := r.top()
	b.closed, r.blocks = true, r.blocks[:len(r.blocks)-1]
	for name, hidden := range b.outer {
		r.names[name] = hidden
	}
}

func (r *reader) header(indent int, keyword string, tokens []token) {
	parent := r.top()
	b := &block{indent: indent, branch: parent.branch, scope: parent.scope, guard: parent.guard, repeat: parent.repeat}
	if keyword == "def" || keyword == "for" || keyword == "while" {
		b.repeat = b
	}
	if keyword != "with" && (keyword != "if" || !isMain(tokens)) {
		b.branch, b.guard = r.dependsOn(`"`+keyword+`"`), b
	}
	if keyword == "def" || keyword == "class" {
		b.outer, b.global, b.scope = map[string]*binding{}, map[string]bool{}, b
		if len(tokens) > 0 {
			r.bind(tokens[0].text, value{})
		}
	}
	r.blocks = append(r.blocks, b)
	if keyword != "if" {
		r.branch = b.branch
	}
	switch in := find(tokens, "in"); {
	case keyword == "def" && len(tokens) > 1:
		if i := slices.IndexFunc(tokens, func(t token) bool { return t.opens("(") }); i > 0 {
			r.parameters(tokens[i].inner)
		}
	case keyword == "for" && in > 0:
		var item value
		if all := r.expr(tokens[in+1:]); all.kind == sequence && r.spend(len(all.items)) {
			item = either(b.branch, all.items...)
			item.complete = item.complete && !tokens[in+1].isName() // a list may have grown
		} else {
			r.escapeItems(all)
		}
		r.assign(tokens[:in], item)
	default:
		r.expr(tokens)
		for _, after := range split(tokens, "as")[1:] {
			r.forget(after[:min(1, len(after))])
		}
	}
	r.branch = b.branch
}

// isMain reports whether a condition is __name__ == "__main__".
func isMain(tokens []token) bool {
	if len(tokens) == 1 {
		tokens = tokens[0].inner
	}
	return len(tokens) == 3 && tokens[1].is("==") && find(tokens, "__name__") >= 0 &&
		(tokens[0].text == "__main__" || tokens[2].text == "__main__")
}

func (r *reader) parameters(tokens []token) {
	for _, parameter := range split(tokens, ",") {
		if len(parameter) > 0 && parameter[0].is("*", "**") {
			parameter = parameter[1:]
		}
		if len(parameter) == 0 {
			continue
		}
		var fallback value
		if i := find(parameter, "="); i >= 0 {
			fallback = r.expr(parameter[i+1:])
		}
		r.bind(parameter[0].text, either("depends on the argument "+parameter[0].text, fallback, value{}))
	}
}

func (r *reader) statement(tokens []token) {
	first, rest := tokens[0], tokens[1:]
	switch {
	case first.kind == literal && len(rest) == 0: // a docstring
		r.shown = append(r.shown, first.span)
	case first.is("import", "from"):
		r.imports(tokens)
	case first.is("global", "nonlocal") && r.top().scope != nil:
		for _, t := range rest {
			r.top().scope.global[t.text] = true
		}
	case first.is("del"):
		for _, target := range split(rest, ",") {
			if d, key, ok := r.subscript(target); ok {
				r.remove(d, key)
			}
		}
	case first.is("assert", "raise"):
		if len(rest) > 1 && first.is("raise") && rest[0].isName() && rest[1].opens("(") {
			rest = rest[1].inner
		}
		r.quiet = true
		r.expr(rest)
		r.quiet = false
	case first.is("return", "yield"):
		r.escape(r.expr(rest), true)
	case first.is("await"):
		r.expr(rest)
	default:
		r.assignment(tokens)
	}
}

// assignment also takes an expression that is assigned to nothing.
func (r *reader) assignment(tokens []token) {
	if i := find(tokens, "|=", "+=", "-=", "*=", "/=", "//=", "%=", "**=", "<<=", ">>=", "&=", "^=", "@="); i > 0 {
		op, old, v := strings.TrimSuffix(tokens[i].text, "="), r.expr(tokens[:i]), r.expr(tokens[i+1:])
		if op == "|" && old.dict != nil {
			r.update(old.dict, v)
		} else {
			r.assign(tokens[:i], r.binary(op, old, v))
		}
		return
	}
	parts := split(tokens, "=")
	v := r.expr(parts[len(parts)-1])
	for _, target := range parts[:len(parts)-1] {
		r.assign(split(target, ":")[0], v)
	}
}

func (r *reader) assign(target []token, v value) {
	if parts := split(target, ","); len(parts) > 1 {
		for i, part := range parts {
			var item value
			if v.kind == sequence && len(v.items) == len(parts) {
				item = v.items[i]
			} else if i == 0 {
				r.escapeItems(v)
			}
			r.assign(part, item)
		}
		return
	}
	switch d, key, ok := r.subscript(target); {
	case ok:
		r.store(d, key, v, target[0].line)
	case len(target) == 1 && target[0].isName():
		r.bind(target[0].text, v)
	case len(target) == 1:
		r.escapeItems(v)
		r.assign(target[0].inner, value{})
	default:
		r.expr(target)
		r.escape(v, true)
	}
}

// subscript evaluates the parts of container[key]. A container that is not
// known stands as a dict that nothing else uses.
func (r *reader) subscript(target []token) (d *dict, key value, ok bool) {
	last := len(target) - 1
	if last < 1 || !target[last].opens("[") {
		return nil, value{}, false
	}
	container := r.expr(target[:last])
	if d = container.dict; d == nil {
		r.escape(container, false)
		d = &dict{shared: true}
	}
	return d, r.expr(target[last].inner), true
}

func (r *reader) forget(target []token) { r.assign(target, value{}) }

func (r *reader) imports(tokens []token) {
	i := find(tokens, "import")
	if i < 0 {
		return
	}
	var from value
	if i == 2 {
		from = value{kind: imported, text: tokens[1].text}
	}
	names := tokens[i+1:]
	if len(names) == 1 && names[0].kind == group {
		names = names[0].inner
	}
	for _, item := range split(names, ",") {
		if len(item) == 0 {
			continue
		}
		name, v := item[0].text, value{kind: imported, text: item[0].text}
		if i > 0 {
			v = r.attribute(from, name)
		}
		if find(item, "as") >= 0 {
			name = item[len(item)-1].text
		}
		if name == "*" && from.text == "os" {
			for _, member := range []string{"environ", "getenv", "putenv", "unsetenv"} {
				r.names[member] = &binding{value: r.attribute(from, member)}
			}
		}
		// An import under "try" gives the same module wherever the name is used.
		r.names[name] = &binding{value: v}
	}
}

func (r *reader) bind(name string, v value) {
	b := r.top()
	previous := r.names[name]
	if scope := b.scope; scope != nil && !scope.global[name] {
		if _, local := scope.outer[name]; !local {
			scope.outer[name], previous = previous, nil
		}
	} else if scope != nil {
		r.global[name] = r.branch
	}
	for old, n := previous, 0; old != nil && n < maxChoices && !r.rebound[name]; old, n = old.previous, n+1 {
		if user := old.borrower; user != nil && (!user.closed || user.scope != b.scope) {
			r.rebound[name] = true
		}
	}
	if b.guard == nil {
		previous = nil
	}
	r.spend(len(v.choices()) / 2)
	r.names[name] = &binding{value: v, guard: b.guard, previous: previous, repeat: b.repeat}
}

// lookup gives a name that the file does not bind as imported, as builtins are.
func (r *reader) lookup(name string) value {
	b := r.names[name]
	if b == nil {
		return value{kind: imported, text: name}
	}
	why, borrowed := r.global[name], b.repeat != r.top().repeat && r.top().repeat != nil
	if borrowed && (b.borrower == nil || b.borrower.closed && b.borrower.scope == nil) {
		b.borrower = r.top().repeat
	}
	// The name may have a value that a later line, or a comprehension, gives it.
	partial := why != "" || borrowed && r.rebound[name] || r.hidden && b.value.isScalar()
	if b.guard != nil && b.guard.closed {
		why = b.guard.branch
	}
	if why == "" && !partial {
		return b.value
	}
	var values []value
	for ; b != nil && len(values) <= maxChoices; b = b.previous {
		if values = append(values, b.value); b.guard == nil || !b.guard.closed {
			break
		}
	}
	v := either(cmp.Or(why, r.branch), values...)
	v.complete = v.complete && !partial
	r.spend(len(values) + len(v.items))
	return v
}
