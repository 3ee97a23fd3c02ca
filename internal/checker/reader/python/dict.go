package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// dict is os.environ, a copy of it, or any other dict or list that the file makes. It keeps only the followed keys.
type dict struct {
	block  *block       // where it was made; a store in any other block may not happen
	stores []*store     // whose values it may hold
	items  []value.Text // those of a list, until something may change it
	// inherits means that it has the variables of os.environ, and consulted that code picks values from it.
	inherits, consulted bool
	copied              bool         // a loop passes its values on as they are
	unsure              bool         // any of its keys may be gone
	changed             value.Reason // why its values may be others
	converted           bool         // code may read its values, and store them in another form
	open                value.Reason // why it may have keys that are not known
}

// store is a place that gives a followed name a value.
type store struct {
	fact.Assignment
	content object
	into    *dict // nil if it is not known
	*block
	reached bool // it gets into an environment
}

// escape records that d, which may be nil, gets to code which is not followed.
func (d *dict) escape(at value.Span) {
	if d != nil {
		d.changed, d.converted, d.items = cmp.Or(d.changed, value.ChangedDict.At(at)), true, nil
	}
}

// consult records that code goes through the keys of d, which may be nil. That shows none of an environment's values.
func (d *dict) consult() {
	if d != nil && !d.inherits {
		d.consulted = true
	}
}

// lacks reports whether d surely has no such key.
func (d *dict) lacks(name string) bool {
	return d.open.Cause == "" && d.changed.Cause == "" && !slices.ContainsFunc(d.stores, func(s *store) bool { return s.Name == name })
}

func (d *dict) list() []value.Text {
	if d == nil {
		return nil
	}
	return d.items
}

// key evaluates one.
func (r *reader) key(c code, at value.Span) value.Text {
	if len(c) == 1 {
		r.lookup(c[0]).keys++
	}
	return r.eval(c).text(at)
}

// method evaluates a call of one of a dict's.
func (r *reader) method(d *dict, name string, call token) object {
	// The rest of the line may skip the call or take its result.
	alone := call.at == r.code[len(r.code)-1].at && !r.code.has(keywords...) && !r.code.has("=")
	around := r.block
	defer func() { r.block = around }()
	if !alone && name != "copy" {
		r.block = new(*around)
	}
	r.Spend(len(d.stores), call.at)
	d.items = nil
	switch name {
	case "copy":
		return object{dict: r.merge(&dict{block: r.block}, d, call.at)}
	case "update":
		r.fill(d, call)
	case "items":
		d.consulted = true
		return object{itemOf: d}
	case "keys", "values":
		d.consulted = true
	case "get", "getenv", "pop", "unsetenv", "setdefault", "putenv":
		key, second := r.key(call.argument(0, "key"), call.at), call.argument(1, "default")
		has := slices.ContainsFunc(d.stores, func(s *store) bool { return !key.Known() || s.Name == key.String() })
		switch o := r.use(second); name {
		case "get", "getenv":
			d.consulted = d.consulted || has
			if second != nil {
				o.texts = o.alternatives(call.at)
			}
			return r.get(d, key, o, call.at)
		case "pop", "unsetenv":
			d.unsure = d.unsure || has
		default:
			o.literal = o.literal && alone
			if has && name == "setdefault" { // an earlier value may keep it out
				r.block = new(*around)
			}
			r.set(d, key, o, call.at)
		}
	default:
		r.arguments(name, call)
		r.setUnknown(d, "", call.at)
	}
	return object{}
}

// get works out what is read from a dict. Only an environment that the program has not changed is known.
func (r *reader) get(d *dict, key value.Text, fallback object, at value.Span) object {
	switch name := key.String(); {
	case !key.Known():
		return object{itemOf: d}
	case d != r.environ || r.stored[name]:
		return object{}
	case fallback.texts != nil:
		return r.borrow(fallback, value.Default, name)
	default:
		return of("", value.Unknown(value.Outside.Of(name, at)))
	}
}

// fill gives d the items of a display, or the arguments of dict() or update(), and returns it.
func (r *reader) fill(d *dict, t token) *dict {
	for _, item := range t.inner.items() {
		key, content := item.keyword()
		if t.opens("{") && !item[0].is("**") {
			key, content, _ = item.cut(":")
		}
		if key == nil && len(content) == 1 && content[0].isDisplay() {
			r.fill(d, content[0])
		} else if key != nil {
			r.set(d, r.key(key, t.at), r.use(content), t.at)
		} else if from := r.eval(content).dict; from != nil && from.items == nil {
			r.merge(d, from, t.at)
		} else {
			r.setUnknown(d, "", t.at)
		}
	}
	return d
}

// merge gives d all that another dict holds, and returns it.
func (r *reader) merge(d, source *dict, at value.Span) *dict {
	if source.open.Cause != "" {
		r.setUnknown(d, "", source.open.At)
	}
	d.inherits, d.unsure = d.inherits || source.inherits, d.unsure || source.unsure || d.block != r.block
	r.put(d, at, source.stores...)
	return d
}

func (r *reader) put(d *dict, at value.Span, stores ...*store) {
	if d != r.environ && d.block.scope != r.scope { // it is not known when this runs
		d.escape(at)
	}
	if r.Spend(interpolate.ItemSize*len(stores)+len(d.stores), at) {
		d.stores = append(d.stores, stores...)
	}
}

// set is d[key] = content. The dict is nil if it is not known.
func (r *reader) set(d *dict, key value.Text, content object, at value.Span) {
	name, _, computed := strings.Cut(key.String(), value.Hole)
	if computed {
		content.passOn()
		r.setUnknown(d, name, at)
		return
	}
	if d != nil {
		d.items = nil
	}
	r.stored[name] = true
	if !r.Follows(name) {
		return
	}
	if key[0].Traits == value.Verbatim && len(key) == 1 {
		at = key.At()
	}
	s := &store{content: content, into: d, block: r.block}
	s.Name, s.At, s.Value = name, at, value.Value{Texts: content.alternatives(at), Why: value.Branch.At(at)}
	r.stores = append(r.stores, s)
	if d == nil {
		return
	}
	d.stores = slices.DeleteFunc(d.stores, func(earlier *store) bool {
		if earlier.Name == name && d.consulted && !s.Value.Checkable() { // this may be its conversion
			earlier.content.guarded = true
		}
		return earlier.Name == name && d.block == r.block
	})
	r.put(d, at, s)
}

// setUnknown is a store under a key of which only the start is known.
func (r *reader) setUnknown(d *dict, start string, at value.Span) {
	if d == nil || !r.MayStart(start) {
		return
	}
	d.open, d.unsure, d.items = value.UnreadCode.At(at), true, nil
	if d.inherits && start != "" {
		r.Gap(fact.ComputedName, at, value.Expression.At(at))
	} else if !d.inherits && d.stores != nil { // only code that reads the values of a table can be converting them
		d.changed, d.converted = cmp.Or(d.changed, value.ChangedDict.At(at)), d.converted || d.consulted
	}
}
