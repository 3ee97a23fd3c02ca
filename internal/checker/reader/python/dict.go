package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// dict is os.environ, a copy of it, or any other dict that the file makes.
type dict struct {
	at      value.Span // where it was made, or else last given a followed key
	scope   *scope
	keys    []string
	entries map[string]history
	// sources holds the dicts that it took entries from.
	sources []*dict
	// inherits means that it has the variables of os.environ.
	inherits bool
	// named means that it is no mere display, and consulted that code picks values from it.
	named, consulted bool
	// escaped is where it got to code that may change it, and open where it got keys that are not known.
	escaped, open value.Span
}

// store is a place that gives a followed name a value.
type store struct {
	name string
	definition
	into *dict // nil if it is not known
	// reached means that the value gets into an environment, and straight that it goes nowhere else.
	reached, straight bool
	// read means that the program has taken the value back, and starts counts the processes started before.
	read   bool
	starts int
}

func (r *reader) newDict(at value.Span) operand {
	o := unknown(at)
	o.dict = &dict{at: at, scope: r.block.scope}
	return o
}

// display evaluates {key: value, **other}.
func (r *reader) display(t token) operand {
	o := r.newDict(t.at)
	for _, item := range split(t.inner, ",") {
		if item[0].is("**") {
			r.update(o.dict, r.expression(item[1:], t.at), item[0].at)
			continue
		}
		key, content, _ := cut(item, ":")
		r.set(o.dict, r.expression(key, t.at), r.expression(content, t.at), item[0].at)
	}
	return o
}

// define adds to the history of a key.
func (r *reader) define(d *dict, key string, def definition) {
	if d.entries == nil {
		d.entries = map[string]history{}
	}
	if d.entries[key] == nil {
		d.keys = append(d.keys, key)
	}
	d.entries[key] = append(d.entries[key], def)
	r.x.Spend(interpolate.ItemSize+len(def.stores), def.at)
	if d != r.environ && d.scope != r.block.scope { // it is not known when this runs
		r.escapeDicts(operand{dict: d}, def.at)
	}
	if !r.x.Follows(key) || def.removed {
		return
	}
	d.at = def.at
	if d == r.environ {
		r.needStrings(def)
		for _, s := range def.stores {
			s.reached = true
		}
	}
}

// needStrings records a value for which Python raises TypeError, as it gets into an environment.
func (r *reader) needStrings(def definition) {
	i := slices.IndexFunc(def.options, func(s scalar) bool {
		return s.kind != str && s.kind != anything && (s.kind != none || len(def.options) == 1)
	})
	for _, s := range def.stores {
		if i >= 0 && !s.guarded && !s.reached {
			r.x.Flaw(fact.Flaw{Kind: fact.NotString, At: s.at, Name: s.name, Subject: string(def.options[i].kind)})
		}
	}
}

// set is d[key] = o. The dict is nil if it is not known.
func (r *reader) set(d *dict, key, o operand, at value.Span) {
	r.setEntry(d, key, definition{operand: o, at: at, block: r.block})
}

func (r *reader) setEntry(d *dict, key operand, def definition) {
	if source := key.keysOf; source != nil && def.valuesOf == source && d != nil && !key.guarded && !def.guarded {
		r.copyEntries(d, source, def)
		return
	}
	text, _ := key.text()
	if text == nil || !text.Known() {
		r.escape(key, def.at)
		r.escape(def.operand, def.at)
		r.setUnknown(d, text, def.at)
		return
	}
	name := text.String()
	if key.literal {
		def.at = text.At()
	}
	r.escapeDicts(def.operand, def.at)
	if r.x.Follows(name) {
		if !key.literal {
			r.claim(key, fact.PassesOn)
		}
		def = r.record(d, name, def)
	} else {
		r.escape(def.operand, def.at)
	}
	if d != nil {
		def.dict, def.items = nil, nil
		r.define(d, name, def)
	}
}

// record makes a store of a definition.
func (r *reader) record(d *dict, name string, def definition) definition {
	own := func(s scalar) bool {
		why := s.text.Reason()
		return len(s.text) == 1 && why.Cause == value.Outside && why.Subject == name
	}
	if slices.ContainsFunc(def.options, own) { // it puts back what the program was given
		def.options, def.optional = slices.DeleteFunc(slices.Clone(def.options), own), true
	}
	if len(def.options) == 0 {
		r.x.Claim(def.at, fact.PassesOn)
		def.options = nil
		return def
	}
	if d != nil && slices.ContainsFunc(def.options, func(s scalar) bool { return !s.text.Known() }) {
		earlier, _ := d.entries[name].reaching(r.block)
		for _, s := range storesOf(earlier) {
			s.guarded = s.guarded || s.read // the program may be converting it
		}
	}
	s := &store{name: name, definition: def, into: d, straight: def.literal && d == r.environ, starts: len(r.starts)}
	r.stores, def.stores = append(r.stores, s), []*store{s}
	return def
}

