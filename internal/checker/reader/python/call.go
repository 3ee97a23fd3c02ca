package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// arguments are those of a call.
type arguments struct {
	at         value.Span
	positional []operand
	keywords   []keyword
}

// keyword is name=value, or with no name **value.
type keyword struct {
	name token
	operand
}

func (r *reader) arguments(t token) arguments {
	around := r.showing // a call within a message may do anything with its own arguments
	r.showing = false
	defer func() { r.showing = around }()
	a := arguments{at: t.at}
	if find(t.inner, "for") > 0 {
		a.positional = []operand{r.comprehension(t.inner)}
		return a
	}
	for _, item := range split(t.inner, ",") {
		switch {
		case item[0].is("**"):
			a.keywords = append(a.keywords, keyword{operand: r.expression(item[1:], t.at)})
		case len(item) > 1 && item[1].is("="):
			a.keywords = append(a.keywords, keyword{item[0], r.expression(item[2:], t.at)})
		default:
			a.positional = append(a.positional, r.expression(item, t.at))
		}
	}
	return a
}

// get returns an argument by its place or its name, or nil.
func (a arguments) get(i int, name string) *operand {
	if 0 <= i && i < len(a.positional) {
		return &a.positional[i]
	}
	if k := slices.IndexFunc(a.keywords, func(k keyword) bool { return k.name.text == name }); k >= 0 {
		return &a.keywords[k].operand
	}
	return nil
}

func (a arguments) all() operand {
	all := operand{items: slices.Clone(a.positional)}
	for _, k := range a.keywords {
		all.items = append(all.items, k.operand)
	}
	return all
}

var stringMethods = map[string]func(string) string{
	"lower": strings.ToLower, "upper": strings.ToUpper, "strip": strings.TrimSpace,
}

func (r *reader) method(owner operand, name, parentheses token) operand {
	if owner.path != "" {
		return r.call(r.attribute(owner, name).path, name.text, parentheses)
	}
	a := r.arguments(parentheses)
	if owner.dict != nil {
		return r.dictMethod(owner.dict, name.text, a)
	}
	if change := stringMethods[name.text]; change != nil && len(parentheses.inner) == 0 {
		return owner.each(name.at, func(s scalar) scalar {
			if s.kind != str || !s.text.Known() {
				return scalar{}
			}
			return scalar{str, value.Computed(change(s.text.String()), s.text.At())}
		})
	}
	r.escape(owner, name.at)
	return r.unknownCall(name.text, a)
}

func (r *reader) dictMethod(d *dict, name string, a arguments) operand {
	key, second := a.get(0, "key"), a.get(1, "default")
	switch o := unknown(a.at); {
	case name == "copy":
		return r.copyOf(d, a.at)
	case name == "update":
		r.fill(d, a)
		return o
	case name == "items" && d != r.environ:
		o.keysOf, o.valuesOf, d.consulted = d, d, true
		return o
	case name == "items", name == "keys", name == "values":
		d.consulted = true
		return o
	case name == "get" && key != nil:
		r.claim(*key, fact.Reads)
		return r.get(d, *key, second, a.at)
	case name == "pop" && key != nil:
		o = r.get(d, *key, second, a.at)
		if a.at != r.discarded {
			r.claim(*key, fact.Reads)
		}
		r.remove(d, *key, a.at)
		return o
	case name == "setdefault" && second != nil && key != nil:
		r.setDefault(d, *key, *second, a.at)
		return o
	}
	r.escape(a.all(), a.at)
	r.setUnknown(d, nil, a.at)
	return unknown(a.at)
}

func (r *reader) setDefault(d *dict, key, o operand, at value.Span) {
	def := definition{operand: o, at: at, block: r.block}
	def.literal = def.literal && at == r.discarded
	text, _ := key.text()
	found, sure := d.entries[text.String()].reaching(r.block)
	removed := slices.ContainsFunc(found, func(d definition) bool { return d.removed })
	if sure && !removed && len(found) == 1 {
		d = &dict{scope: r.block.scope, named: true} // the key is there, so this value goes nowhere
	}
	def.optional = len(found) > 0
	r.setEntry(d, key, def)
}

func (r *reader) copyOf(d *dict, at value.Span) operand {
	o := r.newDict(at)
	r.copyEntries(o.dict, d, definition{})
	return o
}

