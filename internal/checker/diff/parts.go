package diff

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Parts compares the launches of a source that are parts of one job, such as the sides of a ":"
// in srun, or the ranks of a dump.
func (c Comparator) Parts(f *fact.Facts) []finding.Finding {
	var jobs [][]party
	index := map[int]int{}
	for i := range f.Launches {
		launch := &f.Launches[i]
		if launch.Job == 0 || launch.Role == fact.Helper {
			continue
		}
		if _, known := index[launch.Job]; !known {
			index[launch.Job], jobs = len(jobs), append(jobs, nil)
		}
		jobs[index[launch.Job]] = append(jobs[index[launch.Job]], party{Launch: launch, file: launch.At.File})
	}
	jobs = slices.DeleteFunc(jobs, func(parts []party) bool { return len(parts) < 2 })
	if len(jobs) == 0 {
		return nil
	}
	var found []finding.Finding
	doubts := doubtsOf(f)
	for _, parts := range jobs {
		if parts[0].Ranks.Noun != "" {
			sortByRank(parts)
		} else {
			nameParts(parts, doubts)
		}
		t := c.tabulate(parts)
		for _, col := range t.compared() {
			sides, open := t.sides(col)
			if len(sides) > 1 {
				found = append(found, t.mismatch(col, sides))
			} else if col.Severity != finding.Note {
				found = append(found, t.undecided(col, sides, open)...)
			}
		}
		found = append(found, t.pastLimit()...)
	}
	return found
}

// doubtsOf returns the variables that something which was not followed may set. In a job's
// output there are none: it shows what each process had.
func doubtsOf(f *fact.Facts) []fact.Variable {
	if len(f.Files) == 0 {
		return nil
	}
	return f.WithDoubts(fact.Launch{}).Env
}

func sortByRank(parties []party) {
	slices.SortFunc(parties, func(a, b party) int { return a.Ranks.Numbers[0] - b.Ranks.Numbers[0] })
}

// nameParts gives each its label, with its number if another has that label too.
func nameParts(parts []party, doubts []fact.Variable) {
	uses := map[string]int{}
	for i, p := range parts {
		parts[i].label, parts[i].doubts = p.Label(), doubts
		uses[parts[i].label]++
	}
	for i, p := range parts {
		if uses[p.label] > 1 || p.label == "" {
			parts[i].label = fmt.Sprintf("%s (part %d)", p.label, i+1)
		}
	}
}

// undecided notes a setting on which the parts of a job may disagree. A value with a hole has its note already.
func (t *table) undecided(col *column, sides []side, open []int) []finding.Finding {
	if len(open) > 0 && len(sides) == 1 && sides[0].first.effect != t.effectOf(col, cell{}) {
		first := sides[0].first
		return []finding.Finding{rules.Unchecked("open part", col.Name, t.at(first), fmt.Sprintf(
			"%s is %s in %s, but %s has it only if something that is not read sets it",
			col.Name, col.effects[first.effect].Words, t.parties[first.party].label, t.parties[open[0]].label))}
	}
	allAlike := len(col.cells) == len(t.parties) && !slices.ContainsFunc(col.cells, func(c cell) bool {
		return !slices.EqualFunc(c.vars, col.cells[0].vars, sameVariable)
	})
	for _, c := range col.cells {
		hasHole := slices.ContainsFunc(c.vars, func(v fact.Variable) bool {
			return !v.Value.Checkable() && v.Value.Reason().Cause != value.NotFollowed
		})
		if c.effect == unresolved && !allAlike && !hasHole {
			return []finding.Finding{t.notCompared(c)}
		}
	}
	return nil
}

func sameVariable(a, b fact.Variable) bool {
	return a.Name == b.Name && a.Value.Why == b.Value.Why && a.Value.MayBeUnset == b.Value.MayBeUnset &&
		slices.EqualFunc(a.Value.Texts, b.Value.Texts, value.Text.Equal)
}

// notCompared is the note for a cell that is unresolved.
func (t *table) notCompared(c cell) finding.Finding {
	s := t.unknown(c)
	return rules.Unchecked("not compared", s.Name, t.at(c), s.Name+" "+s.Reason()+", so it is not compared")
}

// maxColumns bounds the settings of a comparison, each of which costs time for every party.
const maxColumns = 500

func (t *table) compared() []*column { return t.columns[:min(len(t.columns), maxColumns)] }

func (t *table) pastLimit() []finding.Finding {
	if len(t.columns) <= maxColumns {
		return nil
	}
	message := fmt.Sprintf("past the limit of %d names, variables are not compared", maxColumns)
	return []finding.Finding{rules.Unchecked("too many names", "", t.at(t.columns[maxColumns].cells[0]), message)}
}
