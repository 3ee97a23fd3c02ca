package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Mismatch returns a finding of that code. The name may be empty.
func Mismatch(severity finding.Severity, kind finding.Kind, name string, at value.Span, message string) finding.Finding {
	f := rules.Unchecked(kind, name, at, message)
	f.Severity, f.Code = severity, finding.Mismatch
	return f
}

// mismatch returns the finding for a setting with several groups. It stands on the smallest
// that it names, or, in a job file, on the smallest that has a line to change.
func (c Comparator) mismatch(d Difference, severalFiles bool) finding.Finding {
	lead, ofParts := d.Name, d.Groups[0].first.label != ""
	if ofParts {
		lead += " differs between the parts of one job"
	}
	var odd cell
	var sides []Given
	var places []finding.Pos
	text := list(d.Groups, "; ", "and %d more values", func(g *Group) string {
		given := c.given(g.first)
		sides, places = append(sides, given), append(places, finding.PosOf(c.at(g.first)))
		if odd.party == nil || len(given.Vars) > 0 || !ofParts {
			odd = g.first
		}
		return g.Value + " " + list(g.Members, " and ", "in %d others", func(m Member) string { return m.place(severalFiles) })
	})
	f := Mismatch(d.setting.Severity, "sides", d.Name, c.at(odd), lead+": "+text)
	f.Value = text // other values, or other parties, are another cause
	f.Related = slices.DeleteFunc(slices.Compact(places), func(pos finding.Pos) bool { return pos == f.Pos })
	if c.Strict {
		f.Severity = finding.Error
	} else if d.setting.Review != nil {
		f = d.setting.Review(f, sides)
	}
	return f
}

// list joins the words for some items. Of many, it gives the first and a format with the number of the rest.
func list[T any](items []T, separator, rest string, word func(T) string) string {
	const most = 8
	var words []string
	for i, item := range items {
		if i == most && len(items) > most+1 {
			words = append(words, fmt.Sprintf(rest, len(items)-most))
			break
		}
		words = append(words, word(item))
	}
	return strings.Join(words, separator)
}

// place says who a member is: "on ranks 0-1 of dump.txt", or "in a.env".
func (m Member) place(severalFiles bool) string {
	who := m.ranks().String()
	if severalFiles {
		who += " of " + m.file
	}
	switch m.Ranks.Noun {
	case "":
		return "in " + cmp.Or(m.label, m.file)
	case fact.Printout, fact.Container:
		return "in " + who
	}
	return "on " + who
}

// NotCompared is the note for a variable that is unresolved.
func NotCompared(s rules.Subject) finding.Finding {
	return rules.Unchecked("not compared", s.Name, s.ValueAt(), s.Name+" "+s.Reason()+", so it is not compared")
}

// Parts compares the launches of a source that are parts of one job, such as the sides of a ":"
// in srun, or the ranks of a dump.
func (c Comparator) Parts(f *fact.Facts) (found []finding.Finding) {
	jobs := map[int][]*party{}
	for _, launch := range f.Launches {
		if launch.Job == 0 || launch.Role == fact.Helper {
			continue
		}
		p := partyOf(f, launch, "")
		if f.Table.Lines != nil { // it has all ranks
			jobs[launch.Job] = []*party{p}
			break
		}
		launch.Part = cmp.Or(launch.Part, fmt.Sprint("part ", len(jobs[launch.Job])+1))
		p.label, jobs[launch.Job] = launch.Label(), append(jobs[launch.Job], p)
	}
	for _, job := range slices.Sorted(maps.Keys(jobs)) {
		for _, d := range c.compare(jobs[job]) {
			if len(d.Groups) > 1 {
				found = append(found, c.mismatch(d, false))
			} else if note := c.undecided(d, len(jobs[job])); note.Code != "" && !d.MayDiffer {
				found = append(found, note)
			}
		}
	}
	return found
}

// undecided notes a setting on which so many parts may disagree.
func (c Comparator) undecided(d Difference, parts int) finding.Finding {
	for key, g := range d.byKey { // there is at most one
		if d.open != nil && key != d.setting.Effect(Given{}).Key {
			return rules.Unchecked("open part", d.Name, c.at(g.first), fmt.Sprintf(
				"%s is %s in %s, but %s has it only if something that is not read sets it", d.Name, g.Value, g.first.label, d.open.label))
		}
	}
	for _, s := range d.unresolved {
		v, first := s.Value, d.unresolved[0].Value
		alike := len(d.unresolved) == parts && v.Why == first.Why && slices.EqualFunc(v.Texts, first.Texts, value.Text.Equal)
		if hasNote := !v.Checkable() && v.Reason().Cause != value.NotFollowed; !alike && !hasNote {
			return NotCompared(s)
		}
	}
	return rules.None
}
