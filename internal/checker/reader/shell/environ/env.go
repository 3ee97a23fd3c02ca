package environ

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Env is the environment of a process: layers of changes, on top of the variables that a shell exports.
// It never changes, and the zero Env is empty.
type Env struct {
	top *layer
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
	// MPI is the name of the MPI module that is loaded.
	MPI string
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
	By   Barrier
}

// layer is a change to one name, or a rule for all.
type layer struct {
	below *layer
	depth int
	name  string
	entry Entry
	rule  func(name string) Entry
}

func (e Env) push(l layer) Env {
	l.below, l.depth = e.top, e.Depth()+1
	e.top = &l
	return e
}

func (e Env) withRule(rule func(name string) Entry) Env { return e.push(layer{rule: rule}) }

// Depth is what a look-up may cost.
func (e Env) Depth() int {
	if e.top == nil {
		return 0
	}
	return e.top.depth
}

// Find returns the entry of a name.
func (e Env) Find(name string) Entry {
	for l := e.top; l != nil; l = l.below {
		if l.rule != nil {
			return l.rule(name)
		}
		if l.name == name {
			return l.entry
		}
	}
	return Entry{Set: outside}
}

// Get returns all that a variable may be.
func (e Env) Get(name string) *Set { return e.Find(name).Set }

// Has reports whether a variable may be set.
func (e Env) Has(name string) bool { return e.Get(name).Any(IsDefined) }

// Env returns the environment of a command of the shell. It shows the variables as they are when it is asked.
func (v *Variables) Env() Env {
	env := v.Inherited
	if why := v.Doubt(); why != nil {
		env.Open = *why
	}
	return env.withRule(v.exported)
}

func (v *Variables) exported(name string) Entry {
	own, entry := v.Get(name), Entry{Set: outside}
	isHidden := func(b Binding) bool { return b.Has(Defined) && !b.Has(Exported) }
	switch {
	case own.Any(isHidden):
		entry.Lost = own.Map(func(b Binding) Binding {
			if !isHidden(b) {
				return Binding{}
			}
			return b
		})
		entry.By = Barrier{Barrier: fact.Barrier{Kind: fact.NotExported}, Unless: ledger.Served}
	case !v.Cell(name).Changed() || own.Any(func(b Binding) bool { return b.Has(Outside) }):
		inherited := v.Inherited.Find(name)
		entry.Lost, entry.By = inherited.Lost, inherited.By
	}
	if own.Any(IsDelivered) {
		entry.Set = own.Map(func(b Binding) Binding {
			if !IsDelivered(b) {
				return Binding{Attributes: Outside}
			}
			return v.doubted(b)
		})
	}
	return entry
}

// With returns e with other bindings for a name.
func (e Env) With(name string, s *Set) Env { return e.push(layer{name: name, entry: Entry{Set: s}}) }

// Without returns e with a name removed on purpose.
func (e Env) Without(name string) Env { return e.With(name, unset) }

// Copy gives a name the value that source has in from, where it has one.
func (e Env) Copy(name string, from Env, source string) Env {
	s, old := from.Get(source), e.Get(name)
	isAbsent := func(b Binding) bool { return !b.Has(Defined) }
	switch {
	case !s.Any(IsDefined):
		return e
	case s.Any(isAbsent) && old.Any(IsDefined):
		s = s.Or(old, s.Why, isAbsent)
	}
	return e.With(name, s)
}

// Ask is Copy for an option that names a variable. One that an earlier barrier has dropped was meant for the job.
func (e Env) Ask(name string, from Env) Env {
	asked := from.Find(name)
	e.Sealed = e.Sealed && !asked.Any(func(b Binding) bool { return b.Has(Outside) })
	if asked.Any(IsDefined) || asked.Lost == nil || e.Has(name) {
		return e.Copy(name, from, name)
	}
	if asked.By.Kind != fact.NotExported {
		asked.By.Unless = ledger.Nothing
	}
	return e.push(layer{name: name, entry: asked})
}

