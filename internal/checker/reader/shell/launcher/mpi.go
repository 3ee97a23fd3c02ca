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

// mpiOptions covers Open MPI, MPICH, Intel MPI and Cray's PALS, since the options are often all that tells them apart.
var mpiOptions = options.Grammar{
	OneDash: true,
	Pairs:   []string{"mca", "gmca", "omca", "pmixmca", "prtemca", "genv", "env"},
	Valued: strings.Fields(`x n np c N H host hosts hostfile machinefile default-hostfile f am cf cartofile app configfile
		cpu-list cpu-set cpus-per-proc cpus-per-rank map-by rank-by bind-to ppr npernode npersocket ppn perhost path prefix wd
		wdir output output-filename rf rankfile stdin timeout tune xterm launch-agent launcher launcher-exec bootstrap rmk iface
		membind demux genvlist envlist prepend-pattern outfile-pattern errfile-pattern localhost gpus-per-proc cpu-bind gpu-bind
		mem-bind depth preload-files report-uri report-pid report-events display runtime-options debugger hnp ompi-server
		personality xml-file topolib nameserver order-nodes usize`),
	Flags: strings.Fields(`allow-run-as-root oversubscribe nooversubscribe tag-output timestamp-output merge-stderr-to-stdout
		report-bindings display-map display-allocation use-hwthread-cpus bynode byslot bycore pernode nolocal noprefix q quiet v
		verbose l prepend-rank genvall genvnone envall envnone print-all-exitcodes`),
	Guess: beforeProgram,
}

// family is a kind of MPI launcher, and what gives it away.
type family struct {
	names     []string // parts of the name of a program, of its folder, or of a module
	options   []string // that no other family has
	variables []string
}

var (
	openMPIFamily = family{
		names: []string{"openmpi", "open-mpi", "/ompi", "hpcx", "orterun", "prterun", "oshrun", "shmemrun"},
		options: strings.Fields(`x mca gmca omca prtemca H allow-run-as-root oversubscribe tag-output npernode N app tune rf
			rankfile default-hostfile`),
	}
	hydraFamily = family{
		names: []string{
			"hydra", "mpich", "mvapich", "/impi", "-impi", "intel-mpi", "intelmpi", "intel-oneapi-mpi", "oneapi/mpi", "/pals", "-pals",
		},
		options: strings.Fields(`genv env genvall genvnone genvlist envall envnone envlist f hosts ppn perhost l prepend-rank
			launcher bootstrap iface configfile depth cpu-bind`),
		variables: []string{"HYDRA_ENV", "HYDRA_HOST_FILE"},
	}
)

func (f family) isIn(name string) bool {
	name = "/" + strings.ToLower(name)
	return slices.ContainsFunc(f.names, func(part string) bool { return strings.Contains(name, part) })
}

// IsMPIModule reports whether a module of this name decides which MPI mpirun is.
func IsMPIModule(name string) bool { return openMPIFamily.isIn(name) || hydraFamily.isIn(name) }

func isMPI(name string) bool {
	base, suffix, _ := strings.Cut(name, ".")
	return slices.Contains([]string{"mpirun", "mpiexec", "orterun", "oshrun", "shmemrun", "prterun"}, base) &&
		!strings.HasSuffix(suffix, "sh")
}

// mpiJob is one run of an MPI launcher.
type mpiJob struct {
	*Host
	Command
	programs []options.Scanned // the sides of each ":"
	options  options.List      // of all programs
	hidden   value.Reason
}

func mpirun(h *Host, cmd Command) {
	j := &mpiJob{Host: h, Command: cmd}
	j.add(cmd.Args[1:])
	if j.options.Has("version", "V", "help", "h", "info") {
		return
	}
	if file, given := j.options.Last("app", "configfile"); given { // a program on each line
		if text := j.optionFile(file); text != nil {
			j.programs = nil
			for _, line := range text.Lines() {
				j.add(line.Words())
			}
		}
	}
	switch j.family() {
	case &hydraFamily:
		j.hydra()
	case &openMPIFamily:
		j.openMPI(fact.OpenMPI)
	default: // its rules lose the most
		j.openMPI(fact.AssumedOpenMPI)
	}
}

func (j *mpiJob) add(args []value.Text) {
	for _, side := range sides(args) {
		if len(side) > 0 {
			s := j.scan(mpiOptions, side)
			j.programs, j.options, j.hidden = append(j.programs, s), append(j.options, s.List...), cmp.Or(s.Hidden, j.hidden)
		}
	}
}

func (j *mpiJob) optionFile(name value.Text) value.Text {
	text, why := j.read(fact.LauncherFile, name)
	if why != known {
		j.hidden, j.Env = why, j.Env.Doubted(why)
	}
	return text
}

