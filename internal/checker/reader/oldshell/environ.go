package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
)

// environ is the environment of a process: a chain of changes, each of one kind,
// on top of a shell's variables. Nil is the empty one.
type environ struct {
	parent  *environ
	depth   int    // of the chain
	shell   *shell // the exported variables of this shell, as they are now
	name    string
	v       *variable
	barrier *launcher.Barrier // nothing of parent gets through
	doubt   *string           // why any value of parent may have been changed
}

func (e *environ) with(name string, v *variable) *environ {
	return &environ{parent: e, name: name, v: v, depth: e.length() + 1}
}

// length is what a look-up may cost.
func (e *environ) length() int {
	if e == nil {
		return 0
	}
	return e.depth
}

func (e *environ) get(name string) *variable {
	for ; e != nil; e = e.parent {
		switch {
		case e.shell != nil:
			return exported(e.shell.get(name))
		case e.barrier != nil && e.barrier.Hidden != "" && e.parent.get(name).delivered():
			return &variable{values: slices.Concat(e.parent.get(name).values, outside.values), why: "may or may not pass " + e.barrier.Who + ": that " + e.barrier.Hidden}
		case e.barrier != nil:
			return outside
		case e.doubt != nil:
			return e.parent.get(name).doubted(e.doubt)
		case e.name == name:
			return e.v
		}
	}
	return outside
}

// doubted returns v with each value in doubt.
func (v *variable) doubted(why *string) *variable {
	if !v.delivered() {
		return v
	}
	out := &variable{values: slices.Clone(v.values), why: v.why, origin: v.origin}
	for i := range out.values {
		out.values[i].doubted = why
	}
	return out
}

// over returns v where that is set, and old where it is not.
func (v *variable) over(old *variable) *variable {
	absent := func(w value) bool { return !w.set }
	if !old.delivered() || !slices.ContainsFunc(v.values, absent) {
		return v
	}
	return &variable{values: slices.Concat(slices.DeleteFunc(slices.Clone(v.values), absent), old.values), why: v.why}
}

func exported(v *variable) *variable {
	if !v.delivered() {
		if slices.ContainsFunc(v.values, func(w value) bool { return w.outside }) {
			return outside
		}
		return unset
	}
	hidden := func(w value) bool { return w.set && !w.exported }
	if !slices.ContainsFunc(v.values, hidden) {
		return v
	}
	return &variable{values: append(slices.DeleteFunc(slices.Clone(v.values), hidden), value{}), why: v.why}
}

// lost finds where a variable that e lacks was left behind: at a barrier, or with
// a nil barrier in a shell that did not export it. The variable is nil if it was
// never set, or removed on purpose.
func (e *environ) lost(name string) (*variable, *launcher.Barrier) {
	for e != nil {
		switch {
		case e.shell != nil && e.shell.vars[name] != nil:
			return e.shell.vars[name], nil
		case e.shell != nil:
			e = e.shell.outer
			continue
		case e.barrier != nil && e.parent.get(name).delivered():
			return e.parent.get(name), e.barrier
		case e.name == name && e.v == unset:
			return nil, nil
		}
		e = e.parent
	}
	return nil, nil
}

// given returns the value of a launcher's NAME=value. If that only repeats the
// shell's own variable, it keeps the place where that was written.
func (s *shell) given(name string, t text, pos finding.Pos) value {
	v := scalar(t, pos)
	v.exported, v.traits, v.born = true, s.traits, s.tick()
	for _, own := range s.get(name).values {
		if len(t) > 0 && own.text().Equal(t) && own.text().Pos() == t.Pos() && own.pos != pos && s.relevant(name) {
			s.claim(name, pos)
			v.pos = own.pos
		}
	}
	s.noteAssignment(name, v)
	return v
}

// forwardUnknown is forward for a name that is not known, and so may be any of from's.
func (s *shell) forwardUnknown(env, from *environ, arg text, assigns bool) *environ {
	s.hand(arg, false)
	if start, _, _ := strings.Cut(arg.String(), hole); !job.MayStartSetting(start) {
		return env
	}
	if assigns || arg.String() == hole {
		s.note(arg.Pos(), "the name of a variable that is passed on here %s, so it is not checked", arg.Why())
	}
	s.spend(len(s.names))
	for _, name := range s.names {
		if v := from.get(name); v.delivered() && !env.get(name).delivered() {
			env = env.with(name, &variable{values: slices.Concat(v.values, outside.values), why: "may or may not be passed on: that " + arg.Why()})
		}
	}
	return env
}

// forward applies an option's NAME=value to env, or a bare NAME with its value
// in from.
func (s *shell) forward(env, from *environ, arg text) *environ {
	nameText, t, assigns := arg.Cut("=")
	name := nameText.String()
	switch {
	case nameText.Why() != "":
		return s.forwardUnknown(env, from, arg, assigns)
	case assigns:
		return env.with(name, only(s.given(name, t, arg.Pos())))
	case syntax.ValidName(name):
		if v := from.get(name); v.delivered() {
			s.claim(name, arg.Pos())
			return env.with(name, v.over(env.get(name)))
		}
		if _, b := from.lost(name); b != nil {
			s.askedPast[job.Claim{Name: name, Pos: b.Pos}] = true
		}
		s.checkName(name, arg.Pos())
	}
	return env
}
