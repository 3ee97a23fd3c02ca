package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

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
