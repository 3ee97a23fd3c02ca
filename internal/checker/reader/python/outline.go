package python

import (
	"slices"
	"strings"
)

// block is a suite that may be skipped or repeated, or the body of the module or of a function.
type block struct {
	parent *block // nil for a body
	scope  *scope
	inLoop bool
	tested bool // a condition decides whether it runs
}

func (b *block) encloses(inner *block) bool {
	for inner != nil && inner != b {
		inner = inner.parent
	}
	return inner == b
}

// branch returns a block within b.
func (b *block) branch() *block {
	return &block{parent: b, scope: b.scope, inLoop: b.inLoop, tested: true}
}

// scope is the module or a function.
type scope struct {
	outer *scope
	body  *block
	lines []line
	names map[string]*binding
}

// line is a simple statement, or the header of a compound one.
type line struct {
	tokens []token
	block  *block
	header bool
}

// binding is a name of one scope.
type binding struct {
	name  token
	scope *scope
	// count is how many places bind it, and values holds the code that they give it, or nil where that is not plain.
	count  int
	values [][]token
	// over is the "k, v in items" of a loop, if this is its v.
	over []token

	dict *dict
	path string // of the logger or the parser that it holds
	// isKey means that it is looked up, compared or shown, and escaped that it is used in another way.
	isKey, escaped bool
}

// lookup returns the binding of a name in the innermost scope that has one, or nil.
func (s *scope) lookup(name token) *binding {
	for ; s != nil && name.kind == symbol; s = s.outer {
		if b := s.names[name.text]; b != nil {
			return b
		}
	}
	return nil
}

// outline is what the tokens of a file show before anything is evaluated.
type outline struct {
	scopes   []*scope // the module first
	bindings []*binding
	imports  map[string]string // the dotted path of each imported name
	// tested holds the names and the strings that a condition looks at, for more than being there.
	tested map[string]bool
}

var headers = []string{"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class"}

func readOutline(l *lexer) *outline {
	type level struct {
		indent int
		block  *block
	}
	o := &outline{tested: map[string]bool{}, imports: map[string]string{}}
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
		if tokens[0].is("async") {
			tokens = tokens[1:]
		}
		// Beside the keywords, match and case start a line that ends with a colon.
		if header, suite, found := cut(tokens, ":"); found && len(header) > 0 && (header[0].is(headers...) || len(suite) == 0) {
			body := o.body(header, b)
			o.add(line{header, b, true}, body.scope)
			levels, b, tokens = append(levels, level{indent, body}), body, suite
		}
		for _, simple := range split(tokens, ";") {
			o.add(line{simple, b, false}, b.scope)
		}
	}
	return o
}

func (o *outline) newScope(outer *scope) *block {
	s := &scope{outer: outer, names: map[string]*binding{}}
	s.body, o.scopes = &block{scope: s}, append(o.scopes, s)
	return s.body
}

// body returns the block of a header's suite.
func (o *outline) body(header []token, around *block) *block {
	first := header[0]
	if first.is("def") {
		return o.newScope(around.scope)
	}
	if first.is("with", "finally") || len(header) == 4 && header[1].is("__name__") && header[2].is("==") {
		return around
	}
	b := around.branch()
	b.tested, b.inLoop = around.tested || !first.is("for", "try"), around.inLoop || first.is("for", "while")
	return b
}

// add records a line, and the names that it binds. The parameters of a function are bound in its own scope.
func (o *outline) add(l line, inner *scope) {
	first, rest, s := l.tokens[0], l.tokens[1:], l.block.scope
	s.lines = append(s.lines, l)
	switch i := assignmentIn(l.tokens); {
	case first.is("import", "from"):
		o.addImports(l.tokens)
		return
	case first.is("def") && len(rest) > 1:
		o.bind(s, rest[:1])
		for _, parameter := range split(rest[1].inner, ",") {
			names, _, _ := cut(parameter, ":", "=")
			o.bind(inner, names)
		}
	case first.is("global", "nonlocal"):
		for ; s != nil; s = s.outer {
			o.bind(s, rest)
		}
		return
	case first.is("case") && l.header:
		o.bind(s, rest)
	case i > 0 && l.tokens[i].is("=") && (i == 1 || l.tokens[1].is(":")):
		o.bind(s, l.tokens[:1], l.tokens[i+1:])
	case i > 0:
		targets, _, _ := cut(l.tokens[:i], ":") // without an annotation
		o.bind(s, targets)
	}
	o.survey(s, l.tokens, first.is("elif", "while", "assert") || l.header && first.is("match"))
}

