package launcher

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

const envList = "mca_base_env_list"

// EnvListVariable names the variables that Open MPI is to pass on.
const EnvListVariable = "OMPI_MCA_" + envList

// openMPI follows Open MPI's mpirun. Over ssh, other hosts get only what -x and
// mca_base_env_list name. A -x holds for its own side of a ":" alone.
func (j *mpiJob) openMPI(sure bool) {
	var tuned word.Options
	for _, list := range j.options.Values(" tune ") {
		for _, file := range list.Split(",", "") {
			text, _ := j.optionFile(file)
			for _, line := range text.Lines() {
				options, _, _ := mpiOptions.Scan(line.Words())
				tuned = append(tuned, options...)
			}
		}
	}
	j.options = append(tuned, j.options...)

	b := &Barrier{Who: j.name(), Pos: j.Pos, Reason: "of Open MPI gives other hosts only what is named", Fix: "-x NAME", Hidden: j.hidden}
	listed := j.mca(envList).Split(cmp.Or(j.mca(envList+"_delimiter").String(), ";"), "")
	switch {
	case j.mca(envList).Size() > 0:
		b.Fix = "add NAME to " + envList
		j.mixesWithList(listed)
	case !sure:
		b.Reason = "is assumed to be Open MPI's, which gives other hosts only what is named; MPICH's would pass it on, and refuses -x"
	}
	if j.Env.Has(slurmNodes) && !word.Among(j.mca("plm").String(), " rsh ssh ^slurm ") {
		b = j.throughSrun(*b)
	}
	shared := j.hosts(j.options)
	if shared == nil {
		shared = hostList(j.mca("orte_default_dash_host"))
	}
	if file := j.mca("orte_default_hostfile"); shared == nil && file != nil {
		shared = hostFile(j.Shell, file)
	}
	ranks := j.ranks()
	var parts []Command
	var all hosts
	for i, p := range j.programs {
		on := j.placeOpenMPI(shared, ranks[i])
		if p.options.Has(" H host ") {
			on = j.placeOpenMPI(j.hosts(p.options), span{0, ranks[i].count})
		}
		// A host for which its file gives no slots has one for each core.
		if n, _ := j.perHost(); b != nil && n == 0 && ranks[i].count > 0 && len(on) > 1 && on[0].local && on[0].slots == 0 {
			b.Hidden = "depends on how many cores this host has"
		}
		all = append(all, on...)
		if len(on) == 0 && j.Env.Has(slurmNodes) {
			on = hosts{{name: word.Hole}}
		}
		parts = append(parts, j.parts(p, on, b, func(env Env) Env {
			for _, arg := range slices.Concat(listed, tuned.Values(" x "), p.options.Values(" x ")) {
				env = env.Pass(arg, j.Env)
			}
			return env
		})...)
	}
	j.start(parts, all)
}

// mixesWithList reports each setting that has a -x or is listed, in a job that has both.
func (j *mpiJob) mixesWithList(listed []word.Text) {
	var named []word.Text
	for _, p := range j.programs {
		named = append(named, p.options.Values(" x ")...)
	}
	if len(named) == 0 {
		return
	}
	for _, arg := range slices.Concat(named, listed) {
		if name, _, _ := arg.Cut("="); job.Relevant(name.String()) {
			warn(j.Shell, finding.Suspicious, name.String(), arg.Pos(), "%s may never arrive: -x stands beside %s, and Open MPI 4 ends a job that has both", name, envList)
		}
	}
}

// placeOpenMPI is place for a launcher that fills its own host first, wherever that is listed.
func (j *mpiJob) placeOpenMPI(all hosts, ranks span) hosts {
	ordered := slices.DeleteFunc(slices.Clone(all), func(h host) bool { return h.local })
	if !j.options.Has(" nolocal ") {
		ordered = append(slices.DeleteFunc(slices.Clone(all), func(h host) bool { return !h.local }), ordered...)
	}
	return j.place(ordered, ranks)
}

// mca returns an MCA parameter, from the options or the environment.
func (j *mpiJob) mca(name string) word.Text {
	for _, pair := range slices.Backward(j.options.Values(" mca gmca omca prtemca ")) {
		if key, value, _ := pair.Cut("="); key.String() == name {
			return unquoted(value)
		}
	}
	value, _ := variable(j.Env, "OMPI_MCA_"+name)
	return value
}
