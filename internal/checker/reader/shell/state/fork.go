package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Cell is one thing that branches apply to, such as a variable or the working folder.
type Cell[T Abstract[T]] struct {
	header
	machine      *Machine
	initial, now *Set[T]
}

type header struct {
	// Shared means that its changes outlast [Machine.Isolate], as those of a file do.
	Shared   bool
	met      int   // when changes last met it
	arrivals []any // during a join, its set at the end of each way that has changed it
}

// cell is a Cell of any type, as the journal sees it. Each any is a *Set of that type.
type cell interface {
	head() *header
	current() any
	restore(any)
	join(ways []way, best int, why value.Reason)
	carry(left any, widen bool, why value.Reason) any
	narrow()
	forget(why value.Reason)
}

// NewCell returns one with its first values.
func NewCell[T Abstract[T]](m *Machine, initial *Set[T]) *Cell[T] {
	return &Cell[T]{machine: m, initial: initial, now: initial}
}

// Get returns the values that are possible here.
func (c *Cell[T]) Get() *Set[T] { return c.now.on(c.machine.path) }

// Saved returns the values on every path, for a later Put that may be on another.
func (c *Cell[T]) Saved() *Set[T] { return c.now }

// Put replaces the values.
func (c *Cell[T]) Put(s *Set[T]) { c.machine.apply(change{c, s}) }

// Set gives the cell one value.
func (c *Cell[T]) Set(v T) { c.Put(Only(v)) }

// Changed reports whether the cell may have been given a value.
func (c *Cell[T]) Changed() bool { return c.now != c.initial }

func (h *header) head() *header  { return h }
func (c *Cell[T]) current() any  { return c.now }
func (c *Cell[T]) restore(s any) { c.now = s.(*Set[T]) }

// change is a cell with a set. In the journal it is the set that the cell had before.
type change struct {
	cell cell
	set  any
}

func (m *Machine) apply(changes ...change) {
	for _, c := range changes {
		m.journal = append(m.journal, change{c.cell, c.cell.current()})
		c.cell.restore(c.set)
	}
}

// Fork gathers the ways in which control gets from one point to another.
type Fork struct {
	machine *Machine
	mark    int // in the journal
	path    guard
	entry   Reach
	ways    []way
}

type way struct {
	changes []change
	path    guard
	reach   Reach
}

// Fork starts one at the present point.
func (m *Machine) Fork() *Fork {
	return &Fork{machine: m, mark: len(m.journal), path: m.path, entry: m.Reach}
}

// changes returns what leads from the fork to the present state.
func (f *Fork) changes() (all []change) {
	m, now := f.machine, f.machine.Tick()
	m.Spend(1 + (len(m.journal)-f.mark)/4)
	for _, c := range m.journal[f.mark:] {
		if h := c.cell.head(); h.met != now {
			h.met = now
			if c.cell.current() != c.set {
				all = append(all, change{c.cell, c.cell.current()})
			}
		}
	}
	return all
}

// Note records the present state as one of the ways.
func (f *Fork) Note() {
	if m := f.machine; m.Reach != Ended {
		f.ways = append(f.ways, way{f.changes(), m.path, m.Reach})
	}
}

// Back returns to the state at the fork.
func (f *Fork) Back() {
	m := f.machine
	for _, c := range slices.Backward(m.journal[f.mark:]) {
		c.cell.restore(c.set)
	}
	m.journal, m.Reach, m.path = m.journal[:f.mark], f.entry, f.path
}

// Best returns the best reach of the ways so far.
func (f *Fork) Best() Reach {
	best := Ended
	for i := 0; i < len(f.ways) && best > f.entry; i++ {
		best = min(best, f.ways[i].reach)
	}
	return best
}

