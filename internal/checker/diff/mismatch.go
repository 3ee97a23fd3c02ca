package diff

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Mismatch returns a finding of that code. The name may be empty.
func Mismatch(severity finding.Severity, kind finding.Kind, name string, at value.Span, message string) finding.Finding {
	return finding.Finding{
		Severity: severity, Code: finding.Mismatch, Kind: kind, Name: name, Pos: finding.PosOf(at), At: at, Message: message,
	}
}

// maxShown is how many values, and how many places for each, a message names.
const maxShown = 8

// mismatch returns the finding for a setting with several sides. It stands on the smallest
// that it names, or, in a job file, on the smallest that has a line to change.
func (t *table) mismatch(col *column, sides []side) finding.Finding {
	shown := sides[:min(len(sides), maxShown)]
	ofParts, odd := t.parties[0].label != "", shown[0]
	var phrases []string
	var given []Given
	for _, s := range shown {
		phrases = append(phrases, col.effects[s.first.effect].Words+" "+t.places(s))
		given = append(given, t.given(col, s.first))
		if len(s.first.vars) > 0 || !ofParts {
			odd = s
		}
	}
	if more := len(sides) - maxShown; more > 0 {
		phrases = append(phrases, "and "+finding.Plural(more, "more value"))
	}
	lead := col.Name
	if ofParts {
		lead += " differs between the parts of one job"
	}
	f := Mismatch(col.Severity, "sides", col.Name, t.at(odd.first), lead+": "+strings.Join(phrases, "; "))
	f.Value = strings.Join(phrases, "; ") // other values, or other parties, are another cause
	for _, s := range shown {
		if pos := finding.PosOf(t.at(s.first)); pos != f.Pos && !slices.Contains(f.Related, pos) {
			f.Related = append(f.Related, pos)
		}
	}
	if t.Strict {
		f.Severity = finding.Error
		return f
	}
	return t.Readings.Review(f, given)
}

// member is the parties of a side that one phrase names: a file, a part, or some ranks of a file.
type member struct {
	party
	ranks fact.Ranks
}

func (t *table) members(s side) []member {
	var all []member
	for _, i := range s.parties {
		p, last := t.parties[i], len(all)-1
		if last >= 0 && p.Ranks.Noun != "" && all[last].source == p.source {
			all[last].ranks.Numbers = append(all[last].ranks.Numbers, p.Ranks.Numbers...)
			continue
		}
		m := member{p, p.Ranks}
		m.ranks.Numbers = slices.Clone(m.ranks.Numbers)
		all = append(all, m)
	}
	for _, m := range all {
		slices.Sort(m.ranks.Numbers)
	}
	return all
}

// places says who is on a side: "on ranks 0-1 of dump.txt and in a.env".
func (t *table) places(s side) string {
	members := t.members(s)
	severalFiles := t.parties[len(t.parties)-1].source > 0
	var places []string
	for i, m := range members[:min(len(members), maxShown)] {
		place := "in " + m.file
		switch noun := m.ranks.Noun; {
		case m.label != "" && i > 0:
			place = m.label
		case m.label != "":
			place = "in " + m.label
		case noun == fact.Printout || noun == fact.Container:
			place = "in " + m.ranks.String()
		case noun != "":
			place = "on " + m.ranks.String()
		}
		if m.ranks.Noun != "" && severalFiles {
			place += " of " + m.file
		}
		places = append(places, place)
	}
	if more := len(members) - maxShown; more > 0 {
		places = append(places, "in "+finding.Plural(more, "other"))
	}
	return strings.Join(places, " and ")
}
