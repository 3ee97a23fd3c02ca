// Package diff compares the effective settings of ranks, of files, and of the parts of a job.
//
// Each file or part is a party, with a table that has a row for each of its processes. For each setting,
// the rows fall into groups by the effect of their variables, and two groups make a mismatch. A row whose
// value is not known is in no group.
package diff

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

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

// party is a job file, a part of a job, or all the processes of a job's output.
type party struct {
	fact.Table
	values []fact.Assignment // that the table points to
	launch fact.Launch
	file   string
	label  string // of a part
}

// partyOf returns all rows of a job's output, or else one row for a launch.
func partyOf(f *fact.Facts, launch fact.Launch, file string) *party {
	p := &party{Table: f.Table, values: f.Assignments, launch: launch, file: file}
	p.launch.At.File = cmp.Or(launch.At.File, file)
	if p.Lines == nil {
		p.Lines, p.Columns, p.values = []int{max(launch.At.Line, 1)}, map[string][]int32{}, nil
		for i, v := range f.WithDoubts(launch).Env {
			p.values, p.Columns[v.Name] = append(p.values, fact.Assignment{Variable: v}), []int32{int32(i + 1)}
		}
	}
	return p
}

// cell is what one row has under the names of a setting.
type cell struct {
	*party
	row   int
	names []string
}

func (c Comparator) given(in cell) Given {
	g := Given{Respelled: in.launch.Respelled}
	for _, name := range in.names {
		if id := in.Columns[name][in.row]; id > 0 {
			g.Vars = append(g.Vars, c.Subject(in.values[id-1].Variable))
		}
	}
	return g
}

// at returns where a row sets a setting, or else where the row starts.
func (c Comparator) at(in cell) value.Span {
	if vars := c.given(in).Vars; len(vars) > 0 && vars[0].At.File != "" {
		return vars[0].ValueAt()
	}
	at := in.launch.At
	at.Line = in.Lines[in.row]
	return at
}

// Difference is one setting across all parties. It has several groups if they disagree.
type Difference struct {
	Name      string   `json:"name"`
	MayDiffer bool     `json:"may_differ"`
	Groups    []*Group `json:"groups"` // the largest first

	setting    Setting
	byKey      map[string]*Group
	unresolved rules.Vars
	open       *party // it may lack the setting or not
}

// Group is the rows that agree on a setting.
type Group struct {
	Value   string   `json:"value"` // in words
	Members []Member `json:"members"`

	first cell
	size  int
}

// Member is some processes of one party, by their numbers.
type Member struct {
	*party
	numbers []int
}

func (m Member) ranks() fact.Ranks {
	ranks := m.Ranks
	ranks.Numbers = m.numbers
	return ranks
}

// MarshalJSON gives the file, and for a dump the ranks, as in "0-9,11", or else their labels, and their hosts.
func (m Member) MarshalJSON() ([]byte, error) {
	out := map[string]any{"file": m.file}
	if labels := m.ranks().Labels(); labels != nil {
		out["labels"] = labels
	} else if m.numbers != nil {
		out["ranks"] = ranges.Format(m.numbers)
	}
	if hosts := m.ranks().OnHosts(); hosts != nil {
		out["hosts"] = hosts
	}
	return json.Marshal(out)
}

// compare returns one for each setting that a party has.
func (c Comparator) compare(parties []*party) (all []Difference) {
	settings, names := map[string]Setting{}, map[*party]map[string][]string{}
	for _, p := range parties {
		names[p] = map[string][]string{}
		for _, name := range slices.Sorted(maps.Keys(p.Columns)) {
			if s := c.setting(name); c.compares(s) {
				settings[s.Name], names[p][s.Name] = s, append(names[p][s.Name], name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		d := Difference{Name: name, MayDiffer: settings[name].Severity == finding.Note, setting: settings[name], byKey: map[string]*Group{}}
		for _, p := range parties {
			c.add(&d, cell{party: p, names: names[p][name]})
		}
		slices.SortStableFunc(d.Groups, func(a, b *Group) int { return b.size - a.size })
		all = append(all, d)
	}
	return all
}

// add puts each row of a party into its group. Many rows have few spellings, each of which is read once.
func (c Comparator) add(d *Difference, in cell) {
	spellings := make([]int, len(in.Lines))
	for _, name := range in.names {
		fact.Split(spellings, in.Columns[name])
	}
	var groups []*Group // by spelling
	for row, spelling := range spellings {
		in.row = row
		if spelling == len(groups) {
			groups = append(groups, d.groupOf(in, c.given(in)))
		}
		g := groups[spelling]
		if g == nil {
			continue
		}
		if g.size == 0 || g.Members[len(g.Members)-1].party != in.party {
			g.Members = append(g.Members, Member{party: in.party})
		}
		if m := &g.Members[len(g.Members)-1]; in.Ranks.Noun != "" {
			m.numbers = append(m.numbers, in.Ranks.Numbers[row])
		}
		g.size++
	}
}

// groupOf returns nil for a cell that is in no group.
func (d *Difference) groupOf(in cell, given Given) *Group {
	for _, s := range given.Vars {
		if s.Unresolved {
			d.unresolved = append(d.unresolved, s)
			return nil
		}
	}
	switch {
	case len(given.Vars) > 0:
	case d.setting.Clue:
		return nil
	case in.launch.IsOpen():
		d.open = in.party
		return nil
	}
	effect := d.setting.Effect(given)
	if d.byKey[effect.Key] == nil {
		g := &Group{Value: effect.Words, first: in}
		d.byKey[effect.Key], d.Groups = g, append(d.Groups, g)
	}
	return d.byKey[effect.Key]
}