// Join goes to the state in which each cell has the values of all ways of the best reach.
func (f *Fork) Join(why value.Reason) {
	f.Back()
	m, ways := f.machine, f.ways
	m.Reach = f.Best()
	if m.Reach == Ended {
		return
	}
	slices.SortStableFunc(ways, func(a, b way) int { return int(a.reach - b.reach) })
	m.path = ways[0].path
	if len(ways) == 1 {
		m.apply(ways[0].changes...)
		return
	}
	var cells []cell
	best, join := 0, m.Tick()
	for n, w := range ways {
		for _, c := range w.changes {
			h := c.cell.head()
			if h.arrivals == nil {
				m.Spend(2 + len(ways))
				h.arrivals, cells = make([]any, len(ways)), append(cells, c.cell)
			}
			h.arrivals[n] = c.set
		}
		if w.reach == m.Reach {
			best, m.path, ways[n].path = best+1, m.path.or(w.path), w.path.and(cameBy(join, n))
		}
	}
	for _, c := range cells {
		c.join(ways, best, why)
		c.head().arrivals = nil
	}
}

// join gives the cell its values from the first ways, which are the best. Those of the rest are unreached.
func (c *Cell[T]) join(ways []way, best int, why value.Reason) {
	after := func(way int) *Set[T] {
		if s, changed := c.arrivals[way].(*Set[T]); changed {
			return s
		}
		return c.now
	}
	all := after(0)
	if slices.ContainsFunc(c.arrivals[:best], func(s any) bool { return s != c.arrivals[0] }) {
		all = &Set[T]{Why: why}
		for n, w := range ways[:best] {
			s := after(n).on(w.path)
			for i, v := range s.Values {
				c.machine.Spend(2 + len(all.Values)*(16+v.Size())/256)
				all.add(v, s.guard(i).and(w.path))
			}
			if len(all.Values) > maxValues {
				all.widen(maxValues / 2)
			}
			all = all.withUnreached(s.unreached)
		}
		// A set that grows on after it was widened is kept small, so that the cost of a script stays linear.
		if c.now.widened && len(all.Values) > 2 {
			all.widen(1)
		}
		all.widened = all.widened || c.now.widened && len(all.Values) > 1
	}
	for n := best; n < len(ways); n++ {
		if c.arrivals[n] != nil {
			all = all.withUnreached(after(n).Values)
		}
	}
	c.Put(all)
}

// Isolate runs body as a process of its own: only its changes to shared cells last.
func (m *Machine) Isolate(body func()) {
	start := m.Fork()
	body()
	lasting := slices.DeleteFunc(start.changes(), func(c change) bool { return !c.cell.head().Shared })
	start.Back()
	m.apply(lasting...)
}

// Fixpoint runs the body of a loop so that it stands for one round or more.
//
// What one round leaves in a cell is carried to the start of the next, until a round leaves nothing new.
// A cell that still gets new values in the second round, as a counter does, is widened to Top.
func (m *Machine) Fixpoint(why value.Reason, body func()) {
	widened := map[cell]bool{} // once is enough, so that the rounds end
	for widen := m.Tight(); ; widen = true {
		start, logged := m.Fork(), m.Log.Mark()
		body()
		if m.Reach > start.entry {
			return
		}
		end, stable := way{start.changes(), m.path, m.Reach}, true
		start.Back()
		for _, c := range end.changes {
			if more := c.cell.carry(c.set, widen, why); more != nil && !widened[c.cell] {
				widened[c.cell], stable = widen, false
				m.apply(change{c.cell, more})
			}
		}
		if stable {
			m.path = end.path
			m.apply(end.changes...)
			return
		}
		m.Log.Drop(logged) // the next round covers this one
	}
}

// carry returns what the next round must start with, if one has left the cell a value that it lacks. Or else it is nil.
func (c *Cell[T]) carry(left any, widen bool, why value.Reason) any {
	more := left.(*Set[T]).Values
	c.machine.Spend(4 + len(more)*len(c.now.Values)/8)
	isNew := func(v T) bool { return !holds(c.now.Values, v) }
	if widen && slices.ContainsFunc(more, isNew) {
		more = []T{more[0].Top(more, why)}
	}
	if !slices.ContainsFunc(more, isNew) {
		return nil
	}
	all, join, now := &Set[T]{Why: why, unreached: c.now.unreached}, c.machine.Tick(), c.Get()
	for i, v := range slices.Concat(now.Values, more) {
		g := cameBy(join, i)
		if i < len(now.Values) {
			g = now.guard(i).and(g)
		}
		all.add(v, g)
	}
	return all
}