// family tells which MPI the launcher is of. It returns nil if there is no sign.
func (j *mpiJob) family() *family {
	firstFolder := func() string {
		path, _ := j.variable(j.Env, "PATH")
		first, _, _ := strings.Cut(path.String(), ":")
		return first
	}
	for _, fits := range []func(family) bool{
		func(f family) bool { return f.isIn(j.Name()) },
		func(f family) bool { return j.options.Has(f.options...) },
		func(f family) bool { return f.isIn(j.Args[0].String()) },
		func(f family) bool { return f.isIn(j.Env.MPI) },
		func(f family) bool { return f.isIn(firstFolder()) },
		func(f family) bool { return slices.ContainsFunc(f.variables, j.Env.Has) },
	} {
		switch isHydra, isOpenMPI := fits(hydraFamily), fits(openMPIFamily); {
		case isHydra && !isOpenMPI:
			return &hydraFamily
		case isOpenMPI && !isHydra:
			return &openMPIFamily
		}
	}
	return nil
}

// hosts returns those that some options name. A list picks from a file.
func (j *mpiJob) hosts(given options.List) nodes {
	var all nodes
	for _, list := range given.Values("H", "host", "hosts") {
		all = append(all, hostList(list)...)
	}
	if file, hasFile := given.Last("hostfile", "machinefile", "default-hostfile", "f", "rankfile", "rf"); hasFile && all == nil {
		return j.hostFile(file)
	}
	return all
}

// ranks returns those of each program.
func (j *mpiJob) ranks() []ranks {
	all, first := make([]ranks, len(j.programs)), 0
	for i, p := range j.programs {
		n, _ := p.Last("n", "np", "c")
		if count(n) == 0 || !n.Known() {
			break
		}
		all[i] = ranks{first, count(n)}
		first += count(n)
	}
	return all
}

// perHost returns how many processes each host gets in turn, or 0 if it gets one for
// each slot. That is not sure for an option that counts sockets or names ranks.
func (j *mpiJob) perHost() (n int, sure bool) {
	if number, given := j.options.Last("N", "npernode", "ppn", "perhost"); given {
		return count(number), number.Known()
	}
	policy, _ := j.options.Last("map-by")
	fields := policy.Split(":", "")
	switch {
	case j.options.Has("pernode", "bynode") || startsWith(fields, "node"):
		return 1, true
	case len(fields) > 2 && fields[0].String() == "ppr" && fields[2].String() == "node":
		return count(fields[1]), fields[1].Known()
	}
	spreads := func(field value.Text) bool {
		return slices.Contains([]string{"ppr", "seq", "span"}, strings.ToLower(field.String()))
	}
	return 0, policy.Known() && !slices.ContainsFunc(fields, spreads) && !j.options.Has("npersocket", "ppr", "rankfile", "rf")
}

// place returns those of the hosts that get some of the ranks.
func (j *mpiJob) place(all nodes, r ranks) nodes {
	n, sure := j.perHost()
	if !sure && r != (ranks{0, 1}) {
		return all
	}
	return all.merged(n).holding(r)
}

// throughSrun returns the barrier of a launcher that starts its daemons with srun, in
// the place of b. They inherit everything, unless srun inherits a list from sbatch.
func (j *mpiJob) throughSrun(b environ.Barrier) *environ.Barrier {
	if list, set := j.variable(j.Env, exportVariables...); !set || parseExport(list).index("ALL") >= 0 {
		return nil
	}
	b.Hidden = j.dependsOn("the --export that srun inherits when it starts the daemons")
	return &b
}

// fillsAllocation reports whether a job that names no hosts spans those of a Slurm job.
// A number of processes that the script works out is taken to be that of the job's tasks.
func (j *mpiJob) fillsAllocation() bool {
	n, given := j.options.Last("n", "np", "c")
	perHost, _ := j.perHost()
	perHost = cmp.Or(perHost, j.Env.Slots)
	return j.Env.Nodes > 1 && j.hidden == known && (!given || !n.Known() || perHost > 0 && count(n) > perHost)
}

// parts returns what a program is started as. The processes on the launcher's own host inherit its
// environment, and those on other hosts only what passes the barrier, if there is one. All get what is named.
func (j *mpiJob) parts(p options.Scanned, on nodes, b *environ.Barrier, named []value.Text) []Command {
	start := func(env environ.Env) Command {
		for _, arg := range named {
			env = j.pass(env, j.Env, arg)
		}
		return j.asJob(j.Name(), p.Rest, env)
	}
	if b == nil || !slices.ContainsFunc(on, isRemote) {
		return []Command{start(j.Env)}
	}
	there := start(j.behind(j.Env, *b))
	isLost := func(name string) bool { return j.Env.Has(name) && !there.Env.Has(name) }
	if !slices.ContainsFunc(on, isLocal) || !slices.ContainsFunc(j.Ledger.Names(), isLost) {
		return []Command{there}
	}
	here := start(j.Env)
	here.Part, there.Part = "this host", "other hosts"
	return []Command{here, there}
}

// start starts the parts of all programs, which run on these hosts.
func (j *mpiJob) start(parts []Command, on nodes) {
	if len(j.programs) > 1 {
		parts = numbered(parts)
	}
	several := on.several() || len(on) == 0 && j.fillsAllocation()
	for i := range parts {
		parts[i].ManyHosts = several
	}
	j.Start(parts...)
}
