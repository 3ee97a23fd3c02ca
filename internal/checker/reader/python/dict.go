package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// dict is os.environ, a copy of it, or any other dict that the file makes. It keeps only the followed keys.
type dict struct {
	at      value.Span // where it was made, or else last given a key
	scope   *scope
	entries []entry
	// inherits means that it has the variables of os.environ, and consulted that code picks values from it.
	inherits, consulted bool
	escaped             value.Span   // where it got to code that may change it
	open                value.Reason // why it may have keys that are not known
}

// entry is what a key may hold.
type entry struct {
	name   string
	stores []*store
	// block is where it is surely set, unless it may have been removed.
	block   *block
	removed bool
}

func (e entry) isSure(b *block) bool {
	return !e.removed && (e.block.encloses(b) || e.block.parent == nil && e.block.scope.outer == nil)
}

// store is a place that gives a followed name a value.
type store struct {
	name    string
	at      value.Span
	options []option
	into    *dict // nil if it is not known
	block   *block
	starts  int // how many processes were started before
	// literal means that the value is a string which is written right there, and serves nothing else.
	literal bool
	// reached means that it gets into an environment, and missed that no process seems to get it from there.
	reached, missed, guarded bool
	// read means that the program has taken it back, and spelled that a loop may have made a string of it.
	read, spelled bool
}

func (d *dict) index(name string) int {
	return slices.IndexFunc(d.entries, func(e entry) bool { return e.name == name })
}

// escape records that d, which may be nil, gets to code which is not followed.
func (d *dict) escape(at value.Span) {
	if d != nil && d.escaped == (value.Span{}) {
		d.escaped = at
	}
}

// put gives a key what an entry holds. That replaces the earlier value only if it is sure to come after it.
func (r *reader) put(d *dict, e entry, at value.Span) {
	r.x.Spend(interpolate.ItemSize+len(d.entries)+len(e.stores), at)
	if d.scope != r.block.scope { // it is not known when this runs
		d.escape(at)
	}
	for _, s := range e.stores {
		d.at = s.at
		if d == r.environ {
			r.reach(s, true)
		}
	}
	e.stores = slices.Clip(e.stores)
	switch i := d.index(e.name); {
	case i < 0:
		d.entries = append(d.entries, e)
	case e.block.encloses(d.entries[i].block):
		d.entries[i] = e
	default:
		old := &d.entries[i]
		old.stores, old.removed = append(old.stores, e.stores...), old.removed || e.removed
	}
}

// reach records that a value gets into an environment. Python itself takes only a string there.
func (r *reader) reach(s *store, byPython bool) {
	i := slices.IndexFunc(s.options, func(o option) bool {
		return !o.guarded && o.kind != str && o.kind != anything && (o.kind != none || len(s.options) == 1)
	})
	if byPython && i >= 0 && !s.guarded && !s.spelled {
		r.x.Flaw(fact.Flaw{Kind: fact.NotString, At: s.at, Name: s.name, Subject: string(s.options[i].kind)})
	}
	s.reached = true
}

// fill gives a dict the items of a display, or the arguments of dict() or update().
func (r *reader) fill(d *dict, t token) {
	items := split(t.inner, ",")
	if find(t.inner, "for") >= 0 {
		items = [][]token{t.inner}
	}
	for _, item := range items {
		key, content := keywordOf(item)
		if item[0].is("**") {
			content = item[1:]
		} else if t.opens("{") {
			key, content, _ = cut(item, ":")
		}
		if key == nil {
			r.update(d, content)
		} else {
			r.read(content).escape(t.at)
			r.set(d, key, content, t.at, true)
		}
	}
}

// update is d.update(source). The dict is nil if it is not known.
func (r *reader) update(d *dict, source []token) {
	if d != nil && len(source) == 1 && source[0].isDisplay() {
		r.fill(d, source[0])
	} else if from := r.read(source); d != nil && from != nil {
		r.copyEntries(d, from)
	} else if len(source) > 0 {
		from.escape(source[0].at)
		r.setUnknown(d, nil, source[0].at)
	}
}

func (r *reader) copyOf(source *dict, at value.Span) *dict {
	d := &dict{at: at, scope: r.block.scope}
	r.copyEntries(d, source)
	return d
}

