// Package ranks reads the environments of a job's ranks from the output of
// "srun --label env", "mpirun --tag-output env" or "mpiexec -l env".
package ranks

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// Dump is the environments of a job's ranks.
type Dump struct {
	// Groups is ordered by lowest rank, and has at least one element.
	Groups []Group
	// Findings are notes on what is missing or could not be read.
	Findings []finding.Finding

	file  string
	pairs []pair
}

// Group is the ranks whose relevant variables have the same text.
type Group struct {
	Ranks []int       // ascending
	Pos   finding.Pos // the first line of the lowest
	pairs []int32
}

// AppendVars appends a group's variables. They are not kept in this form, since
// every rank may be a group. Equal values have one position in all groups, so
// that each draws its findings once.
func (d *Dump) AppendVars(vars []job.Var, g Group) []job.Var {
	for _, id := range g.pairs {
		p := &d.pairs[id]
		vars = append(vars, job.Var{Name: p.name, Value: job.Value{Text: p.text, Pos: finding.Pos{File: d.file, Line: p.line}}})
	}
	return vars
}

// Job returns a launch for each group. The lowest rank's is last, and so stands
// for the job.
func (d *Dump) Job() job.Job {
	j := job.Job{Findings: d.Findings}
	for _, g := range slices.Concat(d.Groups[1:], d.Groups[:1]) {
		j.Launches = append(j.Launches, job.Launch{
			Label: ranges.Named("rank", g.Ranks), Pos: g.Pos, Vars: d.AppendVars(make([]job.Var, 0, len(g.pairs)), g),
		})
	}
	return j
}

func (c *collector) dump() *Dump {
	d := &Dump{file: c.file, pairs: c.pairs}
	c.pairIDs = nil
	likely := min(len(c.pairs)+1, len(c.ranks))
	groups := make(map[string]int, likely)
	d.Groups = make([]Group, 0, likely)
	var key []byte
	var missing []int
	for number := range c.count() {
		if number >= len(c.ranks) || c.ranks[number] == nil || c.ranks[number].assignments == 0 {
			missing = append(missing, number)
			continue
		}
		r := c.ranks[number]
		c.ranks[number] = nil
		pairs := c.distinct(r)
		key = key[:0]
		for _, id := range pairs {
			key = binary.AppendUvarint(key, uint64(id))
		}
		i, ok := groups[string(key)]
		if !ok {
			i = len(d.Groups)
			groups[string(key)] = i
			d.Groups = append(d.Groups, Group{Pos: finding.Pos{File: c.file, Line: r.line}, pairs: pairs})
		}
		d.Groups[i].Ranks = append(d.Groups[i].Ranks, number)
	}
	d.Findings = c.notes
	if len(missing) > 0 {
		d.Findings = append(d.Findings, job.Unread("", finding.Pos{File: c.file, Line: 1}, "the environment of %s is missing", ranges.Named("rank", missing)))
	}
	if c.dropped > 0 {
		d.Findings = append(d.Findings, job.Unread("", c.notes[maxNotes-1].Pos, "%d more notes on lines that were not read are left out", c.dropped))
	}
	return d
}

// count returns how many ranks the job had, going by the labels that are not
// some message's year or process id.
func (c *collector) count() int {
	const far = 100
	n := c.size
	for number, r := range c.ranks {
		switch {
		case r == nil || number < n:
		case len(r.pairs) > 0 || r.assignments >= few:
			n = number + 1
		case c.size > 0: // the launcher says that there is no such rank
		case number == n || r.assignments > 0 && number < n+far:
			n = number + 1
		}
	}
	return n
}

// distinct returns a rank's pairs in a fixed order, with the last of each name.
func (c *collector) distinct(r *rank) []int32 {
	slices.SortStableFunc(r.pairs, func(a, b int32) int { return cmp.Compare(c.pairs[a].name, c.pairs[b].name) })
	kept := r.pairs[:0]
	for _, id := range r.pairs {
		if n := len(kept); n > 0 && c.pairs[kept[n-1]].name == c.pairs[id].name {
			if old, p := c.pairs[kept[n-1]], c.pairs[id]; old.text != p.text {
				c.note(p.name, p.line, "rank %d has %s as both %q and %q, and only the second is read; is this more than one run?", r.number, p.name, old.text, p.text)
			}
			kept = kept[:n-1]
		}
		kept = append(kept, id)
	}
	return kept
}
