// Package state is the abstract store of the shell's interpreter.
//
// A [Cell] holds the [Set] of values that one thing may have. A [Machine] journals the changes to its
// cells, so that a [Fork] can try one way after another and join them, at a cost that depends on the
// ways alone. [Machine.Each] runs a command once for each combination of the values that it reads,
// and [Machine.Fixpoint] runs the body of a loop until it stands for any number of rounds.
package state

import (
	"cmp"
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Reach says whether control gets to the code in hand.
type Reach int8

// The reaches, from the best.
const (
	Live        Reach = iota
	Unreachable       // in this run; its values are checked, but it launches nothing
	Ended             // after exit, return, break or continue
)

// point is how control has come to the code in hand.
type point struct {
	Reach Reach
	// Unread is the last code that ran and was not read, if any. It may have changed each value that is older than unreadAt.
	Unread   *value.Reason
	unreadAt int
	path     guard // the path condition
}

// Log is a list of results, outside the cells, that commands append to. A mark is a length of it.
type Log interface {
	Mark() int
	Drop(mark int)
	// Merge makes one list of the results of several trials. Trial i appended from marks[i] to marks[i+1].
	Merge(marks []int, why value.Reason)
}

// Machine is the state of the interpreter. Past a limit it panics with a [*fact.Error].
type Machine struct {
	point
	Log   Log
	Taint Taint // of all that the command in hand has read
	Steps int

	status       *Cell
	tested       []*Cell // by the condition in hand
	journal      []change
	trial        *trial
	clock, depth int
	// budgetEnd is the step at which the outermost repetition has had its allowance, or 0 outside any.
	budgetEnd int
}

// The limits.
const (
	MaxNesting = 500        // of syntax, and of calls and launchers
	MaxSteps   = 10_000_000 // for a file; a step takes about 0.2 µs, and keeps up to 50 bytes
	Parse      = 200        // the steps for parsing a short string, or for looking for a file
	allowance  = 30_000     // the steps after which a repetition gives up precision
)

// NewMachine returns one for a file that has taken some steps. The caller sets its Log.
func NewMachine(steps int) *Machine {
	m := &Machine{Steps: steps, trial: &trial{}}
	m.status = m.Cell(statuses[Yes-No])
	m.status.Shared = true
	return m
}

// IsLive reports whether this run may get to the code in hand.
func (m *Machine) IsLive() bool { return m.Reach == Live }

// RunUnread records that code runs which is not read.
func (m *Machine) RunUnread(at value.Span) {
	m.Unread, m.unreadAt = new(value.UnreadCode.At(at)), m.Tick()
}

// Doubt taints a value that such code may have changed.
func (m *Machine) Doubt(b *Binding) {
	if b.Has(Defined) && b.Born < m.unreadAt {
		b.Doubt = cmp.Or(b.Doubt, m.Unread)
	}
}

// Limit returns the error for code that has more than n of something.
func Limit(n int, what string) *fact.Error {
	return &fact.Error{Reason: value.Reason{Cause: value.Limit, Subject: fmt.Sprint(n, " ", what)}}
}

// Spend counts steps.
func (m *Machine) Spend(steps int) {
	m.Steps += steps
	if m.Steps > MaxSteps {
		panic(Limit(MaxSteps, "steps"))
	}
}

// Nest counts one level, until the function that it returns is called.
func (m *Machine) Nest() func() {
	m.depth++
	if m.depth > MaxNesting {
		panic(Limit(MaxNesting, "levels"))
	}
	return func() { m.depth-- }
}

// IsDeep reports whether too few levels are left to enter another file.
func (m *Machine) IsDeep() bool { return m.depth > MaxNesting*4/5 }

// Repeat counts a loop or another repetition that began at some step, until the function that it returns is called.
func (m *Machine) Repeat(began int) func() {
	outer := m.budgetEnd
	m.budgetEnd = cmp.Or(outer, min(began+allowance, MaxSteps/2))
	return func() { m.budgetEnd = outer }
}

// OverBudget reports whether the outermost repetition has had its allowance, or the file half of its steps. Callers then widen.
func (m *Machine) OverBudget() bool { return m.Steps > cmp.Or(m.budgetEnd, MaxSteps/2) }

// Tick returns a number that is greater than each before it.
func (m *Machine) Tick() int {
	m.clock++
	return m.clock
}
