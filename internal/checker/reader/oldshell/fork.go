package shell

import (
	"maps"
	"slices"
)

// fork gathers the ways in which control gets from one point to another. It keeps
// only those of the best reach.
type fork struct {
	*shell
	mark        int
	entry, best reach
	ways        []way
	unreached   map[string][]value // what the dry ways have assigned
}

type way struct {
	changed map[string]*variable
	status  truth
}

func (s *shell) fork() *fork {
	return &fork{shell: s, mark: len(s.journal), entry: s.reach, best: dead}
}

// note records the present state as one of the ways.
func (f *fork) note() {
	if f.reach == dry && f.entry == live {
		f.noteUnreached()
	}
	if f.reach > f.best || f.reach == dead {
		return
	}
	if f.reach < f.best {
		f.best, f.ways = f.reach, nil
	}
	w := way{status: f.status}
	if changes := f.journal[f.mark:]; len(changes) > 0 {
		f.spend(len(changes))
		w.changed = map[string]*variable{}
		for _, c := range changes {
			w.changed[c.name] = f.get(c.name)
		}
	}
	f.ways = append(f.ways, w)
}

// back returns to the state at the fork.
func (f *fork) back() {
	f.rewind(f.mark)
	f.reach = f.entry
}

// next ends one way, and goes back to the start for another.
func (f *fork) next() {
	f.note()
	f.back()
}

// join leaves each variable with the values of all ways. It starts from the state
// at the fork.
func (f *fork) join(why string) {
	if f.reach = f.best; f.best == dead {
		return
	}
	names := map[string]*variable{}
	f.status = f.ways[0].status
	for _, way := range f.ways {
		maps.Copy(names, way.changed)
		if way.status != f.status {
			f.status = maybe
		}
	}
	f.spend(len(names) * (2 + len(f.ways)))
	all := make([]*variable, len(f.ways))
	for _, name := range slices.Sorted(maps.Keys(names)) {
		before := f.get(name)
		for i, way := range f.ways {
			if all[i] = way.changed[name]; all[i] == nil {
				all[i] = before
			}
		}
		if merged := f.merge(all, why); merged != before && !merged.restates(before) {
			f.spend(3 * len(merged.values)) // the journal keeps them
			f.put(name, merged)
		}
	}
	f.keepUnreached()
	f.ways, f.unreached = nil, nil // variables keep f as their origin
}

// restates reports whether v is old, taken apart by a test and put together again.
func (v *variable) restates(old *variable) bool {
	return len(v.values) == len(old.values) && len(old.unreached) == 0 && !slices.ContainsFunc(v.values, func(w value) bool {
		return !slices.ContainsFunc(old.values, func(o value) bool { return o.born == w.born && o.equal(w) })
	})
}

func (f *fork) merge(all []*variable, why string) *variable {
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
			f.spend(len(before) * (1 + len(w.items)) / 8)
			if i := slices.IndexFunc(before, w.equal); i >= 0 {
				merged.origin, merged.values[i].born = nil, min(before[i].born, w.born)
			} else {
				merged.values = append(merged.values, w)
			}
		}
		if len(merged.values) > maxValues {
			merged.values, merged.origin = f.thin(merged.values, why), nil
		}
	}
	return merged
}

// thin keeps the fullest values, which for a list of options hold the others, and
// one unknown value in place of the rest.
func (f *fork) thin(values []value, why string) []value {
	slices.SortStableFunc(values, func(a, b value) int { return len(b.items) - len(a.items) })
	f.handOver(values[maxValues/2:]...)
	rest := values[maxValues/2]
	return append(values[:maxValues/2], rest.forgotten(why, rest.pos))
}
