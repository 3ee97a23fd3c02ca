package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Truth is an exit status, as far as it is known. Negation is not, min is and, and max is or.
type Truth int8

// The truths.
const (
	No Truth = iota - 1
	Maybe
	Yes
)

// TruthOf returns Yes or No.
func TruthOf(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

var statuses = [...]*Set[Exact[Truth]]{Only(Exact[Truth]{No}), Only(Exact[Truth]{Maybe}), Only(Exact[Truth]{Yes})}

// SetStatus sets the exit status. That is a cell like any other, so it keeps the company of the values that led to it.
func (m *Machine) SetStatus(t Truth) { m.status.Put(statuses[t+1]) }

// Negate is the ! before a command.
func (m *Machine) Negate() {
	m.status.Put(m.status.now.Map(func(t Exact[Truth]) Exact[Truth] { return Exact[Truth]{-t.Is} }))
}

// May reports whether the status may be t.
func (m *Machine) May(t Truth) bool {
	return m.status.Get().Any(func(status Exact[Truth]) bool { return status.Is != -t })
}

// Decide is SetStatus for a test. One of a value that unread code may have changed goes both ways. Each cell that
// the test has read keeps the value that it saw, and no unreached one, which the test may be there to keep out.
func (m *Machine) Decide(t Truth) {
	if m.Taint.Doubt != nil {
		t = Maybe
	}
	m.SetStatus(t)
	m.MayTest()
	for _, c := range m.trial.read {
		if c.cell.current() == c.set {
			c.cell.narrow()
		}
	}
}

// MayTest says that the status may depend on the cells which this trial has read, as it does on a function's arguments.
func (m *Machine) MayTest() {
	for _, c := range m.trial.read {
		if c.cell.current() == c.set {
			m.tested = append(m.tested, c.cell)
		}
	}
}

func (c *Cell[T]) narrow() {
	if len(c.now.unreached) > 0 || len(c.Get().Values) > 1 {
		c.Set(Pick(c.machine, c.now))
	}
}

// Test runs a condition, and returns a function that goes on from it with one status. If the condition cannot have
// that status, the way is unreachable unless the cells that were tested are different, so there they are unknown.
func (m *Machine) Test(why value.Reason, condition func()) (assume func(Truth)) {
	outer := m.tested
	m.tested = nil
	condition()
	tested := m.tested
	if len(outer)+len(tested) <= maxValues { // a condition within another counts for both
		m.tested = slices.Concat(outer, tested)
	}
	return func(t Truth) {
		var path guard
		all, possible := m.status.Get(), false
		for i, status := range all.Values {
			if g := m.path.and(all.guard(i)); status.Is != -t && possible {
				path = path.or(g)
			} else if status.Is != -t {
				path, possible = g, true
			}
		}
		if m.SetStatus(t); possible {
			m.path = path
			return
		}
		m.Reach = max(m.Reach, Unreachable)
		for _, c := range tested {
			c.forget(why)
		}
	}
}

func (c *Cell[T]) forget(why value.Reason) { c.Set(c.now.Values[0].Top(c.now.Values, why)) }
