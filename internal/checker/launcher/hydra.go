package launcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// hydra follows the mpiexec of MPICH and its kin, which sends its whole environment
// unless it is told not to. An -env option holds for its own side of a ":", and wins
// over a -genv option.
func (j *mpiJob) hydra() {
	listed := j.hosts(j.options)
	if file, set := variable(j.Env, "HYDRA_HOST_FILE"); listed == nil && set {
		listed = hostFile(j.Shell, file)
	}
	var parts []Command
	var all hosts
	for i, ranks := range j.ranks() {
		p, on := j.programs[i], j.place(listed, ranks)
		if all = append(all, on...); len(on) == 0 && (j.Env.Has(otherScheduler) || j.Env.Has(slurmNodes)) {
			on = hosts{{name: word.Hole}}
		}
		b, names := j.hydraLimit(p)
		parts = append(parts, j.parts(p, on, b, func(env Env) Env {
			for _, arg := range slices.Concat(names, j.options.Values(" genv "), p.options.Values(" env ")) {
				env = env.Pass(arg, j.Env)
			}
			return env
		})...)
	}
	j.start(parts, all)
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
	names := slices.DeleteFunc(list.Split(",", ""), func(name word.Text) bool { return strings.Contains(name.String(), "=") })
	b := Barrier{
		Who: j.name(), Pos: j.Pos, Reason: "of Hydra is told by " + how + " to give other hosts only what is named",
		Fix: `-genv NAME "$NAME"`, Hidden: hidden,
	}
	starter, given := j.options.Last(" launcher bootstrap ")
	if !given {
		starter, _ = variable(j.Env, "HYDRA_LAUNCHER", "HYDRA_BOOTSTRAP")
	}
	switch {
	case how == "" || how == "-genvall" || how == "-envall" || starter.String() == "fork":
		return nil, names
	case j.Env.Has(slurmNodes) && !word.Among(starter.String(), " ssh rsh "):
		return j.throughSrun(b), names
	}
	return &b, names
}
