// Package python reads what a Python program puts in its environment.
//
// It is no interpreter: it takes no branch, runs no loop and calls no function. It goes once through the
// tokens of each logical line, the module's first and then those of each function, and looks for what is done
// to dicts. A value is worked out from literals, and from names that are assigned once.
//
// What is not followed is never taken for harmless. A dict that gets to such code has escaped, and
// its values are unresolved. A string that gets there is left unclaimed, for the scanner to judge.
// A value that a test may stop on its way is guarded, so that it is no error. A callee is known by
// its import, and never by the look of its name.
package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Read is the [fact.Reader] of Python. It gives a launch for the program's own environment, and
// one for each dict that is passed as env=.
func Read(recorder *fact.Recorder, f *fact.File) error {
	start := interpolate.Start(f)
	r := &reader{x: interpolate.New(recorder), outline: outline{tested: map[string]bool{}}, stored: map[string]bool{}}
	r.environ = &dict{inherits: true, block: r.readLines(&lexer{x: r.x, rest: f.Text, here: start})}
	for _, s := range r.scopes {
		for _, r.line = range s.lines {
			r.statement(r.code)
		}
	}
	r.finish(r.pass(r.environ, "os.environ", start))
	return r.x.Err()
}

type reader struct {
	x *interpolate.Expander
	outline
	line          // the one in hand
	item *binding // the v of the "for k, v in" that is being read

	environ   *dict // os.environ
	stores    []*store
	stored    map[string]bool // each key of any dict
	constants []*binding      // those that are a string
	passes    []pass          // as env=
	starts    []line          // the calls that start a process
	startsJob bool            // one of them may be more than a tool
}

// object is what an expression stands for, as far as that matters.
type object struct {
	*dict
	path string // the dotted name of what was imported or is built in
}

func (r *reader) statement(c code) {
	last := c[len(c)-1]
	switch targets, rest := c.assignment(); {
	case c[0].is("del") && last.opens("[") && !c.has(","):
		if d := r.read(c[1 : len(c)-1]).dict; d != nil {
			r.method(d, "pop", last)
		}
	case c[0].is("assert"):
		condition, message, _ := c.cut(",")
		r.read(condition)
		r.look(message)
	case c[0].is("raise"):
		r.look(last.inner)
	case len(c) == 1 && last.kind == literal: // a docstring
		r.x.Claim(last.at, fact.Comment)
	case targets != nil:
		r.assign(targets, rest[0], rest[1:])
	default:
		r.read(c)
	}
}

func (r *reader) assign(targets code, operator token, content code) {
	if b := r.block.lookup(targets.get(0)); len(targets) == 1 && b.value != nil {
		b.object = r.read(content)
		if content.isLiteral() {
			r.constants = append(r.constants, b)
		}
		return
	}
	r.read(content).escape(operator.at)
	r.block.lookup(targets.get(0)).table = nil
	if !operator.is("=") || targets.has(",") {
		content = nil
	}
	for _, target := range targets.split("=", ",") {
		if n := len(target) - 1; target[n].opens("[") {
			r.set(r.read(target[:n]).dict, target[n].inner, content, target[n].at, !targets.has("="))
		} else if operator.is("|=") {
			r.setUnknown(r.read(target).dict, nil, operator.at)
		}
	}
}

// read goes through any code. If that is one operand, it returns its object. Any other dict in it escapes.
func (r *reader) read(c code) object {
	element, clause, loops := c.cut("for")
	if names, source, _ := clause.cut("in"); len(names) == 3 {
		v := r.block.lookup(names[2])
		if v.table = nil; !r.tested[v.name.text] {
			r.item = v
			defer func() { r.item = nil }()
			if source.get(2).is("items") { // a comprehension uses the value before it names the table
				v.table = r.block.lookup(source[0]).dict
			}
		}
		_, element, _ = element.cut(":")
		r.copies(element)
	}
	for rest := c; len(rest) > 0 && r.x.Err() == nil; {
		first, before := rest[0], c.get(len(c)-len(rest)-1)
		if first.isString() && rest.get(1).is("in", "not") || first.kind == group && before.is("in") && !loops {
			r.look(rest[:1]) // it is only compared
			rest = rest[1:]
			continue
		}
		o, after := r.operand(first, rest[1:])
		rest = after
		switch {
		case first.at == c[0].at && len(rest) == 0:
			return o
		case o.dict != nil && before.is("in"): // that shows none of an environment's values
			o.consulted = o.consulted || !o.inherits
		default:
			o.escape(first.at)
		}
	}
	return object{}
}

