package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// environ is the environment of a process: a chain of changes, each of one kind,
// on top of a shell's variables. Nil is the empty one.
type environ struct {
	parent  *environ
	shell   *shell // the exported variables of this shell, as they are now
	name    string
	v       *variable
	barrier *barrier // nothing of parent gets through
}

// barrier is a launcher that does not pass its environment on.
type barrier struct {
	who    string // "docker run"
	pos    finding.Pos
	reason string // follows who: "passes on only what is named"
	fix    string // has NAME for the name
	hidden string // why it may have options that were not seen
}

func (e *environ) with(name string, v *variable) *environ {
	return &environ{parent: e, name: name, v: v}
}

func (e *environ) behind(b barrier) *environ { return &environ{parent: e, barrier: &b} }

func (e *environ) get(name string) *variable {
	for ; e != nil; e = e.parent {
		switch {
		case e.shell != nil:
			return exported(e.shell.get(name))
		case e.barrier != nil && e.barrier.hidden != "" && e.parent.get(name).delivered():
			return &variable{values: slices.Concat(e.parent.get(name).values, outside.values), why: "may or may not pass " + e.barrier.who + ": that " + e.barrier.hidden}
		case e.barrier != nil:
			return outside
		case e.name == name:
			return e.v
		}
	}
	return outside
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
func (e *environ) lost(name string) (*variable, *barrier) {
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
		if len(t) > 0 && own.text().equal(t) && own.text().pos() == t.pos() && own.pos != pos && s.relevant(name) {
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
		s.note(arg.pos(), "the name of a variable that is passed on here %s, so it is not checked", arg.why())
	}
	s.spend(len(s.names))
	for _, name := range s.names {
		if v := from.get(name); v.delivered() && !env.get(name).delivered() {
			env = env.with(name, &variable{values: slices.Concat(v.values, outside.values), why: "may or may not be passed on: that " + arg.why()})
		}
	}
	return env
}

// forward applies an option's NAME=value to env, or a bare NAME with its value
// in from.
func (s *shell) forward(env, from *environ, arg text) *environ {
	nameText, t, assigns := arg.cut("=")
	name := nameText.String()
	switch prefix, pattern := strings.CutSuffix(name, "*"); {
	case nameText.why() != "":
		return s.forwardUnknown(env, from, arg, assigns)
	case assigns:
		return env.with(name, only(s.given(name, t, arg.pos())))
	case pattern:
		for _, known := range s.names {
			if strings.HasPrefix(known, prefix) {
				env = env.with(known, from.get(known))
			}
		}
	case syntax.ValidName(name):
		if v := from.get(name); v.delivered() {
			s.claim(name, arg.pos())
			return env.with(name, v)
		}
		s.checkName(name, arg.pos())
	}
	return env
}
