package python

import (
	"slices"
	"strings"
)

// scope is the module or a function.
type scope struct {
	outer *scope
	lines []line
	names map[string]*binding
}

// block is a suite, or the body of a scope.
type block struct {
	*scope
	inLoop bool
}

// line is a simple statement, or the header of a compound one.
type line struct {
	code
	*block
}

// binding is a name of one scope.
type binding struct {
	object
	name       token
	once       bool // nothing else binds it
	uses, keys int  // how often it is used, and how often as a key
}

// lookup returns the binding of a name in the innermost scope that has one. Any other name is taken for a builtin.
func (s *scope) lookup(name token) *binding {
	for ; s != nil && name.kind == symbol; s = s.outer {
		if b := s.names[name.text]; b != nil {
			return b
		}
	}
	return &binding{object: object{path: name.text}}
}

// bind records each name of some targets: a and b of "a, (b, c.d, e[f])".
func (s *scope) bind(targets code) {
	for _, target := range targets.split(",", "=", "*", "**") {
		if name := target[0]; len(target) == 1 && name.isName() {
			s.names[name.text] = &binding{name: name, once: s.names[name.text] == nil}
		} else if len(target) == 1 {
			s.bind(name.inner)
		}
	}
}

var headers = strings.Fields("if elif else for while try except finally with def class")

// outline finds what the tokens show before anything is evaluated: the scopes with their
// lines and names, and what is tested. It returns the body of the module.
func (r *reader) outline(l *lexer) *block {
	blocks, indents := []*block{r.newScope(nil)}, []int{-1}
	for l.rest != "" {
		indent := len(l.rest) - len(strings.TrimLeft(l.rest, " \t"))
		c := slices.DeleteFunc(l.until('\n', 0), func(t token) bool { return t.is("async") })
		if len(c) == 0 {
			continue
		}
		depth, _ := slices.BinarySearch(indents, indent)
		blocks, indents, r.block = blocks[:depth], indents[:depth], blocks[depth-1]
		// Beside the keywords, match and case start a line that ends with a colon.
		if header, suite, found := c.cut(":"); found && len(header) > 0 && (c[0].is(headers...) || len(suite) == 0) {
			r.enter(header)
			c, blocks, indents = suite, append(blocks, r.block), append(indents, indent)
		}
		for _, simple := range c.split(";") {
			r.add(simple)
		}
	}
	return blocks[0]
}

func (r *reader) newScope(outer *scope) *block {
	s := &scope{outer: outer, names: map[string]*binding{}}
	r.scopes = append(r.scopes, s)
	return &block{scope: s}
}

// enter records a header, and goes into its suite.
func (r *reader) enter(header code) {
	r.add(header)
	switch keyword := header[0]; {
	case keyword.is("def"):
		r.bind(code{header.get(1)})
		r.block = r.newScope(r.scope)
		for _, parameter := range header.get(2).inner.split(",") {
			name, _, _ := parameter.cut(":", "=")
			r.bind(name)
		}
	case !keyword.is("with", "finally") && header.spelling() != "if__name__==__main__":
		r.block = &block{r.scope, r.inLoop || keyword.is("for", "while")}
	}
}

// add records a line, and the names that it binds.
func (r *reader) add(c code) {
	targets, _ := c.assignment()
	r.bind(targets)
	for s := r.scope; s != nil && c[0].is("global", "nonlocal", "case"); s = s.outer {
		s.bind(c[1:])
	}
	r.lines = append(r.lines, line{c, r.block})
	r.survey(c, c[0].is("elif", "while", "assert", "match"))
}

// survey finds the conditions in some code, which may itself be within one, and the names that expressions bind.
func (r *reader) survey(c code, within bool) {
	testing := within
	for i, t := range c {
		switch {
		case t.kind == group:
			r.survey(t.inner, testing)
		case t.is("if", "else"):
			testing = within || t.is("if") && len(c) > 2 // a bare "if x" stops only an empty value
		case t.is("for", "lambda", "as"):
			names, _, _ := c[i+1:min(i+64, len(c))].cut("in", ":") // the bound keeps this linear
			r.bind(names)
		case t.is(":="):
			r.bind(code{c.get(i - 1)})
		case testing && t.text != "":
			r.tested[t.text] = true
		}
	}
}
