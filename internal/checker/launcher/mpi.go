package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// mpiOptions covers Open MPI, MPICH, Intel MPI and Cray's PALS, since the options
// are often all that tells them apart.
var mpiOptions = word.Grammar{
	OneDash: true,
	Pairs:   " mca gmca omca pmixmca prtemca genv env ",
	Valued: " x n np c N H host hosts hostfile machinefile default-hostfile f am cf cartofile app configfile cpu-list cpu-set cpus-per-proc" +
		" cpus-per-rank map-by rank-by bind-to ppr npernode npersocket ppn perhost path prefix wd wdir output output-filename" +
		" rf rankfile stdin timeout tune xterm launch-agent launcher launcher-exec bootstrap rmk iface membind demux genvlist envlist" +
		" prepend-pattern outfile-pattern errfile-pattern localhost gpus-per-proc cpu-bind gpu-bind mem-bind depth preload-files" +
		" report-uri report-pid report-events display runtime-options debugger hnp ompi-server personality xml-file topolib nameserver" +
		" order-nodes usize ",
	Flags: " allow-run-as-root oversubscribe nooversubscribe tag-output timestamp-output merge-stderr-to-stdout report-bindings" +
		" display-map display-allocation use-hwthread-cpus bynode byslot bycore pernode nolocal noprefix q quiet v verbose l prepend-rank" +
		" genvall genvnone envall envnone print-all-exitcodes ",
	Guess: beforeProgram,
}

// family is a kind of MPI launcher, and what gives it away.
type family struct {
	names     []string // parts of the name of a program, of its folder, or of a module
	options   string   // that no other family has
	variables []string
}

var (
	openMPIFamily = family{
		names:   []string{"openmpi", "open-mpi", "/ompi", "hpcx", "orterun", "prterun", "oshrun", "shmemrun"},
		options: " x mca gmca omca prtemca H allow-run-as-root oversubscribe tag-output npernode N app tune rf rankfile default-hostfile ",
	}
	hydraFamily = family{
		names:     []string{"hydra", "mpich", "mvapich", "impi", "intel-mpi", "intelmpi", "intel-oneapi-mpi", "oneapi/mpi", "pals"},
		options:   " genv env genvall genvnone genvlist envall envnone envlist f hosts ppn perhost l prepend-rank launcher bootstrap iface configfile depth cpu-bind ",
		variables: []string{"HYDRA_ENV", "HYDRA_HOST_FILE"},
	}
)

func (f family) isIn(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(f.names, func(part string) bool { return strings.Contains(name, part) })
}

// LoadedMPI is the variable in which a shell keeps the last module for which
// IsMPIModule holds. No script can name it.
const LoadedMPI = "loaded MPI"

// IsMPIModule reports whether a module of this name decides which MPI mpirun is.
func IsMPIModule(name string) bool { return openMPIFamily.isIn(name) || hydraFamily.isIn(name) }

func isMPI(name string) bool {
	base, suffix, _ := strings.Cut(name, ".")
	return word.Among(base, " mpirun mpiexec orterun oshrun shmemrun prterun ") && !strings.HasSuffix(suffix, "sh")
}

// mpiJob is one run of an MPI launcher.
type mpiJob struct {
	Shell
	Command
	programs []mpiProgram
	options  word.Options // of all programs
	hidden   string
}

// mpiProgram is one side of a ":".
type mpiProgram struct {
	options word.Options
	args    []word.Text
}

func mpirun(sh Shell, cmd Command) {
	j := &mpiJob{Shell: sh, Command: cmd}
	j.add(cmd.Args[1:])
	if j.options.Has(" version V help h info ") {
		return
	}
	if file, given := j.options.Last(" app configfile "); given { // a program on each line
		if text, ok := j.optionFile(file); ok {
			j.programs = nil
			for _, line := range text.Lines() {
				j.add(line.Words())
			}
		}
	}
	if isHydra, sure := j.family(); isHydra {
		j.hydra()
	} else {
		j.openMPI(sure)
	}
}