// bind counts each name of some targets: a and b of "a, (b, c.d, e[f])". A lone one may have any of some values.
func (o *outline) bind(s *scope, targets []token, values ...[]token) {
	for i, t := range targets {
		trailer := i > 0 && (targets[i-1].is(".") || targets[i-1].isName() || targets[i-1].kind == group)
		if trailer || i+1 < len(targets) && (targets[i+1].is(".") || targets[i+1].kind == group) {
			continue
		}
		o.bind(s, t.inner)
		if !t.isName() {
			continue
		}
		b := s.names[t.text]
		if b == nil {
			b = &binding{name: t, scope: s}
			s.names[t.text], o.bindings = b, append(o.bindings, b)
		}
		b.count++
		if len(targets) == 1 && values != nil {
			b.values = append(b.values, values...)
		} else {
			b.values = append(b.values, nil)
		}
	}
}

// survey finds the conditions among some tokens, which may themselves be within one, and the names that expressions bind.
func (o *outline) survey(s *scope, tokens []token, within bool) {
	testing := within
	for i, t := range tokens {
		switch rest := tokens[i+1 : min(i+maxTargets, len(tokens))]; {
		case t.inner != nil:
			o.survey(s, t.inner, testing)
		case t.is("if", "else"):
			testing = within || t.is("if")
		case t.is("for"):
			testing = within
			o.addLoop(s, rest)
		case t.is("lambda", "as"):
			names, _, _ := cut(rest, ":")
			o.bind(s, names)
		case t.is(":=") && i > 0:
			o.bind(s, tokens[i-1:i])
		case testing && (t.kind == stretch || t.isName()):
			bare := i > 0 && tokens[i-1].is("if", "elif", "while", "assert", "not", "and", "or") &&
				(len(rest) == 0 || rest[0].is("is", "and", "or", "else"))
			o.tested[t.text] = o.tested[t.text] || !bare
		}
	}
}

// maxTargets is how many tokens after a keyword are searched for the names that it binds.
const maxTargets = 64

// addLoop binds the targets of "x in [a, b]", "k, v in d.items()" or any other loop.
func (o *outline) addLoop(s *scope, clause []token) {
	targets, source, _ := cut(clause, "in")
	source, _, _ = cut(source, "if", "for")
	if len(source) == 1 && source[0].kind == group {
		o.bind(s, targets, split(source[0].inner, ",")...)
		return
	}
	o.bind(s, targets)
	if len(targets) == 3 && len(source) > 0 && s.lookup(targets[2]) != nil {
		s.lookup(targets[2]).over = clause[:len(targets)+1+len(source)]
	}
}

func (o *outline) addImports(tokens []token) {
	from, names, _ := cut(tokens, "import")
	module := ""
	if len(from) > 0 {
		module = dotted(from[1:]) + "."
	}
	if len(names) == 1 && names[0].kind == group {
		names = names[0].inner
	}
	for _, item := range split(names, ",") {
		if path, alias, _ := cut(item, "as"); len(alias) > 0 {
			o.imports[alias[0].text] = module + dotted(path)
		} else {
			o.imports[item[0].text] = module + item[0].text
		}
	}
}

// assignmentIn returns the index of the =, += or the like that precedes a statement's value, or -1.
func assignmentIn(tokens []token) int {
	tokens, _, _ = cut(tokens, "lambda")
	for i, t := range slices.Backward(tokens) {
		if t.kind == symbol && strings.HasSuffix(t.text, "=") && !t.is("==", "!=", "<=", ">=", ":=") {
			return i
		}
	}
	return -1
}
