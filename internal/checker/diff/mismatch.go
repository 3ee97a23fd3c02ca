package diff

import (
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

// maxShown is how many values, and how many places for each, a message names.
const maxShown = 8

// mismatch returns the finding for a setting with several groups. It stands on the smallest
// that it names, or, in a job file, on the smallest that has a line to change.
func (c Comparator) mismatch(d Difference, severalFiles bool) finding.Finding {
	shown, ofParts := d.Groups[:min(len(d.Groups), maxShown)], d.Groups[0].first.label != ""
	var odd cell
	var phrases []string
	var given []Given
	for i, g := range shown {
		phrases, given = append(phrases, g.Value+" "+g.places(severalFiles)), append(given, c.given(g.first))
		if i == 0 || len(given[i].Vars) > 0 || !ofParts {
			odd = g.first
		}
	}
	if more := len(d.Groups) - maxShown; more > 0 {
		phrases = append(phrases, "and "+finding.Plural(more, "more value"))
	}
	lead, sides := d.Name, strings.Join(phrases, "; ")
	if ofParts {
		lead += " differs between the parts of one job"
	}
	f := Mismatch(d.setting.Severity, "sides", d.Name, c.at(odd), lead+": "+sides)
	f.Value = sides // other values, or other parties, are another cause
	for _, g := range shown {
		if pos := finding.PosOf(c.at(g.first)); pos != f.Pos && !slices.Contains(f.Related, pos) {
			f.Related = append(f.Related, pos)
		}
	}
	if c.Strict {
		f.Severity = finding.Error
	} else if d.setting.Review != nil {
		f = d.setting.Review(f, given)
	}
	return f
}

// places says who is in a group: "on ranks 0-1 of dump.txt and in a.env".
func (g *Group) places(severalFiles bool) string {
	var places []string
	for _, m := range g.Members[:min(len(g.Members), maxShown)] {
		place := "in " + m.file
		switch noun := m.Ranks.Noun; {
		case m.label != "":
			place = "in " + m.label
		case noun == fact.Printout || noun == fact.Container:
			place = "in " + m.ranks().String()
		case noun != "":
			place = "on " + m.ranks().String()
		}
		if m.Ranks.Noun != "" && severalFiles {
			place += " of " + m.file
		}
		places = append(places, place)
	}
	if more := len(g.Members) - maxShown; more > 0 {
		places = append(places, "in "+finding.Plural(more, "other"))
	}
	return strings.Join(places, " and ")
}

// NotCompared is the note for a variable that is unresolved.
func NotCompared(s rules.Subject) finding.Finding {
	return rules.Unchecked("not compared", s.Name, s.ValueAt(), s.Name+" "+s.Reason()+", so it is not compared")
}

// Parts compares the launches of a source that are parts of one job, such as the sides of a ":"
// in srun, or the ranks of a dump.
func (c Comparator) Parts(f *fact.Facts) (found []finding.Finding) {
	jobs := map[int][]fact.Launch{}
	for _, launch := range f.Launches {
		if launch.Job != 0 && launch.Role != fact.Helper {
			jobs[launch.Job] = append(jobs[launch.Job], launch)
		}
	}
	for _, job := range slices.Sorted(maps.Keys(jobs)) {
		parts := partsOf(f, jobs[job])
		for _, d := range c.compare(parts) {
			if len(d.Groups) > 1 {
				found = append(found, c.mismatch(d, false))
			} else if !d.MayDiffer {
				found = append(found, c.undecided(d, len(parts))...)
			}
		}
	}
	return found
}

// partsOf labels each part, with its number if another has that label too.
func partsOf(f *fact.Facts, launches []fact.Launch) (parts []*party) {
	if f.Table.Lines != nil || len(launches) == 1 {
		return []*party{partyOf(f, launches[0], launches[0].At.File)}
	}
	uses := map[string]int{}
	for _, launch := range launches {
		uses[launch.Label()]++
	}
	for i, launch := range launches {
		p := partyOf(f, launch, launch.At.File)
		if p.label = launch.Label(); uses[p.label] > 1 || p.label == "" {
			p.label += fmt.Sprintf(" (part %d)", i+1)
		}
		parts = append(parts, p)
	}
	return parts
}

// undecided notes a setting on which so many parts may disagree.
func (c Comparator) undecided(d Difference, parts int) []finding.Finding {
	effect := d.setting.Effect
	if len(d.open) > 0 && len(d.Groups) > 0 && effect(c.given(d.Groups[0].first)).Key != effect(Given{}).Key {
		g := d.Groups[0]
		return []finding.Finding{rules.Unchecked("open part", d.Name, c.at(g.first), fmt.Sprintf(
			"%s is %s in %s, but %s has it only if something that is not read sets it",
			d.Name, g.Value, g.first.label, d.open[0].label))}
	}
	for _, s := range d.unresolved {
		v, first := s.Value, d.unresolved[0].Value
		alike := len(d.unresolved) == parts && v.Why == first.Why && slices.EqualFunc(v.Texts, first.Texts, value.Text.Equal)
		if hasNote := !v.Checkable() && v.Reason().Cause != value.NotFollowed; !alike && !hasNote {
			return []finding.Finding{NotCompared(s)}
		}
	}
	return nil
}
