// Package rules turns facts into findings.
//
// Its rules are the general ones, which know of a variable only what a catalog says. Each has a
// file that is named for its code. What rests on the ways of one library comes from an [Expert].
//
// A rule looks at one value ([Subject]), at the variables that a process gets together
// ([Environment]), or at the losses, gaps and flaws of the whole source.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Judge applies the rules.
type Judge struct {
	Catalog catalog.Catalog
	// Expert may be nil.
	Expert Expert
	// NeedsValues is for a command that passes the values on. Each that is unresolved then
	// draws a note, even if all of its possibilities were checked.
	NeedsValues bool
}

// Expert knows the library that reads some of a catalog's variables.
type Expert interface {
	// Value returns its own findings about one value, which may be unresolved.
	Value(s Subject) []finding.Finding
	// Environment returns its own findings about variables that meet in one process.
	Environment(env Environment) []finding.Finding
	// Review weighs what a general rule has found of s. It may drop the finding, lower it,
	// or give it other advice or a remark. env is empty for a rule that looks at one value.
	Review(f finding.Finding, s Subject, env Environment) []finding.Finding
	// Understands reports whether the text of s, which may be another variable's secret, makes sense for it.
	Understands(s Subject) bool
}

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

const (
	// maxFindings is how many of one severity a source gives. A last finding counts the rest.
	maxFindings = 1000
	// maxEnvironments is how many distinct launches have their variables held against each other.
	maxEnvironments = 20_000
)

// Check returns the findings of a source, in no order. They have advice, and no fix or edit yet.
func (j Judge) Check(f *fact.Facts) []finding.Finding {
	c := check{Judge: j, facts: f, assigned: map[fact.Origin]value.Span{}}
	for _, old := range f.Old {
		if name := j.shownName(old.Name); name != old.Name {
			old.Name, old.Message = name, strings.ReplaceAll(old.Message, old.Name, name)
		}
		c.found = append(c.found, old)
	}
	for _, a := range slices.Backward(f.Assignments) {
		for _, t := range a.Value.Texts {
			c.assigned[fact.OriginOf(a.Name, t)] = a.At
		}
	}
	for _, s := range f.Stored {
		c.found = append(c.found, OfStored(s))
	}
	c.flaws()
	c.values()
	c.unresolved()
	c.environments()
	c.notForwarded()
	return c.found
}

// check is the judging of one source.
type check struct {
	Judge
	facts *fact.Facts
	// assigned has the span of the name in the first assignment that gives each value.
	assigned map[fact.Origin]value.Span
	found    []finding.Finding
}

// add keeps findings about a value that came by a path.
func (c *check) add(path fact.Path, found []finding.Finding) {
	for _, f := range found {
		switch {
		case path != fact.Guarded && path != fact.Doubtful:
			c.found = append(c.found, f)
		case f.Severity == finding.Error:
			c.found = append(c.found, guarded(f))
		}
	}
}

func (j Judge) review(found []finding.Finding, s Subject, env Environment) []finding.Finding {
	if j.Expert == nil || len(found) == 0 {
		return found
	}
	return j.Expert.Review(found[0], s, env)
}

