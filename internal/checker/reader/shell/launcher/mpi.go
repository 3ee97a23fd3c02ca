package launcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/modules"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// mpiOptions covers Open MPI, MPICH, Intel MPI and Cray's PALS, since the options are often all that tells them apart.
var mpiOptions = options.Grammar{
	OneDash: true,
	Pairs:   "mca gmca omca pmixmca prtemca genv env",
	Valued: `x n np c N H host hosts hostfile machinefile default-hostfile f am cf app configfile map-by npernode ppn
		perhost path prefix wd wdir output output-filename rf rankfile tune launch-agent launcher launcher-exec bootstrap
		genvlist envlist gpu-bind preload-files`,
	Flags: `allow-run-as-root oversubscribe nooversubscribe tag-output timestamp-output merge-stderr-to-stdout
		report-bindings display-map display-allocation use-hwthread-cpus bynode byslot bycore pernode nolocal noprefix q
		quiet v verbose l prepend-rank genvall genvnone envall envnone print-all-exitcodes`,
}

// The options that only one kind of MPI has.
const (
	openMPIOnly = `x mca gmca omca prtemca H allow-run-as-root oversubscribe tag-output npernode N app tune rf rankfile
		default-hostfile`
	hydraOnly = `genv env genvall genvnone genvlist envall envnone envlist f hosts ppn perhost l prepend-rank launcher
		bootstrap iface configfile depth cpu-bind`
)

// program is one side of a ":".
type program struct {
	*call
	hosts   hosts            // its own, or nil for those of the job
	barrier *environ.Barrier // what other hosts meet, if anything
	named   []value.Text     // what all hosts get
}

func mpirun(c *call) {
	sides := c.sides(c.Args[1:])
	c.List = nil
	gather := func(more []*call) {
		for _, side := range more {
			c.List, c.Hidden = append(c.List, side.List...), cmp.Or(side.Hidden, c.Hidden)
		}
	}
	gather(sides)
	if file, given := c.Last("app", "configfile"); given { // a program on each line
		var listed []*call
		for _, line := range c.lines(fact.LauncherFile, file) {
			listed = append(listed, c.sides(line.Words())...)
		}
		if gather(listed); listed != nil {
			sides = listed
		}
	}
	programs := make([]program, len(sides))
	for i, side := range sides {
		programs[i].call = side
	}
	if kind := c.whichMPI(); kind == fact.Hydra {
		c.startMPI(programs, c.hydra(programs))
	} else {
		c.startMPI(programs, c.openMPI(programs, kind))
	}
}

// whichMPI goes by the first sign that fits only one kind. With none it assumes Open MPI, whose rules lose the most.
func (c *call) whichMPI() fact.BarrierKind {
	path, _ := c.variable("PATH")
	firstFolder, _, _ := strings.Cut(path.String(), ":")
	loaded, _ := c.variable(modules.Loaded)
	isOpenMPI, isHydra := c.Has(strings.Fields(openMPIOnly)...), c.Has(strings.Fields(hydraOnly)...)
	for i, name := range []string{c.Name(), "", c.Args[0].String(), loaded.String(), firstFolder} {
		openMPI, hydra := modules.MPI(name)
		if i == 1 {
			openMPI, hydra = isOpenMPI, isHydra
		}
		if hydra && !openMPI {
			return fact.Hydra
		} else if openMPI && !hydra {
			return fact.OpenMPI
		}
	}
	if c.own.Has("HYDRA_ENV") || c.own.Has("HYDRA_HOST_FILE") {
		return fact.Hydra
	}
	return fact.AssumedOpenMPI
}

// openMPI applies its rules to each program, and returns the job's hosts. Over ssh, other
// hosts get only what -x and mca_base_env_list name. A -x holds for its own program alone.
func (c *call) openMPI(programs []program, kind fact.BarrierKind) hosts {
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
		for _, item := range slices.Concat(named, listed) {
			c.flaw(fact.MixedWithList, item, nil)
		}
	}
	all := c.mpiHosts()
	if all == nil {
		all = append(c.hostList(c.mca("orte_default_dash_host")), c.hostFile(c.mca("orte_default_hostfile"))...)
	}
	for i := range programs {
		p := &programs[i]
		p.hosts = c.localFirst(c.hostList(p.Values("H", "host")...))
		p.barrier = c.daemons(c.barrier(kind), c.mca("plm"))
		p.named = slices.Concat(listed, tuned.Values("x"), p.Values("x"))
	}
	return c.localFirst(all)
}

