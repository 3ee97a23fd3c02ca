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
		names:     []string{"hydra", "mpich", "mvapich", "/impi", "-impi", "intel-mpi", "intelmpi", "intel-oneapi-mpi", "oneapi/mpi", "/pals", "-pals"},
		options:   " genv env genvall genvnone genvlist envall envnone envlist f hosts ppn perhost l prepend-rank launcher bootstrap iface configfile depth cpu-bind ",
		variables: []string{"HYDRA_ENV", "HYDRA_HOST_FILE"},
	}
)

func (f family) isIn(name string) bool {
	name = "/" + strings.ToLower(name)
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
	path, _ := variable(j.Env, "PATH")
	firstFolder, _, _ := strings.Cut(path.String(), ":")
	for _, fits := range []func(family) bool{
		func(f family) bool { return f.isIn(j.name()) },
		func(f family) bool { return j.options.Has(f.options) },
		func(f family) bool { return f.isIn(j.Args[0].String()) },
		func(f family) bool { return f.isIn(module.String()) },
		func(f family) bool { return f.isIn(firstFolder) },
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

// ranks returns those of each program.
func (j *mpiJob) ranks() []span {
	all, first := make([]span, len(j.programs)), 0
	for i, p := range j.programs {
		n, _ := p.options.Last(" n np c ")
		if count(n) == 0 || n.Why() != "" {
			break
		}
		all[i] = span{first, count(n)}
		first += count(n)
	}
	return all
}

// perHost returns how many processes each host gets in turn, or 0 if it gets one for
// each slot. It is not known for an option that counts sockets or names ranks.
func (j *mpiJob) perHost() (n int, known bool) {
	if value, given := j.options.Last(" N npernode ppn perhost "); given {
		return count(value), value.Why() == ""
	}
	policy, _ := j.options.Last(" map-by ")
	switch fields := policy.Split(":", ""); {
	case j.options.Has(" pernode bynode ") || len(fields) > 0 && fields[0].String() == "node":
		return 1, true
	case len(fields) > 2 && fields[0].String() == "ppr" && fields[2].String() == "node":
		return count(fields[1]), fields[1].Why() == ""
	}
	spreads := func(field word.Text) bool { return word.Among(strings.ToLower(field.String()), " ppr seq span ") }
	return 0, policy.Why() == "" && !slices.ContainsFunc(policy.Split(":", ""), spreads) && !j.options.Has(" npersocket ppr rankfile rf ")
}

// place returns those of the hosts that get some of the ranks.
func (j *mpiJob) place(all hosts, ranks span) hosts {
	n, known := j.perHost()
	if !known && ranks != (span{0, 1}) {
		return all
	}
	return all.merged().withSlots(n).holding(ranks)
}

// throughSrun returns the barrier of a launcher that starts its daemons with srun, in
// the place of b. They inherit everything, unless srun inherits a list from sbatch.
func (j *mpiJob) throughSrun(b Barrier) *Barrier {
	if list, set := variable(j.Env, exportVariables...); !set || parseExport(list).all >= 0 {
		return nil
	}
	b.Hidden = "depends on the --export that srun inherits when it starts the daemons"
	return &b
}

// fillsAllocation reports whether a job that names no hosts spans those of a Slurm job.
// A number of processes that the script works out is taken to be that of the job's tasks.
func (j *mpiJob) fillsAllocation() bool {
	nodes, _ := variable(j.Env, slurmNodes)
	n, given := j.options.Last(" n np c ")
	perHost, _ := j.perHost()
	if slots, _ := variable(j.Env, slurmSlots); perHost == 0 {
		perHost = count(slots)
	}
	return count(nodes) > 1 && j.hidden == "" && (!given || n.Why() != "" || perHost > 0 && count(n) > perHost)
}

// parts returns what a program is started as. The processes on the launcher's own host
// inherit its environment, and those on other hosts only what passes the barrier, if
// there is one. Then give applies the options.
func (j *mpiJob) parts(p mpiProgram, on hosts, b *Barrier, give func(Env) Env) []Command {
	start := func(env Env) Command { return j.asJob(j.name(), p.args, give(env)) }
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
	several := on.several() || len(on) == 0 && j.fillsAllocation()
	for i := range parts {
		parts[i].ManyHosts = several
	}
	j.Start(parts...)
}
