package launcher

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const envList = "mca_base_env_list"

// openMPI follows Open MPI's mpirun. Over ssh, other hosts get only what -x and
// mca_base_env_list name. A -x holds for its own side of a ":" alone.
func (j *mpiJob) openMPI(kind fact.BarrierKind) {
	tuned := j.tuned()
	j.options = slices.Concat(tuned, j.options)
	listed := j.mca(envList).Split(cmp.Or(j.mca(envList+"_delimiter").String(), ";"), "")
	if len(listed) > 0 {
		kind = fact.OpenMPIList
		j.mixesWithList(listed)
	}
	b := new(j.barrier(kind, j.Name(), j.hidden))
	if j.Env.Slurm && !isOneOf(j.mca("plm"), "rsh", "ssh", "^slurm") {
		b = j.throughSrun(*b)
	}
	shared := j.hosts(j.options)
	if shared == nil {
		shared = hostList(j.mca("orte_default_dash_host"))
	}
	if file := j.mca("orte_default_hostfile"); shared == nil && file != nil {
		shared = j.hostFile(file)
	}
	var parts []Command
	var all nodes
	for i, r := range j.ranks() {
		p, on := j.programs[i], j.placeLocalFirst(shared, r)
		if p.Has("H", "host") {
			on = j.placeLocalFirst(j.hosts(p.List), ranks{0, r.count})
		}
		// A host for which its file gives no slots has one for each core.
		if n, _ := j.perHost(); b != nil && n == 0 && r.count > 0 && len(on) > 1 && on[0].local && on[0].slots == 0 {
			b.Hidden = j.dependsOn("how many cores this host has")
		}
		all = append(all, on...)
		if len(on) == 0 && j.Env.Slurm {
			on = otherHosts
		}
		parts = append(parts, j.parts(p, on, b, slices.Concat(listed, tuned.Values("x"), p.Values("x")))...)
	}
	j.start(parts, all)
}

// tuned returns the options in the files of --tune.
func (j *mpiJob) tuned() options.List {
	var all options.List
	for _, list := range j.options.Values("tune") {
		for _, file := range list.Split(",", "") {
			for _, line := range j.optionFile(file).Lines() {
				all = append(all, mpiOptions.Scan(line.Words()).List...)
			}
		}
	}
	return all
}

// mixesWithList records each setting that has a -x or is listed, in a job that has both.
func (j *mpiJob) mixesWithList(listed []value.Text) {
	var named []value.Text
	for _, p := range j.programs {
		named = append(named, p.Values("x")...)
	}
	if len(named) == 0 {
		return
	}
	for _, arg := range slices.Concat(named, listed) {
		j.flaw(fact.MixedWithList, arg, value.Span{})
	}
}

// placeLocalFirst is place for a launcher that fills its own host first, wherever that is listed.
func (j *mpiJob) placeLocalFirst(all nodes, r ranks) nodes {
	ordered := slices.DeleteFunc(slices.Clone(all), isLocal)
	if !j.options.Has("nolocal") {
		ordered = append(slices.DeleteFunc(slices.Clone(all), isRemote), ordered...)
	}
	return j.place(ordered, r)
}

// mca returns an MCA parameter, from the options or the environment.
func (j *mpiJob) mca(name string) value.Text {
	for _, pair := range slices.Backward(j.options.Values("mca", "gmca", "omca", "prtemca")) {
		if key, t, _ := pair.Cut("="); key.String() == name {
			return t.Unquoted()
		}
	}
	t, _ := j.variable(j.Env, "OMPI_MCA_"+name)
	return t
}