// Behind returns the environment on the other side of a barrier.
func (e Env) Behind(b Barrier) Env {
	behind := e.withRule(func(name string) Entry {
		before := e.Find(name)
		switch {
		case !before.Any(IsDefined):
			return before
		case b.Hidden == value.Reason{}:
			return Entry{Set: outside, Lost: before.Set, By: b}
		}
		return Entry{Set: before.Or(outside, b.Hidden, nil), Lost: before.Set, By: b}
	})
	behind.Site, behind.Filtered, behind.Sealed = Site{}, true, false
	return behind
}

// AskUnknown is Ask for a name with a hole, which may be any of from's that starts as it does.
func (e Env) AskUnknown(unknown value.Text, from Env) Env {
	start, _, _ := strings.Cut(unknown.String(), value.Hole)
	e.Sealed = false
	return e.withRule(func(name string) Entry {
		entry := e.Find(name)
		if entry.Any(IsDefined) || !strings.HasPrefix(name, start) {
			return entry
		}
		entry.By.Hidden = unknown.Reason()
		if s := from.Get(name); s.Any(IsDefined) {
			entry.Set = s.Or(outside, unknown.Reason(), nil)
		}
		return entry
	})
}

// Merge applies the changes to single names that are the top layers of other.
func (e Env) Merge(other Env) Env {
	seen := map[string]bool{}
	for l := other.top; l != nil && l.rule == nil; l = l.below {
		if !seen[l.name] {
			seen[l.name], e = true, e.push(*l)
		}
	}
	return e
}

func (e Env) mapped(f func(name string, b Binding) Binding) Env {
	return e.withRule(func(name string) Entry {
		entry := e.Find(name)
		if entry.Any(IsDefined) {
			entry.Set = entry.Map(func(b Binding) Binding { return f(name, b) })
		}
		return entry
	})
}

// Doubted returns e after something that was not read, and that may have changed any variable.
func (e Env) Doubted(why value.Reason) Env {
	e.Open = why
	return e.mapped(func(_ string, b Binding) Binding {
		b.Doubt = &why
		return b
	})
}

// Respelled returns e after rocshmem-env has respelled its values.
func (e Env) Respelled() Env {
	e.Filtered = false
	return e.mapped(func(name string, b Binding) Binding {
		if containerPrefix(name) != "" { // to rocshmem-env this is no setting
			return b
		}
		return Respell(b)
	})
}

// Respell marks a binding of the catalog's as respelled.
func Respell(b Binding) Binding {
	if b.Has(Followed) {
		b.Attributes |= Respelled
	}
	return b
}

// Of returns the environment that another reader has worked out.
func Of(l *ledger.Ledger, vars []fact.Variable) Env {
	sets := make(map[string]*Set, len(vars))
	for _, v := range vars {
		s := &Set{Why: v.Value.Why}
		for _, t := range v.Value.Texts {
			b := Binding{Items: []value.Text{t}, At: v.At, Attributes: Defined | Exported}
			if l.Follows(v.Name) {
				b.Attributes |= Followed
			}
			s.Values = append(s.Values, b)
		}
		if v.Value.MayBeUnset || !v.Value.IsSet() {
			s.Values = append(s.Values, Binding{Attributes: Outside})
		}
		sets[v.Name] = s
	}
	return Env{}.withRule(func(name string) Entry { return Entry{Set: cmp.Or(sets[name], outside)} })
}

// Frozen is [Variables.Env] for a process that is about to end.
func (v *Variables) Frozen() Env {
	env := v.Inherited
	if why := v.Doubt(); why != nil {
		env = env.Doubted(*why)
	}
	for _, name := range slices.Sorted(maps.Keys(v.cells)) {
		if v.cells[name].Changed() {
			env = env.push(layer{name: name, entry: v.exported(name)})
		}
	}
	return env
}
