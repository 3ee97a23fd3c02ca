package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// chooser steps through the combinations of values that one command can see. Each
// run of the command is a trial.
type chooser struct {
	path  []choice
	depth int // how much of path this trial has used
	why   string
	// at is the command, if a trial may run other commands, so that trials multiply.
	at syntax.Node
	// tested is not nil for a condition, and holds what this trial has looked at.
	tested map[string]tested
	// unreached holds the variables with such values that a trial has used.
	unreached []string
}

type choice struct {
	key      choiceKey
	taken, n int
}

// choiceKey makes one command see the same value each time that it looks.
type choiceKey struct {
	origin *fork
	v      *variable
	offset uint // of an expansion that can go several ways by itself
}

type tested struct {
	v     *variable
	taken value
}

// choose returns which of n ways this trial takes, or false if there are too many
// combinations already.
func (s *shell) choose(key choiceKey, n int, why string) (int, bool) {
	c := s.chooser
	combinations := n
	for _, made := range c.path[:c.depth] {
		if made.key == key && made.n == n {
			return made.taken, true
		}
		combinations *= made.n
	}
	if combinations > maxCombinations || c.depth == len(c.path) && s.blunt[c.at] {
		return 0, false
	}
	if c.depth == len(c.path) {
		c.path = append(c.path, choice{key: key, n: n})
	}
	c.why = cmp.Or(c.why, why)
	c.depth++
	return min(c.path[c.depth-1].taken, n-1), true
}

func (c *chooser) advance() bool {
	c.depth = 0
	clear(c.tested)
	for len(c.path) > 0 {
		last := &c.path[len(c.path)-1]
		if last.taken++; last.taken < last.n {
			return true
		}
		c.path = c.path[:len(c.path)-1]
	}
	return false
}

// trials runs command once for each combination. After each, done gets to know
// whether it was the only one, and must go back to the state before it if not.
func (s *shell) trials(c *chooser, command func(), done func(only bool)) {
	defer func(outer *chooser, t traits) { s.chooser, s.traits = outer, t }(s.chooser, s.traits)
	first, work, start := len(s.launches), s.work, fork{shell: s, mark: len(s.journal), entry: s.reach}
	s.chooser, s.traits = c, traits{}
	command()
	if c.at != nil && s.tooCostly(c, s.work-work) { // start over, with each choice unknown
		start.back()
		s.blunt[c.at], s.launches, s.traits, c.path = true, s.launches[:first], traits{}, nil
		c.advance()
		command()
	}
	if done(len(c.path) == 0); !c.advance() {
		return
	}
	defer s.repeat()()
	starts := []int{first, len(s.launches)}
	for more := true; more; more = c.advance() {
		s.traits = traits{}
		command()
		done(false)
		starts = append(starts, len(s.launches))
	}
	s.mergeLaunches(starts, c.why)
}

// tooCostly reports whether the other trials of a command are not worth their work,
// given that of the first.
func (s *shell) tooCostly(c *chooser, work int) bool {
	if len(c.path) == 0 || work < parseCost {
		return false
	}
	for _, made := range c.path {
		work *= made.n
	}
	return work > allowance/4 || s.overAllowance() && work > allowance/100
}

// each runs a command for each combination, and joins the results.
func (s *shell) each(command func()) { s.eachOf(&chooser{}, command) }

func (s *shell) eachOf(c *chooser, command func()) {
	mark, entry := len(s.journal), s.reach
	var f *fork
	s.trials(c, command, func(only bool) {
		if !only {
			f = cmp.Or(f, &fork{shell: s, mark: mark, entry: entry, best: dead})
			f.next()
		}
	})
	if f != nil {
		f.join(c.why)
	}
}

// pick returns the value that a variable has in this trial.
func (s *shell) pick(name string) value {
	v := s.get(name)
	w := s.pickFrom(v, choiceKey{origin: v.origin})
	if name != arguments && !syntax.ValidName(name) {
		return w
	}
	s.soft, s.doubted = s.soft || w.soft, cmp.Or(s.doubted, s.doubtOf(w))
	if v.unreached != nil && !slices.Contains(s.chooser.unreached, name) {
		s.chooser.unreached = append(s.chooser.unreached, name)
	}
	if s.chooser.tested != nil {
		s.chooser.tested[name] = tested{v, w}
	}
	if w.set && s.relevance[name] {
		s.consumed[job.Claim{Name: name, Pos: w.pos}] = true
	}
	if w.reference {
		return w.forgotten("depends on the reference $"+name, w.pos)
	}
	return w
}

func (s *shell) pickFrom(v *variable, key choiceKey) value {
	if s.spend(1); len(v.values) == 1 {
		return v.values[0]
	}
	if key == (choiceKey{}) {
		key.v = v
	}
	if i, ok := s.choose(key, len(v.values), v.why); ok {
		return v.values[i]
	}
	s.handOver(v.values...)
	w := v.values[len(v.values)-1]
	w.exported = slices.ContainsFunc(v.values, func(w value) bool { return w.exported })
	return w.forgotten(v.why, w.pos)
}