func (j *mpiJob) add(args []word.Text) {
	for _, side := range sides(args) {
		if len(side) == 0 {
			continue
		}
		options, rest, hidden := mpiOptions.Scan(side)
		j.programs, j.options = append(j.programs, mpiProgram{options, rest}), append(j.options, options...)
		if hidden != "" {
			j.hidden = hidden
		}
	}
}

func (j *mpiJob) optionFile(name word.Text) (word.Text, bool) {
	text, ok := open(j.Shell, "file of options", name)
	if !ok {
		j.hidden, j.Env, j.Route.Open = dependsOn(name), j.Env.Doubt("may be changed by the options in "+word.Shown(name.String())), true
	}
	return text, ok
}

// family tells which MPI the launcher is of. With no sign it is Open MPI, whose
// rules lose the most.
func (j *mpiJob) family() (isHydra, sure bool) {
	module, _ := variable(j.Env, LoadedMPI)
	for _, fits := range []func(family) bool{
		func(f family) bool { return f.isIn(j.name()) },
		func(f family) bool { return j.options.Has(f.options) },
		func(f family) bool { return f.isIn(j.Args[0].String()) },
		func(f family) bool { return f.isIn(module.String()) },
		func(f family) bool { return slices.ContainsFunc(f.variables, j.Env.Has) },
	} {
		if isHydra = fits(hydraFamily); isHydra != fits(openMPIFamily) {
			return isHydra, true
		}
	}
	return false, false
}

// hosts returns those that some options name. A list picks from a file.
func (j *mpiJob) hosts(options word.Options) hosts {
	var all hosts
	for _, list := range options.Values(" H host hosts ") {
		all = append(all, hostList(list)...)
	}
	if file, given := options.Last(" hostfile machinefile default-hostfile f rankfile rf "); given && all == nil {
		return hostFile(j.Shell, file)
	}
	return all
}

// spreads reports whether an option may place processes otherwise than slot by slot.
func (j *mpiJob) spreads() bool {
	return j.options.Has(" N npernode npersocket pernode ppn perhost ppr bynode map-by nolocal rankfile rf ")
}

// used returns those of the hosts that get one of the processes which options ask for.
func (j *mpiJob) used(all hosts, options word.Options) hosts {
	n := 0
	for _, value := range options.Values(" n np c ") {
		if value.Why() != "" {
			return all
		}
		n += count(value)
	}
	if n > 1 && j.spreads() {
		return all
	}
	return all.filled(n)
}

// fillsAllocation reports whether a job that names no hosts spans those of a Slurm job.
func (j *mpiJob) fillsAllocation() bool {
	nodes, _ := variable(j.Env, slurmNodes)
	n, given := j.options.Last(" n np c ")
	perNode, _ := j.options.Last(" N npernode ppn perhost ")
	return count(nodes) > 1 && j.hidden == "" && (!given || count(perNode) > 0 && count(n) > count(perNode))
}

// parts returns what a program is started as. The processes on the launcher's own host
// inherit its environment, and those on other hosts only what passes the barrier, if
// there is one. Then give applies the options.
func (j *mpiJob) parts(p mpiProgram, on hosts, b *Barrier, give func(Env) Env) []Command {
	start := func(env Env) Command { return j.through(j.name(), p.args, give(env)) }
	if b == nil || !on.anyRemote() {
		return []Command{start(j.Env)}
	}
	there := start(j.Env.Behind(*b))
	lost := func(name string) bool { return j.Env.Has(name) && !there.Env.Has(name) }
	if !on.anyLocal() || !slices.ContainsFunc(j.Settings(), lost) {
		return []Command{there}
	}
	here := start(j.Env)
	here.Part, there.Part = "this host", "other hosts"
	return []Command{here, there}
}

// start starts the parts of all programs, which run on these hosts.
func (j *mpiJob) start(parts []Command, on hosts) {
	if len(j.programs) > 1 {
		parts = numbered(parts)
	}
	several := on.several() || on == nil && j.fillsAllocation()
	for i := range parts {
		parts[i].ManyHosts = several
	}
	j.Start(parts...)
}