func (r *reader) copyEntries(d, source *dict) {
	if source.open != (value.Reason{}) {
		r.setUnknown(d, nil, source.open.At)
	}
	d.inherits = d.inherits || source.inherits
	for _, e := range source.entries {
		to := entry{name: e.name, stores: e.stores, block: r.block}
		if !e.isSure(r.block) {
			to.block = r.block.branch()
		}
		if e.stores != nil && r.x.Err() == nil {
			r.put(d, to, d.at)
		}
	}
}

// set is d[key] = content. The dict is nil if it is not known, and alone means that nothing else gets the content.
func (r *reader) set(d *dict, key, content []token, at value.Span, alone bool) {
	if source := r.loopedOver(key, content); source != nil && source != r.environ && d != nil {
		for _, e := range source.entries {
			for _, s := range e.stores {
				s.spelled, s.guarded = true, s.guarded || r.block.tested && slices.ContainsFunc(s.options, option.isFalse)
			}
		}
		r.copyEntries(d, source)
		return
	}
	text := r.text(key, at)
	if text.Known() || r.isLookup(content) {
		r.key(key)
	} else {
		r.read(key)
	}
	if !text.Known() {
		r.setUnknown(d, text, at)
		return
	}
	name := text.String()
	r.stored[name] = true
	if !r.x.Follows(name) {
		return
	}
	if isPlainString(key) {
		at = text.At()
	}
	s := &store{name: name, at: at, into: d, block: r.block, starts: len(r.starts), literal: alone && isPlainString(content)}
	s.options = r.options(content, at)
	r.stores = append(r.stores, s)
	if d == nil {
		return
	}
	if earlier := d.last(name); earlier != nil && earlier.read && !s.options[0].text.Known() {
		earlier.guarded = true // the program may be converting it
	}
	r.put(d, entry{name: name, stores: []*store{s}, block: r.block}, at)
}

// last returns the latest store of a key, or nil.
func (d *dict) last(name string) *store {
	if i := d.index(name); i >= 0 && d.entries[i].stores != nil {
		return d.entries[i].stores[len(d.entries[i].stores)-1]
	}
	return nil
}

// loopedOver returns the d of "for k, v in d.items()", if a key is that k, and the content is v or str(v).
func (r *reader) loopedOver(key, content []token) *dict {
	if path, rest := r.path(content); path == "str" && len(rest) == 1 {
		content = rest[0].inner
	}
	if len(key) != 1 || len(content) != 1 {
		return nil
	}
	k, v := r.block.scope.lookup(key[0]), r.block.scope.lookup(content[0])
	if k == nil || v == nil || v.over == nil || k.name.at != v.over[0].at || k.count+v.count > 2 ||
		r.tested[k.name.text] || r.tested[v.name.text] {
		return nil
	}
	return r.items[v.over[len(v.over)-1].at]
}

// setUnknown is a store under a key that is not known, or known only in part.
func (r *reader) setUnknown(d *dict, key value.Text, at value.Span) {
	head, _, _ := strings.Cut(key.String(), value.Hole)
	if d == nil || !r.x.MayStartName(head) {
		return
	}
	d.open = value.Reason{Cause: value.UnreadCode, At: at}
	if d.inherits && slices.ContainsFunc(r.x.Catalog.Prefixes(), func(p string) bool { return strings.HasPrefix(head, p) }) {
		r.x.ClaimAll(key, fact.Reads)
		r.x.Gap(fact.ComputedName, at, value.Reason{Cause: value.Expression, At: at})
	}
	r.x.Spend(len(d.entries), at)
	for i := range d.entries { // each may have been replaced
		d.entries[i].removed = true
		if !d.inherits {
			d.escape(at)
		}
	}
}

func (r *reader) remove(d *dict, key []token, at value.Span) {
	r.key(key)
	text := r.text(key, at)
	r.x.ClaimAll(text, fact.PassesOn)
	if !text.Known() {
		r.setUnknown(d, nil, at)
	} else if d != nil && d.index(text.String()) >= 0 {
		r.put(d, entry{name: text.String(), block: r.block, removed: true}, at)
	}
}

// get records that the program takes a value from a dict.
func (r *reader) get(d *dict, key []token) {
	r.key(key)
	if len(d.entries) == 0 {
		return
	}
	name := r.text(key, d.at)
	if s := d.last(name.String()); s != nil {
		s.read = true
	}
	d.consulted = d.consulted || !name.Known() || d.last(name.String()) != nil
}