// values judges each alternative of each variable, once for each place that it was written in.
func (c *check) values() {
	asWritten := map[fact.Origin]bool{} // for each value that a launch gets: whether one gets it with no respelling
	for _, launch := range c.facts.Launches {
		for _, v := range launch.Env {
			for _, t := range v.Value.Texts {
				origin := fact.OriginOf(v.Name, t)
				asWritten[origin] = asWritten[origin] || launch.Respelled == fact.AsWritten
			}
		}
	}
	allRespelled := len(c.facts.Launches) == 1 && c.facts.Launches[0].Respelled != fact.AsWritten
	judge := func(v fact.Variable, t value.Text, path fact.Path) {
		s := c.Subject(fact.Variable{Name: v.Name, At: v.At, Value: value.Of(t)})
		plain, launched := asWritten[fact.OriginOf(v.Name, t)]
		s.Respelled = launched && !plain || !launched && allRespelled
		c.add(path, c.value(s))
	}
	judged := map[fact.Origin]bool{}
	for _, a := range c.facts.Assignments {
		for _, t := range a.Value.Texts {
			// N=${N:-1} only hands on what an earlier line gave to N. But N=$size is judged wherever it stands.
			origin := fact.OriginOf(a.Name, t)
			if _, own := ownSpan(t); a.Path != fact.Transient && (!judged[origin] || !own) {
				judged[origin] = true
				judge(a.Variable, t, a.Path)
			}
		}
	}
	for _, launch := range c.facts.Launches {
		for _, v := range launch.Env {
			for _, t := range v.Value.Texts {
				if origin := fact.OriginOf(v.Name, t); !judged[origin] && t.Reason().Cause != value.NotFollowed {
					judged[origin] = true
					judge(v, t, fact.Straight)
				}
			}
		}
	}
}

func (j Judge) value(s Subject) []finding.Finding {
	if s.Whole != "" && s.Declared.Name != "" && isFreeText(s.Declared) {
		return j.cutShort(s)
	}
	found := j.review(Invalid(s), s, Environment{})
	if j.Expert != nil {
		found = append(found, j.Expert.Value(s)...)
	}
	return found
}

// environments judges the variables of each launch together, and those that no launch has each on its own.
func (c *check) environments() {
	unseen, named := map[string]bool{}, map[string]bool{}
	for _, a := range c.facts.Assignments {
		named[a.Name], unseen[a.Name] = true, unseen[a.Name] || a.Path == fact.Unseen
	}
	launched, judged := map[string]bool{}, map[string]bool{}
	for _, launch := range c.facts.Launches {
		launch.Env = slices.DeleteFunc(slices.Clone(launch.Env), isDoubt)
		for _, v := range launch.Env {
			launched[v.Name], named[v.Name] = true, true
		}
		if key := keyOf(launch); len(launch.Env) > 0 && !judged[key] && len(judged) < maxEnvironments {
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

// keyOf is equal for launches of which the rules would say the same.
func keyOf(l fact.Launch) string {
	key := fmt.Appendln(nil, l.Respelled, l.Role, l.ManyHosts, l.IsOpen())
	for _, v := range l.Env {
		key = fmt.Appendln(key, v.Name, v.At, v.Value.MayBeUnset, v.Value.Texts)
	}
	return string(key)
}

func (c *check) environmentOf(launch fact.Launch, unseen map[string]bool) Environment {
	env := Environment{Launch: launch, Partial: launch.IsOpen(), Elsewhere: unseen}
	for _, v := range launch.Env {
		s := c.Subject(v)
		for i, possible := range s.Possible {
			if at, ok := c.assigned[fact.OriginOf(v.Name, possible.Pieces)]; ok {
				s.Possible[i].At = at
			}
		}
		env.Vars, env.Partial = append(env.Vars, s), env.Partial || s.Unresolved
	}
	for _, isUnseen := range unseen {
		if isUnseen {
			env.Partial = true
			break
		}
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

// Limit lists at most maxFindings of each severity, and a note for the rest. Of those, it keeps the
// ones that have edits, as unlisted.
func Limit(all []finding.Finding) []finding.Finding {
	counts := map[finding.Severity]int{}
	var kept []finding.Finding
	for _, f := range all {
		counts[f.Severity]++
		f.Unlisted = counts[f.Severity] > maxFindings
		if !f.Unlisted || len(f.Edits) > 0 {
			kept = append(kept, f)
		}
	}
	for _, severity := range finding.Severities {
		if n := counts[severity] - maxFindings; n > 0 {
			last := kept[len(kept)-1]
			note := Unchecked("left out", "", value.Span{File: last.File, Line: last.Line}, "left out: "+finding.Plural(n, "more "+string(severity)))
			note.Value = string(severity)
			kept = append(kept, note)
		}
	}
	return kept
}
