// Package rules turns facts into findings.
//
// Its rules are the general ones, which know of a variable only what a catalog says. Each has a
// file that is named for its code. What rests on the ways of one library comes from an [Expert].
//
// A rule looks at one value ([Subject]), at the variables that a process gets together
// ([Environment]), or at the losses, gaps and flaws of the whole source.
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

// Check returns the findings of a source, in no order. They have advice, and no fix or edit yet.
func (j Judge) Check(f *fact.Facts) []finding.Finding {
	c := check{Judge: j, facts: f, assigned: map[fact.Origin]value.Span{}}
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
	c.missing()
	c.notForwarded()
	c.newNames()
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

// add keeps findings about a value that came by a path. A test may stop a value, but cannot mend its name.
func (c *check) add(path fact.Path, found []finding.Finding) {
	for _, f := range found {
		switch aboutName := f.Code == finding.Unknown || f.Code == finding.Renamed || f.Code == finding.NoEffect; {
		case path != fact.Doubtful && (path != fact.Guarded || aboutName):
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
