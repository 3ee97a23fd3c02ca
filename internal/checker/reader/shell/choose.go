package shell

import (
	"cmp"
	"slices"
)

// chooser steps through the combinations of values that one command can see.
type chooser struct {
	path  []choice
	depth int // how much of path this trial has used
	why   string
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
	if combinations > maxCombinations {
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
	for len(c.path) > 0 {
		last := &c.path[len(c.path)-1]
		if last.taken++; last.taken < last.n {
			return true
		}
		c.path = c.path[:len(c.path)-1]
	}
	return false
}

// each runs command once for each combination, and joins the results.
func (s *shell) each(command func()) {
	defer func(outer *chooser, soft bool) { s.chooser, s.soft = outer, soft }(s.chooser, s.soft)
	c, f := &chooser{}, s.fork()
	starts := []int{len(s.launches)}
	for more := true; more; {
		s.chooser, s.soft = c, false
		command()
		if more = c.advance(); !more && len(starts) == 1 {
			return
		}
		f.next()
		starts = append(starts, len(s.launches))
	}
	f.join(c.why)
	s.mergeLaunches(starts, c.why)
}

// pick returns the value that a variable has in this trial.
func (s *shell) pick(name string) value {
	v := s.get(name)
	s.spend(1)
	if len(v.values) == 1 {
		s.soft = s.soft || v.values[0].soft
		return v.values[0]
	}
	key := choiceKey{origin: v.origin}
	if v.origin == nil {
		key.v = v
	}
	i, ok := s.choose(key, len(v.values), v.why)
	if !ok {
		last := v.values[len(v.values)-1]
		w := scalar(unknown(v.why, last.pos), last.pos)
		w.exported = slices.ContainsFunc(v.values, func(w value) bool { return w.exported })
		return w
	}
	s.soft = s.soft || v.values[i].soft
	return v.values[i]
}
