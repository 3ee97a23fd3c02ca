package ranks

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// gaps keeps the first few of what every rank may draw.
type gaps struct {
	first   []fact.Gap
	dropped int
}

func (g *gaps) add(gap fact.Gap) {
	const most = 10
	if len(g.first) == most {
		g.dropped++
		return
	}
	g.first = append(g.first, gap)
}

func (g *gaps) addAll(other gaps) {
	for _, gap := range other.first {
		g.add(gap)
	}
	g.dropped += other.dropped
}

func (g *gaps) all() []fact.Gap {
	if g.dropped == 0 {
		return g.first
	}
	more := fact.Gap{Kind: fact.MoreGaps, Incomplete: true, At: g.first[len(g.first)-1].At, Why: value.Reason{Subject: strconv.Itoa(g.dropped)}}
	return append(g.first, more)
}

// facts groups the ranks of the dump that has the most variables. It has no launch if none has any.
func (c *collector) facts() fact.Facts {
	d := &c.dumps[label.Srun]
	for i := range c.dumps {
		if c.dumps[i].variables > d.variables {
			d = &c.dumps[i]
		}
	}
	all := fact.Ranks{Noun: fact.Rank}
	if d == &c.dumps[label.None] {
		all = d.sortByLabel()
	}
	if all.Noun != fact.Host {
		all.Hosts = d.hosts()
	}
	f := fact.Facts{
		Launches:    make([]fact.Launch, 0, min(len(c.values), len(d.ranks))+2),
		Assignments: make([]fact.Assignment, 0, len(c.values)),
	}
	g := grouper{collector: c, facts: &f, all: all, groups: map[string]int{}, variables: make([]int32, len(c.values))}
	missing, count := all, d.count()
	for number := range count {
		if number >= len(d.ranks) || d.ranks[number] == nil || d.ranks[number].variables == 0 {
			missing.Numbers = append(missing.Numbers, number)
		} else {
			g.add(number, d.ranks[number])
		}
	}
	if len(f.Launches) > 0 { // that of the lowest rank stands for the job
		f.Launches = append(f.Launches[1:], f.Launches[0])
	}
	f.Gaps = c.gapsBeside(d)
	if len(missing.Numbers) > 0 {
		f.Gaps = append(f.Gaps, fact.Gap{Kind: fact.MissingRanks, Incomplete: true, At: c.at(1), Why: value.Reason{Subject: missing.String()}})
	}
	return f
}

// gapsBeside returns the gaps of a dump, and one for each followed variable under a label of another style.
func (c *collector) gapsBeside(chosen *dump) []fact.Gap {
	all := c.gaps
	for i := range c.dumps {
		d := &c.dumps[i]
		all.addAll(d.gaps)
		for _, r := range d.ranks {
			switch {
			case r == nil:
			case r.hidden > 0:
				all.add(c.gap(fact.NeverClosed, "", r, r.hidden))
			case d != chosen && len(r.pairs) > 0:
				all.add(fact.Gap{Kind: fact.StrayLine, At: c.at(r.line), Name: r.pairs[0].name})
			}
		}
	}
	return all.all()
}

// sortByLabel numbers the processes in the order of their labels, since hosts answer in any order.
func (d *dump) sortByLabel() fact.Ranks {
	slices.SortFunc(d.ranks, func(a, b *rank) int { return a.by.Compare(b.by) })
	all := fact.Ranks{Noun: fact.Rank}
	for _, r := range d.ranks {
		all.Names = append(all.Names, r.by.String())
		if r.variables > 0 {
			all.Noun = r.by.Noun()
		}
	}
	d.size = len(d.ranks)
	return all
}

// count returns how many ranks the job had, going by the labels that are not some message's year or process id.
func (d *dump) count() int {
	const few, far = 3, 100
	n := d.size
	for number, r := range d.ranks {
		switch {
		case r == nil || number < n:
		case len(r.pairs) > 0 || r.variables >= few:
			n = number + 1
		case d.size > 0: // the launcher says that there is no such rank
		case number == n || r.variables > 0 && number < n+far:
			n = number + 1
		}
	}
	return n
}

// grouper makes one launch of the ranks that have the same pairs.
type grouper struct {
	*collector
	facts  *fact.Facts
	all    fact.Ranks     // with no numbers
	groups map[string]int // into the launches, by the ids of the pairs
	// variables holds, by a pair's id, one more than the index of its assignment.
	variables []int32
}

func (g *grouper) add(number int, r *rank) {
	slices.SortFunc(r.pairs, func(a, b *pair) int { return strings.Compare(a.name, b.name) })
	g.key = g.key[:0]
	for _, p := range r.pairs {
		g.key = binary.AppendUvarint(g.key, uint64(p.id))
	}
	if r.clue != nil {
		g.key = binary.AppendUvarint(g.key, uint64(r.clue.id))
	}
	i, known := g.groups[string(g.key)]
	if !known {
		launch := fact.Launch{At: g.at(r.line), Role: fact.Job, Job: 1, Sealed: true, Ranks: g.all, Env: make([]fact.Variable, len(r.pairs))}
		for k, p := range r.pairs {
			launch.Env[k] = g.variable(p)
		}
		if r.clue != nil {
			launch.Clues = []fact.Variable{g.variable(r.clue)}
		}
		i = len(g.facts.Launches)
		g.groups[string(g.key)], g.facts.Launches = i, append(g.facts.Launches, launch)
	}
	ranks := &g.facts.Launches[i].Ranks
	ranks.Numbers = append(ranks.Numbers, number)
}

// variable returns that of a pair, and records its assignment once.
func (g *grouper) variable(p *pair) fact.Variable {
	if g.variables[p.id] == 0 {
		at := g.at(p.line)
		v := fact.Variable{Name: p.name, At: at, Value: value.Of(value.Computed(p.text, at))}
		g.facts.Assignments = append(g.facts.Assignments, fact.Assignment{Variable: v, Path: fact.Indirect})
		g.variables[p.id] = int32(len(g.facts.Assignments))
	}
	return g.facts.Assignments[g.variables[p.id]-1].Variable
}
