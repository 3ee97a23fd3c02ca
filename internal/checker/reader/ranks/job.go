package ranks

import (
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// facts has no launch if no process has printed a variable. It also reports whether the text is surely a dump.
func (d *dump) facts() (fact.Facts, bool) {
	present, silent, variables := d.job()
	if len(present) == 0 {
		return fact.Facts{}, false
	}
	var rows []Row
	var labels []label.Label
	for _, p := range present {
		rows, labels = append(rows, p.Row), append(labels, p.by)
		if p.parser.Open() {
			d.gap(fact.NeverClosed, "", p, p.Line)
		}
	}
	at := value.Span{File: d.file, Line: 1}
	like := fact.Launch{At: at, Role: fact.Job, Job: 1, Sealed: true, Ranks: label.Ranks(labels)}
	if like.Ranks.Names == nil {
		silent = d.missing(like.Ranks.Numbers, silent, labels[0].Style)
	}
	if like.Ranks.Noun != fact.Host {
		like.Ranks.Hosts = hosts(present, like.Ranks.Numbers)
	}
	f := d.table.Facts(d.catalog, rows, like)
	f.Gaps = d.gaps
	if len(silent) > 0 {
		why := value.Reason{Subject: label.Ranks(silent).String()}
		f.Gaps = append(f.Gaps, fact.Gap{Kind: fact.MissingRanks, Incomplete: true, At: at, Why: why})
	}
	// A host's label looks like a key of YAML, or a message's first word.
	return f, 2*variables > d.lines || variables >= 20 && !labels[0].MayBeWord() ||
		withSettings(&f) > 1 && like.Ranks.Noun != fact.Host
}

// job returns the processes of the job that printed variables, and the labels of those that did not, in order.
// A message can look like a label, as "INFO: " and "2026: " do, so the kind of label with the most variables counts.
func (d *dump) job() (present []*process, silent []label.Label, variables int) {
	type kind struct {
		style label.Style
		named bool
	}
	kindOf := func(p *process) kind { return kind{p.by.Style, p.by.Name != ""} }
	all := slices.SortedFunc(maps.Values(d.processes), func(a, b *process) int { return a.by.Compare(b.by) })
	counts, best := map[kind]int{}, kind{}
	for _, p := range all {
		counts[kindOf(p)] += p.variables
		if counts[kindOf(p)] > counts[best] {
			best = kindOf(p)
		}
	}
	for _, p := range all {
		switch {
		case kindOf(p) != best && p.setting != "":
			d.gap(fact.StrayLine, p.setting, nil, p.Line)
		case kindOf(p) != best:
		case p.variables > 0:
			present = append(present, p)
		case p.failed || !p.by.MayBeWord():
			silent = append(silent, p.by)
		}
	}
	return present, silent, counts[best]
}

// missing returns the ranks that are not present, up to the last that is, or that the launcher has counted.
// A silent one counts if it comes next, since "40: done" may be a message.
func (d *dump) missing(present []int, silent []label.Label, style label.Style) (missing []label.Label) {
	size := max(d.sizes[style], present[len(present)-1]+1)
	for _, l := range silent {
		if int(l.Rank) == size && d.sizes[style] == 0 {
			size++
		}
	}
	for rank := range size {
		if _, found := slices.BinarySearch(present, rank); !found {
			missing = append(missing, label.Label{Style: style, Rank: int32(rank)})
		}
	}
	return missing
}

// hosts returns that of each process by its number, or nil. A launcher may hand every rank the variable of the
// host that it was started on. So one that is the same for all counts only if the launcher has set it itself.
func hosts(present []*process, numbers []int) []string {
	for k, name := range hostNames {
		if slices.ContainsFunc(present, func(p *process) bool {
			isOwn := name == "PMIX_HOSTNAME" || name == "SLURMD_NODENAME" && p.by.Style == label.Srun
			return p.hosts[k] != present[0].hosts[k] || isOwn && p.hosts[k] != ""
		}) {
			all := make([]string, numbers[len(numbers)-1]+1)
			for i, p := range present {
				all[numbers[i]] = p.hosts[k]
			}
			return all
		}
	}
	return nil
}