// operand reads a token, with the attributes, subscripts and calls that follow it.
func (r *reader) operand(t token, rest code) (object, code) {
	var o object
	switch {
	case t.isDisplay():
		o.dict = r.fill(&dict{block: r.block}, t)
	case t.isName():
		b := r.block.lookup(t)
		o, b.uses = b.object, b.uses+1
	case t.kind == formatted: // any of its words may be a field
		for word := range strings.FieldsFuncSeq(t.text, func(c rune) bool { return !isWord(byte(c)) }) {
			r.block.lookup(token{text: word}).uses++
		}
		if _, field, found := strings.Cut(t.text, "}={"); found { // as in f"{k}={v}"
			name, _, _ := strings.Cut(field, "}")
			r.copies(code{{text: name}})
		}
	case t.kind == symbol:
		return o, rest
	default:
		r.read(t.inner).escape(t.at)
	}
	for name := t.text; r.x.Spend(len(o.path), t.at); rest = rest[1:] {
		if o.path == "os.environ" {
			o.dict = r.environ
		}
		switch next := rest.get(0); {
		case o.dict != nil && next.is(".") && rest.get(2).opens("("):
			o, rest = object{dict: r.method(o.dict, rest[1].text, rest[2])}, rest[2:]
		case o.dict != nil && next.opens("["):
			o = object{dict: r.method(o.dict, "get", next)}
		case next.is(".") && len(rest) > 1:
			o.escape(next.at)
			name, rest = rest[1].text, rest[1:]
			o = object{path: o.path + "." + name}
		case next.kind == group:
			o = r.call(o.path, name, next)
		default:
			return o, rest
		}
	}
	return object{}, nil
}

// look reads code that is only looked up, or shown to a person.
func (r *reader) look(c code) {
	for _, part := range c.split(",", "=", ":", "%", "+") {
		for ; part.get(0).isString(); part = part[1:] {
			r.x.Claim(part[0].at, fact.Reads)
		}
		if len(part) == 1 && !part[0].inner.has("for") {
			r.look(part[0].inner)
			r.block.lookup(part[0]).looked = true
		} else {
			r.read(part)
		}
	}
}

// showing functions only look at their arguments, or show them to a person.
var showing = strings.Fields("print len isinstance sorted sys.exit warnings.warn pprint.pprint")

// call reads that of a function, whose name is the last part of its path.
func (r *reader) call(path, name string, call token) object {
	file := call.argument(-1, "file")
	switch {
	case path == "dict", path == "copy.copy", path == "copy.deepcopy":
		return object{dict: r.fill(&dict{block: r.block}, call)}
	case path == "os.getenv", path == "os.putenv", path == "os.unsetenv":
		r.method(r.environ, name, call)
	case path == "dotenv.load_dotenv":
		why := value.UnreadFile.Of("the file that load_dotenv opens", call.at)
		r.environ.open = r.x.Gap(fact.NamedFile, call.at, why)
	case slices.Contains(showing, path) && (file == nil || strings.HasPrefix(file.spelling(), "sys.std")):
		r.look(call.inner)
	case strings.HasPrefix(path, "logging."):
		r.look(call.inner)
		return object{path: "logging"} // the methods of a logger show text too
	case strings.HasPrefix(path, "argparse."):
		for _, name := range []string{"help", "description", "epilog"} {
			r.look(slices.DeleteFunc(slices.Clone(call.argument(-1, name)), func(t token) bool { return !t.isString() }))
		}
		r.arguments(name, call)
		return object{path: "argparse"}
	case startsProcess(path):
		r.start(path, call)
	default:
		r.arguments(name, call)
	}
	return object{}
}

// arguments reads those of a function which is not followed. Only what it gets as env= is taken for an environment.
func (r *reader) arguments(callee string, call token) (env *dict) {
	for _, item := range call.inner.items() {
		switch keyword, content := item.keyword(); {
		case item[0].is("**"): // the callee gets a copy
			r.read(item[1:])
		case keyword.get(0).text == "env":
			env = r.read(content).dict
			if env != nil {
				r.passes = append(r.passes, r.pass(env, callee, call.at))
			}
		default:
			r.read(content).escape(call.at)
			if keyword != nil {
				r.set(nil, keyword, content, call.at, false)
			}
		}
	}
	return env
}
