// Package diff compares effective settings between ranks and between files.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/legacy"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Comparison gathers what is to be compared. It works setting by setting, so a
// variable that differs on every rank does not multiply the work on the others.
type Comparison struct {
	options rocshmem.Options
	columns []*column
	byName  map[string]*column // under all of its names
	others  int                // how many columns are for names that are no setting here
	files   []*source
	parties []party
	notes   []finding.Finding
	// sure compares the same parties with no release. What it misses rests on the release.
	sure *Comparison
}

func unread(name string, pos finding.Pos, format string, args ...any) finding.Finding {
	message := fmt.Sprintf(format, args...)
	return rules.Unchecked(finding.Kind(message), name, value.Span{File: pos.File, Line: pos.Line}, message)
}

// notes returns what was not followed.
func notes(f *fact.Facts) []finding.Finding {
	all := slices.DeleteFunc(slices.Clone(f.Old), func(f finding.Finding) bool { return f.Code != finding.Unresolved })
	for _, g := range f.Gaps {
		all = append(all, rules.OfGap(g))
	}
	return all
}

// doubtedBeside doubts the mismatches whose name has none in sure, which were found with no release.
func doubtedBeside(o rocshmem.Options, found, sure []finding.Finding) []finding.Finding {
	for i, f := range found {
		if f.Code == finding.Mismatch && !slices.ContainsFunc(sure, func(s finding.Finding) bool { return s.Code == f.Code && s.Name == f.Name }) {
			found[i] = o.Doubted(f)
		}
	}
	return found
}

// maxOthers bounds those names, each of which costs time for every party.
const maxOthers = 200

// source is a file, with the words for its ranks.
type source struct {
	name  string
	noun  ranks.Noun
	names []string
}

// party is a file, or a group of a dump's ranks.
type party struct {
	file  int
	ranks []int // nil for a file
	pos   finding.Pos
	open  bool // a setting that it lacks may come from what was not read
}

// New returns an empty comparison, for jobs that run this library.
func New(o rocshmem.Options) *Comparison {
	c := &Comparison{options: o, byName: map[string]*column{}}
	_, defaults := rocshmem.Settings(fact.Launch{}, o)
	for i, s := range defaults {
		col := newColumn(i, s, o)
		c.columns = append(c.columns, col)
		for _, name := range append([]string{s.Name}, s.Also...) {
			c.byName[name] = col
		}
	}
	if o.Release != release.None {
		c.sure = New(rocshmem.Options{Target: o.Target})
	}
	return c
}

// Within returns the settings on which the ranks of one dump disagree. The printouts of
// a log are those of separate launches, and may.
func Within(file string, d *ranks.Dump, o rocshmem.Options) []finding.Finding {
	if len(d.Groups) < 2 || d.Printed() {
		return nil
	}
	c := New(o)
	c.AddDump(file, d)
	return slices.DeleteFunc(c.Result(false).Findings, func(f finding.Finding) bool { return f.Code != finding.Mismatch })
}

// AddJob adds a file's main launch.
func (c *Comparison) AddJob(file string, j *fact.Facts) {
	if c.sure != nil {
		c.sure.AddJob(file, j)
	}
	launch := j.WithDoubts(j.Main())
	pos := finding.Pos{File: cmp.Or(launch.At.File, file), Line: max(launch.At.Line, 1)}
	before := len(c.notes)
	c.notes = append(c.notes, notes(j)...)
	if launch.IsOpen() && len(c.notes) == before {
		c.notes = append(c.notes, unread("", pos, "%s may get settings from what is not read, so those that are not set here are not compared", launch.Label()))
	}
	c.add(party{file: len(c.files), pos: pos, open: launch.IsOpen()}, c.options.AsPassedOn(launch))
	c.files = append(c.files, &source{name: file})
}

// AddDump adds every rank of a dump.
func (c *Comparison) AddDump(file string, d *ranks.Dump) {
	if c.sure != nil {
		c.sure.AddDump(file, d)
	}
	var vars []job.Var
	c.parties = slices.Grow(c.parties, len(d.Groups))
	for _, g := range d.Groups {
		vars = d.AppendVars(vars[:0], g)
		p := party{file: len(c.files), pos: g.Pos, open: g.Open}
		if d.Noun != "" {
			p.ranks = g.Ranks
		}
		c.add(p, rocshmem.Subjects(legacy.Variables(vars)))
	}
	c.files = append(c.files, &source{file, d.Noun, d.Names})
	c.notes = append(c.notes, notes(legacy.Facts(job.Job{Findings: d.Findings}))...)
}

