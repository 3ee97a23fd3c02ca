package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Truth is an exit status, as far as it is known. Negation is not, min is and, and max is or.
type Truth int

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

// statuses holds the set of each truth, from No.
var statuses = [...]*Set{Only(Binding{Number: int(No)}), Only(Binding{Number: int(Maybe)}), Only(Binding{Number: int(Yes)})}

// SetStatus sets the exit status. It is a cell, so a later test of it also selects the values that the same arm set.
func (m *Machine) SetStatus(t Truth) { m.status.Put(statuses[t-No]) }

// Negate is the ! before a command.
func (m *Machine) Negate() {
	m.status.Put(m.status.now.Map(func(b *Binding) { b.Number = -b.Number }))
}

// May reports whether the status may be t.
func (m *Machine) May(t Truth) bool {
	return m.status.Get().Any(func(b Binding) bool { return Truth(b.Number) != -t })
}

// Decide sets the status of a test, or Maybe if unread code may have changed an operand. Each variable that the
// test read is narrowed to its value in this trial, without those from unreachable code, which the test may stop.
func (m *Machine) Decide(t Truth) {
	if m.Taint.Doubt != nil {
		t = Maybe
	}
	m.SetStatus(t)
	for _, c := range m.trial.read {
		if len(c.now.unreached) > 0 || len(c.now.Values) > 1 {
			c.Set(m.Pick(c.now))
		}
	}
}

// Test runs a condition, and returns a function that goes on as if it had some status. If it cannot have
// that one, the arm is unreachable, and the variables that the condition read are unknown in it.
func (m *Machine) Test(why value.Reason, condition func()) (assume func(Truth)) {
	outer := m.tested
	m.tested = nil
	condition()
	tested := m.tested
	if len(outer)+len(tested) <= maxValues { // a condition within another counts for both
		m.tested = slices.Concat(outer, tested)
	}
	return func(t Truth) {
		if m.May(t) {
			leading := m.status.Get().Without(func(b Binding) bool { return Truth(b.Number) == -t }).Values // t or Maybe
			m.path = m.path.and(leading[0].guard.or(leading[len(leading)-1].guard))
		} else {
			m.Reach = max(m.Reach, Unreachable)
			for _, c := range tested {
				c.Set(Top(c.now.Values, why))
			}
		}
		m.SetStatus(t)
	}
}
