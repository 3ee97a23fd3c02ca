package rules

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
)

// Unchecked returns the note that something was not checked or compared. The name may be empty.
func Unchecked(kind finding.Kind, name string, at value.Span, message string) finding.Finding {
	return finding.New(finding.Note, finding.Unresolved, kind, name, at, message)
}

// OfGap returns the note for a gap.
func OfGap(g fact.Gap) finding.Finding {
	f := Unchecked(finding.Kind(g.Kind), g.Name, g.At, words.OfGap(g))
	f.Value = g.Why.Subject
	return f
}

// gaps notes each that could change a setting. It returns their places.
func (c *check) gaps() map[value.Span]bool {
	isSetting := func(name string) bool { return c.Catalog.Identify(name).Kind >= catalog.Unknown }
	setsAny, sets, told := false, map[string]bool{}, map[value.Span]bool{}
	for _, v := range c.Variables() {
		setsAny, sets[v.Name] = setsAny || isSetting(v.Name), sets[v.Name] || !isDoubt(v.Value)
	}
	for _, g := range c.Gaps {
		matters := g.OnlyIfSet && sets[g.Name] || !g.OnlyIfSet && (g.AlwaysNoted || g.Name == "" && setsAny || isSetting(g.Name))
		if matters && (g.Kind != fact.BareName || !c.Subject(fact.Variable{Name: g.Name}).takesAnyText()) {
			told[g.At] = true
			c.add(OfGap(g))
		}
	}
	return told
}

// UnknownValue is the kind of the note on a variable whose value cannot be checked.
const UnknownValue finding.Kind = "unknown value"

// unresolved notes the gaps, and each other hole in the value of a setting, at the first line that gives it to that name.
func (c *check) unresolved() {
	type hole struct {
		name string
		why  value.Reason
	}
	gaps, told := c.gaps(), map[hole]bool{}
	note := func(v fact.Variable) {
		why := firstHole(v)
		if why == (value.Reason{}) || told[hole{v.Name, why}] {
			return
		}
		told[hole{v.Name, why}] = true
		s, left := c.Subject(v), ", so its value is not checked"
		if slices.ContainsFunc(v.Value.Texts, value.Text.Known) {
			left = ", so only its known values are checked"
		}
		f := Unchecked(UnknownValue, s.Name, s.At, s.Name+" "+s.worded(why)+left)
		f.Value = string(why.Cause) + " " + why.Subject
		if s.Declared.Name != "" && !s.takesAnyText() {
			c.add(c.review(f, s, Environment{}))
		}
	}
	for _, a := range c.Assignments {
		if a.Path != fact.Transient && a.Path != fact.Doubtful {
			note(a.Variable)
		}
	}
	for _, launch := range c.Launches {
		for _, v := range launch.Env {
			if !gaps[firstHole(v).At] && !isDoubt(v.Value) {
				note(v)
			}
		}
	}
}

// takesAnyText reports whether no value of a list's variable could be wrong, so that none needs a note.
func (s Subject) takesAnyText() bool {
	return s.Is.Owner == "" && (s.Declared.Type == "text" || s.Declared.Type == "string" && s.Declared.Choices == nil)
}

// firstHole passes over an alternative that is just what the caller gives to the same name: the file does not set that.
func firstHole(v fact.Variable) value.Reason {
	for _, t := range v.Value.Texts {
		why := t.Reason()
		if !t.Known() && (t.String() != value.Hole || why.Cause != value.Outside || why.Subject != v.Name) {
			return why
		}
	}
	return value.Reason{}
}

// maxFindings is how many of one severity a source gives.
const maxFindings = 1000

// Limit lists at most maxFindings of each severity, and a note for the rest. Of those, it keeps the
// ones that have edits, as unlisted.
func Limit(all []finding.Finding) (kept []finding.Finding) {
	counts := map[finding.Severity]int{}
	for _, f := range all {
		counts[f.Severity]++
		if counts[f.Severity] == maxFindings+1 {
			more := finding.Plural(finding.Count(all, f.Severity)-maxFindings, "more "+string(f.Severity))
			kept = append(kept, Unchecked(finding.Kind(f.Severity+" left out"), "", f.At, "left out: "+more))
		}
		f.Unlisted = counts[f.Severity] > maxFindings
		if !f.Unlisted || len(f.Edits) > 0 {
			kept = append(kept, f)
		}
	}
	return kept
}
