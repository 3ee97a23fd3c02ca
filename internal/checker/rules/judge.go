// Package rules turns facts into findings.
//
// Its rules are the general ones, which know of a variable only what a catalog says. What rests on
// the ways of one library comes from an [Expert]. A rule looks at one value ([Subject]), at the
// variables that a process gets together ([Environment]), or at a source's losses, gaps and flaws.
package rules

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Judge applies the rules.
type Judge struct {
	Catalog catalog.Catalog
	// Expert knows the names that have an owner. It may be nil.
	Expert Expert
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
}

// Environment is the variables that one process gets.
type Environment struct {
	Vars []Subject
	// Launch is zero for an assignment that no launch is seen to get.
	Launch fact.Launch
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

// check is the judging of one source.
type check struct {
	Judge
	*fact.Facts
	launched map[string]bool // the names that some launch has
	found    []finding.Finding
}

// Check returns the findings of a source, in no order. They have advice, and no fix or edit yet.
func (j Judge) Check(f *fact.Facts) []finding.Finding {
	c := check{Judge: j, Facts: f, launched: map[string]bool{}}
	for _, s := range f.Stored {
		c.found = append(c.found, OfStored(s))
	}
	c.flaws()
	c.values()
	c.unresolved()
	c.environments()
	c.notForwarded()
	c.newNames()
	return c.found
}

// add keeps findings about a value that came by a path. A test may stop a value, but cannot mend its name.
func (c *check) add(path fact.Path, found []finding.Finding) {
	for _, f := range found {
		switch aboutName := f.Code == finding.Unknown || f.Code == finding.Renamed || f.Code == finding.NoEffect; {
		case path != fact.Doubtful && (path != fact.Guarded || aboutName):
			c.found = append(c.found, f)
		case f.Severity == finding.Error:
			note := Unchecked(finding.Kind(f.Code), f.Name, f.At, "if this becomes a setting: "+f.Text())
			note.Value, note.Written = f.Value, f.Written
			c.found = append(c.found, note)
		}
	}
}

func (j Judge) review(found []finding.Finding, s Subject, env Environment) []finding.Finding {
	if len(found) == 0 || j.Expert == nil || s.Is.Owner == "" {
		return found
	}
	return j.Expert.Review(found[0], s, env)
}

// values judges each alternative of each variable, once for each place that it was written in.
func (c *check) values() {
	asWritten := map[fact.Origin]bool{} // of each value that a launch gets: whether one gets it with no respelling
	for _, launch := range c.Launches {
		for _, v := range launch.Env {
			c.launched[v.Name] = c.launched[v.Name] || !isDoubt(v)
			for _, t := range v.Value.Texts {
				origin := fact.OriginOf(v.Name, t)
				asWritten[origin] = asWritten[origin] || launch.Respelled == fact.AsWritten
			}
		}
	}
	allRespelled := len(c.Launches) == 1 && c.Launches[0].Respelled != fact.AsWritten
	judged := map[fact.Origin]bool{}
	judge := func(v fact.Variable, path fact.Path, isAssignment bool) {
		for _, t := range v.Value.Texts {
			// N=${N:-1} only hands on what an earlier line gave to N. But N=$size is judged wherever it stands.
			origin := fact.OriginOf(v.Name, t)
			if _, own := ownSpan(t); judged[origin] && (own || !isAssignment) {
				continue
			}
			judged[origin], v.Value = true, value.Of(t)
			s := c.Subject(v)
			plain, launched := asWritten[origin]
			s.Respelled = launched && !plain || !launched && allRespelled
			c.add(path, c.value(s))
		}
	}
	for _, a := range c.Assignments {
		if a.Path != fact.Transient {
			judge(a.Variable, a.Path, true)
		}
	}
	for _, launch := range c.Launches {
		for _, v := range launch.Env {
			judge(v, fact.Straight, false)
		}
	}
}

// environments judges the variables of each launch together, and then each name that no launch has.
func (c *check) environments() {
	doubts := c.WithDoubts(fact.Launch{}).Env
	doubted, named := map[string]bool{}, map[string]bool{}
	for _, v := range doubts {
		doubted[v.Name] = true
	}
	for _, launch := range c.Launches {
		c.found = append(c.found, c.incomplete(launch, doubts)...)
		launch.Env = slices.DeleteFunc(slices.Clone(launch.Env), isDoubt)
		c.add(fact.Straight, c.environment(Environment{c.Subjects(launch.Env), launch, doubted}))
	}
	// An assignment is alone but for the variables that bear on settings, as far as the source gives those a single value.
	// A slip also has the name that it may mean beside it, if the source gives that the same value.
	var context fact.Launch
	type given struct{ name, text string }
	literals := map[given]fact.Variable{}
	for _, v := range c.Variables() {
		if t, resolved := v.Value.Resolved(); resolved {
			literals[given{v.Name, t.String()}] = *v
		}
		if !named[v.Name] && c.Catalog.Identify(v.Name).Kind == catalog.Context {
			context.Set(*v)
		} else if first, is := context.Get(v.Name); is && !first.Same(*v) {
			context.Set(fact.Variable{Name: v.Name})
		}
		named[v.Name] = true
	}
	for _, a := range c.Assignments {
		if !c.launched[a.Name] && a.Path != fact.Transient {
			vars := c.Subjects(append(slices.Clip(context.Env), a.Variable))
			s := vars[len(vars)-1]
			if twin, is := literals[given{s.Is.Meant, s.Full()}]; is && s.Is.Open {
				vars = append(vars, c.Subject(twin))
			}
			c.add(a.Path, c.environment(Environment{Vars: vars, Elsewhere: named}))
		}
	}
}

func (j Judge) environment(env Environment) []finding.Finding {
	var found []finding.Finding
	for _, s := range env.Vars {
		found = append(found, j.review(j.conflict(s, env), s, env)...)
		found = append(found, j.review(j.unknown(s, env), s, env)...)
		found = append(found, deprecated(s, env)...)
	}
	if j.Expert != nil && slices.ContainsFunc(env.Vars, func(s Subject) bool { return s.Is.Owner != "" }) {
		found = append(found, j.Expert.Environment(env)...)
	}
	return found
}

// isDoubt reports whether v only stands for an assignment that was not followed.
func isDoubt(v fact.Variable) bool {
	return len(v.Value.Texts) == 1 && v.Value.Reason().Cause == value.NotFollowed
}
