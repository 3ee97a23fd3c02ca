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
		setsAny, sets[v.Name] = setsAny || isSetting(v.Name), sets[v.Name] || !isDoubt(*v)
	}
	for _, g := range c.Gaps {
		if g.Kind == fact.BareName && c.Subject(fact.Variable{Name: g.Name}).takesAnyText() {
			continue
		}
		if g.Minor && sets[g.Name] || !g.Minor && (g.Incomplete || g.Name == "" && setsAny || isSetting(g.Name)) {
			told[g.At], c.found = true, append(c.found, OfGap(g))
		}
	}
	return told
}

// unresolved notes the gaps, and each other hole in the value of a setting, at the first line that gives it to that name.
func (c *check) unresolved() {
	type hole struct {
		name string
		why  value.Reason
	}
	gaps, told := c.gaps(), map[hole]bool{}
	note := func(v fact.Variable) {
		if h := (hole{v.Name, firstHole(v)}); h.why != (value.Reason{}) && !told[h] {
			told[h], c.found = true, append(c.found, c.unknownValue(c.Subject(v), h.why)...)
		}
	}
	for _, a := range c.Assignments {
		if a.Path != fact.Transient && a.Path != fact.Doubtful {
			note(a.Variable)
		}
	}
	for _, launch := range c.Launches {
		for _, v := range launch.Env {
			if !gaps[firstHole(v).At] && !isDoubt(v) {
				note(v)
			}
		}
	}
}

// UnknownValue is the kind of the note on a variable whose value cannot be checked.
const UnknownValue finding.Kind = "unknown value"

// takesAnyText reports whether no value of a list's variable could be wrong, so that none needs a note.
func (s Subject) takesAnyText() bool {
	return s.Is.Owner == "" && (s.Declared.Type == "text" || s.Declared.Type == "string" && s.Declared.Choices == nil)
}

func (j Judge) unknownValue(s Subject, why value.Reason) []finding.Finding {
	if s.Declared.Name == "" || s.takesAnyText() {
		return nil
	}
	left := ", so its value is not checked"
	if s.Known() != nil {
		left = ", so only its known values are checked"
	}
	f := Unchecked(UnknownValue, s.Name, s.At, s.Name+" "+s.worded(why)+left)
	f.Value = string(why.Cause) + " " + why.Subject
	return j.review([]finding.Finding{f}, s, Environment{})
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
func Limit(all []finding.Finding) []finding.Finding {
	counts := map[finding.Severity]int{}
	for i, f := range all {
		counts[f.Severity]++
		all[i].Unlisted = counts[f.Severity] > maxFindings
	}
	all = slices.DeleteFunc(all, func(f finding.Finding) bool { return f.Unlisted && len(f.Edits) == 0 })
	for _, severity := range finding.Severities {
		if n := counts[severity] - maxFindings; n > 0 {
			last := value.Span{File: all[len(all)-1].File, Line: all[len(all)-1].Line}
			kind := finding.Kind(severity + " left out")
			all = append(all, Unchecked(kind, "", last, "left out: "+finding.Plural(n, "more "+string(severity))))
		}
	}
	return all
}