// localFirst orders hosts as Open MPI fills them.
func (c *call) localFirst(all hosts) hosts {
	remote := slices.DeleteFunc(slices.Clone(all), func(host string) bool { return !isRemote(host) })
	if c.Has("nolocal") {
		return remote
	}
	return append(slices.DeleteFunc(all, isRemote), remote...)
}

// mca returns an MCA parameter, from the options or the environment.
func (c *call) mca(name string) value.Text {
	for _, pair := range slices.Backward(c.Values("mca", "gmca", "omca", "prtemca")) {
		if key, t, _ := pair.Cut("="); key.String() == name {
			return t.Unquoted()
		}
	}
	t, _ := c.variable("OMPI_MCA_" + name)
	return t
}

// hydra is openMPI for the mpiexec of MPICH and its kin, which sends its whole environment unless
// it is told not to. An -env option holds for its own program, and wins over a -genv option.
func (c *call) hydra(programs []program) hosts {
	all := c.mpiHosts()
	if all == nil {
		all = c.hostFile(c.setting("HYDRA_HOST_FILE"))
	}
	starter := c.setting("HYDRA_LAUNCHER", "launcher", "bootstrap")
	for i := range programs {
		p, b := &programs[i], c.barrier(fact.Hydra)
		limit := options.Option{Name: "envall"}
		if t, set := c.variable("HYDRA_ENV"); set && t.String() != "all" {
			limit.Name, b.Who, b.Hidden = "", "HYDRA_ENV", cmp.Or(t.Reason(), b.Hidden)
		}
		for _, o := range slices.Concat(c.Only("genvall", "genvnone", "genvlist"), p.Only("envall", "envnone", "envlist")) {
			limit, b.Who = o, "-"+o.Name
		}
		if !strings.HasSuffix(limit.Name, "envall") && starter.String() != "fork" {
			p.barrier = c.daemons(b, starter)
		}
		p.named = slices.Concat(slices.DeleteFunc(items(limit.Value), hasValue), c.Values("genv"), p.Values("env"))
	}
	return all
}

// daemons returns what stands before other hosts. That is b, unless srun starts the launcher's daemons
// there. They then inherit everything, or else what the list that srun inherits from sbatch names.
func (c *call) daemons(b environ.Barrier, starter value.Text) *environ.Barrier {
	if !c.own.Slurm || slices.Contains([]string{"ssh", "rsh", "^slurm"}, starter.String()) {
		return &b
	}
	if list, set := c.variable(exportVariables...); !set || indexOf(exportItems(list), "ALL") >= 0 {
		return nil
	}
	b.Hidden = c.dependsOn("the --export that srun inherits when it starts the daemons")
	return &b
}

// startMPI starts each program on its share of the job's hosts.
func (c *call) startMPI(programs []program, all hosts) {
	var parts []Command
	var used hosts
	first := 0 // rank, or -1 if that is not known
	for _, p := range programs {
		number, _ := p.Last("n", "np", "c")
		n, on := count(number), hosts(nil)
		if !number.Known() || n == 0 || first < 0 {
			first, n = -1, 0
		}
		if on = c.place(all, first, n); len(p.hosts) > 0 {
			on = c.place(p.hosts, 0, n)
		}
		first, used = first+n, append(used, on...)
		if len(on) == 0 && (c.own.Slurm || c.own.OtherScheduler && p.barrier != nil && p.barrier.Kind == fact.Hydra) {
			on = hosts{value.Hole}
		}
		parts = append(parts, c.parts(p, on)...)
	}
	for i := range parts {
		parts[i].ManyHosts = used.several() || len(used) == 0 && c.fillsAllocation()
		if len(programs) > 1 {
			parts[i].Part = ""
		}
	}
	c.start(parts...)
}

// parts returns what a program is started as. Its ranks on the launcher's own host meet no barrier.
func (c *call) parts(p program, on hosts) []Command {
	here, there := *c, *c
	here.Rest, there.Rest = p.Rest, p.Rest
	if p.barrier != nil && slices.ContainsFunc(on, isRemote) {
		there.drop(*p.barrier)
	}
	there.pass(p.named...)
	isLost := func(name string) bool { return c.Env.Has(name) && !there.Env.Has(name) }
	if !slices.Contains(on, thisHost) || !slices.ContainsFunc(c.Ledger.Names(), isLost) {
		return []Command{there.job()}
	}
	here.pass(p.named...)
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
