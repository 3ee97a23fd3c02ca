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
	// Coarse is for a command that may run others, so that trials multiply. It is set once that
	// has proved too costly, and from then on the command sees Top in the place of a choice.
	Coarse *bool
}

// trial steps through the combinations, depth first.
type trial struct {
	Trials
	choices []choice
	used    int // how many of them this trial has made
	why     value.Reason
	picked  []pick   // so that the command sees the same value each time that it reads a set
	read    []change // the cells that it has read, as they were then
}

type choice struct{ taken, of int }

type pick struct{ set, value any }

func combinations(choices []choice) int {
	n := 1
	for _, c := range choices {
		n *= c.of
	}
	return n
}

// Choose returns which of n ways this trial takes, or false if there are too many combinations.
func (m *Machine) Choose(n int, why value.Reason) (int, bool) {
	t := m.trial
	if n*combinations(t.choices[:t.used]) > maxCombinations || t.used == len(t.choices) && t.Coarse != nil && *t.Coarse {
		return 0, false
	}
	if t.used == len(t.choices) {
		t.choices = append(t.choices, choice{of: n})
	}
	t.why, t.used = cmp.Or(t.why, why), t.used+1
	return min(t.choices[t.used-1].taken, n-1), true
}

// TryUnreached returns true in one more trial, which is unreachable, of a command that is tried with such values.
func (m *Machine) TryUnreached() bool {
	if !m.trial.Unreached || m.Reach != Live || m.trial.used > 1 {
		return false
	}
	if way, _ := m.Choose(2, value.Reason{}); way == 1 {
		m.Reach = Unreachable
	}
	return m.Reach == Unreachable
}

// advance goes on to the next combination, if there is one.
func (t *trial) advance() bool {
	for i, c := range slices.Backward(t.choices) {
		if c.taken+1 < c.of {
			t.choices = append(t.choices[:i], choice{c.taken + 1, c.of})
			return true
		}
	}
	return false
}

// Pick returns the value that the cell has in this trial.
func (c *Cell[T]) Pick() T {
	t := c.machine.trial
	t.read = append(t.read, change{c, c.now})
	return Pick(c.machine, c.now)
}

// Pick returns the value of a set that this trial takes, and narrows the path to where it holds.
func Pick[T Abstract[T]](m *Machine, s *Set[T]) T {
	m.Spend(1)
	t := m.trial
	if len(s.Values) == 1 && (len(s.unreached) == 0 || !t.Unreached) {
		return s.Values[0]
	}
	if i := slices.IndexFunc(t.picked, func(p pick) bool { return p.set == s }); i >= 0 {
		return *t.picked[i].value.(*T)
	}
	possible := s.on(m.path)
	live, i := len(possible.Values), 0
	n := live
	if t.Unreached && m.Reach == Live && (n+len(s.unreached))<<t.used <= maxUnreached*2 {
		n += len(s.unreached)
	}
	if n > 1 {
		var chosen bool
		if i, chosen = m.Choose(n, s.Why); !chosen && live > 1 {
			return s.Values[0].Top(possible.Values, s.Why)
		}
	}
	var v *T
	if i < live {
		v, m.path = &possible.Values[i], m.path.and(possible.guard(i))
	} else {
		v, m.Reach = &s.unreached[i-live], Unreachable
	}
	t.picked = append(t.picked, pick{s, v})
	return *v
}

// Assume goes on from the trial of a condition to one of its outcomes. If the trial may have that outcome, each
// cell that it has read keeps the value that it saw, and no unreached one, which the condition may be there to keep
// out. If not, the way is unreachable unless those cells were different, so they become unknown.
func (m *Machine) Assume(possible bool, why value.Reason) {
	for _, c := range m.trial.read {
		if c.cell.current() == c.set {
			c.cell.refine(possible, why)
		}
	}
}

func (c *Cell[T]) refine(possible bool, why value.Reason) {
	picked := slices.ContainsFunc(c.machine.trial.picked, func(p pick) bool { return p.set == c.now })
	switch {
	case !possible:
		c.Set(c.now.Values[0].Top(c.now.Values, why))
	case (picked || len(c.now.Values) == 1) && (len(c.now.unreached) > 0 || len(c.Get().Values) > 1):
		c.Set(Pick(c.machine, c.now))
	}
}

// Try runs command once for each combination. After each trial it calls done, which learns whether that
// was the only one, and must otherwise go back to the state before it. Try returns what picks among them.
func (m *Machine) Try(how Trials, command func(), done func(only bool)) value.Reason {
	outer, taint := m.trial, m.Taint
	defer func() { m.trial, m.Taint = outer, taint }()
	t, start, logged, steps := &trial{Trials: how}, m.Fork(), m.Log.Mark(), m.Steps
	run := func() {
		m.trial, m.Taint, t.used, t.picked, t.read = t, Taint{}, 0, t.picked[:0], t.read[:0]
		command()
		taint = taint.With(m.Taint)
	}
	run()
	if how.Coarse != nil && m.tooCostly(m.Steps-steps, combinations(t.choices)) {
		start.Back()
		m.Log.Drop(logged)
		*how.Coarse, t.choices = true, nil
		run()
	}
	done(len(t.choices) == 0)
	if len(t.choices) > 0 {
		defer m.Repeat()()
		marks := []int{logged, m.Log.Mark()}
		for t.advance() {
			run()
			done(false)
			marks = append(marks, m.Log.Mark())
		}
		m.Log.Merge(marks, t.why)
	}
	return t.why
}

// tooCostly reports whether the other trials of a command are not worth their steps, given those of the first.
func (m *Machine) tooCostly(steps, trials int) bool {
	return trials > 1 && steps >= Parse && (steps*trials > allowance/2 || m.Tight() && steps*trials > allowance/100)
}

// Each runs command once for each combination, and joins the results.
func (m *Machine) Each(how Trials, command func()) {
	f, several := m.Fork(), false
	why := m.Try(how, command, func(only bool) {
		if !only {
			several = true
			f.Note()
			f.Back()
		}
	})
	if several {
		f.Join(why)
	}
}
