package launcher

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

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
	if !sure {
		b.Reason = "is assumed to be Open MPI's, which gives other hosts only what is named; MPICH's would pass it on"
	}
	// In a Slurm job it starts its daemons through srun, and they inherit everything.
	if j.Env.Has(slurmNodes) && !word.Among(j.mca("plm").String(), " rsh ssh ^slurm ") {
		b = nil
	}
	shared := j.hosts(j.options)
	if file := j.mca("orte_default_hostfile"); shared == nil && file != nil {
		shared = hostFile(j.Shell, file)
	}
	listed := j.mca("mca_base_env_list").Split(cmp.Or(j.mca("mca_base_env_list_delimiter").String(), ";"), "")
	var parts []Command
	var all hosts
	for _, p := range j.programs {
		on := j.used(j.hosts(p.options), p.options)
		if on == nil || len(j.programs) > 1 && !p.options.Has(" H host ") {
			on = j.used(shared, j.options)
		}
		all = append(all, on...)
		if on == nil && j.Env.Has(slurmNodes) {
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

// mca returns an MCA parameter, from the options or the environment.
func (j *mpiJob) mca(name string) word.Text {
	for _, pair := range slices.Backward(j.options.Values(" mca gmca omca prtemca ")) {
		if key, value, _ := pair.Cut("="); key.String() == name {
			return value
		}
	}
	value, _ := variable(j.Env, "OMPI_MCA_"+name)
	return value
}
