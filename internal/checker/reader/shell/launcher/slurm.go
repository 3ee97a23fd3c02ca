package launcher

import (
	"slices"
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// The long options of srun, sbatch and salloc, with those of the pyxis plug-in.
const (
	slurmValued = `export account acctg-freq bb bbf begin chdir cluster-constraint clusters comment constraint container
		core-spec cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot dependency distribution error
		exclude extra-node-info gid gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket gpus-per-task gres gres-flags
		hint input job-name licenses mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus network
		nodes nodefile nodelist ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode output
		partition power prefer priority profile qos reservation signal sockets-per-node switches tasks-per-node time tmp
		container-image container-mounts container-workdir container-name container-save container-env
		epilog prolog task-epilog task-prolog export-file wrap mpi cpu-bind`
	slurmFlags = `contiguous exclusive help hold immediate nice no-kill overcommit oversubscribe propagate quiet reboot
		spread-job test-only usage use-min-nodes verbose version x11 container-mount-home no-container-mount-home
		container-remap-root no-container-remap-root container-entrypoint no-container-entrypoint container-writable
		container-readonly bcast compress disable-status exact kill-on-bad-exit label multi-prog no-allocate overlap
		preserve-env pty quit-on-interrupt resv-ports send-libs unbuffered whole get-user-env ignore-pbs no-requeue
		parsable requeue bell no-bell no-shell kill-command`
)

var (
	srunOptions = options.Grammar{
		Short: "AbBCcdDeFGiJLmMNnopqrStTwWx", Valued: slurmValued, Flags: slurmFlags, Abbreviated: true,
	}
	sbatchOptions = options.Grammar{
		Short: "AabBCcdDeFGiJLmMNnopqStwx", Valued: slurmValued, Flags: slurmFlags + " wait", Abbreviated: true,
	}
	sallocOptions = options.Grammar{
		Short: "AbBCcdDFGJLmMNnpqStwx", Valued: slurmValued, Flags: slurmFlags, Abbreviated: true,
	}
)

// srun follows each side of a ":". A side with no program runs that of the next.
func srun(c *call) {
	var parts []Command
	var before options.List
	several := false
	for _, side := range c.sides(c.Args[1:]) {
		side.inherit(before, "export", exportVariables...)
		side.inherit(before, "task-prolog", "SLURM_TASK_PROLOG")
		side.srunExport()
		for _, name := range slices.DeleteFunc(items(side.Values("container-env")...), hasValue) {
			c.Ledger.Named(name) // it would win over the image's, but an image is taken to have no settings
		}
		nodes, asked := side.leastNodes()
		if side.Value("n", "ntasks").String() == "1" {
			nodes = 1
		} else if !asked {
			nodes = c.own.Nodes
		}
		side.Env.Slurm, side.Env.Nodes = true, nodes
		if asked || side.Has("n", "ntasks") { // a step may have fewer nodes than its job
			side.define("SLURM_NNODES", side.nodeCount())
		}
		side.taskProlog()
		several = several || nodes > 1 || asked && parts != nil // the sides share no node
		parts, before = append(parts, side.job()), side.List
	}
	for i := range slices.Backward(parts) {
		parts[i].ManyHosts = several
		if len(parts[i].Args) == 0 && i+1 < len(parts) {
			parts[i].Args = parts[i+1].Args
		}
	}
	if c.Has("multi-prog") && len(parts) == 1 && len(parts[0].Args) > 0 {
		parts = c.multiProg(parts[0])
	}
	c.Start(parts...)
}

// inherit keeps an option of the side before, unless this one has its own or a variable stands in for it.
func (c *call) inherit(before options.List, name string, variables ...string) {
	if t, given := before.Last(name); given && !c.Has(name) && !slices.ContainsFunc(variables, c.own.Has) {
		c.List = append(c.List, options.Option{Name: name, Value: t})
	}
}

// taskProlog applies the "export" and "unset" lines that a task's prolog prints.
func (c *call) taskProlog() {
	script := c.setting("SLURM_TASK_PROLOG", "task-prolog")
	if script.Size() == 0 || script.String() == "none" {
		return
	}
	output, why := c.Output(script, c.Env)
	if why != known {
		c.unread(fact.LauncherFile, script, why)
	}
	for _, line := range output.Lines() {
		verb, rest, _ := line.Cut(" ")
		name, t, assigns := rest.Cut("=")
		name = name.Trim(" \t")
		switch {
		case verb.String() == "export" && (assigns || !name.Known()):
			c.pass(value.Concat([]value.Text{name, t}, "="))
		case verb.String() == "unset":
			c.unset(name)
		}
	}
}

// multiProg returns a part for each line of a file such as "0-3 ./app".
func (c *call) multiProg(cmd Command) (parts []Command) {
	file, more := cmd.Args[0], cmd.Args[1:]
	c.Env = cmd.Env
	for _, line := range c.lines(fact.LauncherFile, file) {
		if words := line.Words(); len(words) > 1 {
			cmd.Args = slices.Concat(words[1:], more)
			for i, arg := range cmd.Args {
				if before, _, found := arg.Cut("%"); found {
					cmd.Args[i] = slices.Concat(before, value.Unknown(c.dependsOn("the task's number")))
				}
			}
			parts = append(parts, cmd)
		}
	}
	if parts == nil {
		cmd.Args, cmd.Env = nil, c.Env
		return []Command{cmd}
	}
	return parts
}

// skipComponents passes over the options after each ":" of sbatch or salloc. The script runs in the first component.
func (c *call) skipComponents() {
	for first := c.List; len(c.Rest) > 0 && c.Rest[0].String() == ":"; c.List = first {
		c.scan(c.Rest[1:])
	}
}

// salloc runs its command once, on this host, with the whole environment.
func salloc(c *call) {
	c.skipComponents()
	c.allocate()
	switch {
	case len(c.Rest) > 0:
		c.Start(c.wrapped())
	case c.Input != nil:
		cmd := c.Command
		cmd.Input = nil
		c.Run(cmd, c.Input)
	default: // a shell for a person
		c.Start(c.launched())
	}
}

// sbatch follows a script in a file, on standard input or after --wrap.
func sbatch(c *call) {
	c.skipComponents()
	code, inline := c.Last("wrap")
	if !inline {
		code, inline = c.batchScript()
	}
	// The command line wins over the environment, and that over the directives. The lists of #PBS -v join theirs.
	given, pbs, _ := c.directives(code)
	if lists := pbs.Values("v"); lists != nil && !c.Has("ignore-pbs") && !given.Has("ignore-pbs") {
		given = append(given, options.Option{Name: "export", Value: value.Concat(slices.Insert(lists, 0, given.Value("export")), ",")})
	}
	if list, set := c.variable("SBATCH_EXPORT"); set {
		given = append(given, options.Option{Name: "export", Value: list})
	}
	c.List = append(given, c.List...)
	c.submit()
	c.startBatch(code, inline)
}

// allocate makes the environment that of a job. Scripts pass its number of nodes on to their launchers.
func (c *call) allocate() {
	least, asked := c.leastNodes()
	perNode, limited := c.Last("ntasks-per-node", "tasks-per-node")
	c.Env.Slurm, c.Env.Nodes, c.Env.Slots = true, least, count(perNode)
	if tasks := c.Value("n", "ntasks"); !limited && tasks.Known() {
		c.Env.Slots = max(count(tasks)-least+1, 0) // each other node has one
	}
	if asked || c.Env.Has("SLURM_NNODES") {
		c.define("SLURM_NNODES", c.nodeCount())
		c.define("SLURM_JOB_NUM_NODES", c.nodeCount())
	}
}

// severalNodes matches a list such as a,b or n[1-4].
var severalNodes = lazy.Regexp(`[^,],+[^,]|\[.*-`)

// leastNodes returns the least number of nodes that the options ask for, which is 0 if it is not known.
func (c *call) leastNodes() (n int, asked bool) {
	if number, asked := c.Last("N", "nodes"); asked {
		return count(number), true
	}
	list, asked := c.Last("w", "nodelist")
	if severalNodes().MatchString(list.String()) {
		return 2, true
	}
	return 0, asked
}

// nodeCount returns the value that Slurm gives SLURM_NNODES.
func (c *call) nodeCount() value.Text {
	if number := c.Value("N", "nodes"); strconv.Itoa(count(number)) == number.String() {
		return number
	}
	return value.Unknown(c.dependsOn("how many nodes Slurm gives"))
}
