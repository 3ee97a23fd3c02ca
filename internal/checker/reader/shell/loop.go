package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// frame is a place that break, continue or return goes to.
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
	if len(f.live) > 0 {
		f.next()
		f.join(why)
	}
}

func (s *shell) jump(kind string, levels int) {
	for _, f := range slices.Backward(s.frames) {
		if f.kind == kind {
			if levels--; levels <= 0 {
				f.note()
				s.dead = true
				return
			}
		}
		if f.kind == "return" {
			return
		}
	}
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
		s.each(func() { s.forWords(c, head) })
	}
}

func (s *shell) forWords(c *syntax.ForClause, head *syntax.WordIter) {
	items := s.fields(head.Items...)
	if !head.InPos.IsValid() {
		if items = s.pick(arguments).items; s.pick(arguments).outside {
			items = []text{unknown("depends on the argument $@", s.at(c))}
		}
	}
	for i, item := range items {
		if strings.ContainsAny(item.String(), "*?") {
			items[i] = unknown("depends on which files exist", s.at(c))
		}
	}
	soft := s.soft
	take := func(item text) {
		s.soft = soft
		s.assign(head.Name.Value, scalar(item, s.at(c)))
	}
	if c.Select || len(items) > maxUnrolled || s.weary() || !(value{items: items}).counted() {
		s.within("break", s.branchAt(c), func() {
			s.anyNumberOfTimes(c, func() {
				f := s.fork()
				for _, item := range items {
					take(item)
					f.next()
				}
				f.next()
				f.join(s.branchAt(c))
				s.iteration(c, c.Do)
			})
		})
		return
	}
	s.within("break", s.branchAt(c), func() {
		for _, item := range items {
			if !s.dead {
				take(item)
				s.iteration(c, c.Do)
			}
		}
	})
}

func (s *shell) iteration(loop syntax.Node, body []*syntax.Stmt) {
	s.within("continue", s.branchAt(loop), func() { s.statements(body) })
}

// loop follows a loop for as long as its condition is known.
func (s *shell) loop(c syntax.Node, body []*syntax.Stmt, condition, after func()) {
	round := func() {
		if s.iteration(c, body); !s.dead {
			after()
		}
	}
	s.within("break", s.branchAt(c), func() {
		exits := s.frames[len(s.frames)-1].fork
		for n := 0; ; n++ {
			if condition(); s.dead || s.status == no {
				return
			}
			if s.status == maybe || n == maxUnrolled || s.weary() || len(exits.live) > 0 {
				break
			}
			if round(); s.dead {
				return
			}
		}
		s.anyNumberOfTimes(c, func() {
			if round(); !s.dead {
				condition()
			}
		})
	})
}

// anyNumberOfTimes leaves unresolved whatever body changes. It runs body again
// while that reaches more variables, since one change may feed another.
func (s *shell) anyNumberOfTimes(loop syntax.Node, body func()) {
	start, first := len(s.journal), len(s.launches)
	for known := 0; ; {
		s.launches = s.launches[:first] // this pass covers the one before
		s.status = maybe
		s.either(loop, body, func() {})
		changed := map[string]bool{}
		for _, c := range s.journal[start:] {
			changed[c.name] = true
		}
		reach := len(changed)
		for name := range changed {
			if len(s.get(name).values) > 1 {
				reach++
			}
		}
		if s.spend(len(s.journal) - start); reach <= known {
			return
		}
		known = reach
	}
}
