package rules

import (
	"hash/maphash"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Environment is the variables that one process gets.
type Environment struct {
	Vars   []Subject
	Launch fact.Launch
	// Partial means that it may have others, or that some values are not known.
	Partial bool
	// Elsewhere holds the names that the source sets where they may, or may not, join these.
	Elsewhere map[string]bool
}

// Get returns the variable of a name, and whether there is one.
func (env Environment) Get(name string) (Subject, bool) {
	if i := slices.IndexFunc(env.Vars, func(s Subject) bool { return s.Name == name }); i >= 0 {
		return env.Vars[i], true
	}
	return Subject{}, false
}

// maxEnvironments is how many distinct launches have their variables held against each other.
const maxEnvironments = 20_000

// environments judges the variables of each launch together, and those that no launch has each on its own.
func (c *check) environments() {
	unseen, named := map[string]bool{}, map[string]bool{}
	for _, a := range c.facts.Assignments {
		named[a.Name] = true
		if a.Path == fact.Unseen {
			unseen[a.Name] = true
		}
	}
	launched, judged, seed := map[string]bool{}, map[uint64]bool{}, maphash.MakeSeed()
	for _, launch := range c.facts.Launches {
		launch.Env = slices.DeleteFunc(slices.Clone(launch.Env), isDoubt)
		for _, v := range launch.Env {
			launched[v.Name], named[v.Name] = true, true
		}
		if key := hashOf(launch, seed); len(launch.Env) > 0 && !judged[key] && len(judged) < maxEnvironments {
			judged[key] = true
			c.add(fact.Straight, c.environment(c.environmentOf(launch, unseen)))
		}
	}
	context := c.context()
	for _, a := range c.facts.Assignments {
		if !launched[a.Name] && a.Path != fact.Transient && c.Catalog.Identify(a.Name).Kind != catalog.Context {
			alone := Environment{Vars: append(slices.Clip(context), c.Subject(a.Variable)), Partial: true, Elsewhere: named}
			c.add(a.Path, c.environment(alone))
		}
	}
}

// isDoubt reports whether v only stands for an assignment that was not followed.
func isDoubt(v fact.Variable) bool {
	return len(v.Value.Texts) == 1 && v.Value.Reason().Cause == value.NotFollowed
}

// hashOf is equal for launches of which the rules would say the same.
func hashOf(l fact.Launch, seed maphash.Seed) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, [...]bool{l.ManyHosts, l.IsOpen(), l.Role == fact.Helper, l.Respelled == fact.Respelled})
	for _, v := range l.Env {
		maphash.WriteComparable(&h, v.At)
		maphash.WriteComparable(&h, v.Value.MayBeUnset)
		for _, t := range v.Value.Texts {
			maphash.WriteComparable(&h, fact.OriginOf(v.Name, t))
		}
	}
	return h.Sum64()
}

func (c *check) environmentOf(launch fact.Launch, unseen map[string]bool) Environment {
	env := Environment{Launch: launch, Partial: launch.IsOpen() || len(unseen) > 0, Elsewhere: unseen}
	for _, v := range launch.Env {
		s := c.Subject(v)
		for i, possible := range s.Possible {
			if at, ok := c.assigned[fact.OriginOf(v.Name, possible.Pieces)]; ok {
				s.Possible[i].At = at
			}
		}
		env.Vars, env.Partial = append(env.Vars, s), env.Partial || s.Unresolved
	}
	return env
}

// context returns the variables that are no settings but bear on them, if the source gives each a single value.
func (c *check) context() []Subject {
	var all []Subject
	for _, a := range c.facts.Assignments {
		if c.Catalog.Identify(a.Name).Kind != catalog.Context {
			continue
		}
		s := c.Subject(a.Variable)
		switch i := slices.IndexFunc(all, func(other Subject) bool { return other.Name == s.Name }); {
		case i < 0:
			all = append(all, s)
		case all[i].Text != s.Text:
			all[i] = Subject{Name: s.Name, Unresolved: true}
		}
	}
	return all
}

func (j Judge) environment(env Environment) []finding.Finding {
	var found []finding.Finding
	for _, s := range env.Vars {
		found = append(found, j.review(conflict(s, env), s, env)...)
		found = append(found, j.review(j.unknown(s), s, env)...)
	}
	if j.Expert != nil {
		found = append(found, j.Expert.Environment(env)...)
	}
	return found
}
