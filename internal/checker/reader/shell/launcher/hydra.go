package launcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// hydra follows the mpiexec of MPICH and its kin, which sends its whole environment unless it is
// told not to. An -env option holds for its own side of a ":", and wins over a -genv option.
func (j *mpiJob) hydra() {
	listed := j.hosts(j.options)
	if file, set := j.variable(j.Env, "HYDRA_HOST_FILE"); listed == nil && set {
		listed = j.hostFile(file)
	}
	var parts []Command
	var all nodes
	for i, r := range j.ranks() {
		p, on := j.programs[i], j.place(listed, r)
		all = append(all, on...)
		if len(on) == 0 && (j.Env.OtherScheduler || j.Env.Slurm) {
			on = otherHosts
		}
		b, names := j.hydraLimit(p)
		parts = append(parts, j.parts(p, on, b, slices.Concat(names, j.options.Values("genv"), p.Values("env")))...)
	}
	j.start(parts, all)
}

// hydraLimit returns the barrier that a program's environment meets, if any, and the names that pass it.
func (j *mpiJob) hydraLimit(p options.Scanned) (*environ.Barrier, []value.Text) {
	b := j.barrier(fact.Hydra, "", j.hidden)
	if limit, set := j.variable(j.Env, "HYDRA_ENV"); set && limit.String() != "all" {
		b.Who, b.Hidden = "HYDRA_ENV", cmp.Or(limit.Reason(), b.Hidden)
	}
	var list value.Text
	for _, o := range j.options {
		if slices.Contains([]string{"genvall", "genvnone", "genvlist"}, o.Name) {
			b.Who, list = "-"+o.Name, o.Value
		}
	}
	for _, o := range p.List {
		if slices.Contains([]string{"envall", "envnone", "envlist"}, o.Name) {
			b.Who, list = "-"+o.Name, o.Value
		}
	}
	names := slices.DeleteFunc(list.Split(",", ""), hasValue)
	starter, given := j.options.Last("launcher", "bootstrap")
	if !given {
		starter, _ = j.variable(j.Env, "HYDRA_LAUNCHER", "HYDRA_BOOTSTRAP")
	}
	switch {
	case b.Who == "" || strings.HasSuffix(b.Who, "envall") || starter.String() == "fork":
		return nil, names
	case j.Env.Slurm && !isOneOf(starter, "ssh", "rsh"):
		return j.throughSrun(b), names
	}
	return &b, names
}

// hasValue reports whether an item is NAME=value.
func hasValue(item value.Text) bool { return strings.Contains(item.String(), "=") }
