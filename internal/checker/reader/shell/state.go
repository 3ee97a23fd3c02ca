package shell

import (
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// value is one state that a variable can be in.
type value struct {
	items []text   // one for a string; none if it is unset
	keys  []string // of an associative array, beside items
	pos   finding.Pos
	attributes
}

type attributes struct {
	set      bool
	exported bool
	// outside means that the script never set it. It is taken for unset where
	// the script gives a default, and for unknown where it gives none.
	outside bool
	// soft means that it came from such a default, so a user can change it, and
	// a branch that tests it can go either way.
	soft                           bool
	associative, integer, readonly bool
}

func scalar(t text, pos finding.Pos) value {
	return value{items: []text{t}, pos: pos, attributes: attributes{set: true}}
}

func (v value) text() text {
	if len(v.items) == 0 {
		return nil
	}
	return v.items[0]
}

func (v value) equal(w value) bool {
	return v.attributes == w.attributes && slices.EqualFunc(v.items, w.items, text.equal) && slices.Equal(v.keys, w.keys)
}

// variable is every value that a name can have at some point. It never changes.
type variable struct {
	values []value
	why    string // why there are several
	// origin is shared by variables whose values go together, index by index.
	origin *fork
}

func only(v value) *variable { return &variable{values: []value{v}} }

var (
	outside = only(value{attributes: attributes{outside: true}})
	unset   = only(value{})
)

// delivered reports whether a child process may get it.
func (v *variable) delivered() bool {
	return slices.ContainsFunc(v.values, func(w value) bool { return w.set && w.exported })
}

// state is a shell's variables. A journal lets a branch be tried and undone at a
// cost that depends on the branch alone.
type state struct {
	vars    map[string]*variable
	outer   *environ
	journal []change
	dead    bool // after exit, return, break or continue
}

type change struct {
	name string
	old  *variable
}

func (s *state) get(name string) *variable {
	if v := s.vars[name]; v != nil {
		return v
	}
	return s.outer.get(name)
}

func (s *state) put(name string, v *variable) {
	s.journal = append(s.journal, change{name, s.vars[name]})
	s.vars[name] = v
}

func (s *state) rewind(mark int) {
	for _, c := range slices.Backward(s.journal[mark:]) {
		s.vars[c.name] = c.old
	}
	s.journal = s.journal[:mark]
}

// fork gathers the ways in which control gets from one point to another.
type fork struct {
	*shell
	mark       int
	live, gone []ending
}

type ending struct {
	changed map[string]*variable
	status  truth
}

func (s *shell) fork() *fork { return &fork{shell: s, mark: len(s.journal)} }

// note records the present state as one of the ways.
func (f *fork) note() {
	e := ending{map[string]*variable{}, f.status}
	f.spend(len(f.journal) - f.mark)
	for _, c := range f.journal[f.mark:] {
		e.changed[c.name] = f.get(c.name)
	}
	if f.dead {
		f.gone = append(f.gone, e)
	} else {
		f.live = append(f.live, e)
	}
}

// next ends one way, and goes back to the start for another.
func (f *fork) next() {
	f.note()
	f.rewind(f.mark)
	f.dead = false
}

// join leaves each variable with the values of all ways that go on.
func (f *fork) join(why string) {
	ways := f.live
	if f.dead = len(ways) == 0; f.dead {
		ways = f.gone
	}
	names := map[string]*variable{}
	f.status = ways[0].status
	for _, way := range ways {
		maps.Copy(names, way.changed)
		if way.status != f.status {
			f.status = maybe
		}
	}
	f.spend(len(names) * len(ways))
	for _, name := range slices.Sorted(maps.Keys(names)) {
		all := make([]*variable, len(ways))
		for i, way := range ways {
			if all[i] = way.changed[name]; all[i] == nil {
				all[i] = f.get(name)
			}
		}
		f.put(name, f.merge(name, all, why))
	}
	f.live, f.gone = nil, nil // variables keep f as their origin
}

func (f *fork) merge(name string, all []*variable, why string) *variable {
	if !slices.ContainsFunc(all, func(v *variable) bool { return v != all[0] }) {
		return all[0]
	}
	merged := &variable{why: why, origin: f}
	for _, v := range all {
		if len(v.values) > 1 {
			merged.origin = nil
		}
		before := merged.values
		for _, w := range v.values {
			if slices.ContainsFunc(before, w.equal) {
				merged.origin = nil
			} else {
				merged.values = append(merged.values, w)
			}
		}
		if len(merged.values) > maxValues {
			merged.values, merged.origin = f.thin(name, merged.values, why), nil
		}
	}
	return merged
}

// thin keeps the fullest values, which for a list of options hold the others, and
// one unknown value in place of the rest.
func (f *fork) thin(name string, values []value, why string) []value {
	slices.SortStableFunc(values, func(a, b value) int { return len(b.items) - len(a.items) })
	rest := values[maxValues/2]
	for _, v := range values[maxValues/2:] {
		if v.set && v.exported && v.text().why() == "" {
			f.setAside(name, only(v))
		}
	}
	rest.items, rest.keys, rest.set = []text{unknown(why, rest.pos)}, nil, true
	return append(values[:maxValues/2], rest)
}

// truth is an exit status, as far as it is known.
type truth int8

const (
	no    truth = -1
	maybe truth = 0
	yes   truth = 1
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}
