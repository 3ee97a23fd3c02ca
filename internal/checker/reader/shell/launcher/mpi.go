package launcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// mpiOptions covers Open MPI, MPICH, Intel MPI and Cray's PALS, since the options are often all that tells them apart.
var mpiOptions = options.Grammar{
	OneDash: true,
	Pairs:   "mca gmca omca pmixmca prtemca genv env",
	Valued: `x n np c N H host hosts hostfile machinefile default-hostfile f am cf app configfile map-by npernode ppn
		perhost path prefix wd wdir output output-filename rf rankfile tune launch-agent launcher launcher-exec bootstrap
		genvlist envlist bind-to cpu-bind gpu-bind preload-files`,
	Flags: `allow-run-as-root oversubscribe nooversubscribe tag-output timestamp-output merge-stderr-to-stdout
		report-bindings display-map display-allocation use-hwthread-cpus bynode byslot bycore pernode nolocal noprefix q
		quiet v verbose l prepend-rank genvall genvnone envall envnone print-all-exitcodes`,
}

// The options that only one kind of MPI has, and the parts of the name of its program, its folder or its module.
var (
	openMPIOptions = strings.Fields(`x mca gmca omca prtemca H allow-run-as-root oversubscribe tag-output npernode N app
		tune rf rankfile default-hostfile`)
	hydraOptions = strings.Fields(`genv env genvall genvnone genvlist envall envnone envlist f hosts ppn perhost l
		prepend-rank launcher bootstrap iface configfile depth cpu-bind`)
	openMPIName = lazy.Regexp(`(?i)open-?mpi|(^|[/:])ompi|hpcx|orterun|prterun|oshrun|shmemrun`)
	hydraName   = lazy.Regexp(`(?i)hydra|mpich|mvapich|(^|[/:-])(impi|pals)|intel-?mpi|oneapi[-/]mpi`)
)

// only returns the one kind of which there is a sign, or "".
func only(isOpenMPI, isHydra bool) fact.BarrierKind {
	switch {
	case isOpenMPI == isHydra:
		return ""
	case isHydra:
		return fact.Hydra
	}
	return fact.OpenMPI
}

func mpiOf(name string) fact.BarrierKind {
	return only(openMPIName().MatchString(name), hydraName().MatchString(name))
}

// whichMPI goes by the first sign. With none it assumes Open MPI, whose rules lose the most.
func (c *call) whichMPI() fact.BarrierKind {
	firstFolder, _, _ := strings.Cut(c.getenv("PATH").String(), ":")
	return cmp.Or(
		mpiOf(c.Name()), only(c.Has(openMPIOptions...), c.Has(hydraOptions...)), mpiOf(c.Args[0].String()),
		mpiOf(c.getenv(loadedModules).String()), mpiOf(firstFolder),
		only(false, c.own.Has("HYDRA_ENV") || c.own.Has("HYDRA_HOST_FILE")), fact.AssumedOpenMPI,
	)
}

// mpirun starts each program, which is a side of a ":" or a line of a file, on its share of the job's hosts.
func mpirun(c *call) {
	c.Scanned = options.Scanned{}
	programs := c.programs(c.Args[1:])
	if file, given := c.Last("app", "configfile"); given {
		if lines := c.lines(fact.LauncherFile, file); lines != nil {
			programs = nil
			for _, line := range lines {
				programs = append(programs, c.programs(line.Words())...)
			}
		}
	}
	kind, named := c.whichMPI(), c.Values("genv")
	if kind != fact.Hydra {
		kind, named = c.openMPI(kind)
	}
	var parts []Command
	var used hosts
	all, first := c.mpiHosts(kind), 0 // the first rank is -1 once it is not known
	for _, p := range programs {
		number := p.Value("n", "np", "c")
		n := count(number)
		if !number.Known() || n == 0 || first < 0 {
			first, n = -1, 0
		}
		on := c.place(all, first, n)
		if kind != fact.Hydra && p.Has("H", "host") {
			on = c.place(p.mpiHosts(kind), 0, n)
		}
		first, used = first+n, append(used, on...)
		parts = append(parts, c.parts(kind, p, on, named)...)
	}
	for i := range parts {
		parts[i].ManyHosts = used.several() || len(used) == 0 && c.fillsAllocation()
		if len(programs) > 1 {
			parts[i].Part = "" // they are numbered
		}
	}
	c.Start(parts...)
}

// programs returns the sides of each ":", whose options count for the whole job too.
func (c *call) programs(args []value.Text) []*call {
	sides := c.sides(args)
	for _, side := range sides {
		c.List, c.Hidden = append(c.List, side.List...), cmp.Or(side.Hidden, c.Hidden)
	}
	return sides
}