func (c *Comparison) add(p party, vars []rules.Subject) {
	for i := range vars {
		v := &vars[i]
		col := c.byName[v.Name]
		if col == nil && c.others < maxOthers {
			col = newTextColumn(v.Name)
			c.columns, c.byName[v.Name] = append(c.columns, col), col
			c.others++
		}
		switch {
		case col == nil:
			continue
		case v.Unresolved && (!col.asText || c.options.MayRead(v.Name)):
			c.notes = append(c.notes, unread(v.Name, finding.PosOf(v.ValueAt()), "%s %s, so it is not compared", v.Name, v.Reason()))
		}
		col.pending = append(col.pending, *v)
	}
	for _, col := range c.columns {
		if len(col.pending) == 0 && p.open {
			col.pending = append(col.pending, rules.Subject{Name: col.setting.Name, Unresolved: true})
		}
		if len(col.pending) > 0 {
			col.settle(len(c.parties), cap(c.parties))
		}
	}
	c.parties = append(c.parties, p)
}

// Result is the outcome of a comparison.
type Result struct {
	Ranks       int // of all dumps
	Files       int // that are not dumps
	Differences []Difference
	// Findings has one for each difference, and the notes on what was not compared.
	Findings []finding.Finding

	noun ranks.Noun // of all that Ranks counts
}

// Difference is a setting that has several values.
type Difference struct {
	Name      string  `json:"name"`
	MayDiffer bool    `json:"may_differ"`
	Groups    []Group `json:"groups"` // the largest first
}

// Group is those that agree on a setting.
type Group struct {
	Value   string   `json:"value"` // in words
	Members []Member `json:"members"`
}

// Member is a file, or some ranks of one.
type Member struct {
	File  string `json:"file"`
	Ranks Ranks  `json:"ranks,omitempty"`
	// Labels stand in place of Ranks for hosts, containers and nested ranks.
	Labels []string `json:"labels,omitempty"`

	source *source
}

// Result compares all that was added. If it is strict, no setting may differ.
func (c *Comparison) Result(strict bool) Result {
	var r Result
	for _, p := range c.parties {
		if r.Ranks += len(p.ranks); p.ranks == nil {
			r.Files++
		} else if noun := c.files[p.file].noun; r.noun == "" || r.noun == noun {
			r.noun = noun
		} else {
			r.noun = ranks.Rank
		}
	}
	for _, col := range c.columns {
		sides := c.sides(col)
		if len(sides) < 2 || col.asText && !strict && !c.options.MayRead(col.setting.Name) {
			continue
		}
		d := Difference{Name: col.setting.Name, MayDiffer: col.setting.Tag.Get("pes") == "any", Groups: make([]Group, len(sides))}
		for i, s := range sides {
			d.Groups[i] = Group{col.classes[s.class], s.members}
		}
		severity := finding.Error
		switch {
		case strict:
		case d.MayDiffer:
			severity = finding.Note
		case col.asText && c.options.Release.Row(d.Name) == nil: // only another release reads it
			severity = finding.Warning
		}
		odd := sides[min(len(sides), maxShown)-1]
		message := d.message(len(c.files) > 1)
		d.useLabels()
		r.Differences = append(r.Differences, d)
		r.Findings = append(r.Findings, finding.Finding{
			Severity: severity, Code: finding.Mismatch, Name: d.Name, Pos: c.position(col, odd.first), Message: message,
		})
	}
	if c.sure != nil && !strict {
		r.Findings = doubtedBeside(c.options, r.Findings, c.sure.Result(false).Findings)
	}
	if o := c.options; o.Release == release.None && o.Reason != "" && len(c.parties) > 0 {
		r.Findings = append(r.Findings, unread("", c.parties[0].pos, "the releases are not compared, though %s; give --rocm twice for that", o.Reason))
	}
	r.Findings = finding.Tidy(append(r.Findings, c.notes...))
	return r
}

// side is the parties of one class.
type side struct {
	class       int32
	size        int
	first, last int // parties
	members     []Member
}

// sides returns a setting's sides, the largest first, or nil if all agree.
func (c *Comparison) sides(col *column) []side {
	if col.uniform(len(c.parties)) {
		return nil
	}
	sides := make([]side, len(col.classes))
	for i, p := range c.parties {
		class := col.spellingOf(i).class
		if class == unresolved || class == 0 && p.open && col.asText { // such a column may be younger than the party
			continue
		}
		s := &sides[class]
		if s.size == 0 {
			s.class, s.first = class, i
		}
		if s.size == 0 || c.parties[s.last].file != p.file {
			s.members = append(s.members, Member{File: c.files[p.file].name, Ranks: slices.Clip(p.ranks), source: c.files[p.file]})
		} else {
			m := &s.members[len(s.members)-1]
			m.Ranks = append(m.Ranks, p.ranks...)
		}
		s.size, s.last = s.size+max(len(p.ranks), 1), i
	}
	sides = slices.DeleteFunc(sides, func(s side) bool { return s.size == 0 })
	slices.SortFunc(sides, func(a, b side) int { return cmp.Or(b.size-a.size, a.first-b.first) })
	return sides
}

// position returns where a party sets a setting, or else where the party starts.
func (c *Comparison) position(col *column, party int) finding.Pos {
	return cmp.Or(col.spellingOf(party).pos, c.parties[party].pos)
}
