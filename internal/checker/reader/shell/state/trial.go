package state

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxCombinations = 64 // of values, for one command

// Trials says how a command is tried. A trial is one run of it, with one value of each set that it reads.
type Trials struct {
	// Unreached means that it is also tried, as unreachable code, with the values that such code assigned.
	Unreached bool
	// Exact means that it is tried with each value even when steps are tight. Others then see Top.
	Exact bool
}

// trial is one run of a command.
type trial struct {
	Trials
	plan   []choice // that its first choices follow
	made   []choice
	why    value.Reason
	picked []pick // so that the command sees the same value each time that it reads a set
	read   []*Cell
}

type choice struct{ taken, of int }

type pick struct {
	from *Set
	Binding
}

// Choose returns which of n ways this trial takes, or false if there are too many combinations.
func (m *Machine) Choose(n int, why value.Reason) (int, bool) {
	t, taken, combinations := m.trial, 0, n
	for _, c := range t.made {
		combinations *= c.of
	}
	switch {
	case n == 1:
		return 0, true
	case combinations > maxCombinations:
		return 0, false
	case len(t.made) < len(t.plan):
		taken = min(t.plan[len(t.made)].taken, n-1)
	case !t.Exact && m.OverBudget():
		return 0, false
	}
	t.why, t.made = cmp.Or(t.why, why), append(t.made, choice{taken, n})
	return taken, true
}

// next returns the plan of the next combination, depth first, or nil after the last.
func (t *trial) next() []choice {
	for i, c := range slices.Backward(t.made) {
		if c.taken+1 < c.of {
			return append(t.made[:i], choice{c.taken + 1, c.of})
		}
	}
	return nil
}

// mayBeUnreached reports whether there is room for a few more trials, as unreachable code.
func (m *Machine) mayBeUnreached(ways int) bool {
	return m.trial.Unreached && m.IsLive() && ways<<len(m.trial.made) <= maxUnreached*2
}

// TryUnreached returns true in one more trial, which is unreachable.
func (m *Machine) TryUnreached() bool {
	if m.mayBeUnreached(maxUnreached) {
		if way, _ := m.Choose(2, value.Reason{}); way == 1 {
			m.Reach = Unreachable
			return true
		}
	}
	return false
}

// Use returns the value that the cell has in this trial, for a command whose results depend on it.
func (c *Cell) Use() Binding {
	m, b := c.m, c.Pick()
	m.trial.read, m.tested = append(m.trial.read, c), append(m.tested, c)
	m.Doubt(&b)
	m.Taint.add(b.Taint)
	return b
}

// Pick returns the value that the cell has in this trial.
func (c *Cell) Pick() Binding { return c.m.Pick(c.now) }

// Pick returns the value of a set that this trial takes, and narrows the path to where it holds.
func (m *Machine) Pick(s *Set) Binding {
	m.Spend(1)
	for _, p := range m.trial.picked {
		if p.from == s {
			return p.Binding
		}
	}
	possible := m.Possible(s).Values
	all := possible
	if s.unreached != nil && m.mayBeUnreached(len(all)+len(s.unreached)) {
		all = slices.Concat(all, s.unreached)
	}
	i, chosen := m.Choose(len(all), s.Why)
	b := all[i]
	switch {
	case !chosen && len(possible) > 1:
		b = Top(possible, s.Why)
	case i < len(possible):
		m.path = m.path.and(b.guard)
	default:
		m.Reach = Unreachable
	}
	b.guard = nil
	if len(all) > 1 {
		m.trial.picked = append(m.trial.picked, pick{s, b})
	}
	return b
}

// Each runs command once for each combination, and joins the results.
func (m *Machine) Each(how Trials, command func()) {
	outer, taint := m.trial, m.Taint
	defer func() { m.trial, m.Taint = outer, taint }()
	t, f, marks, began := &trial{}, m.Fork(), []int{m.Log.Mark()}, m.Steps
	for plan := []choice(nil); ; f.Back() {
		*t = trial{Trials: how, plan: plan, why: t.why}
		m.trial, m.Taint = t, Taint{}
		command()
		taint.add(m.Taint)
		marks, plan = append(marks, m.Log.Mark()), t.next()
		if plan == nil {
			break
		}
		f.Note()
		if len(marks) == 2 {
			defer m.Repeat(began)()
		}
		if !how.Exact && m.OverBudget() { // one more trial stands for the rest
			plan = nil
		}
	}
	if len(marks) > 2 {
		m.Log.Merge(marks, t.why)
		f.Join(t.why)
	}
}
