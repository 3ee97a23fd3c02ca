// Package python reads what a Python program puts in its environment.
//
// It is no interpreter: it takes no branch, runs no loop and calls no function. It evaluates each line once,
// the module's first and then those of each function, and looks for what is done to dicts. A value is
// worked out from literals, and from names that are assigned once. A callee is known by its import.
//
// What is not followed is never taken for harmless. A dict that gets to such code has escaped, and its values are
// unresolved. A value that a test may stop on its way is guarded, so that it is no error. All
// that is not stored in a dict, such as a comment, a message or a read, is left to the scanner.
package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Read is the [fact.Reader] of Python. It gives a launch for the program's own environment, and
// one for each dict that is passed as env=.
func Read(recorder *fact.Recorder, f *fact.File) error {
	r := &reader{Expander: interpolate.New(recorder), tested: map[string]bool{}, stored: map[string]bool{}}
	l := &lexer{rest: f.Text, here: f.Start()}
	r.environ = &dict{inherits: true, block: r.outline(l)}
	if l.err != nil {
		return l.err
	}
	for _, s := range r.scopes {
		for _, r.line = range s.lines {
			r.statement(r.code)
		}
	}
	r.finish(r.pass(r.environ, "os.environ", f.Start()))
	return r.Err()
}

type reader struct {
	*interpolate.Expander
	scopes []*scope        // the module first
	tested map[string]bool // the names and the strings in conditions
	line                   // the one in hand

	environ   *dict // os.environ
	stores    []*store
	stored    map[string]bool // each key of any dict
	passes    []pass          // as env=
	lastStart line            // the last call that starts a process
	lastEnv   *dict           // which that call gives it
	startsJob bool            // one of those calls may be more than a tool
}

func (r *reader) statement(c code) {
	last := c[len(c)-1]
	switch targets, rest := c.assignment(); {
	case c[0].is("import", "from"):
		r.imports(c)
	case c[0].is("del") && last.opens("[") && !c.has(","):
		if d := r.eval(c[1 : len(c)-1]).dict; d != nil {
			r.method(d, "pop", last)
		}
	case c[0].kind == literal && len(c) == 1: // a docstring
		r.Claim(last.at, fact.Comment)
	case c[0].is("assert"):
		r.shown(c)
		r.eval(c)
	case len(targets) > 0:
		r.assign(targets, rest[0], r.eval(rest[1:]))
	default:
		r.eval(c)
	}
}

// shown claims the strings of some code, which are only compared, or shown to a person.
func (r *reader) shown(c code) {
	for i, t := range c {
		if before := c.get(i - 1); t.isString() {
			r.Claim(t.at, fact.Reads)
		} else if !before.isName() && before.kind != group && !t.inner.has("for") { // it is no call
			r.shown(t.inner)
		}
	}
}

func (r *reader) imports(c code) {
	from, names, _ := c.cut("import")
	if names.get(0).kind == group {
		names = names[0].inner
	}
	for _, item := range names.split(",") {
		path, name, renamed := item.cut("as")
		if !renamed {
			path, name = item[:1], item[:1]
		}
		dotted := strings.TrimPrefix(from.spelling()+"."+path.spelling(), "from")
		r.names[name.spelling()] = &binding{object: object{path: strings.TrimPrefix(dotted, ".")}}
	}
}

func (r *reader) assign(targets code, operator token, o object) {
	if b := r.lookup(targets[0]); len(targets) == 1 && b.once && operator.is("=") {
		o.guarded = o.guarded || len(o.texts) > 1 // a later test may go with the one that picks
		b.object, b.texts = o, o.alternatives(operator.at)
		return
	}
	o.escape(operator.at)
	if !operator.is("=") || targets.has(",") {
		o = object{}
	}
	o.literal = o.literal && !targets.has("=")
	for _, target := range targets.split("=", ",") {
		if n := len(target) - 1; n == 0 {
			r.lookup(target[0]).object = object{}
		} else if target[n].opens("[") {
			r.set(r.eval(target[:n]).dict, r.key(target[n].inner, target[n].at), o, target[n].at)
		} else if operator.is("|=") {
			r.setUnknown(r.eval(target).dict, "", operator.at)
		}
	}
}

// readOnly functions do not change their arguments.
var readOnly = strings.Fields("print len isinstance sorted str int pprint.pprint")

// call evaluates that of a function, whose name is the last part of its path.
func (r *reader) call(path, name string, call token) object {
	switch module, _, _ := strings.Cut(path, "."); {
	case path == "dict", path == "copy.copy", path == "copy.deepcopy":
		return object{dict: r.fill(&dict{block: r.block}, call)}
	case path == "os.getenv", path == "os.putenv", path == "os.unsetenv":
		return r.method(r.environ, name, call)
	case path == "dotenv.load_dotenv":
		r.environ.open = r.Gap(fact.NamedFile, call.at, value.UnreadFile.Of("the file that load_dotenv opens", call.at))
	case slices.Contains(readOnly, path):
		if strings.HasSuffix(path, "print") && call.argument(-1, "file") == nil {
			r.shown(call.inner)
		}
		var o object
		for _, item := range call.inner.items() {
			o = r.eval(item)
		}
		return convert(path, o, call)
	case module == "logging": // the methods of a logger show text too
		r.shown(call.inner)
		r.arguments(name, call)
		return object{path: module}
	case module == "argparse":
		r.shown(slices.Concat(call.argument(-1, "help"), call.argument(-1, "description"), call.argument(-1, "epilog")))
		r.arguments(name, call)
		return object{path: module}
	case startsProcess(path):
		r.start(path, call)
	default:
		r.arguments(name, call)
	}
	return object{}
}

// arguments evaluates those of a function which is not followed, and returns the first, with its items if it is a
// list. Only what it gets as env= is taken for an environment.
func (r *reader) arguments(callee string, call token) (first object, words []value.Text, env *dict) {
	for i, item := range call.inner.items() {
		keyword, content := item.keyword()
		o := r.eval(content)
		if i == 0 {
			first, words = o, o.list()
		}
		switch {
		case item[0].is("**"): // the callee gets a copy
		case keyword.spelling() == "env" && o.dict != nil:
			env, r.passes = o.dict, append(r.passes, r.pass(o.dict, callee, call.at))
		default:
			o.escape(call.at)
			if keyword != nil {
				r.set(nil, r.key(keyword, call.at), o, call.at)
			}
		}
	}
	return first, words, cmp.Or(env, r.environ)
}
