package python

import (
	"slices"
	"strings"
)

// block is a suite, or the body of the module or of a function.
type block struct {
	*scope
	inLoop bool
}

// line is a simple statement, or the header of a compound one.
type line struct {
	code
	block *block
}

// scope is the module or a function.
type scope struct {
	outer *scope
	lines []line
	names map[string]*binding
}

// binding is a name of one scope.
type binding struct {
	object
	scope *scope
	name  token
	value code  // what it is assigned, or the "in ..." of its loop, if nothing else binds it
	table *dict // whose values it takes in turn, as the v of "for k, v in table.items()"
	// looked means that it is looked up or shown, and uses counts all else that is done with it.
	looked bool
	uses   int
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

// bind records each name of some targets: a and b of "a, (b, c.d, e[f])". Only a lone one gets the content.
func (s *scope) bind(targets, content code) {
	for _, target := range targets.split(",", "=", "*", "**") {
		if name := target[0]; len(target) == 1 && name.isName() {
			if s.names[name.text] != nil || len(targets) > 1 {
				content = nil
			}
			s.names[name.text] = &binding{scope: s, name: name, value: content}
		} else if len(target) == 1 {
			s.bind(name.inner, nil)
		}
	}
}

// outline is what the tokens of a file show before anything is evaluated.
type outline struct {
	scopes []*scope        // the module first
	tested map[string]bool // the names and the strings in conditions
}

var headers = strings.Fields("if elif else for while try except finally with def class")

// readLines returns the body of the module.
func (o *outline) readLines(l *lexer) *block {
	blocks, indents := []*block{o.newScope(nil)}, []int{-1}
	for l.rest != "" {
		indent := len(l.rest) - len(strings.TrimLeft(l.rest, " \t"))
		c := slices.DeleteFunc(l.until('\n', 0), func(t token) bool { return t.is("async") })
		if len(c) == 0 {
			continue
		}
		depth, _ := slices.BinarySearch(indents, indent)
		blocks, indents = blocks[:depth], indents[:depth]
		// Beside the keywords, match and case start a line that ends with a colon.
		if header, suite, found := c.cut(":"); found && len(header) > 0 && (c[0].is(headers...) || len(suite) == 0) {
			c, blocks, indents = suite, append(blocks, o.addHeader(header, blocks[depth-1])), append(indents, indent)
		}
		for _, simple := range c.split(";") {
			o.add(simple, blocks[len(blocks)-1])
		}
	}
	return blocks[0]
}

func (o *outline) newScope(outer *scope) *block {
	s := &scope{outer: outer, names: map[string]*binding{}}
	o.scopes = append(o.scopes, s)
	return &block{scope: s}
}

// addHeader returns the block of its suite.
func (o *outline) addHeader(c code, around *block) *block {
	o.add(c, around)
	switch {
	case c[0].is("def"):
		around.bind(code{c.get(1)}, nil)
		body := o.newScope(around.scope)
		for _, parameter := range c.get(2).inner.split(",") {
			name, _, _ := parameter.cut(":", "=")
			body.bind(name, nil)
		}
		return body
	case c[0].is("with", "finally"), c.spelling() == "if__name__==__main__":
		return around
	case c[0].is("case"):
		around.bind(c[1:], nil)
	}
	return &block{around.scope, around.inLoop || c[0].is("for", "while")}
}

// add records a line, and the names that it binds.
func (o *outline) add(c code, b *block) {
	switch targets, content := c.assignment(); {
	case c[0].is("import", "from"):
		b.addImports(c)
		return
	case c[0].is("global", "nonlocal"):
		for s := b.scope; s != nil; s = s.outer {
			s.bind(c[1:], nil)
		}
		return
	case content.get(0).is("="):
		b.bind(targets, content[1:])
	default:
		b.bind(targets, nil)
	}
	b.lines = append(b.lines, line{c, b})
	o.survey(b.scope, c, c[0].is("elif", "while", "assert", "match"))
}

// survey finds the conditions in some code, which may itself be within one, and the names that expressions bind.
func (o *outline) survey(s *scope, c code, within bool) {
	testing := within
	for i, t := range c {
		switch {
		case t.kind == group:
			o.survey(s, t.inner, testing)
		case t.is("if", "else"):
			testing = within || t.is("if") && len(c) > 2 // a bare "if x" stops only an empty value
		case t.is("for", "lambda", "as"):
			names, _, _ := c[i+1:min(i+64, len(c))].cut("in", ":") // the bound keeps this linear
			s.bind(names, c[i+1+len(names):])
		case t.is(":="):
			s.bind(code{c.get(i - 1)}, nil)
		case testing && t.text != "":
			o.tested[t.text] = true
		}
	}
}

func (s *scope) addImports(c code) {
	from, names, _ := c.cut("import")
	if names.get(0).kind == group {
		names = names[0].inner
	}
	for _, item := range names.split(",") {
		path, name, renamed := item.cut("as")
		if !renamed {
			path, name = item[:1], item[:1]
		}
		dotted := strings.TrimPrefix(from.spelling(), "from") + "." + path.spelling()
		s.names[name.spelling()] = &binding{object: object{path: strings.TrimPrefix(dotted, ".")}}
	}
}
