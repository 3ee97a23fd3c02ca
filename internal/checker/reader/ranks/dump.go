// Package ranks reads what the ranks of a job really got from the job's output: their
// environments, as "srun --label env" prints them, or the C++ library's own printout.
package ranks

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// Dump is the environments of a job's ranks.
type Dump struct {
	// Groups is ordered by lowest rank, and has at least one element.
	Groups []Group
	// Noun says what the ranks are. It is empty for a log's only printout.
	Noun Noun
	// Names holds each rank's name, if the labels are more than numbers.
	Names []string
	// Findings are notes on what is missing or could not be read.
	Findings []finding.Finding
	// Hints are those at a release in the ranks' environments.
	Hints []release.Hint

	file    string
	pairs   []pair
	aside   []job.Var
	printed bool
	main    int // the group that stands for the job
}

// Group is the ranks whose relevant variables have the same text.
type Group struct {
	Ranks []int       // ascending
	Pos   finding.Pos // the first line of the lowest
	Open  bool        // some of its variables may be missing
	pairs []int32
	vars  []job.Var // of a printout
}

// HasSettings reports whether d is a printout, or has a rank with a relevant variable.
func (d *Dump) HasSettings() bool { return d.printed || len(d.pairs) > 0 && len(d.Groups) > 0 }

// Printed reports whether d holds the C++ library's printouts, and not environments.
func (d *Dump) Printed() bool { return d.printed }

// size counts the ranks that tell of a setting.
func (d *Dump) size() (n int) {
	for _, g := range d.Groups {
		if d.printed || len(g.pairs) > 0 {
			n += len(g.Ranks)
		}
	}
	return n
}

// Name is for a message: "ranks 0-9,11" or "hosts a, b". Names may be nil.
func (n Noun) Name(ranks []int, names []string) string {
	if names == nil {
		return ranges.Named(string(n), ranks)
	}
	const most = 6
	var some []string
	for _, rank := range ranks[:min(len(ranks), most)] {
		some = append(some, names[rank])
	}
	if len(ranks) == 1 {
		return string(n) + " " + some[0]
	} else if len(ranks) > most {
		some = append(some, "... ("+strconv.Itoa(len(ranks))+" in all)")
	}
	return string(n) + "s " + strings.Join(some, ", ")
}

// AppendVars appends a group's variables. They are not kept in this form, since
// every rank may be a group. Equal values have one position in all groups, so
// that each draws its findings once.
func (d *Dump) AppendVars(vars []job.Var, g Group) []job.Var {
	for _, id := range g.pairs {
		p := &d.pairs[id]
		vars = append(vars, job.Var{Name: p.name, Value: job.Value{Text: p.text, Pos: finding.Pos{File: d.file, Line: p.line}}})
	}
	return append(vars, g.vars...)
}

// Job returns a launch for each group. The last, which stands for the job, is the
// lowest rank's, or that of a log's last printout.
func (d *Dump) Job() job.Job {
	j := job.Job{Findings: d.Findings, Hints: d.Hints}
	for _, g := range slices.Concat(d.Groups[:d.main], d.Groups[d.main+1:], d.Groups[d.main:d.main+1]) {
		launch := job.Launch{Label: string(Printout), Pos: g.Pos, Open: g.Open, Vars: d.AppendVars(make([]job.Var, 0, len(g.pairs)), g)}
		if d.Noun != "" {
			launch.Label = d.Noun.Name(g.Ranks, d.Names)
		}
		j.Launches = append(j.Launches, launch)
	}
	if len(d.aside) > 0 {
		j.SetAside(d.aside)
	}
	return j
}

// sortLabels numbers the ranks in the order of their labels, since hosts answer in
// any order.
func (c *collector) sortLabels(d *Dump) {
	c.ranks = slices.DeleteFunc(c.ranks, func(r *rank) bool { return r == nil })
	slices.SortFunc(c.ranks, func(a, b *rank) int { return c.labels[a.number].compare(c.labels[b.number]) })
	for _, r := range c.ranks {
		d.Names = append(d.Names, c.labels[r.number].String())
		if r.assignments > 0 {
			d.Noun = c.labels[r.number].noun
		}
	}
	c.size = len(c.ranks)
}

func (c *collector) dump() *Dump {
	for _, r := range c.ranks {
		if r != nil {
			c.finish(r)
		}
	}
	d := &Dump{Noun: Rank, file: c.file, pairs: c.pairs, Hints: c.hints}
	if c.style == named {
		c.sortLabels(d)
	}
	c.pairIDs = nil
	likely := min(len(c.pairs)+1, len(c.ranks))
	groups := make(map[string]int, likely)
	d.Groups = make([]Group, 0, likely)
	var key []byte
	var missing []int
	var written []int32
	previous := 0
	for number := range c.count() {
		if number >= len(c.ranks) || c.ranks[number] == nil || c.ranks[number].assignments == 0 {
			missing = append(missing, number)
			continue
		}
		r := c.ranks[number]
		c.ranks[number] = nil
		if len(d.Groups) > 0 && slices.Equal(r.pairs, written) { // as on the rank before
			d.Groups[previous].Ranks = append(d.Groups[previous].Ranks, number)
			continue
		}
		written = append(written[:0], r.pairs...)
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
		d.Groups[i].Ranks, previous = append(d.Groups[i].Ranks, number), i
	}
	d.Findings = c.notes
	if len(missing) > 0 {
		d.Findings = append(d.Findings, job.Unread("", finding.Pos{File: c.file, Line: 1}, "the environment of %s is missing", d.Noun.Name(missing, d.Names)))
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
				c.note(p.name, p.line, "%s has two values of %s, here and on line %d, and only this one is read; is this more than one run?", c.who(r), p.name, old.line)
			}
			kept = kept[:n-1]
		}
		kept = append(kept, id)
	}
	return kept
}
