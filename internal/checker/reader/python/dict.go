package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// dict is os.environ, a copy of it, or any other dict that the file makes. It keeps only the followed keys.
type dict struct {
	block  *block   // where it was made; a store in any other block may not happen
	stores []*store // whose values it may hold
	// inherits means that it has the variables of os.environ, and consulted that code picks values from it.
	inherits, consulted bool
	copied              bool         // a loop passes its values on as they are
	unsure              bool         // any of its keys may be gone
	escaped             value.Span   // where it got to code that may change it
	converted           bool         // such code may read its values, and store them in another form
	open                value.Reason // why it may have keys that are not known
}

// store is a place that gives a followed name a value.
type store struct {
	fact.Assignment
	kind  kind
	into  *dict // nil if it is not known
	block *block
	// literal means that the value is a string which is written right there, and serves nothing else.
	literal bool
	reached bool // it gets into an environment
}

func (d *dict) hasEscaped() bool { return d.escaped != value.Span{} }

// escape records that d, which may be nil, gets to code which is not followed.
func (d *dict) escape(at value.Span) {
	if d != nil {
		d.escaped, d.converted = cmp.Or(d.escaped, at), true
	}
}

func (d *dict) has(key value.Text) bool {
	return slices.ContainsFunc(d.stores, func(s *store) bool { return !key.Known() || s.Name == key.String() })
}

// method reads a call of one of a dict's, and returns the dict that it gives.
func (r *reader) method(d *dict, name string, call token) *dict {
	if name == "copy" {
		return r.merge(&dict{block: r.block}, d, call.at)
	}
	key, second := call.argument(0, "key"), call.argument(1, "default")
	text := r.text(key, call.at)
	// The rest of the line may skip the call or take its result, and an earlier value may keep a default out.
	alone := call.at == r.code[len(r.code)-1].at && !r.code.has(keywords...) && !r.code.has("=")
	if !alone || name == "setdefault" && d.has(text) {
		defer func(around *block) { r.block = around }(r.block)
		r.block = new(*r.block)
	}
	r.x.Spend(len(d.stores), call.at)
	switch name {
	case "update":
		r.fill(d, call)
	case "items", "keys", "values":
		if d.consulted = true; name == "items" && r.item != nil {
			r.item.table = d
		}
	case "get", "getenv":
		r.look(key)
		r.read(second).escape(call.at)
		d.consulted = d.consulted || d.has(text)
	case "pop", "unsetenv":
		r.look(key)
		d.unsure = d.unsure || d.has(text)
	case "setdefault", "putenv":
		r.read(second).escape(call.at)
		r.set(d, key, second, call.at, alone)
	default:
		r.arguments(name, call)
		r.setUnknown(d, nil, call.at)
	}
	return nil
}

// fill gives d the items of a display, or the arguments of dict() or update(), and returns it.
func (r *reader) fill(d *dict, t token) *dict {
	for _, item := range t.inner.items() {
		key, content := item.keyword()
		if item[0].is("**") {
			content = item[1:]
		} else if t.opens("{") {
			key, content, _ = item.cut(":")
		}
		if key == nil && len(content) == 1 && content[0].isDisplay() {
			r.fill(d, content[0])
		} else if from := r.read(content).dict; key != nil {
			from.escape(t.at)
			r.set(d, key, content, t.at, true)
		} else if from != nil {
			r.merge(d, from, t.at)
		} else {
			r.setUnknown(d, nil, t.at)
		}
	}
	return d
}

// merge gives d all that another dict holds, and returns it.
func (r *reader) merge(d, source *dict, at value.Span) *dict {
	if source.open != (value.Reason{}) {
		r.setUnknown(d, nil, source.open.At)
	}
	d.inherits, d.unsure = d.inherits || source.inherits, d.unsure || source.unsure || d.block != r.block
	r.add(d, at, source.stores...)
	return d
}

func (r *reader) add(d *dict, at value.Span, stores ...*store) {
	if d != r.environ && d.block.scope != r.block.scope { // it is not known when this runs
		d.escape(at)
	}
	if r.x.Spend(interpolate.ItemSize*len(stores)+len(d.stores), at) {
		d.stores = append(d.stores, stores...)
	}
}

// set is d[key] = content. The dict is nil if it is not known, and alone means that nothing else gets the content.
func (r *reader) set(d *dict, key, content code, at value.Span, alone bool) {
	text := r.text(key, at)
	name := text.String()
	if !text.Known() {
		r.read(key)
		r.copies(content)
		r.setUnknown(d, text, at)
		return
	}
	if key.isLiteral() {
		at = key[0].at
	} else {
		r.look(key)
	}
	defer func() { r.stored[name] = true }() // its own earlier value is still the caller's
	if !r.x.Follows(name) {
		return
	}
	s := &store{into: d, block: r.block, literal: alone && content.isLiteral()}
	s.Name, s.At, s.Value.Why = name, at, value.Branch.At(at)
	r.give(s, content)
	r.stores = append(r.stores, s)
	if d == nil {
		return
	}
	s.Value.MayBeUnset = d.block != r.block
	d.stores = slices.DeleteFunc(d.stores, func(earlier *store) bool {
		if earlier.Name == name && d.consulted && !s.Value.Checkable() { // this may be its conversion
			earlier.Path = fact.Guarded
		}
		return earlier.Name == name && !s.Value.MayBeUnset
	})
	r.add(d, at, s)
}

// copies takes code that a loop passes on, which may be the unchanged value of a table's item.
func (r *reader) copies(content code) {
	c := content.unspelled()
	switch b := r.block.lookup(c.get(0)); {
	case len(c) == 1 && b.table != nil:
		b.table.copied = true
	case len(c) == 2 && c[1].opens("[") && b.dict != nil && !r.tested[b.name.text]:
		b.copied = true
	}
}

// give works out the value of a store, which may be "a if c else b", or take each item of a list in turn.
func (r *reader) give(s *store, content code) {
	alternatives, inner := []code{content}, content.unspelled()
	b := r.block.lookup(inner.get(0))
	list := b.value.get(1).inner
	sweeps := len(inner) == 1 && len(b.value) == 2 && b.value[0].is("in") && len(list) < maxSteps && len(list.items()) > 1
	if first, rest, conditional := inner.cut("if"); conditional {
		_, second, _ := rest.cut("else")
		alternatives = []code{first, second}
	} else if sweeps {
		alternatives = list.items()
	}
	for _, c := range alternatives {
		f := &folder{reader: r, at: s.At}
		v := f.fold(c, r.block.scope)
		if sweeps {
			v = f.borrow(v, value.Borrowed, b.name.text)
		} else if len(alternatives) == 1 {
			s.kind = v.kind
		}
		s.Value.Texts = append(s.Value.Texts, v.text)
		if f.guarded {
			s.Path = fact.Guarded
		}
	}
}

// setUnknown is a store under a key that is not known, or known only in part.
func (r *reader) setUnknown(d *dict, key value.Text, at value.Span) {
	head, _, _ := strings.Cut(key.String(), value.Hole)
	fits := func(prefix string) bool { return strings.HasPrefix(head, prefix) || strings.HasPrefix(prefix, head) }
	if d == nil || !slices.ContainsFunc(r.x.Catalog.Prefixes(), fits) {
		return
	}
	d.open, d.unsure = value.UnreadCode.At(at), true
	if d.inherits && head != "" {
		r.x.Gap(fact.ComputedName, at, value.Expression.At(at))
	} else if !d.inherits && d.stores != nil { // only code that reads the values of a table can be converting them
		d.escaped, d.converted = cmp.Or(d.escaped, at), d.converted || d.consulted
	}
}
