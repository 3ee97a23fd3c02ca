// Package diff compares the effective settings of ranks, of files, and of the parts of a job.
//
// Each launch is a party. For each setting, the parties fall into groups by the effect of their
// variables, and two groups make a mismatch. A party whose value is not known is in no group.
package diff

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// Comparator compares the settings of a catalog.
type Comparator struct {
	rules.Judge
	// Own returns the setting of a name that has an owner, which reads it in a way of its own. It may be nil.
	Own func(name string) Setting
	// Strict means that every difference is an error, in any name that is followed.
	Strict bool
}

func (c Comparator) compares(s Setting) bool { return s.Severity != "" || c.Strict }

// Party is the launch of a job file, a part of a job, or some processes that wrote a job's output.
type Party struct {
	fact.Launch
	file  string
	label string // of a part
}

// partiesOf returns all the launches of a job's output, or else the one that is given.
func partiesOf(s Source, launch fact.Launch) (all []Party) {
	if !launch.IsOutput() {
		launch.At.File, launch.At.Line = cmp.Or(launch.At.File, s.Name), max(launch.At.Line, 1)
		return []Party{{Launch: s.WithDoubts(launch), file: s.Name}}
	}
	for _, l := range s.Launches {
		all = append(all, Party{Launch: l, file: s.Name})
	}
	return all
}

// MarshalJSON gives the file, and for a dump the ranks, as in "0-9,11", or else their labels, and their hosts.
func (p Party) MarshalJSON() ([]byte, error) {
	out := map[string]any{"file": p.file}
	if labels := p.Ranks.Labels(); labels != nil {
		out["labels"] = labels
	} else if p.Ranks.Noun != "" {
		out["ranks"] = ranges.Format(p.Ranks.Numbers)
	}
	if hosts := p.Ranks.OnHosts(); hosts != nil {
		out["hosts"] = hosts
	}
	return json.Marshal(out)
}

// Difference is one setting across all parties. It has several groups if they disagree.
type Difference struct {
	Name      string   `json:"name"`
	MayDiffer bool     `json:"may_differ"`
	Groups    []*Group `json:"groups"` // the largest first

	setting    Setting
	byKey      map[string]*Group
	unresolved rules.Vars
	open       string // the label of a part that may lack the setting or not
}

// Group is the parties that agree on a setting.
type Group struct {
	Value   string  `json:"value"`   // in words
	Members []Party `json:"members"` // the processes of one file are one

	given Given      // by the first
	at    value.Span // where the first sets it, or else starts
	size  int
}

// compare returns one for each setting that a party has.
func (c Comparator) compare(parties []Party) (all []Difference) {
	type key struct {
		party   int
		setting string
	}
	settings, variables := map[string]Setting{}, map[key][]fact.Variable{}
	for i, p := range parties {
		for _, v := range p.Env {
			if s := c.setting(v.Name); c.compares(s) {
				settings[s.Name], variables[key{i, s.Name}] = s, append(variables[key{i, s.Name}], v)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		d := Difference{Name: name, MayDiffer: settings[name].Severity == finding.Note, setting: settings[name], byKey: map[string]*Group{}}
		for i, p := range parties {
			d.add(p, Given{c.Subjects(variables[key{i, name}]), p.Respelled})
		}
		slices.SortStableFunc(d.Groups, func(a, b *Group) int { return b.size - a.size })
		all = append(all, d)
	}
	return all
}

// add puts a party into its group, if it has one.
func (d *Difference) add(p Party, given Given) {
	slices.SortFunc(given.Vars, func(a, b rules.Subject) int { return strings.Compare(a.Name, b.Name) })
	at := p.At
	switch i := slices.IndexFunc(given.Vars, func(s rules.Subject) bool { return s.Unresolved }); {
	case i >= 0:
		d.unresolved = append(d.unresolved, given.Vars[i])
		return
	case len(given.Vars) > 0:
		at = cmp.Or(given.Vars[0].ValueAt(), at)
	case d.setting.Clue:
		return
	case p.IsOpen():
		d.open = p.label
		return
	}
	effect := d.setting.Effect(given)
	g := d.byKey[effect.Key]
	if g == nil {
		g = &Group{Value: effect.Words, given: given, at: at}
		d.byKey[effect.Key], d.Groups = g, append(d.Groups, g)
	}
	numbers := p.Ranks.Numbers
	if g.size == 0 || numbers == nil || g.Members[len(g.Members)-1].file != p.file {
		p.Ranks.Numbers = nil
		g.Members = append(g.Members, p)
	}
	ranks := &g.Members[len(g.Members)-1].Ranks
	ranks.Numbers, g.size = append(ranks.Numbers, numbers...), g.size+max(len(numbers), 1)
}
