package shell

import (
	"fmt"
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// sides gathers the states in which a condition holds, and those in which it fails.
type sides struct {
	holds, fails *fork
	soft         *bool // a default had a part in deciding it
}

func (s *shell) sides() sides { return sides{s.fork(), s.fork(), new(bool)} }

func (d sides) swapped() sides { return sides{d.fails, d.holds, d.soft} }

func (s *shell) branchAt(n syntax.Node) string {
	return fmt.Sprintf("depends on the branch at %s", s.at(n).From(s.mainPos()))
}

// test runs a condition and adds its outcomes to d. The state after it is of no use.
func (s *shell) test(st *syntax.Stmt, d sides) {
	if st.Negated {
		d = d.swapped()
	}
	c, trial := s.simple(st)
	chain, _ := st.Cmd.(*syntax.BinaryCmd)
	if st.Background || c == nil && (chain == nil || chain.Op != syntax.AndStmt && chain.Op != syntax.OrStmt) {
		if s.statement(st); st.Negated {
			s.status = -s.status
		}
		s.sort(d, nil, st)
		return
	}
	end, runs := s.begin(st)
	if !runs {
		return
	}
	defer end()
	if c != nil {
		s.testEach(c, trial, d, st)
		return
	}
	s.testChain(chain, d)
}

func (s *shell) testChain(chain *syntax.BinaryCmd, d sides) {
	between := s.fork()
	if chain.Op == syntax.AndStmt {
		s.test(chain.X, sides{between, d.fails, d.soft})
	} else {
		s.test(chain.X, sides{d.holds, between, d.soft})
	}
	between.back()
	between.join(s.branchAt(chain))
	s.test(chain.Y, d)
}

func (s *shell) testEach(c *chooser, trial func(), d sides, at syntax.Node) {
	c.tested = map[string]tested{}
	start := s.fork()
	s.trials(c, trial, func(bool) {
		*d.soft = *d.soft || s.soft
		s.sort(d, c.tested, at)
		start.back()
	})
}

// sort notes the present state on the side that its status picks. There, each
// variable that the condition looked at has the value that it saw, so a guard
// narrows it. The other side is not reached unless those variables were different.
func (s *shell) sort(d sides, looked map[string]tested, at syntax.Node) {
	status, start := s.status, s.fork()
	for _, side := range [...]struct {
		*fork
		status truth
	}{{d.holds, yes}, {d.fails, no}} {
		possible := status != -side.status
		if !possible {
			s.reach = max(s.reach, dry)
		}
		if s.reach > side.best {
			start.back()
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(looked)) {
			switch t := looked[name]; {
			case s.get(name) != t.v: // the condition has assigned it
			case !possible:
				s.put(name, only(t.taken.forgotten("depends on what $"+name+" is set to", s.at(at))))
			case (len(t.v.values) > 1 || t.v.unreached != nil) && slices.ContainsFunc(t.v.values, t.taken.equal):
				s.put(name, only(t.taken))
			}
		}
		s.status = side.status
		side.note()
		start.back()
	}
}

// branch runs onYes and onNo from the sides of a condition, and joins them.
func (s *shell) branch(at syntax.Node, test func(sides), onYes, onNo func()) {
	end, d, why := s.fork(), s.sides(), s.branchAt(at)
	test(d)
	end.back()
	first, second := d.holds, d.fails
	if second.best < first.best {
		first, second, onYes, onNo = second, first, onNo, onYes
	}
	exits, launches := s.exits, len(s.launches)
	first.join(why)
	onYes()
	// A script that only stops unless a variable is set is meant to be run with it.
	if s.reach == dead && s.exits > exits && *d.soft && second.best == dry && !slices.ContainsFunc(s.launches[launches:], isSure) {
		second.best = end.entry
	}
	end.next()
	second.join(why)
	onNo()
	end.next()
	end.join(why)
}

func (s *shell) andOr(c *syntax.BinaryCmd) {
	run, skip := func() { s.statement(c.Y) }, func() {}
	if c.Op == syntax.OrStmt {
		run, skip = skip, run
	}
	s.branch(c, func(d sides) { s.test(c.X, d) }, run, skip)
}

func (s *shell) ifClause(c *syntax.IfClause) {
	switch {
	case c == nil:
		s.status = yes
	case len(c.Cond) == 0: // an else
		s.statements(c.Then)
	default:
		last := len(c.Cond) - 1
		s.statements(c.Cond[:last])
		s.branch(c, func(d sides) { s.test(c.Cond[last], d) }, func() { s.statements(c.Then) }, func() { s.ifClause(c.Else) })
	}
}

func (s *shell) caseClause(c *syntax.CaseClause) {
	end, why := s.fork(), s.branchAt(c)
	resumed := false // so the word may have changed since bash expanded it
	for i, item := range c.Items {
		if s.reach == dead {
			break
		}
		d := s.sides()
		s.testEach(&chooser{}, func() {
			if s.status = maybe; !resumed {
				s.decide(s.matchesAny(c.Word, item.Patterns))
			}
		}, d, item)
		d.holds.join(why)
		s.caseBodies(c.Items[i:])
		if item.Op == syntax.Resume { // the next patterns are tried too
			d.fails.note()
			resumed = true
		} else {
			end.note()
		}
		d.fails.back()
		d.fails.join(why)
	}
	s.status = yes
	end.next()
	end.join(why)
}

func (s *shell) matchesAny(word *syntax.Word, patterns []*syntax.Word) truth {
	subject, match := s.string(word, bare), no
	for _, pattern := range patterns {
		if pattern.Lit() == "*" {
			s.doubted = nil
		}
		match = max(match, s.matches(subject, pattern))
	}
	return match
}

// caseBodies runs the first item, and those that ;& leads on to.
func (s *shell) caseBodies(items []*syntax.CaseItem) {
	for _, item := range items {
		if s.statements(item.Stmts); item.Op != syntax.Fallthrough {
			return
		}
	}
}
