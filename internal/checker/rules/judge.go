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

// Expert knows the library that reads some of a catalog's variables. Any finding that it returns may be [None].
type Expert interface {
	// Value returns its own findings about one value, which may be unresolved.
	Value(s Subject) []finding.Finding
	// Environment returns its own findings about variables that meet in one process.
	Environment(env Environment) []finding.Finding
	// Review weighs what a general rule has found of s. It may drop the finding, lower it,
	// or give it other advice or a remark. env is empty for a rule that looks at one value.
	Review(f finding.Finding, s Subject, env Environment) finding.Finding
}

// Environment is the variables that one process gets.
type Environment struct {
	Vars
	// Launch is zero for an assignment that no launch is seen to get.
	Launch fact.Launch
	// Elsewhere holds the names that the source sets where they may, or may not, join these.
	Elsewhere map[string]bool
}

// check is the judging of one source.
type check struct {
	Judge
	*fact.Facts
	found []finding.Finding
}

// Check returns the findings of a source, in no order. They have advice, and no fix or edit yet.
func (j Judge) Check(f *fact.Facts) []finding.Finding {
	c := check{Judge: j, Facts: f}
	for _, s := range f.Stored {
		c.add(OfStored(s))
	}
	c.flaws()
	c.values()
	c.unresolved()
	c.environments()
	c.notForwarded()
	c.newNames()
	return c.found
}

func (c *check) add(f finding.Finding) { c.found = Append(c.found, f) }

// addBy keeps findings about a value that came by a path. A test may stop a value, but cannot mend its name.
func (c *check) addBy(path fact.Path, found []finding.Finding) {
	for _, f := range found {
		switch aboutName := f.Code == finding.Unknown || f.Code == finding.Renamed || f.Code == finding.NoEffect; {
		case path != fact.Doubtful && (path != fact.Guarded || aboutName):
			c.add(f)
		case f.Severity == finding.Error:
			note := Unchecked(finding.Kind(f.Code), f.Name, f.At, f.Message)
			note.Condition, note.Remarks, note.Value, note.Written = "if this becomes a setting", f.Remarks, f.Value, f.Written
			c.add(note)
		}
	}
}

func (j Judge) hasExpert(s Subject) bool { return j.Expert != nil && s.Is.Owner != "" }

func (j Judge) review(f finding.Finding, s Subject, env Environment) finding.Finding {
	if f.Code != "" && j.hasExpert(s) {
		return j.Expert.Review(f, s, env)
	}
	return f
}

// values judges each alternative of each variable, once for each place that it was written in.
func (c *check) values() {
	asWritten := map[fact.Origin]bool{} // of each value that a launch gets: whether one gets it with no respelling
	all := slices.Clip(c.Assignments)
	for _, launch := range c.Launches {
		for _, v := range launch.Env {
			all = append(all, fact.Assignment{Variable: v, Path: fact.Straight})
			for _, t := range v.Value.Texts {
				origin := fact.OriginOf(v.Name, t)
				asWritten[origin] = asWritten[origin] || launch.Respelled == fact.AsWritten
			}
		}
	}
	allRespelled := len(c.Launches) == 1 && c.Launches[0].Respelled != fact.AsWritten
	judged := map[fact.Origin]bool{}
	for i, a := range all {
		for _, t := range a.Value.Texts {
			// N=${N:-1} only hands on what an earlier line gave to N. But N=$size is judged at each assignment.
			origin := fact.OriginOf(a.Name, t)
			if _, own := ownSpan(t); a.Path == fact.Transient || judged[origin] && (own || i >= len(c.Assignments)) {
				continue
			}
			judged[origin], a.Value = true, value.Of(t)
			s := c.Subject(a.Variable)
			plain, launched := asWritten[origin]
			s.Respelled = launched && !plain || allRespelled
			c.addBy(a.Path, c.value(s))
		}
	}
}

// environments judges the variables of each launch together, and then each name that no launch has.
func (c *check) environments() {
	doubts := c.WithDoubts(fact.Launch{}).Env
	doubted, launched := map[string]bool{}, map[fact.Origin]bool{}
	for _, v := range doubts {
		doubted[v.Name] = true
	}
	for _, launch := range c.Launches {
		c.incomplete(launch, doubts)
		vars := c.Subjects(launch.Env).Where(func(s Subject) bool { return !isDoubt(s.Value) })
		for _, s := range vars {
			launched[c.reportKey(s.Name, s.At)] = true
		}
		c.addBy(fact.Straight, c.environment(Environment{vars, launch, doubted}))
	}
	// An assignment that no launch gets is judged by itself. Beside it stand only the Context variables that have one value
	// in the source, and for a typo the right name, if the source gives that the same value.
	var context fact.Launch
	named, literals := map[string]bool{}, map[string]fact.Variable{}
	for _, v := range c.Variables() {
		if t, resolved := v.Value.Resolved(); resolved {
			literals[v.Name+"="+t.String()] = *v
		}
		if !named[v.Name] && c.Catalog.Identify(v.Name).Kind == catalog.Context {
			context.Set(*v)
		} else if first, is := context.Get(v.Name); is && !first.Same(*v) {
			context.Set(fact.Variable{Name: v.Name})
		}
		named[v.Name] = true
	}
	for _, a := range c.Assignments {
		if launched[c.reportKey(a.Name, a.At)] || a.Path == fact.Transient {
			continue
		}
		s := c.Subject(a.Variable)
		vars := append(c.Subjects(context.Env), s)
		if twin, is := literals[s.Is.Meant+"="+s.Full()]; is && s.Is.Open {
			vars = append(vars, c.Subject(twin))
		}
		c.addBy(a.Path, c.environment(Environment{Vars: vars, Elsewhere: named}))
	}
}

// reportKey has a known name judged once for the source, and a misspelled one once for each place.
func (j Judge) reportKey(name string, at value.Span) fact.Origin {
	if j.Catalog.Identify(name).Kind != catalog.Unknown {
		return fact.Origin{Name: name}
	}
	return fact.Origin{At: at}
}

func (j Judge) environment(env Environment) (found []finding.Finding) {
	for _, s := range env.Vars {
		found = Append(found, j.review(j.conflict(s, env), s, env), j.review(j.unknown(s, env), s, env), deprecated(s, env))
	}
	if slices.ContainsFunc(env.Vars, j.hasExpert) {
		found = append(found, j.Expert.Environment(env)...)
	}
	return found
}

// isDoubt reports whether v only stands for an assignment that was not followed.
func isDoubt(v value.Value) bool { return len(v.Texts) == 1 && v.Reason().Cause == value.NotFollowed }
