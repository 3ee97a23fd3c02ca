package python

import "slices"

// block is a suite that may be skipped or repeated, or the body of a module, a function or a class.
type block struct {
	parent *block // nil for a body
	scope  *scope
	// loop is the outermost loop around it in its scope, or nil.
	loop *loop
	// tested means that a condition decides whether it runs, beside that of a loop.
	tested bool
	// otherwise marks an else or an except, which may make a value from before its siblings unreachable.
	otherwise bool
}

func (b *block) encloses(inner *block) bool {
	for ; inner != nil; inner = inner.parent {
		if inner == b {
			return true
		}
	}
	return false
}

// branch returns a block within b.
func (b *block) branch() *block { return &block{parent: b, scope: b.scope, loop: b.loop, tested: true} }

// loop holds the names that are bound anywhere within it.
type loop struct{ binds map[string]bool }

// scope is a module, a function or a class.
type scope struct {
	outer      *scope // the one whose names it sees
	class      bool
	body       *block
	statements []statement
	names      map[string]history
}

// statement is a simple statement, or the header of a compound one.
type statement struct {
	tokens []token
	block  *block
	// body is the suite of a header, and nil for a simple statement.
	body *block
}

// test is how closely the conditions of a file look at a name.
type test uint8

const (
	untested test = iota
	presence      // only whether it is None or empty
	content
)

// outline is what the tokens of a file show before anything is evaluated.
type outline struct {
	// scopes has the module first, and each scope after the one around it.
	scopes []*scope
	tested map[string]test
	// testedKeys holds the strings in conditions, and opened the names that a subscript or an attribute follows.
	testedKeys, opened map[string]bool
	// unsettled holds the names that are bound out of sight: by global, nonlocal, := or a pattern.
	unsettled map[string]bool
}

var headers = []string{"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class"}

func readOutline(l *lexer) *outline {
	o := &outline{
		tested: map[string]test{}, testedKeys: map[string]bool{}, opened: map[string]bool{}, unsettled: map[string]bool{},
	}
	type level struct {
		indent int
		block  *block
	}
	levels := []level{{-1, o.newScope(nil)}}
	for l.rest != "" {
		indent, tokens := l.logicalLine()
		if len(tokens) == 0 {
			continue
		}
		for indent <= levels[len(levels)-1].indent {
			levels = levels[:len(levels)-1]
		}
		b := levels[len(levels)-1].block
		if tokens[0].is("async") && len(tokens) > 1 {
			tokens = tokens[1:]
		}
		// Beside the keywords, match and case start a line that ends with a colon.
		header, suite, found := cut(tokens, ":")
		if found && len(header) > 0 && (tokens[0].is(headers...) || len(suite) == 0) {
			body := o.body(header, b)
			o.add(statement{tokens: header, block: b, body: body})
			levels, b, tokens = append(levels, level{indent, body}), body, suite
		}
		for _, simple := range split(tokens, ";") {
			o.add(statement{tokens: simple, block: b})
		}
	}
	return o
}

func (o *outline) newScope(outer *scope) *block {
	for outer != nil && outer.class {
		outer = outer.outer
	}
	s := &scope{outer: outer, names: map[string]history{}}
	s.body = &block{scope: s}
	o.scopes = append(o.scopes, s)
	return s.body
}

// body returns the block of a header's suite.
func (o *outline) body(header []token, around *block) *block {
	switch first := header[0]; {
	case first.is("def", "class"):
		b := o.newScope(around.scope)
		b.scope.class = first.is("class")
		return b
	case first.is("with", "finally"), len(header) == 4 && header[1].is("__name__") && header[2].is("=="):
		return around
	}
	b := around.branch()
	b.otherwise = header[0].is("else", "except", "case")
	b.tested = around.tested || !header[0].is("for", "try")
	if header[0].is("for", "while") && b.loop == nil {
		b.loop = &loop{binds: map[string]bool{}}
	}
	return b
}

func (o *outline) add(s statement) {
	s.block.scope.statements = append(s.block.scope.statements, s)
	first := s.tokens[0]
	switch {
	case first.is("global", "nonlocal"), s.body != nil && first.is("case"):
		for _, name := range targets(s.tokens[1:]) {
			o.unsettled[name] = true
		}
	case s.body == nil && s.block.loop != nil:
		if i := lastAssignment(s.tokens); i > 0 {
			for _, name := range targets(s.tokens[:i]) {
				s.block.loop.binds[name] = true
			}
		}
	}
	o.survey(s.tokens, first.is("elif", "while", "assert") || s.body != nil && first.is("match"))
}

// survey records what some tokens do with names. They may be within a condition.
func (o *outline) survey(tokens []token, within bool) {
	joins := func(i int, words ...string) bool { return i < 0 || i == len(tokens) || tokens[i].is(words...) }
	testing := within
	for i, t := range tokens {
		if i > 0 && (t.is(".") || t.opens("[")) && tokens[i-1].isName() {
			o.opened[tokens[i-1].text] = true
		}
		switch {
		case testing && t.kind == stretch:
			o.testedKeys[t.text] = true
		case t.is("if"):
			testing = true
		case t.is("else", "for"):
			testing = within
		case t.is(":=") && i > 0:
			o.unsettled[tokens[i-1].text] = true
		case t.inner != nil:
			o.survey(t.inner, testing)
		case testing && t.isName():
			bare := i > 0 && joins(i-1, "if", "elif", "while", "assert", "not", "and", "or") &&
				joins(i+1, "is", "and", "or", "else")
			if bare {
				o.tested[t.text] = max(o.tested[t.text], presence)
			} else {
				o.tested[t.text] = content
			}
		}
	}
}

var augmented = []string{"+=", "-=", "*=", "/=", "//=", "%=", "**=", "<<=", ">>=", "|=", "&=", "^=", "@="}

// lastAssignment returns the index of the operator that precedes a statement's value, or -1.
func lastAssignment(tokens []token) int {
	tokens, _, _ = cut(tokens, "lambda")
	for i, t := range slices.Backward(tokens) {
		if t.is("=") || t.is(augmented...) {
			return i
		}
	}
	return -1
}

// targets returns the names that some targets bind: a and b of "a, (b, c.d, e[f])".
func targets(tokens []token) []string {
	var names []string
	for i, t := range tokens {
		trailer := i > 0 && (tokens[i-1].is(".") || tokens[i-1].isName() || tokens[i-1].kind == group)
		trailed := i+1 < len(tokens) && (tokens[i+1].is(".") || tokens[i+1].kind == group)
		switch {
		case trailer || trailed:
		case t.isName():
			names = append(names, t.text)
		case t.kind == group:
			names = append(names, targets(t.inner)...)
		}
	}
	return names
}
