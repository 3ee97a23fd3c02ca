package diff

import (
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
	lead := d.Name
	if ofParts {
		lead += " differs between the parts of one job"
	}
	f := Mismatch(d.setting.Severity, "sides", d.Name, c.at(odd), lead+": "+strings.Join(phrases, "; "))
	f.Value = strings.Join(phrases, "; ") // other values, or other parties, are another cause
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
