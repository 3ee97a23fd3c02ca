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

// Choose returns which of n ways this trial takes, or false if there are too many combinations.
func (m *Machine) Choose(n int, why value.Reason) (int, bool) {
	t, combinations := m.trial, n
	for _, made := range t.choices[:t.used] {
		combinations *= made.of
	}
	if combinations > maxCombinations || t.used == len(t.choices) && !t.Exact && m.Tight() {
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
			i = -1
		}
	}
	var v *T
	switch {
	case i < 0:
		v = new(s.Values[0].Top(possible.Values, s.Why))
	case i < live:
		v, m.path = &possible.Values[i], m.path.and(possible.guard(i))
	default:
		v, m.Reach = &s.unreached[i-live], Unreachable
	}
	t.picked = append(t.picked, pick{s, v})
	return *v
}

// Each runs command once for each combination, and joins the results.
func (m *Machine) Each(how Trials, command func()) {
	outer, taint := m.trial, m.Taint
	defer func() { m.trial, m.Taint = outer, taint }()
	t, f, marks, began := &trial{Trials: how}, m.Fork(), []int{m.Log.Mark()}, m.Steps
	for {
		m.trial, m.Taint = t, Taint{}
		command()
		if taint = taint.With(m.Taint); len(t.choices) == 0 && len(marks) == 1 {
			return
		}
		f.Note()
		f.Back()
		if marks = append(marks, m.Log.Mark()); len(marks) == 2 {
			defer m.Repeat(began)()
		}
		if t.used, t.picked, t.read = 0, t.picked[:0], t.read[:0]; !t.advance() {
			break
		}
		if !t.Exact && m.Tight() { // one more trial stands for the rest
			t.choices = nil
		}
	}
	m.Log.Merge(marks, t.why)
	f.Join(t.why)
}