// openMPI returns what mca_base_env_list and the files of --tune name for all programs.
func (c *call) openMPI(kind fact.BarrierKind) (fact.BarrierKind, []value.Text) {
	var tuned options.List
	for _, file := range items(c.Values("tune")...) {
		for _, line := range c.lines(fact.LauncherFile, file) {
			tuned = append(tuned, mpiOptions.Scan(line.Words()).List...)
		}
	}
	named := c.Values("x")
	c.List = slices.Concat(tuned, c.List)
	listed := c.mca("mca_base_env_list").Split(cmp.Or(c.mca("mca_base_env_list_delimiter").String(), ";"), "")
	if listed != nil {
		kind = fact.OpenMPIList
	}
	if listed != nil && named != nil {
		for _, item := range append(named, listed...) {
			c.flaw(fact.MixedWithList, item, nil)
		}
	}
	return kind, append(listed, tuned.Values("x")...)
}

// mca returns an MCA parameter, from the options or the environment.
func (c *call) mca(name string) value.Text {
	for _, pair := range slices.Backward(c.Values("mca", "gmca", "omca", "prtemca")) {
		if key, t, _ := pair.Cut("="); key.String() == name {
			return t.Unquoted()
		}
	}
	return c.getenv("OMPI_MCA_" + name)
}

// limit returns what a program's environment meets on its way to other hosts, or nil, and the names that pass it.
// Over ssh, Open MPI sends only what is named, and Hydra everything unless it is told not to.
func (c *call) limit(kind fact.BarrierKind, p *call) (*environ.Barrier, []value.Text) {
	b, starter, last := c.barrier(kind), c.mca("plm"), options.Option{Name: "envall"}
	if kind == fact.Hydra {
		if t, set := c.variable("HYDRA_ENV"); set && t.String() != "all" {
			last.Name, b.Who, b.Hidden = "", "HYDRA_ENV", cmp.Or(t.Reason(), b.Hidden)
		}
		for _, last = range append(c.Only("genvall", "genvnone", "genvlist"), p.Only("envall", "envnone", "envlist")...) {
			b.Who = "-" + last.Name
		}
		starter = c.setting("HYDRA_LAUNCHER", "launcher", "bootstrap")
		if strings.HasSuffix(last.Name, "envall") || starter.String() == "fork" {
			return nil, nil
		}
	}
	names := slices.DeleteFunc(items(last.Value), hasValue)
	// In a Slurm job, srun starts the launcher's daemons. They inherit everything, unless srun inherits a list.
	if c.own.Slurm && !slices.Contains([]string{"ssh", "rsh", "^slurm"}, starter.String()) {
		if list, set := c.variable(exportVariables...); !set || indexOf(exportItems(list), "ALL") >= 0 {
			return nil, names
		}
		b.Hidden = c.dependsOn("the --export that srun inherits when it starts the daemons")
	}
	return &b, names
}

// parts returns what a program is started as. Its ranks on the launcher's own host meet no barrier.
// Its own -x or -env wins over what is named for all programs.
func (c *call) parts(kind fact.BarrierKind, p *call, on hosts, named []value.Text) []Command {
	here, there := *c, *c
	here.Scanned, there.Scanned = p.Scanned, p.Scanned
	b, names := c.limit(kind, p)
	named = slices.Concat(names, named, p.Values("x", "env"))
	isScheduled := len(on) == 0 && (c.own.Slurm || c.own.OtherScheduler && kind == fact.Hydra)
	if b != nil && (isScheduled || slices.ContainsFunc(on, isRemote)) {
		there.drop(*b)
	}
	there.pass(named...)
	isLost := func(name string) bool { return c.Env.Has(name) && !there.Env.Has(name) }
	if !slices.Contains(on, thisHost) || !slices.ContainsFunc(c.Ledger.Names(), isLost) {
		return []Command{there.job()}
	}
	here.pass(named...)
	here.Part, there.Part = "this host", "other hosts"
	return []Command{here.job(), there.job()}
}

// fillsAllocation reports whether a job that names no hosts spans those of a Slurm job.
// A number of ranks that the script works out is taken to be that of the job's tasks.
func (c *call) fillsAllocation() bool {
	n, given := c.Last("n", "np", "c")
	each, _ := c.perHost()
	each = cmp.Or(each, c.own.Slots)
	return c.own.Nodes > 1 && c.Hidden == known && (!given || !n.Known() || each > 0 && count(n) > each)
}
