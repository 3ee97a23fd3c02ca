package state

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Cell is one thing that branches apply to, such as a variable, the status or the text of a file.
type Cell struct {
	// Shared means that its changes outlast [Machine.Isolate], as those of a file do.
	Shared       bool
	m            *Machine
	initial, now *Set
}

// change is an entry of the journal.
type change struct {
	cell   *Cell
	before *Set
}

// Cell returns a new one with its first values.
func (m *Machine) Cell(initial *Set) *Cell { return &Cell{m: m, initial: initial, now: initial} }

// Possible returns the values of a set that the path so far allows.
func (m *Machine) Possible(s *Set) *Set { return s.on(m.path) }

// Get returns the values that are possible here.
func (c *Cell) Get() *Set { return c.m.Possible(c.now) }

// Saved returns the values on every path, for a later Put that may be on another.
func (c *Cell) Saved() *Set { return c.now }

// Put replaces the values.
func (c *Cell) Put(s *Set) { c.m.journal, c.now = append(c.m.journal, change{c, c.now}), s }

// Set gives the cell one value.
func (c *Cell) Set(b Binding) { c.Put(Only(b)) }

// Changed reports whether the cell may have been given a value.
func (c *Cell) Changed() bool { return c.now != c.initial }

// Fork gathers the ways in which control gets from one point to another.
type Fork struct {
	Best  Reach // of the ways so far
	m     *Machine
	mark  int // in the journal
	start point
	ways  []way
}

// way is a point, with the cells that have changed since the fork.
type way struct {
	point
	cells map[*Cell]*Set
}

// Fork starts one at the present point.
func (m *Machine) Fork() *Fork { return &Fork{Ended, m, len(m.journal), m.point, nil} }

// way returns what leads from the fork to the present state.
func (f *Fork) way() way {
	since, cells := f.m.journal[f.mark:], map[*Cell]*Set{}
	f.m.Spend(1 + len(since)/4)
	for _, c := range slices.Backward(since) {
		cells[c.cell] = c.cell.now
		if c.cell.now == c.before {
			delete(cells, c.cell)
		}
	}
	return way{f.m.point, cells}
}

// Note records the present state as one of the ways.
func (f *Fork) Note() {
	if f.m.Reach != Ended {
		f.ways, f.Best = append(f.ways, f.way()), min(f.Best, f.m.Reach)
	}
}

// Back returns to the state at the fork.
func (f *Fork) Back() {
	for _, c := range slices.Backward(f.m.journal[f.mark:]) {
		c.cell.now = c.before
	}
	f.m.journal, f.m.point = f.m.journal[:f.mark], f.start
}

// Join notes a last way, and goes to the state in which each cell has the values of all ways of the best reach.
func (f *Fork) Join(why value.Reason) {
	f.Note()
	f.Back()
	var best, worse []way
	m, changed, join := f.m, map[*Cell]*Set{}, f.m.Tick()
	m.Reach = f.Best
	for _, w := range f.ways {
		maps.Copy(changed, w.cells)
		if w.Reach != f.Best {
			worse = append(worse, w)
			continue
		}
		if best == nil {
			m.point = w.point
		} else if w.unreadAt > m.unreadAt {
			m.Unread, m.unreadAt = w.Unread, w.unreadAt
		}
		m.path, w.path = m.path.or(w.path), w.path.and(guard{{join, ^(1 << (len(best) % 64))}})
		best = append(best, w)
	}
	for c := range changed {
		m.Spend(2 + len(f.ways))
		all := c.join(best, why)
		for _, w := range worse {
			if s := w.cells[c]; s != nil {
				all = all.withUnreached(s.Values)
			}
		}
		c.Put(all)
	}
}

// join returns the values that some ways leave in the cell.
func (c *Cell) join(ways []way, why value.Reason) *Set {
	if first := ways[0].cells[c]; !slices.ContainsFunc(ways, func(w way) bool { return w.cells[c] != first }) {
		return cmp.Or(first, c.now)
	}
	all := &Set{Why: why}
	for _, w := range ways {
		s := cmp.Or(w.cells[c], c.now)
		c.m.Spend(len(s.Values) * (2 + len(all.Values)*(16+s.Values[0].size())/256))
		all.add(s, w.path)
		if len(all.Values) > maxValues {
			all.widen(maxValues / 2)
		}
		all = all.withUnreached(s.unreached)
	}
	// A set that grows on after it was widened is kept small, so that the cost of a script stays linear.
	if c.now.widened && len(all.Values) > 1 {
		all.widen(1)
	}
	return all
}

// Isolate runs body as a process of its own: only its changes to shared cells last.
func (m *Machine) Isolate(body func()) {
	start := m.Fork()
	body()
	end := start.way()
	start.Back()
	for c, s := range end.cells {
		if c.Shared {
			c.Put(s)
		}
	}
}

// Fixpoint runs the body of a loop so that it stands for one round or more.
//
// What one round leaves in a cell is carried to the start of the next, until a round leaves nothing new.
// A cell that still gets new values in the second round, as a counter does, is widened to Top.
func (m *Machine) Fixpoint(why value.Reason, body func()) {
	widened := map[*Cell]bool{} // once is enough, so that the rounds end
	for widen := m.OverBudget(); ; widen = true {
		round, logged := m.Fork(), m.Log.Mark()
		body()
		if m.Reach > round.start.Reach {
			return
		}
		end, stable := round.way(), true
		round.Back()
		for c, left := range end.cells {
			m.Spend(4 + len(left.Values)*len(c.now.Values)/8)
			isNew := func(b Binding) bool { return !c.now.Any(b.same) }
			if widen && left.Any(isNew) {
				left = Only(Top(left.Values, why))
			}
			if left.Any(isNew) && !widened[c] {
				widened[c], stable = widen, false
				c.Put(c.Get().Or(left.Map(unguard), why))
			}
		}
		if stable {
			m.point = end.point
			for c, left := range end.cells {
				c.Put(left)
			}
			return
		}
		m.Log.Drop(logged) // the next round covers this one
	}
}
