// Package environ holds the variables of a shell, and the environments that they become on their way
// through launchers.
package environ

import (
	"maps"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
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
	*state.Set
	// Lost holds the bindings that were left behind on the way, at the barrier By. It is nil if there are none.
	Lost *state.Set
	By   Barrier
}

// Outside is a variable that the script never set.
var Outside = state.Only(state.Binding{Attributes: state.Outside})

// Unset is one that it has removed.
var Unset = state.Only(state.Binding{})

// Of returns the environment that another reader has worked out.
func Of(l *ledger.Ledger, vars []fact.Variable) Env {
	own := map[string]Entry{}
	for _, v := range vars {
		s := &state.Set{Why: v.Value.Why}
		for _, t := range v.Value.Texts {
			b := state.Holding(t, state.Delivered)
			b.At = v.At
			if l.Follows(v.Name) {
				b.Attributes |= state.Followed
			}
			s.Values = append(s.Values, b)
		}
		if v.Value.MayBeUnset || !v.Value.IsSet() {
			s = s.Or(Outside, s.Why)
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
		return Entry{Set: Outside}
	}
	return e.rest(name)
}

// Get returns all that a variable may be.
func (e Env) Get(name string) *state.Set { return e.Find(name).Set }

// Has reports whether a variable may be set.
func (e Env) Has(name string) bool { return e.Get(name).May(state.Defined) }

// Use records that a tool which starts no launch has read the settings, so that they are not lost.
func (e Env) Use(l *ledger.Ledger) {
	for _, name := range l.Names() {
		l.NoteAll(name, e.Get(name), ledger.Used)
	}
}

// Size is what a change costs.
func (e Env) Size() int { return len(e.own) }

// Merge applies the changes to single names that other has had last.
func (e Env) Merge(other Env) Env {
	own := map[string]Entry{}
	maps.Copy(own, e.own)
	maps.Copy(own, other.own)
	e.own = own
	return e
}

func (e Env) put(name string, entry Entry) Env {
	return e.Merge(Env{own: map[string]Entry{name: entry}})
}

// through returns e with each entry edited.
func (e Env) through(edit func(name string, entry *Entry)) Env {
	before := e
	e.own, e.rest = nil, func(name string) Entry {
		entry := before.Find(name)
		edit(name, &entry)
		return entry
	}
	return e
}

// With returns e with other bindings for a name.
func (e Env) With(name string, s *state.Set) Env { return e.put(name, Entry{Set: s}) }

// Copy gives a name the value that source has in from, where it has one.
func (e Env) Copy(name string, from Env, source string) Env {
	s := from.Get(source)
	switch {
	case !s.May(state.Defined):
		return e
	case !s.Must(state.Defined) && e.Has(name):
		s = s.Without(func(b state.Binding) bool { return !b.Has(state.Defined) }).Or(e.Get(name), s.Why)
	}
	return e.With(name, s)
}

// Ask applies "-e NAME". If an earlier barrier such as sudo has dropped that variable, the option shows that
// it was needed, so nothing excuses the loss.
func (e Env) Ask(name string, from Env) Env {
	asked := from.Find(name)
	e.Sealed = e.Sealed && !asked.May(state.Outside)
	if from.Has(name) || asked.Lost == nil || e.Has(name) {
		return e.Copy(name, from, name)
	}
	asked.By.Unless = ledger.Nothing
	return e.put(name, asked)
}

// AsksInVain reports whether a text is $name, and a barrier has dropped that variable. The assignment then passes nothing on:
//
//	ssh host 'N=$N ./app'
func (e Env) AsksInVain(name string, t value.Text) bool {
	return t.Is(value.Outside) && t.Reason().Subject == name && e.Find(name).Lost != nil
}

// AskUnknown is Ask for a name with a hole, which may be any of from's that starts as it does.
func (e Env) AskUnknown(unknown value.Text, from Env) Env {
	start, _, _ := strings.Cut(unknown.String(), value.Hole)
	e.Sealed = false
	return e.through(func(name string, entry *Entry) {
		if !entry.May(state.Defined) && strings.HasPrefix(name, start) {
			entry.Set, entry.By.Hidden = from.Get(name).Or(Outside, unknown.Reason()), unknown.Reason()
		}
	})
}

// Behind returns the environment on the other side of a barrier.
func (e Env) Behind(b Barrier) Env {
	e.Site, e.Filtered, e.Sealed = Site{}, true, false
	return e.through(func(_ string, entry *Entry) {
		if entry.May(state.Defined) {
			*entry = Entry{Outside, entry.Set, b}
			if b.Hidden.Cause != "" {
				entry.Set = entry.Lost.Or(Outside, b.Hidden)
			}
		}
	})
}

// Doubted returns e after something that was not read, and that may have changed any variable.
func (e Env) Doubted(why value.Reason) Env {
	e.Open = why
	return e.through(func(_ string, entry *Entry) {
		entry.Set = entry.Map(func(b *state.Binding) {
			if b.Has(state.Defined) {
				b.Doubt = &why
			}
		})
	})
}

// Respelled returns e after rocshmem-env has respelled its values. To that command, APPTAINERENV_N is no setting.
func (e Env) Respelled() Env {
	e.Filtered = false
	return e.through(func(name string, entry *Entry) {
		if containerPrefix(name) == "" {
			entry.Set = entry.Map(func(b *state.Binding) { b.Attributes |= state.Respelled })
		}
	})
}

// Env returns the environment of a command of the shell. It shows the variables as they are when it is asked.
func (v *Variables) Env() Env {
	env := v.Inherited
	if v.m.Unread != nil {
		env.Open = *v.m.Unread
	}
	env.own, env.rest = nil, v.exported
	return env
}

func (v *Variables) exported(name string) (entry Entry) {
	all := v.Get(name)
	only := func(a state.Attributes) *state.Set { // the bindings that are defined and exported exactly as a says
		if !all.May(a) {
			return Outside
		}
		return all.Map(func(b *state.Binding) {
			v.m.Doubt(b)
			if b.Attributes&state.Delivered != a {
				b.Clear()
			}
		})
	}
	if hidden := only(state.Defined); hidden.May(state.Defined) {
		entry.Lost, entry.By.Kind = hidden, fact.NotExported
	} else if all.May(state.Outside) || !v.Cell(name).Changed() {
		entry = v.Inherited.Find(name)
	}
	entry.Set = only(state.Delivered)
	return entry
}
