package ranks

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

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
			d.Gap(fact.NeverClosed, "", p.Line)
		}
	}
	if variables == 0 {
		return f, false, nil
	}
	first, ranks := labels[0], label.Ranks(labels)
	ranks.Hosts = d.hosts(present, ranks.Numbers)
	if first.Name == "" {
		silent = d.missing(ranks.Numbers, silent, first.Style)
	}
	if len(silent) > 0 {
		why := value.Reason{Subject: label.Ranks(silent).String()}
		d.Gaps = append(d.Gaps, fact.Gap{Kind: fact.MissingRanks, Incomplete: true, At: d.At(1), Why: why})
	}
	sure = 2*variables > lines || variables >= 20 && !first.MayBeWord() || withSettings > 1 && first.Style != label.Pdsh
	return d.Table.Facts(rows, 0, fact.Launch{Role: fact.Job, Job: 1, Sealed: true, Ranks: ranks}), sure, nil
}

// job returns the processes of the job that printed variables, and the labels of those that did not, in order.
// A message can look like a label, as "INFO: " and "2026: " do, so the kind of label with the most variables counts.
func (d *Dump) job() (present []*process, silent []label.Label) {
	all := slices.SortedFunc(maps.Values(d.processes), func(a, b *process) int { return a.by.Compare(b.by) })
	kindOf := func(p *process) int { return 2*int(p.by.Style) + min(len(p.by.Name), 1) }
	variables := make([]int, 2*label.Styles)
	for _, p := range all {
		variables[kindOf(p)] += p.variables
	}
	best := slices.Index(variables, slices.Max(variables))
	for _, p := range all {
		switch {
		case kindOf(p) != best && p.setting != nil:
			d.Gap(fact.StrayLine, p.setting.text, p.Line)
		case kindOf(p) != best:
		case p.variables > 0:
			present = append(present, p)
		case !p.by.MayBeWord():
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
	size := present[len(present)-1] + 1
	for _, l := range silent {
		if l.Rank == size {
			size++
		}
	}
	for name, launcher := range sizeNames {
		for text := range d.Column(name).ids {
			if n, err := strconv.Atoi(text); err == nil && launcher == style && n <= label.MaxRank {
				size = max(size, n)
			}
		}
	}
	for rank := range size {
		if _, found := slices.BinarySearch(present, rank); !found {
			missing = append(missing, label.Label{Style: style, Rank: rank})
		}
	}
	return missing
}

// hostNames are the variables that may name a process's host, the most trusted first.
var hostNames = []string{"SLURMD_NODENAME", "PMIX_HOSTNAME", "HOSTNAME"}

// hosts returns that of each process by its number, or nil. A launcher may hand every rank the variable of the
// host that it was started on, so one that is the same for all does not count.
func (d *Dump) hosts(present []*process, numbers []int) (all []string) {
	for _, name := range hostNames {
		if column := d.Column(name); len(column.values) > 1 && present[0].by.Style != label.Pdsh {
			for i, p := range present {
				if id := *element(&column.of, p.Process); id > 0 && label.IsHost(column.values[id-1][0].S) {
					*element(&all, numbers[i]) = column.values[id-1][0].S
				}
			}
			break
		}
	}
	return all
}
