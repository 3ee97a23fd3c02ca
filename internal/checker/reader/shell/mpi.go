package shell

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// mpiGrammar covers the launchers of Open MPI, MPICH, Intel MPI and Cray's PALS.
var mpiGrammar = grammar{
	oneDash: true,
	pairs:   " mca gmca omca pmixmca prtemca genv env ",
	valued: " x n np c N H host hosts hostfile machinefile default-hostfile f am cf app configfile cpu-list cpu-set cpus-per-proc" +
		" cpus-per-rank map-by rank-by bind-to ppr npernode npersocket ppn perhost path prefix wd wdir output output-filename" +
		" rf rankfile stdin timeout tune xterm launch-agent launcher launcher-exec bootstrap rmk iface membind demux genvlist envlist" +
		" prepend-pattern outfile-pattern errfile-pattern localhost gpus-per-proc cpu-bind gpu-bind mem-bind d depth preload-files" +
		" report-uri report-pid display runtime-options ",
}

const (
	hydraOnly = " genv env genvall genvnone genvlist envall envnone envlist f hosts ppn perhost l prepend-rank launcher iface "
	openOnly  = " x mca gmca omca prtemca H allow-run-as-root oversubscribe tag-output npernode N "
)

func (s *shell) mpirun(cmd command) {
	// A colon separates programs, each with options of its own.
	var all options
	var programs []command
	var own []options
	var hidden string
	for args := cmd.args[1:]; len(args) > 0; {
		end := slices.IndexFunc(args, isWord(":"))
		if end < 0 {
			end = len(args)
		}
		found, rest, why := mpiGrammar.scan(args[:end])
		all, own, hidden = append(all, found...), append(own, found), hidden+why
		programs = append(programs, cmd.through(cmd.name(), rest, nil))
		args = args[min(end+1, len(args)):]
	}
	for _, file := range all.values(" app configfile tune ") {
		s.note(file.pos(), "the options in %s are not checked", shown(file.String()))
	}
	if all.has(" version V help h ") {
		return
	}
	name := cmd.name()
	hydra := all.has(hydraOnly) || strings.HasSuffix(name, "hydra") || strings.HasSuffix(name, "mpich") || name == "mpiexec" && !all.has(openOnly)
	first := len(s.launches)
	for i, program := range programs {
		env := cmd.env
		switch {
		case all.has(" genvnone genvlist ") || own[i].has(" envnone envlist "):
			env = env.behind(barrier{name, cmd.pos, "is told to pass on only what is named", `-genv NAME "$NAME"`, hidden})
		case !hydra && s.overSSH(all, cmd.env):
			env = env.behind(barrier{name, cmd.pos, "of Open MPI gives other hosts only what is named", "-x NAME", hidden})
		}
		names := slices.Concat(mcaList(all, cmd.env), all.values(" genv "), own[i].values(" x env "))
		for _, list := range slices.Concat(all.values(" genvlist "), own[i].values(" envlist ")) {
			names = append(list.split(',', ""), names...)
		}
		for _, arg := range names {
			env = s.forward(env, cmd.env, arg)
		}
		program.env = env
		s.start(program)
	}
	if len(programs) > 1 && len(s.launches)-first == len(programs) {
		s.compare(s.launches[first:])
	}
}

// compare reports the settings on which the programs of one job must agree, and do not.
func (s *shell) compare(programs []launch) {
	for _, name := range s.names {
		v, ok := config.Registry().Lookup(name)
		if !ok || v.Tag.Get("pes") != "same" {
			continue
		}
		var values []string
		at := job.Claim{Name: name}
		for _, program := range programs {
			value := v.Default
			if i := slices.IndexFunc(program.Vars, func(w job.Var) bool { return w.Name == name }); i >= 0 {
				value, _ = v.Canonical(program.Vars[i].Text) // others report a bad or unknown text
				at.Pos = program.Vars[i].Pos
			}
			values = append(values, quote.Word(value))
		}
		if len(slices.Compact(slices.Clone(values))) > 1 {
			s.report(finding.Error, finding.Mismatch, at, "%s differs between the programs of one job, each of which has its own options: %s", name, strings.Join(values, " : "))
		}
	}
}

// mca returns an MCA parameter, from the options or the environment.
func mca(all options, env *environ, name string) text {
	for _, pair := range slices.Backward(all.values(" mca gmca omca prtemca ")) {
		if key, value, _ := pair.cut("="); key.String() == name {
			return value
		}
	}
	return env.get("OMPI_MCA_" + name).values[0].text()
}

func mcaList(all options, env *environ) []text {
	return mca(all, env, "mca_base_env_list").split(';', "")
}

// overSSH reports whether Open MPI would start processes on other hosts by itself.
// In a Slurm job it starts them through srun, which passes everything on.
func (s *shell) overSSH(all options, env *environ) bool {
	if plm := mca(all, env, "plm").String(); among(plm, " rsh ssh ^slurm ") && s.inSlurm {
		return true
	}
	if s.inSlurm {
		return false
	}
	for _, list := range all.values(" H host ") {
		for _, host := range list.split(',', "") {
			name, _, _ := strings.Cut(host.String(), ":")
			if !among(name, " localhost 127.0.0.1 ") && host[0].kind != thisHost {
				return true
			}
		}
	}
	return all.has(" hostfile machinefile default-hostfile rankfile rf ")
}
