// Package state is the abstract store of the shell's interpreter. It knows nothing of shells.
//
// A [Cell] holds the [Set] of values that one thing may have. A [Machine] journals the changes to its
// cells, so that a [Fork] can try one way after another and join them, at a cost that depends on the
// ways alone. [Machine.Each] runs a command once for each combination of the values that it reads,
// and [Machine.Fixpoint] runs the body of a loop until it stands for any number of rounds.
package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/budget"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Reach says whether control gets to the code in hand.
type Reach int8

// The reaches, from the best.
const (
	Live Reach = iota
	// Unreachable code is not reached in this run. Its values are checked, since a run
	// with other variables may reach it, but it launches nothing.
	Unreachable
	Ended // after exit, return, break or continue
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

// Taint passes from the values that a command reads to those that it assigns.
type Taint struct {
	// Default means that a default had a part in it, which a user may override.
	Default bool
	// Doubt is the unread code that may have changed it, or nil.
	Doubt *value.Reason
}

// With returns the taint of what is made from both.
func (t Taint) With(u Taint) Taint {
	t.Default = t.Default || u.Default
	if t.Doubt == nil {
		t.Doubt = u.Doubt
	}
	return t
}

// Log is a list of results, outside the cells, that commands append to.
type Log interface {
	// Mark returns its length.
	Mark() int
	// Drop takes back what follows a mark.
	Drop(mark int)
	// Merge makes one list of the results of several trials. Trial i appended from marks[i] to marks[i+1].
	Merge(marks []int, why value.Reason)
}

// Machine is the point that the interpreter has come to.
type Machine struct {
	*budget.Budget
	Log    Log
	Reach  Reach
	Status Truth
	// Taint is that of the values which the command in hand has read.
	Taint Taint

	path    guard // the path condition
	journal []change
	trial   *trial
	clock   int
}

// NewMachine returns one at the start of a script. The caller sets its Log.
func NewMachine(b *budget.Budget) *Machine { return &Machine{Budget: b, trial: &trial{}} }

// Tick returns a number that is greater than each before it.
func (m *Machine) Tick() int {
	m.clock++
	return m.clock
}

type change struct {
	cell cell
	old  version
}

// Mark returns the present point of the journal.
func (m *Machine) Mark() int { return len(m.journal) }

func (m *Machine) rewind(mark int) {
	for _, c := range slices.Backward(m.journal[mark:]) {
		c.cell.restore(c.old)
	}
	clear(m.journal[mark:])
	m.journal = m.journal[:mark]
}

// Compact drops the changes after from whose cells had already changed since start, so that
// a long list of statements keeps one old value for each cell. No fork after start may be in use.
func (m *Machine) Compact(start, from int) {
	kept := from
	for _, c := range m.journal[from:] {
		if i := c.cell.header().logged; i >= start && i < kept && m.journal[i].cell == c.cell {
			continue
		}
		c.cell.header().logged, m.journal[kept] = kept, c
		kept++
	}
	clear(m.journal[kept:])
	m.journal = m.journal[:kept]
}

// changedSince returns the first change of each cell after a mark, in order.
func (m *Machine) changedSince(mark int) []change {
	m.Spend(len(m.journal) - mark)
	var firsts []change
	visit := m.Tick()
	for _, c := range m.journal[mark:] {
		if h := c.cell.header(); h.visit != visit {
			h.visit, firsts = visit, append(firsts, c)
		}
	}
	return firsts
}

// Isolate runs body as a process of its own: only its status and its changes to shared cells last.
func (m *Machine) Isolate(body func()) {
	start, taint := m.Fork(), m.Taint
	body()
	var lasting []change
	for _, c := range m.changedSince(start.mark) {
		if c.cell.header().shared {
			lasting = append(lasting, change{c.cell, c.cell.current()})
		}
	}
	start.Back()
	for _, c := range lasting {
		c.cell.put(c.old)
	}
	m.Taint = taint
}
