package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Loop remembers which cells of a loop had to be widened, so that an inner loop finds that out only once.
type Loop struct{ widened []change }

type carrying struct {
	widen bool
	why   value.Reason
}

// Fixpoint runs the body of a loop so that it stands for one round or more.
//
// What one round leaves in a cell is carried to the start of the next, until a round leaves nothing new.
// A cell that still gets new values in the second round, as a counter does, is widened to Top.
func (m *Machine) Fixpoint(l *Loop, why value.Reason, body func()) {
	start, logged := m.Fork(), m.Log.Mark()
	carried := slices.Clone(l.widened)
	for round := 0; ; round++ {
		index := make(map[cell]int, len(carried))
		for i, c := range carried {
			m.Spend(4)
			index[c.cell] = i
			c.cell.admit(c.old, why)
		}
		mark := len(m.journal)
		body()
		if m.Reach > start.entry {
			return
		}
		how, stable := carrying{widen: round > 0 || m.Tight(), why: why}, true
		for _, c := range m.changedSince(mark) {
			i, known := index[c.cell]
			if !known {
				i, carried = len(carried), append(carried, change{cell: c.cell})
			}
			more, grew := c.cell.carry(carried[i].old, c.old, how)
			switch {
			case grew && how.widen:
				l.widened = append(l.widened, change{c.cell, more})
				fallthrough
			case grew:
				carried[i].old, stable = more, false
			case !known:
				carried = carried[:i]
			}
		}
		if stable {
			return
		}
		start.Back()
		m.Log.Drop(logged) // the next round covers this one
	}
}

// carry returns what the next round must start with, if the cell now holds more than it did before this one.
func (c *Cell[T]) carry(carried, before version, how carrying) (version, bool) {
	if s, ok := carried.(*Set[T]); ok && s.widened {
		return nil, false
	}
	old := before.(*Set[T])
	switch {
	case !c.now.Any(func(v T) bool { return !holds(old.Values, v) }):
		return nil, false
	case how.widen:
		return &Set[T]{Values: []T{c.now.Values[0].Top(c.now.Values, how.why)}, widened: true}, true
	}
	return &Set[T]{Values: c.now.Values}, true
}

// admit adds the values that earlier rounds may have left.
func (c *Cell[T]) admit(carried version, why value.Reason) {
	all, join, now := &Set[T]{Why: why}, c.machine.Tick(), c.Get()
	for i, v := range now.Values {
		all.add(v, now.guard(i).and(cameBy(join, i)))
	}
	for i, v := range carried.(*Set[T]).Values {
		all.add(v, cameBy(join, len(now.Values)+i))
	}
	c.Put(all.withUnreached(now.unreached))
}
