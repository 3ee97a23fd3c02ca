package environ

import (
	"maps"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Env is the environment of a process: some names of its own, and a rule for all others. So a launcher
// costs the same however many variables a script has. An Env never changes, and the zero Env is empty.
type Env struct {
	own  map[string]Entry
	rest func(name string) Entry
	Site
	// Open says why it may have variables that were not seen.
	Open value.Reason
	// Sealed means that it has nothing of what the caller of the script has exported.
	Sealed bool
	// Filtered means that it has passed a barrier since it was last respelled.
	Filtered bool
}

// Site is what an environment tells a launcher through variables that scripts do not name.
// A barrier drops it with the rest.
type Site struct {
	// Slurm means that it is that of a Slurm job. That has at least Nodes nodes,
	// with at most Slots tasks on one. Each is 0 if it is not known.
	Slurm        bool
	Nodes, Slots int
	// OtherScheduler means that it is that of a job of PBS, LSF, Grid Engine or Flux.
	OtherScheduler bool
}

// Barrier is something that does not pass its environment on.
type Barrier struct {
	fact.Barrier
	// Hidden says why it may have options that were not seen, and so may pass more.
	Hidden value.Reason
	Unless ledger.Unless
}

// Entry is what an environment has of a name.
type Entry struct {
	*Set
	// Lost holds the bindings that were left behind on the way, at the barrier By. It is nil if there are none.
	Lost *Set
	By   *Barrier
}

// Of returns the environment that another reader has worked out.
func Of(l *ledger.Ledger, vars []fact.Variable) Env {
	own := make(map[string]Entry, len(vars))
	for _, v := range vars {
		s := &Set{Why: v.Value.Why}
		for _, t := range v.Value.Texts {
			b := Export(t)
			if b.At = v.At; l.Follows(v.Name) {
				b.Attributes |= Followed
			}
			s.Values = append(s.Values, b)
		}
		if v.Value.MayBeUnset || !v.Value.IsSet() {
			s.Values = append(s.Values, outside.Values...)
		}
		own[v.Name] = Entry{Set: s}
	}
	return Env{rest: Env{own: own}.Find}
}

// Find returns the entry of a name.
func (e Env) Find(name string) Entry {
	if entry, isOwn := e.own[name]; isOwn {
		return entry
	}
	if e.rest == nil {
		return Entry{Set: outside}
	}
	return e.rest(name)
}

// Get returns all that a variable may be.
func (e Env) Get(name string) *Set { return e.Find(name).Set }

// Has reports whether a variable may be set.
func (e Env) Has(name string) bool { return e.Get(name).Any(IsDefined) }

// Use records that a tool which starts no launch has read the settings, so that they are not lost.
func (e Env) Use(l *ledger.Ledger) {
	for _, name := range l.Names() {
		for _, b := range e.Get(name).Values {
			if b.Has(Defined) {
				l.Note(name, b.At, ledger.Used)
			}
		}
	}
}

// Size is what a change costs.
func (e Env) Size() int { return len(e.own) }

// Merge applies the changes to single names that other has had last.
func (e Env) Merge(other Env) Env {
	own := make(map[string]Entry, len(e.own)+len(other.own))
	maps.Copy(own, e.own)
	maps.Copy(own, other.own)
	e.own = own
	return e
}

func (e Env) put(name string, entry Entry) Env {
	return e.Merge(Env{own: map[string]Entry{name: entry}})
}

// through returns e with a rule applied to each entry.
func (e Env) through(rule func(name string, entry Entry) Entry) Env {
	before := e
	e.own, e.rest = nil, func(name string) Entry { return rule(name, before.Find(name)) }
	return e
}

// With returns e with other bindings for a name.
func (e Env) With(name string, s *Set) Env { return e.put(name, Entry{Set: s}) }

// Without returns e with a name removed on purpose.
func (e Env) Without(name string) Env { return e.With(name, unset) }

// Copy gives a name the value that source has in from, where it has one.
func (e Env) Copy(name string, from Env, source string) Env {
	s, isAbsent := from.Get(source), func(b Binding) bool { return !b.Has(Defined) }
	switch {
	case !s.Any(IsDefined):
		return e
	case s.Any(isAbsent) && e.Has(name):
		s = s.Or(e.Get(name), s.Why, isAbsent)
	}
	return e.With(name, s)
}

// Ask is Copy for an option that names a variable. One that an earlier barrier has dropped was meant for the job.
func (e Env) Ask(name string, from Env) Env {
	asked := from.Find(name)
	e.Sealed = e.Sealed && !asked.Any(isOutside)
	if asked.Any(IsDefined) || asked.Lost == nil || e.Has(name) {
		return e.Copy(name, from, name)
	}
	asked.By = &Barrier{asked.By.Barrier, asked.By.Hidden, ledger.Nothing}
	return e.put(name, asked)
}

// AskUnknown is Ask for a name with a hole, which may be any of from's that starts as it does.
func (e Env) AskUnknown(unknown value.Text, from Env) Env {
	start, _, _ := strings.Cut(unknown.String(), value.Hole)
	e.Sealed = false
	return e.through(func(name string, entry Entry) Entry {
		if entry.Any(IsDefined) || !strings.HasPrefix(name, start) {
			return entry
		}
		if entry.Lost != nil {
			entry.By = &Barrier{entry.By.Barrier, unknown.Reason(), entry.By.Unless}
		}
		if from.Has(name) {
			entry.Set = from.Get(name).Or(outside, unknown.Reason(), nil)
		}
		return entry
	})
}

// Behind returns the environment on the other side of a barrier.
func (e Env) Behind(b Barrier) Env {
	e.Site, e.Filtered, e.Sealed = Site{}, true, false
	return e.through(func(_ string, before Entry) Entry {
		switch {
		case !before.Any(IsDefined):
			return before
		case b.Hidden == value.Reason{}:
			return Entry{outside, before.Set, &b}
		}
		return Entry{before.Or(outside, b.Hidden, nil), before.Set, &b}
	})
}

// Doubted returns e after something that was not read, and that may have changed any variable.
func (e Env) Doubted(why value.Reason) Env {
	e.Open = why
	return e.through(func(_ string, entry Entry) Entry {
		entry.Set = entry.Map(func(b Binding) Binding {
			if b.Has(Defined) {
				b.Doubt = &why
			}
			return b
		})
		return entry
	})
}

// Respelled returns e after rocshmem-env has respelled its values. To that command, APPTAINERENV_N is no setting.
func (e Env) Respelled() Env {
	e.Filtered = false
	return e.through(func(name string, entry Entry) Entry {
		if containerPrefix(name) == "" {
			entry.Set = entry.Map(respell)
		}
		return entry
	})
}

func respell(b Binding) Binding {
	if b.Has(Followed) {
		b.Attributes |= Respelled
	}
	return b
}

func isOutside(b Binding) bool { return b.Has(Outside) }

var notExported = &Barrier{Barrier: fact.Barrier{Kind: fact.NotExported}}

// Env returns the environment of a command of the shell. It shows the variables as they are when it is asked.
func (v *Variables) Env() Env {
	env := v.Inherited
	if why := v.doubts.Saved().Values[0].why; why != nil {
		env.Open = *why
	}
	env.own, env.rest = nil, v.exported
	return env
}

func (v *Variables) exported(name string) Entry {
	all, entry := v.Get(name), Entry{Set: outside}
	only := func(keep func(Binding) bool) *Set {
		return all.Map(func(b Binding) Binding {
			if !keep(b) {
				return Binding{Attributes: Outside}
			}
			return v.doubted(b)
		})
	}
	isHidden := func(b Binding) bool { return b.Has(Defined) && !b.Has(Exported) }
	if all.Any(isHidden) {
		entry.Lost, entry.By = only(isHidden), notExported
	} else if !v.Cell(name).Changed() || all.Any(isOutside) {
		inherited := v.Inherited.Find(name)
		entry.Lost, entry.By = inherited.Lost, inherited.By
	}
	if all.Any(IsDelivered) {
		entry.Set = only(IsDelivered)
	}
	return entry
}
