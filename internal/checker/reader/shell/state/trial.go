package state

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/budget"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxCombinations = 64 // of values, for one command

// Trials says how a command is tried. A trial is one run of it, with one value of each set that it reads.
type Trials struct {
	// Unreached means that it is also tried, as unreachable code, with the values that such code assigned.
	Unreached bool
	// Condition means that [Machine.ForgetRead] may follow a trial.
	Condition bool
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
	// picked makes the command see the same value each time that it reads a set.
	picked []pick
	read   []change // the cells that a condition has read
}

type choice struct{ taken, n int }

type pick struct{ from, only version }

// Choose returns which of n ways this trial takes, or false if there are too many combinations.
func (m *Machine) Choose(n int, why value.Reason) (int, bool) {
	t := m.trial
	combinations := n
	for _, made := range t.choices[:t.used] {
		combinations *= made.n
	}
	if combinations > maxCombinations || t.Coarse != nil && *t.Coarse && t.used == len(t.choices) {
		return 0, false
	}
	if t.used == len(t.choices) {
		t.choices = append(t.choices, choice{n: n})
	}
	if t.why == (value.Reason{}) {
		t.why = why
	}
	t.used++
	return min(t.choices[t.used-1].taken, n-1), true
}

func (t *trial) advance() bool {
	t.used, t.picked, t.read = 0, nil, nil
	for len(t.choices) > 0 {
		last := &t.choices[len(t.choices)-1]
		last.taken++
		if last.taken < last.n {
			return true
		}
		t.choices = t.choices[:len(t.choices)-1]
	}
	return false
}

// Pick returns the value of a set that this trial takes, and narrows the path to where it holds.
func Pick[T Abstract[T]](m *Machine, s *Set[T]) T {
	m.Spend(1)
	t := m.trial
	if len(s.Values) == 1 && (len(s.unreached) == 0 || !t.Unreached) {
		return s.Values[0]
	}
	for _, made := range t.picked {
		if made.from == version(s) {
			return made.only.(*Set[T]).Values[0]
		}
	}
	possible := s.on(m.path)
	n, i := len(possible.Values), 0
	if t.Unreached && m.Reach == Live && (n+len(s.unreached))<<t.used <= maxUnreached*2 {
		n += len(s.unreached)
	}
	if n > 1 {
		var chosen bool
		i, chosen = m.Choose(n, s.Why)
		if !chosen && len(possible.Values) > 1 {
			return s.Values[0].Top(possible.Values, s.Why)
		}
	}
	var v T
	if i < len(possible.Values) {
		v, m.path = possible.Values[i], m.path.and(possible.guard(i))
	} else {
		v, m.Reach = s.unreached[i-len(possible.Values)], Unreachable
	}
	t.picked = append(t.picked, pick{s, Only(v)})
	return v
}

// ForgetRead gives Top to each cell that the trial of a condition has read, and not assigned.
func (m *Machine) ForgetRead(why value.Reason) {
	for _, c := range m.trial.read {
		if c.cell.current() == c.old {
			c.cell.forget(why)
		}
	}
}

// Try runs command once for each combination. After each trial it calls done, which learns whether that
// was the only one, and must otherwise go back to the state before it. Try returns what picks among them.
func (m *Machine) Try(how Trials, command func(), done func(only bool)) value.Reason {
	outer, taint := m.trial, m.Taint
	defer func() { m.trial, m.Taint = outer, taint }()
	t, start, logged, spent := &trial{Trials: how}, *m.Fork(), m.Log.Mark(), m.Spent()
	run := func() {
		m.trial, m.Taint = t, Taint{}
		command()
	}
	run()
	if how.Coarse != nil && m.tooCostly(t, m.Spent()-spent) {
		start.Back()
		m.Log.Drop(logged)
		*how.Coarse, t = true, &trial{Trials: how}
		run()
	}
	done(len(t.choices) == 0)
	if !t.advance() {
		return t.why
	}
	defer m.Repeat()()
	marks := []int{logged, m.Log.Mark()}
	for more := true; more; more = t.advance() {
		run()
		done(false)
		marks = append(marks, m.Log.Mark())
	}
	m.Log.Merge(marks, t.why)
	return t.why
}

// tooCostly reports whether the other trials of a command are not worth their steps, given those of the first.
func (m *Machine) tooCostly(t *trial, steps int) bool {
	if len(t.choices) == 0 || steps < budget.Parse {
		return false
	}
	for _, made := range t.choices {
		steps *= made.n
	}
	return steps > budget.Allowance/2 || m.Tight() && steps > budget.Allowance/100
}

// Each runs command once for each combination, and joins the results.
func (m *Machine) Each(how Trials, command func()) {
	f, several := m.Fork(), false
	why := m.Try(how, command, func(only bool) {
		if !only {
			several = true
			f.Next()
		}
	})
	if several {
		f.Join(why)
	}
}

// NarrowRead leaves each cell that the trial of a condition has read with the value that it saw. That
// drops the unreached values too, since the condition may be there to keep them out.
func (m *Machine) NarrowRead() {
	for _, read := range m.trial.read {
		if read.cell.current() != read.old {
			continue
		}
		seen := read.old
		for _, made := range m.trial.picked {
			if made.from == read.old {
				seen = made.only
			}
		}
		read.cell.narrow(seen)
	}
}

// TryUnreached returns true in one more trial, which is unreachable, of a command that is tried with such values.
func (m *Machine) TryUnreached() bool {
	if !m.trial.Unreached || m.Reach != Live || m.trial.used > 1 {
		return false
	}
	if way, _ := m.Choose(2, value.Reason{}); way == 0 {
		return false
	}
	m.Reach = Unreachable
	return true
}

// Possible returns the values of a set that the path so far allows.
func Possible[T Abstract[T]](m *Machine, s *Set[T]) *Set[T] { return s.on(m.path) }