// fill gives a dict the arguments of dict() or update().
func (r *reader) fill(d *dict, a arguments) {
	for _, o := range a.positional {
		r.update(d, o, a.at)
	}
	for _, k := range a.keywords {
		if k.name.text == "" {
			r.update(d, k.operand, a.at)
		} else {
			r.set(d, keyOf(k.name), k.operand, k.name.at)
		}
	}
}

func keyOf(name token) operand {
	return operand{options: []scalar{{str, value.Literal(name.text, name.at)}}, literal: true}
}

// These only look at their arguments, or show them to a person.
var (
	inspectors = []string{"len", "bool", "isinstance", "sorted", "repr", "json.dumps"}
	reporters  = []string{"sys.exit", "warnings.warn", "pprint.pprint", "sys.stdout.write", "sys.stderr.write"}
)

// call evaluates that of a function, whose path is empty if it is not known.
func (r *reader) call(path, label string, parentheses token) operand {
	if shows(path, parentheses.inner) || strings.HasPrefix(path, "argparse.") {
		for _, item := range split(parentheses.inner, ",") {
			if shows(path, nil) || item[0].is("help", "description", "epilog", "usage") {
				r.message(withoutKeyword(item))
			} else {
				r.escape(r.expression(withoutKeyword(item), parentheses.at), parentheses.at)
			}
		}
		return r.imported(resultOf(path), parentheses.at)
	}
	a := r.arguments(parentheses)
	first, second := a.get(0, "key"), a.get(1, "default")
	switch {
	case path == "dict":
		o := r.newDict(a.at)
		r.fill(o.dict, a)
		return o
	case path == "dotenv.load_dotenv":
		why := value.Reason{Cause: value.UnreadFile, Subject: "the file that load_dotenv opens", At: a.at}
		r.x.Gap(fact.NamedFile, a.at, why)
		r.environ.open = a.at
	case slices.Contains(inspectors, path):
		return unknown(a.at)
	case first == nil:
		r.unknownCall(label, a)
	case path == "str":
		o := first.each(a.at, toString)
		o.valuesOf, o.spelled = first.valuesOf, true
		return o
	case path == "int" && second == nil:
		return first.each(a.at, toInteger)
	case path == "os.getenv":
		r.claim(*first, fact.Reads)
		return r.get(r.environ, *first, second, a.at)
	case path == "os.putenv" && second != nil:
		r.set(r.environ, *first, *second, a.at)
	case path == "os.unsetenv":
		r.remove(r.environ, *first, a.at)
	case (path == "copy.copy" || path == "copy.deepcopy") && first.dict != nil:
		return r.copyOf(first.dict, a.at)
	case startsProcess(path):
		r.start(path, a)
	default:
		r.unknownCall(label, a)
	}
	return unknown(a.at)
}

// shows reports whether a call with some arguments only shows them to a person.
func shows(path string, arguments []token) bool {
	if path == "print" {
		return !slices.ContainsFunc(split(arguments, ","), func(item []token) bool {
			return len(item) > 2 && item[0].is("file") && item[1].is("=") && !strings.HasPrefix(dotted(item[2:]), "sys.std")
		})
	}
	return slices.Contains(reporters, path) || strings.HasPrefix(path, "logging.")
}

func withoutKeyword(argument []token) []token {
	if len(argument) > 1 && argument[1].is("=") {
		return argument[2:]
	}
	return argument
}

// resultOf returns the path of what a function returns, if the methods of that are known.
func resultOf(path string) string {
	if strings.HasPrefix(path, "logging.") || strings.HasPrefix(path, "argparse.") && !strings.Contains(path, ".parse_") {
		return path + "()"
	}
	return ""
}

// unknownCall reads that of a function which is not followed. Only what it gets as env= is taken for an environment.
func (r *reader) unknownCall(label string, a arguments) operand {
	for _, o := range a.positional {
		r.escape(o, a.at)
	}
	for _, k := range a.keywords {
		switch {
		case k.name.is("env") && k.dict != nil:
			r.pass(k.dict, label, a.at)
		case k.name.text == "" && k.dict != nil: // the callee gets a copy
		case k.name.text == "":
			r.escape(k.operand, a.at)
		default:
			r.set(nil, keyOf(k.name), k.operand, k.name.at)
		}
	}
	return unknown(a.at)
}
