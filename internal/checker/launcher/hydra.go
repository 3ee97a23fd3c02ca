package launcher

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// hydra follows the mpiexec of MPICH and its kin, which sends its whole environment
// unless it is told not to. An -env option holds for its own side of a ":", and wins
// over a -genv option.
func (j *mpiJob) hydra() {
	on := j.hosts(j.options)
	if file, set := variable(j.Env, "HYDRA_HOST_FILE"); on == nil && set {
		on = hostFile(j.Shell, file)
	}
	on = j.used(on, j.options)
	reached := on
	if on == nil && (j.Env.Has(otherScheduler) || j.Env.Has(slurmNodes)) {
		reached = hosts{{name: word.Hole}}
	}
	var parts []Command
	for _, p := range j.programs {
		b, names := j.hydraLimit(p)
		parts = append(parts, j.parts(p, reached, b, func(env Env) Env {
			for _, arg := range slices.Concat(names, j.options.Values(" genv "), p.options.Values(" env ")) {
				env = env.Pass(arg, j.Env)
			}
			return env
		})...)
	}
	j.start(parts, on)
}

// hydraLimit returns the barrier that a program's environment meets, if any, and the
// names that pass it.
func (j *mpiJob) hydraLimit(p mpiProgram) (*Barrier, []word.Text) {
	how, list, hidden := "", word.Text(nil), j.hidden
	if value, set := variable(j.Env, "HYDRA_ENV"); set && value.String() != "all" {
		how, hidden = "HYDRA_ENV", cmp.Or(value.Why(), hidden)
	}
	for _, o := range j.options {
		if word.Among(o.Name, " genvall genvnone genvlist ") {
			how, list = "-"+o.Name, o.Value
		}
	}
	for _, o := range p.options {
		if word.Among(o.Name, " envall envnone envlist ") {
			how, list = "-"+o.Name, o.Value
		}
	}
	names := list.Split(",", "")
	// In a Slurm job it starts its proxies through srun, and they inherit everything.
	launcher, _ := j.options.Last(" launcher bootstrap ")
	if how == "" || how == "-genvall" || how == "-envall" || j.Env.Has(slurmNodes) && !word.Among(launcher.String(), " ssh rsh ") {
		return nil, names
	}
	return &Barrier{
		Who: j.name(), Pos: j.Pos, Reason: "of Hydra is told by " + how + " to give other hosts only what is named",
		Fix: `-genv NAME "$NAME"`, Hidden: hidden,
	}, names
}