func storesOf(found []definition) []*store {
	var all []*store
	for _, d := range found {
		all = append(all, d.stores...)
	}
	return all
}

// setUnknown is a store under a key that is not known, or known only in part.
func (r *reader) setUnknown(d *dict, key value.Text, at value.Span) {
	head, _, _ := strings.Cut(key.String(), value.Hole)
	if d == nil || !r.x.MayStartName(head) {
		return
	}
	d.open = at
	if !d.inherits {
		r.escapeDicts(operand{dict: d}, at)
		return
	}
	if slices.ContainsFunc(r.x.Catalog.Prefixes(), func(prefix string) bool { return strings.HasPrefix(head, prefix) }) {
		r.x.ClaimAll(key, fact.Reads)
		r.x.Gap(fact.ComputedName, at, value.Reason{Cause: value.Expression, At: at})
	}
	for _, name := range d.keys { // each may have been replaced
		if r.x.Spend(stepSize, at) && r.x.Follows(name) {
			r.define(d, name, definition{at: at, block: r.block, removed: true, optional: true})
		}
	}
}

func (r *reader) remove(d *dict, key operand, at value.Span) {
	r.claim(key, fact.PassesOn)
	if text, ok := key.text(); !ok || !text.Known() {
		r.setUnknown(d, nil, at)
	} else if d != nil {
		r.define(d, text.String(), definition{at: at, block: r.block, removed: true})
	}
}

// update is d.update(o).
func (r *reader) update(d *dict, o operand, at value.Span) {
	if o.dict == nil {
		r.escape(o, at)
		if d.keys == nil && !d.inherits { // nothing is there to be replaced
			d.open = at
		} else {
			r.setUnknown(d, nil, at)
		}
		return
	}
	r.copyEntries(d, o.dict, definition{})
}

// copyEntries gives d those of a source. Each is stored as a given definition is: optional or spelled.
func (r *reader) copyEntries(d, source *dict, as definition) {
	if source.open != (value.Span{}) && source != r.environ && d.keys != nil {
		r.setUnknown(d, nil, source.open)
	}
	d.sources, d.inherits = append(d.sources, source), d.inherits || source.inherits
	for _, key := range slices.Clone(source.keys) {
		found, sure := source.entries[key].reaching(r.block)
		for i, def := range slices.Backward(found) {
			if r.x.Err() != nil {
				return
			}
			def.block, def.optional = r.block, as.optional || !sure || i < len(found)-1
			if as.spelled && def.options != nil {
				def.options = def.each(def.at, toString).options
			}
			if def.removed && (len(found) == 1 || d.entries[key] != nil) {
				continue
			}
			for _, s := range def.stores {
				inline := s.into == source && !source.named && r.discarded != value.Span{}
				s.guarded = s.guarded || as.valuesOf != nil && r.block.tested && slices.ContainsFunc(s.options, scalar.isFalse)
				s.straight = s.straight || inline && s.literal && d == r.environ
			}
			r.define(d, key, def)
		}
	}
}

// get is d.get(key, fallback), with a fallback that may be nil. The dict is nil if it is not known.
func (r *reader) get(d *dict, key operand, fallback *operand, at value.Span) operand {
	text, ok := key.text()
	if d == nil || !ok || !text.Known() {
		if d != nil {
			d.consulted = true
		}
		if fallback != nil {
			r.escape(*fallback, at)
		}
		return unknown(at)
	}
	found, sure := d.entries[text.String()].reaching(r.block)
	for _, s := range storesOf(found) {
		s.read, d.consulted = true, true
	}
	sure = sure && !slices.ContainsFunc(found, func(d definition) bool { return d.removed })
	found = slices.DeleteFunc(found, func(d definition) bool { return len(d.options) == 0 })
	for i := range found {
		found[i].options = r.borrowed(found[i].options, at)
	}
	switch {
	case !d.inherits && (d.escaped != value.Span{} || d.open != value.Span{} || d.scope != r.block.scope):
		found = append(found, definition{operand: operand{options: unknown(at).options, guarded: true}, block: r.block})
	case sure && len(found) > 0:
	case fallback != nil:
		found = append(found, definition{operand: fallback.each(at, asDefault), block: r.block})
	case d.inherits:
		outside := hole(value.Reason{Cause: value.Outside, Subject: text.String(), At: at})
		found = append(found, definition{operand: outside, block: r.block})
	default:
		return unknown(at)
	}
	o := r.merge(found, at)
	o.guarded = o.guarded || r.testedKeys[text.String()]
	return o
}

func asDefault(s scalar) scalar { return scalar{s.kind, s.text.With(value.Default)} }
