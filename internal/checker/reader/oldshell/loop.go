package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// frame is a place that break, continue, return or a subshell's exit goes to.
type frame struct {
	kind string
	*fork
}

// within runs body, and joins the jumps out of it with its normal end.
func (s *shell) within(kind, why string, body func()) {
	f := s.fork()
	s.frames = append(s.frames, frame{kind, f})
	body()
	s.frames = s.frames[:len(s.frames)-1]
	if len(f.ways) > 0 && f.best <= s.reach {
		f.next()
		f.join(why)
	}
}

// jump leaves so many frames of a kind, and reports whether there were as many.
func (s *shell) jump(kind string, levels int) bool {
	for _, f := range slices.Backward(s.frames) {
		if f.kind == kind {
			if levels--; levels <= 0 {
				f.note()
				s.reach = dead
				return true
			}
		}
		if f.kind == "return" && kind != "exit" {
			break
		}
	}
	return false
}

func (s *shell) exit() {
	if !s.jump("exit", 1) && s.reach == live {
		s.exits++
		s.spend(len(s.names))
		s.atExit = map[string]*variable{}
		for _, name := range s.names {
			s.atExit[name] = s.get(name)
		}
	}
	s.reach = dead
}

func (s *shell) forClause(c *syntax.ForClause) {
	switch head := c.Loop.(type) {
	case *syntax.CStyleLoop:
		s.each(func() { s.arithmetic(head.Init) })
		s.loop(c, c.Do, func() {
			if s.status = yes; head.Cond != nil {
				s.each(func() { s.decide(s.arithmetic(head.Cond).truth()) })
			}
		}, func() { s.each(func() { s.arithmetic(head.Post) }) })
	case *syntax.WordIter:
		s.eachOf(&chooser{at: c}, func() { s.forWords(c, head) })
	}
}

func (s *shell) forWords(c *syntax.ForClause, head *syntax.WordIter) {
	items := s.fields(head.Items...)
	if !head.InPos.IsValid() {
		args := s.pick(arguments)
		if items = slices.Clone(args.items); args.outside {
			items = []text{unknown("depends on the argument $@", s.at(c))}
		}
	}
	for i, item := range items {
		if strings.ContainsAny(item.String(), "*?") {
			s.hand(item, false)
			items[i] = unknown("depends on which files exist", s.at(c))
		}
	}
	t, entry, why := s.traits, s.reach, s.branchAt(c)
	take := func(item text) {
		s.traits = t
		s.assign(head.Name.Value, scalar(item, s.at(c)))
	}
	counted := !c.Select && (value{items: items}).counted()
	defer s.repeat()()
	s.within("break", why, func() {
		for ; counted && len(items) > 0 && len(items) <= maxUnrolled && !s.overAllowance(); items = items[1:] {
			take(items[0])
			if s.round(c, c.Do); s.reach > entry {
				return
			}
		}
		if len(items) == 0 {
			return
		}
		s.anyNumberOfTimes(c, counted, func() {
			f := s.fork()
			for _, item := range items {
				take(item)
				f.next()
			}
			f.join(why)
			s.round(c, c.Do)
		})
	})
}

func (s *shell) round(loop syntax.Node, body []*syntax.Stmt) {
	s.within("continue", s.branchAt(loop), func() { s.statements(body) })
}

// loop follows a loop for as long as its condition is known.
func (s *shell) loop(c syntax.Node, body []*syntax.Stmt, condition, after func()) {
	entry := s.reach
	round := func() bool {
		if s.round(c, body); s.reach == entry {
			after()
			condition()
		}
		return s.reach == entry
	}
	defer s.repeat()()
	s.within("break", s.branchAt(c), func() {
		breaks := s.frames[len(s.frames)-1].fork
		condition()
		for n := 0; s.status == yes && n < maxUnrolled && breaks.best > entry && !s.overAllowance(); n++ {
			if !round() {
				return
			}
		}
		if s.status != no && s.reach == entry {
			s.anyNumberOfTimes(c, false, func() { round() })
		}
	})
}

// anyNumberOfTimes runs the body of a loop once, for all its rounds: whatever it
// assigns may hold anything when it starts. It learns those names by running it.
func (s *shell) anyNumberOfTimes(loop syntax.Node, atLeastOnce bool, body func()) {
	if s.written[loop] == nil {
		s.written[loop] = map[string]value{}
	}
	written, why := s.written[loop], s.branchAt(loop)
	f, first := s.fork(), len(s.launches)
	for {
		s.spend(4 * len(written))
		for _, name := range slices.Sorted(maps.Keys(written)) {
			s.put(name, &variable{values: append(slices.Clone(s.get(name).values), written[name]), why: why})
		}
		mark := len(s.journal)
		if body(); s.reach > f.entry || !s.learn(written, mark, why) {
			break
		}
		f.back()
		s.launches = s.launches[:first] // the next pass covers this one
	}
	if f.next(); !atLeastOnce {
		f.next()
	}
	f.join(why)
}

// learn adds the names that have changed since a mark of the journal, and reports
// whether any was new.
func (s *shell) learn(written map[string]value, mark int, why string) bool {
	known, seen := len(written), map[string]bool{}
	s.spend(len(s.journal) - mark)
	for _, c := range s.journal[mark:] {
		before, now := c.old, s.get(c.name)
		if before == nil {
			before = s.outer.get(c.name)
		}
		if _, has := written[c.name]; !has && !seen[c.name] && !now.holdsOnly(before.values) {
			last := now.values[len(now.values)-1]
			last.exported, last.outside = now.delivered(), false
			written[c.name] = last.forgotten(why, last.pos)
		}
		seen[c.name] = true
	}
	return len(written) > known
}
