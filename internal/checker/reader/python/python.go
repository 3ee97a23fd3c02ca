// Package python reads what a Python program puts in its environment.
//
// It is no interpreter: it takes no branch, runs no loop and calls no function. It goes once through the
// tokens of each logical line, the module's first and then those of each function, and looks for what is done
// to dicts. A value is worked out only when a setting is given it, from literals and from the file's constants.
//
// What is not followed is never taken for harmless. A dict that gets to such code has escaped, and
// its values are unresolved. A string that gets there is left unclaimed, for the scanner to judge.
// A value that a test may stop on its way is guarded, so that it is no error. A callee is known by
// its import, and never by the look of its name.
package python

import (
	"cmp"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Read is the [fact.Reader] of Python. It gives a launch for the program's own environment, and
// one for each dict that is passed as env=.
func Read(recorder *fact.Recorder, f *fact.File) error {
	x, start := interpolate.New(recorder), interpolate.Start(f)
	r := &reader{x: x, stored: map[string]bool{}, items: map[value.Span]*dict{}}
	r.outline = readOutline(&lexer{x: x, rest: f.Text, here: start})
	r.environ = &dict{inherits: true, scope: r.scopes[0], at: start}
	for _, s := range r.scopes {
		for _, l := range s.lines {
			r.block, r.sole = l.block, value.Span{}
			r.line(l)
		}
	}
	r.finish()
	return x.Err()
}

type reader struct {
	x *interpolate.Expander
	*outline
	block *block     // of the line in hand
	sole  value.Span // the arguments of the call that is all of that line, if it is one

	environ *dict // os.environ
	stores  []*store
	stored  map[string]bool      // each key of any dict
	items   map[value.Span]*dict // the dict of each call of items, by its parentheses
	passes  []pass
	starts  []start
}

func (r *reader) line(l line) {
	first, rest := l.tokens[0], l.tokens[1:]
	switch i := assignmentIn(l.tokens); {
	case first.is("import", "from"):
	case first.is("del"):
		for _, target := range split(rest, ",") {
			if n := len(target) - 1; target[n].opens("[") {
				r.remove(r.read(target[:n]), target[n].inner, target[n].at)
			}
		}
	case first.is("assert"):
		condition, message, _ := cut(rest, ",")
		r.read(condition)
		r.message(message)
	case first.is("raise") && len(rest) > 0:
		r.message(rest[len(rest)-1].inner)
	case i > 0 && !l.header:
		r.assign(l.tokens[:i], l.tokens[i], l.tokens[i+1:])
	case len(rest) == 0 && isPlainString(l.tokens): // a docstring
		r.x.Claim(first.at, fact.Comment)
	default:
		if find(l.tokens, keywords...) < 0 {
			r.sole = l.tokens[len(rest)].at
		}
		r.read(l.tokens)
	}
}

func (r *reader) assign(left []token, operator token, right []token) {
	if operator.is("|=") {
		r.update(r.read(left), right)
		return
	}
	if b := r.block.scope.lookup(left[0]); b != nil && b.count == 1 && (len(left) == 1 || left[1].is(":")) {
		b.dict = r.read(right)
		if path, _ := r.path(right); showsText(path) { // so do the methods of a logger or a parser
			b.path = path
		}
		return
	}
	r.read(right).escape(operator.at)
	targets := split(left, "=")
	if !operator.is("=") || find(left, ",") >= 0 {
		targets, right = split(left, "=", ","), nil
	}
	for _, target := range targets {
		if n := len(target) - 1; target[n].opens("[") {
			r.set(r.read(target[:n]), target[n].inner, right, target[n].at, len(targets) == 1)
		}
	}
}

// read goes through any code. If that is a dict and no more, it returns the dict.
func (r *reader) read(tokens []token) *dict {
	loops := find(tokens, "for") >= 0
	for rest := tokens; len(rest) > 0 && r.x.Err() == nil; {
		before := token{text: "call", at: rest[0].at}
		if n := len(tokens) - len(rest); n > 0 {
			before = tokens[n-1]
		}
		isSought := rest[0].kind == literal && len(rest) > 1 && rest[1].is("in", "not")
		if isSought || before.is("in") && !loops && rest[0].kind == group {
			r.message(rest[:1]) // it is only compared
			rest = rest[1:]
			continue
		}
		whole := len(rest) == len(tokens)
		var d *dict
		d, rest = r.primary(before, rest)
		for d != nil && len(rest) > 1 && rest[0].is("|") {
			d = r.copyOf(d, rest[0].at)
			right, _, _ := cut(rest[1:], "|")
			r.update(d, right)
			rest = rest[1+len(right):]
		}
		switch {
		case d == nil:
		case whole && len(rest) == 0:
			return d
		case before.is("in"):
			d.consulted = true
		default:
			d.escape(before.at)
		}
	}
	return nil
}

// primary reads the first token, with the subscripts and methods that a dict has after it.
func (r *reader) primary(before token, tokens []token) (d *dict, rest []token) {
	t, rest := tokens[0], tokens[1:]
	switch path, after := r.path(tokens); {
	case t.isDisplay():
		d = &dict{at: t.at, scope: r.block.scope}
		r.fill(d, t)
	case t.opens("("):
		r.unknownCall(before.text, t)
	case !t.isName() || before.is("."):
		r.read(t.inner).escape(t.at)
	case path == "os.environ":
		d, rest = r.environ, after
	case path != "" && len(after) > 0 && after[0].opens("("):
		d, rest = r.call(path, after[0]), after[1:]
		if showsText(path) && len(rest) > 2 && rest[0].is(".") { // as in logging.getLogger().info(text)
			d, rest = r.call(path+"."+rest[1].text, rest[2]), rest[3:]
		}
	case before.is("for") || len(rest) > 0 && (rest[0].is("in", "not") || rest[0].is(":") && r.isLookup(rest[1:])):
		r.key(tokens[:1])
	default:
		if b := r.block.scope.lookup(t); b != nil {
			d, b.escaped = b.dict, true
		}
	}
	for d != nil {
		switch {
		case len(rest) > 0 && rest[0].opens("["):
			r.get(d, rest[0].inner)
			d, rest = nil, rest[1:]
		case len(rest) > 2 && rest[0].is(".") && rest[2].opens("("):
			d, rest = r.method(d, rest[1].text, rest[2]), rest[3:]
		default:
			return d, rest
		}
	}
	return nil, rest
}

// path returns the dotted name of what some tokens start with, if that was imported or is built in.
func (r *reader) path(tokens []token) (path string, rest []token) {
	return r.pathIn(r.block.scope, tokens)
}

func (r *reader) pathIn(s *scope, tokens []token) (path string, rest []token) {
	if len(tokens) == 0 || !tokens[0].isName() {
		return "", nil
	}
	path, rest = cmp.Or(r.imports[tokens[0].text], tokens[0].text), tokens[1:]
	if b := s.lookup(tokens[0]); b != nil {
		path = b.path
	}
	const longest = 50 // no path that matters is longer
	for path != "" && path != "os.environ" && len(path) < longest && len(rest) > 1 && rest[0].is(".") {
		path, rest = path+"."+rest[1].text, rest[2:]
	}
	return path, rest
}

// isLookup reports whether some tokens start with os.environ[key], which gives no value of the file's own.
func (r *reader) isLookup(tokens []token) bool {
	path, rest := r.path(tokens)
	return path == "os.environ" && len(rest) > 0 && rest[0].opens("[") && (len(rest) == 1 || rest[1].is("for"))
}

// key reads code whose strings are only looked up, compared or shown.
func (r *reader) key(tokens []token) {
	if len(tokens) != 1 || !tokens[0].isName() {
		r.read(tokens)
	} else if b := r.block.scope.lookup(tokens[0]); b != nil {
		b.isKey = true
	}
}

// message reads what is only compared, or shown to a person.
func (r *reader) message(tokens []token) {
	for _, part := range split(tokens, ",", "=", ":", "%", "+") {
		if part[0].kind == group && len(part) == 1 && find(part[0].inner, "for") < 0 {
			r.message(part[0].inner)
			continue
		}
		for ; len(part) > 0 && part[0].kind == literal; part = part[1:] {
			for _, t := range part[0].inner {
				r.key(t.inner)
				if t.kind == stretch {
					r.x.Claim(t.at, fact.Reads)
				}
			}
		}
		r.key(part)
	}
}
