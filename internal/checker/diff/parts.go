package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
)

// maxParts is how many parts with distinct variables are compared in one source.
const maxParts = 2000

// Parts compares the launches that are parts of one job.
func Parts(j *fact.Facts, o rocshmem.Options) []finding.Finding {
	groups := map[int][]fact.Launch{}
	var order []int
	for _, launch := range j.Launches {
		if launch.Job != 0 && launch.Role != fact.Helper {
			if groups[launch.Job] = append(groups[launch.Job], launch); len(groups[launch.Job]) == 2 {
				order = append(order, launch.Job)
			}
		}
	}
	var found []finding.Finding
	compared := 0
	for _, group := range order {
		parts := groups[group]
		if !slices.ContainsFunc(parts, func(l fact.Launch) bool { return !l.SameSettings(parts[0]) || l.Respelled != parts[0].Respelled }) {
			continue
		}
		if compared += len(parts); compared > maxParts {
			return append(found, unread("", finding.PosOf(parts[0].At), "past the limit of %d, the parts of a job are not compared", maxParts))
		}
		found = append(found, doubtedBeside(o, compareParts(o, parts), compareParts(rocshmem.Options{Target: o.Target}, parts))...)
	}
	return found
}

// partSide is the parts of a job that agree on a setting.
type partSide struct {
	effect rocshmem.Effect
	words  string
	labels []string
	pos    finding.Pos // where the first of them sets it, or else starts
	set    bool
}

func compareParts(o rocshmem.Options, parts []fact.Launch) []finding.Finding {
	settings := make([][]rocshmem.Setting, len(parts))
	for i, part := range parts {
		_, settings[i] = rocshmem.SettingsOf(o.AsPassedOn(part), o)
	}
	var found []finding.Finding
	for column, declared := range settings[0] {
		var sides []partSide
		unknown := -1 // a part that may or may not set it
		for i, part := range parts {
			s := settings[i][column]
			if part.IsOpen() && !s.Set {
				unknown = i
			}
			if s.Unresolved != "" || unknown == i {
				continue
			}
			effect := o.EffectOf(s)
			at := slices.IndexFunc(sides, func(other partSide) bool { return other.effect == effect })
			if at < 0 {
				at, sides = len(sides), append(sides, partSide{effect: effect, words: o.Words(s), pos: whereSet(part, s), set: s.Set})
			}
			sides[at].labels = append(sides[at].labels, partName(parts, i))
		}
		switch {
		case len(sides) > 1:
			found = append(found, mismatch(declared, sides))
		case unknown >= 0 && len(sides) == 1 && sides[0].set && declared.Tag.Get("pes") != "any" && sides[0].effect != o.EffectOf(settings[unknown][column]):
			found = append(found, unread(declared.Name, sides[0].pos, "%s is %s in %s, but %s has it only if something that is not read sets it",
				declared.Name, sides[0].words, sides[0].labels[0], partName(parts, unknown)))
		}
	}
	return found
}

func whereSet(part fact.Launch, s rocshmem.Setting) finding.Pos {
	for _, v := range rocshmem.Subjects(part.Env) {
		if v.Name == s.Name || slices.Contains(s.Also, v.Name) {
			return finding.PosOf(v.ValueAt())
		}
	}
	return finding.PosOf(part.At)
}

// partName is a part's label, with its number if another has that label too.
func partName(parts []fact.Launch, i int) string {
	same := func(l fact.Launch) bool { return l.Label() == parts[i].Label() }
	if slices.ContainsFunc(parts[:i], same) || slices.ContainsFunc(parts[i+1:], same) {
		return fmt.Sprintf("%s (part %d)", parts[i].Label(), i+1)
	}
	return parts[i].Label()
}

// mismatch is placed on the last side that sets the variable.
func mismatch(s rocshmem.Setting, sides []partSide) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Code: finding.Mismatch, Name: s.Name, Pos: sides[0].pos}
	if s.Tag.Get("pes") == "any" {
		f.Severity = finding.Note
	}
	const most = 4
	var phrases []string
	for _, side := range sides[:min(len(sides), most)] {
		if len(side.labels) > most {
			side.labels = append(side.labels[:most], finding.Plural(len(side.labels)-most, "other"))
		}
		phrases, f.Related = append(phrases, side.words+" in "+strings.Join(side.labels, " and ")), append(f.Related, side.pos)
		if side.set {
			f.Pos = side.pos
		}
	}
	if len(sides) > most {
		phrases = append(phrases, "and "+finding.Plural(len(sides)-most, "more value"))
	}
	f.Related = slices.DeleteFunc(f.Related, func(pos finding.Pos) bool { return pos == f.Pos })
	f.Message = s.Name + " differs between the parts of one job: " + strings.Join(phrases, "; ")
	return f
}
