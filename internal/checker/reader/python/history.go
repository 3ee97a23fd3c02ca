package python

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// definition is one assignment to a name, or to a key of a dict.
type definition struct {
	operand
	at    value.Span // of the name or the key
	block *block
	// removed means that it takes the key away, and optional that it may leave the key as it was.
	removed, optional bool
	// converts means that it is worked out from the name's earlier value.
	converts bool
	// stores holds the places in the source that gave a followed key this value.
	stores []*store
}

// history holds the definitions of a name or a key, in the order in which they were read.
type history []definition

// reaching returns the definitions that may hold in a block, latest first, and whether one surely does.
// Those of the same scope count back to the first that surely ran. Those of other scopes all count,
// since it is not known when a function is called.
func (h history) reaching(b *block) (found []definition, sure bool) {
	for _, d := range slices.Backward(h) {
		if len(found) == maxOptions {
			return append(found, definition{operand: unknown(d.at), at: d.at, block: d.block}), sure
		}
		found = append(found, d)
		if d.optional {
			continue
		}
		hidden := d.block.encloses(b)
		sure = sure || hidden || d.block.parent == nil && d.block.scope.outer == nil
		if hidden {
			break
		}
	}
	return found, sure
}

// read returns what a name holds, in the innermost scope that binds it.
func (r *reader) read(name token) operand {
	r.x.Claim(name.at, fact.Reads)
	r.lastRead[name.text] = r.at
	for s := r.block.scope; s != nil; s = s.outer {
		if h := s.names[name.text]; h != nil {
			return r.constant(name, h)
		}
	}
	o := unknown(name.at)
	o.path = name.text // it is built in, or else taken for the module of that name
	return o
}

func (r *reader) constant(name token, h history) operand {
	found, _ := h.reaching(r.block)
	o := r.merge(found, name.at)
	oldest := found[len(found)-1]
	for _, d := range found {
		r.x.Claim(d.at, fact.Reads) // a constant with a setting's name is judged where it is used
	}
	inLoop := r.block.loop != nil && r.block.loop.binds[name.text] && oldest.block.loop != r.block.loop
	if (inLoop || r.unsettled[name.text]) && o.path == "" {
		o = r.either(name.at, o, unknown(name.at))
		o.guarded = true
	}
	o.options = r.borrowed(o.options, name.at)
	o.guarded = o.guarded || o.items != nil && r.opened[name.text] // the list may have been changed
	switch r.tested[name.text] {
	case content:
		o.guarded = true
	case presence:
		o.guarded = o.guarded || slices.ContainsFunc(o.options, scalar.isFalse)
	}
	return o
}

// borrowed marks values that come through another name, and so may be that one's secret.
func (r *reader) borrowed(options []scalar, at value.Span) []scalar {
	marked := make([]scalar, len(options))
	for i, s := range options {
		r.x.Spend(stepSize*len(s.text), at)
		marked[i] = scalar{s.kind, s.text.With(value.Borrowed)}
	}
	return marked
}

// merge returns what may come of some definitions.
func (r *reader) merge(found []definition, at value.Span) operand {
	var all []operand
	guarded := false
	for _, d := range slices.Backward(found) {
		all = append(all, d.operand)
		// An assignment that surely ran may yet be replaced on every path, or before a function is called.
		replaced := d.block.otherwise && found[len(found)-1].block.encloses(r.block)
		guarded = guarded || len(found) > 1 && (replaced || d.converts || d.block.scope != r.block.scope)
	}
	o := r.either(at, all...)
	o.literal = false
	// The test that lets this line run may also be the one that picks the value, or keeps an empty one out.
	several, empty := len(o.options) > 1, slices.ContainsFunc(o.options, scalar.isFalse)
	o.guarded = o.guarded || guarded || r.block.tested && (several && o.path == "" || empty) || len(found) > 1 && empty
	return o
}

// either returns what may be any of some operands. Their dicts are not followed from there on.
func (r *reader) either(at value.Span, all ...operand) operand {
	if len(all) == 1 || all[0].path != "" && !slices.ContainsFunc(all, func(o operand) bool { return o.path != all[0].path }) {
		return all[0]
	}
	var out operand
	for _, o := range all {
		r.escapeDicts(o, at)
		out.guarded = out.guarded || o.guarded
		for _, s := range o.options {
			out.add(s, at)
		}
	}
	return out
}

// bind gives a name a value in the scope in hand.
func (r *reader) bind(name string, at value.Span, o operand) {
	names := r.block.scope.names
	converts := r.lastRead[name] == r.at
	names[name] = append(names[name], definition{operand: o, at: at, block: r.block, converts: converts})
}
