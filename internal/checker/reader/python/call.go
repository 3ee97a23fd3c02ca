package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// argument returns one of a call by its place or its name, or nil.
func argument(call token, place int, name string) []token {
	for i, item := range split(call.inner, ",") {
		if keyword, content := keywordOf(item); keyword == nil && i == place || keyword != nil && keyword[0].text == name {
			return content
		}
	}
	return nil
}

// keywordOf takes name=value apart. The name becomes a string.
func keywordOf(item []token) (keyword, content []token) {
	if len(item) < 2 || !item[1].is("=") {
		return nil, item
	}
	name := item[0]
	return []token{{kind: literal, text: name.text, at: name.at, inner: []token{{stretch, name.text, name.at, nil}}}}, item[2:]
}

// harmless functions only look at their arguments, or show them to a person.
var harmless = []string{"len", "isinstance", "sorted", "sys.exit", "warnings.warn", "pprint.pprint", "json.dumps"}

func showsText(path string) bool {
	return strings.HasPrefix(path, "logging.") || strings.HasPrefix(path, "argparse.") && !strings.Contains(path, ".parse_")
}

// call reads that of a function which was imported or is built in, and returns the dict that it gives.
func (r *reader) call(path string, call token) *dict {
	switch {
	case path == "dict", path == "copy.copy", path == "copy.deepcopy":
		d := &dict{at: call.at, scope: r.block.scope}
		r.fill(d, call)
		return d
	case path == "os.getenv":
		return r.method(r.environ, "get", call)
	case path == "os.putenv", path == "os.unsetenv":
		return r.method(r.environ, path, call)
	case path == "dotenv.load_dotenv":
		why := value.Reason{Cause: value.UnreadFile, Subject: "the file that load_dotenv opens", At: call.at}
		r.environ.open = r.x.Gap(fact.NamedFile, call.at, why)
	case path == "print" && !r.printsToFile(call), slices.Contains(harmless, path), strings.HasPrefix(path, "logging."):
		r.message(call.inner)
	case showsText(path):
		for _, item := range split(call.inner, ",") {
			if item[0].is("help", "description", "epilog", "usage") {
				r.message(item)
			} else {
				r.read(item)
			}
		}
	case startsProcess(path):
		r.start(path, call)
	default:
		r.unknownCall(path[strings.LastIndex(path, ".")+1:], call)
	}
	return nil
}

func (r *reader) printsToFile(call token) bool {
	file := argument(call, -1, "file")
	path, _ := r.path(file)
	return file != nil && !strings.HasPrefix(path, "sys.std")
}

// unknownCall reads that of a function which is not followed. Only what it gets as env= is taken for an environment.
func (r *reader) unknownCall(label string, call token) (env *dict) {
	for _, item := range split(call.inner, ",") {
		keyword, content := keywordOf(item)
		switch {
		case item[0].is("**"): // the callee gets a copy
			r.read(item[1:])
		case keyword != nil && keyword[0].text == "env":
			env = r.read(content)
			r.pass(env, label, call.at)
		default:
			r.read(content).escape(call.at)
			if keyword != nil {
				r.set(nil, keyword, content, call.at, false)
			}
		}
	}
	return env
}

// method reads a call of one of a dict's, and returns the dict that it gives.
func (r *reader) method(d *dict, name string, call token) *dict {
	if name == "copy" {
		return r.copyOf(d, call.at)
	}
	key, second := argument(call, 0, "key"), argument(call, 1, "default")
	// The rest of the line may skip the call, and an earlier value may keep a default out.
	if call.at != r.sole || name == "setdefault" && d.index(r.text(key, call.at).String()) >= 0 {
		defer func(around *block) { r.block = around }(r.block)
		r.block = r.block.branch()
	}
	switch name {
	case "update":
		r.fill(d, call)
	case "items":
		d.consulted, r.items[call.at] = true, d
	case "keys", "values":
		d.consulted = true
	case "get":
		r.get(d, key)
		r.read(second).escape(call.at)
	case "pop", "os.unsetenv":
		if call.at != r.sole {
			r.x.ClaimAll(r.text(key, call.at), fact.Reads)
		}
		r.remove(d, key, call.at)
	case "setdefault", "os.putenv":
		r.read(second).escape(call.at)
		r.set(d, key, second, call.at, call.at == r.sole)
	default:
		r.unknownCall(name, call)
		r.setUnknown(d, nil, call.at)
	}
	return nil
}
