package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

func (r *reader) call(function value, call token) value {
	path := ""
	if function.kind == imported {
		path = function.text
	}
	name := path[strings.LastIndexByte(path, '.')+1:]
	args := r.arguments(name, call)
	switch path {
	case "str":
		if len(args.list) == 1 {
			return apply(args.at(0), toStr)
		}
	case "int":
		if find(call.inner, ",") < 0 {
			return apply(args.at(0), toInt)
		}
	case "dict", "copy.copy", "copy.deepcopy":
		d := r.newDict()
		r.updateWith(d, args)
		return d.value()
	case "os.getenv":
		return r.getOr(r.environ, args)
	case "os.putenv":
		r.store(r.process, args.at(0), args.at(1), args.line)
	case "os.unsetenv":
		r.remove(r.process, args.at(0))
	case "patch.dict", "mock.patch.dict", "unittest.mock.patch.dict":
		if d := args.at(0).dict; d != nil {
			defer func(branch string) { r.branch = branch }(r.branch)
			r.branch = r.dependsOn("patch")
			r.updateWith(d, arguments{list: args.list[1:], keywords: args.keywords})
			return value{}
		}
	case "dotenv.load_dotenv":
		if _, override := args.keywords.at("override"); override {
			r.unsettle(r.environ, r.dependsOn("load_dotenv"), false, false)
		}
		for _, d := range r.targets(r.environ) {
			d.open, d.doubt = true, cmp.Or(d.doubt, r.dependsOn("load_dotenv"))
		}
		r.found = append(r.found, job.Unread("", r.pos(args.line), "the file that load_dotenv reads is not followed; check it too"))
	}
	if startsProcess(path) {
		r.starts = append(r.starts, start{line: args.line, scope: r.top().scope, repeat: r.top().repeat, job: mayBeJob(args.at(0))})
		r.loneExport(args.at(0), args.line)
	}
	if strings.HasPrefix(path, "os.") && startsProcess(path) && args.env.dict == nil { // os.execve and its kin take it by position
		if i := slices.IndexFunc(args.list, func(v value) bool { return v.dict != nil }); i >= 0 {
			args.env = args.list[i]
		}
	}
	if d := args.env.dict; d != nil && d.changed && d != r.environ {
		if strings.HasPrefix(path, "subprocess.") {
			for _, key := range d.keys {
				if v, ok := d.at(key); ok {
					r.needString(key, v)
				}
			}
		}
		r.launch(d, strings.TrimSpace(path+" env="), args.line)
	}
	if !onlyReads(path) {
		r.escape(value{items: args.list}, true)
		for _, v := range args.keywords.nested {
			r.escape(v, v.dict != args.env.dict)
		}
	}
	return value{}
}

func (r *reader) method(receiver value, name string, call token) value {
	d := receiver.dict
	if r.escapeItems(receiver); d == nil && !slices.Contains([]string{"get", "copy", "items", "keys", "values"}, name) {
		r.escape(receiver, false)
	}
	if d == nil && name == "setdefault" {
		d = &dict{shared: true}
	}
	if d == nil {
		if name == "get" || name == "pop" {
			r.use(r.arguments(name, call).at(0))
			return value{}
		}
		r.call(value{kind: imported, text: "." + name}, call)
		return apply(receiver, func(v value) value { return r.stringMethod(v, name) })
	}
	args := r.arguments(name, call)
	switch name {
	case "get":
		return r.getOr(d, args)
	case "copy":
		clone := r.newDict()
		r.update(clone, receiver)
		return clone.value()
	case "update":
		r.updateWith(d, args)
	case "setdefault":
		r.setDefault(d, args.at(0), args.at(1), args.line)
	case "__setitem__":
		r.store(d, args.at(0), args.at(1), args.line)
	case "pop":
		r.remove(d, args.at(0))
	case "clear":
		r.spend(len(d.keys))
		for _, key := range d.keys {
			r.remove(d, value{kind: str, text: key})
		}
	case "items", "keys", "values":
	default:
		r.escape(receiver, false)
	}
	return value{}
}

func (r *reader) stringMethod(v value, name string) value {
	if v.kind != str || !slices.Contains([]string{"lower", "upper"}, name) || !r.spend(len(v.text)/16) {
		return value{}
	}
	if name == "lower" {
		return value{kind: str, text: strings.ToLower(v.text)}
	}
	return value{kind: str, text: strings.ToUpper(v.text)}
}

func (r *reader) updateWith(d *dict, args arguments) {
	if len(args.list) > 0 {
		r.update(d, args.list[0])
	}
	r.update(d, args.keywords.value())
}

func (r *reader) getOr(d *dict, args arguments) value {
	if len(args.list) > 1 {
		return r.get(d.value(), args.at(0), &args.list[1])
	}
	if fallback, ok := args.keywords.at("default"); ok {
		return r.get(d.value(), args.at(0), &fallback)
	}
	return r.get(d.value(), args.at(0), nil)
}
