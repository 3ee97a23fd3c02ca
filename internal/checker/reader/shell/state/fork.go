package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Fork gathers the ways in which control gets from one point to another.
type Fork struct {
	machine *Machine
	mark    int
	path    guard
	entry   Reach
	ways    []way
}

type way struct {
	changed map[cell]version
	order   []change
	path    guard
	reach   Reach
	status  Truth
}

// Fork starts one at the present point.
func (m *Machine) Fork() *Fork {
	return &Fork{machine: m, mark: len(m.journal), path: m.path, entry: m.Reach}
}

// Entry returns the reach at the fork.
func (f *Fork) Entry() Reach { return f.entry }

// Best returns the best reach of the ways so far.
func (f *Fork) Best() Reach {
	best := Ended
	for _, w := range f.ways {
		best = min(best, w.reach)
	}
	return best
}

// Revive gives the ways so far the reach at the fork.
func (f *Fork) Revive() {
	for i := range f.ways {
		f.ways[i].reach = f.entry
	}
}

// Note records the present state as one of the ways.
func (f *Fork) Note() {
	m := f.machine
	if m.Reach == Ended {
		return
	}
	m.Spend(1 + len(f.ways)/16)
	w := way{order: m.changedSince(f.mark), path: m.path, reach: m.Reach, status: m.Status}
	if len(w.order) > 0 {
		w.changed = make(map[cell]version, len(w.order))
	}
	for _, c := range w.order {
		w.changed[c.cell] = c.cell.current()
	}
	f.ways = append(f.ways, w)
}

// Back returns to the state at the fork.
func (f *Fork) Back() {
	f.machine.rewind(f.mark)
	f.machine.Reach, f.machine.path = f.entry, f.path
}

// Next ends one way, and goes back to the fork for another.
func (f *Fork) Next() {
	f.Note()
	f.Back()
}

// joining is one join in progress.
type joining struct {
	id   int
	why  value.Reason
	ways []way // those of the best reach
	rest []way // the unreachable ones, if others are live
}

// Join goes from the fork to the state in which each cell has the values of all ways of the best reach.
func (f *Fork) Join(why value.Reason) {
	f.Back()
	m := f.machine
	m.Reach = f.Best()
	if m.Reach == Ended {
		return
	}
	j := &joining{id: m.Tick(), why: why}
	for _, w := range f.ways {
		if w.reach == m.Reach {
			j.ways = append(j.ways, w)
		} else {
			j.rest = append(j.rest, w)
		}
	}
	m.Status, m.path = j.ways[0].status, j.ways[0].path
	for _, w := range j.ways[1:] {
		m.path = m.path.or(w.path)
		if w.status != m.Status {
			m.Status = Maybe
		}
	}
	for _, w := range f.ways {
		for _, c := range w.order {
			if h := c.cell.header(); h.visit != j.id {
				h.visit = j.id
				m.Spend(2 + len(f.ways))
				c.cell.join(j)
			}
		}
	}
	f.ways = nil
}

func (c *Cell[T]) after(w way) *Set[T] {
	if s, changed := w.changed[c]; changed {
		return s.(*Set[T])
	}
	return c.now
}

func (c *Cell[T]) join(j *joining) {
	joined := c.after(j.ways[0])
	if slices.ContainsFunc(j.ways, func(w way) bool { return c.after(w) != joined }) {
		joined = c.union(j)
	}
	for _, w := range j.rest {
		if s := c.after(w); s != c.now {
			joined = joined.withUnreached(s.Values)
		}
	}
	if joined != c.now {
		c.Put(joined)
	}
}

func (c *Cell[T]) union(j *joining) *Set[T] {
	all := &Set[T]{Why: j.why}
	for n, w := range j.ways {
		s, came := c.after(w).on(w.path), w.path.and(cameBy(j.id, n))
		for i, v := range s.Values {
			c.machine.Spend(2 + len(all.Values)*(16+v.Size())/256)
			all.add(v, s.guard(i).and(came))
		}
		if len(all.Values) > maxValues {
			all.widen(maxValues / 2)
			all.guards = make([]guard, len(all.Values))
		}
		all = all.withUnreached(s.unreached)
	}
	// A set that grows on after it was widened is kept small, so that the cost of a script stays linear.
	if c.now.widened && len(all.Values) > 2 {
		all.widen(1)
	}
	all.widened = all.widened || c.now.widened && len(all.Values) > 1
	return all
}

func (s *Set[T]) withUnreached(values []T) *Set[T] {
	for _, v := range values {
		if v.Size() > 0 && len(s.unreached) < maxUnreached && !holds(s.Values, v) && !holds(s.unreached, v) {
			more := *s
			more.unreached = append(slices.Clip(s.unreached), v)
			s = &more
		}
	}
	return s
}
