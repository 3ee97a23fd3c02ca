package ranks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Facts has no launch if no process has printed a variable. It also reports whether a text of so many lines
// is surely a dump. A host's label proves little: it looks like a key of YAML, or a message's first word.
func (d *Dump) Facts(lines int) (f fact.Facts, sure bool, err error) {
	if d.tooLarge() {
		return f, false, fmt.Errorf("its ranks and their values are past the limit of %d MiB", maxKept>>20)
	}
	present, silent := d.job()
	rows, labels := make([]Row, len(present)), make([]label.Label, len(present))
	variables, withSettings := 0, 0
	for i, p := range present {
		rows[i], labels[i], variables = p.Row, p.by, variables+p.variables
		if p.setting != nil {
			withSettings++
		}
		if p.parser.Open() {
			d.gap(fact.NeverClosed, "", p, p.Line)
		}
	}
	if variables == 0 {
		return f, false, nil
	}
	first, at := labels[0], value.Span{File: d.file, Line: 1}
	like := fact.Launch{At: at, Role: fact.Job, Job: 1, Sealed: true, Ranks: label.Ranks(labels)}
	if first.Name == "" {
		silent = d.missing(like.Ranks.Numbers, silent, first.Style)
	}
	if first.Style != label.Pdsh {
		like.Ranks.Hosts = d.hosts(present, like.Ranks.Numbers)
	}
	f = d.table.Facts(d.catalog, rows, like)
	f.Gaps = d.gaps
	if len(silent) > 0 {
		why := value.Reason{Subject: label.Ranks(silent).String()}
		f.Gaps = append(f.Gaps, fact.Gap{Kind: fact.MissingRanks, AlwaysNoted: true, At: at, Why: why})
	}
	sure = 2*variables > lines || variables >= 20 && !first.MayBeWord() || withSettings > 1 && first.Style != label.Pdsh
	return f, sure, nil
}

// job returns the processes of the job that printed variables, and the labels of those that did not, in order.
// A message can look like a label, as "INFO: " and "2026: " do, so the kind of label with the most variables counts.
func (d *Dump) job() (present []*process, silent []label.Label) {
	slices.SortFunc(d.processes, func(a, b *process) int { return a.by.Compare(b.by) })
	kindOf := func(p *process) int { return 2*int(p.by.Style) + min(len(p.by.Name), 1) }
	variables := make([]int, 2*label.Styles)
	for _, p := range d.processes {
		variables[kindOf(p)] += p.variables
	}
	best := slices.Index(variables, slices.Max(variables))
	for _, p := range d.processes {
		switch {
		case kindOf(p) != best && p.setting != nil:
			d.gap(fact.StrayLine, p.setting.text, nil, p.Line)
		case kindOf(p) != best:
		case p.variables > 0:
			present = append(present, p)
		case p.failed || !p.by.MayBeWord():
			silent = append(silent, p.by)
		}
	}
	return present, silent
}

// sizeNames has the variables in which each launcher says how many ranks there are. Only the launcher
// that made the labels counts: mpirun may start fewer ranks than the allocation around it has tasks.
var sizeNames = map[string]label.Style{
	"SLURM_STEP_NUM_TASKS": label.Srun, "SLURM_NTASKS": label.Srun, "PMI_SIZE": label.Hydra,
	"WORLD_SIZE": label.Torchrun, "OMPI_COMM_WORLD_SIZE": label.OpenMPI,
}

// missing returns the ranks that are not present, up to the last that is, or that the launcher has counted.
// A silent one counts if it comes next, since "40: done" may be a message.
func (d *Dump) missing(present []int, silent []label.Label, style label.Style) (missing []label.Label) {
	size := max(present[len(present)-1]+1, d.failedUpTo[style])
	for _, l := range silent {
		if int(l.Rank) == size {
			size++
		}
	}
	for name, launcher := range sizeNames {
		for text := range d.table.Column(name).ids {
			if n, err := strconv.Atoi(text); err == nil && launcher == style && n <= label.MaxRank {
				size = max(size, n)
			}
		}
	}
	for rank := range size {
		if _, found := slices.BinarySearch(present, rank); !found {
			missing = append(missing, label.Label{Style: style, Rank: int32(rank)})
		}
	}
	return missing
}

// hostNames are the variables that may name a process's host, the most trusted first.
var hostNames = []string{"SLURMD_NODENAME", "PMIX_HOSTNAME", "HOSTNAME"}

// hosts returns that of each process by its number, or nil. A launcher may hand every rank the variable of the
// host that it was started on. So one that is the same for all counts only if the launcher has set it itself.
func (d *Dump) hosts(present []*process, numbers []int) []string {
	for _, name := range hostNames {
		isOwn := name == "PMIX_HOSTNAME" || name == "SLURMD_NODENAME" && present[0].by.Style == label.Srun
		column := d.table.Column(name)
		if len(column.values) == 0 || len(column.values) == 1 && !isOwn {
			continue
		}
		all := make([]string, numbers[len(numbers)-1]+1)
		for i, p := range present {
			if id := *element(&column.of, p.Process); id > 0 {
				if host := strings.TrimSpace(column.values[id-1].String()); label.IsHost([]byte(host)) {
					all[numbers[i]] = host
				}
			}
		}
		return all
	}
	return nil
}
