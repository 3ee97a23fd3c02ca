package state

import "github.com/rocshmem-go/rocshmem/internal/checker/value"

// cell is a Cell of any type, as the journal sees it.
type cell interface {
	header() *cellHeader
	current() version
	restore(version)
	put(version)
	forget(why value.Reason)
	narrow(seen version)
	join(j *joining)
	carry(carried, before version, how carrying) (version, bool)
	admit(carried version, why value.Reason)
}

// version is a *Set of the cell's type.
type version interface{ isSet() }

func (*Set[T]) isSet() {}

type cellHeader struct {
	shared bool
	logged int // where Compact last kept a change of it
	visit  int // when changedSince last met it
}

// Cell is one thing that branches apply to, such as a variable or the working folder.
type Cell[T Abstract[T]] struct {
	cellHeader
	machine      *Machine
	initial, now *Set[T]
}

// NewCell returns a cell of one process.
func NewCell[T Abstract[T]](m *Machine, initial *Set[T]) *Cell[T] {
	return &Cell[T]{machine: m, initial: initial, now: initial}
}

// NewSharedCell returns a cell whose changes outlast [Machine.Isolate], as those of a file do.
func NewSharedCell[T Abstract[T]](m *Machine, initial *Set[T]) *Cell[T] {
	c := NewCell(m, initial)
	c.shared = true
	return c
}

// Get returns the values that are possible here.
func (c *Cell[T]) Get() *Set[T] { return c.now.on(c.machine.path) }

// Put replaces the values.
func (c *Cell[T]) Put(s *Set[T]) {
	c.machine.journal = append(c.machine.journal, change{c, c.now})
	c.now = s
}

// Set gives the cell one value.
func (c *Cell[T]) Set(v T) { c.Put(Only(v)) }

// Changed reports whether the cell may have been given a value.
func (c *Cell[T]) Changed() bool { return c.now != c.initial }

// Pick returns the value that the cell has in this trial.
func (c *Cell[T]) Pick() T {
	if t := c.machine.trial; t.Condition {
		t.read = append(t.read, change{c, c.now})
	}
	return Pick(c.machine, c.now)
}

func (c *Cell[T]) header() *cellHeader { return &c.cellHeader }
func (c *Cell[T]) current() version    { return c.now }
func (c *Cell[T]) restore(v version)   { c.now = v.(*Set[T]) }
func (c *Cell[T]) put(v version)       { c.Put(v.(*Set[T])) }

func (c *Cell[T]) forget(why value.Reason) { c.Set(c.now.Values[0].Top(c.now.Values, why)) }

func (c *Cell[T]) narrow(seen version) {
	to := seen.(*Set[T])
	if len(to.Values) == 1 && (len(c.now.unreached) > 0 || len(c.Get().Values) > 1) {
		c.Set(to.Values[0])
	}
}

// Saved returns the values on every path, for a later Put that may be on another.
func (c *Cell[T]) Saved() *Set[T] { return c.now }
