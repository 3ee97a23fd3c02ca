package launcher

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// The long options that srun, sbatch and salloc have in common.
const (
	slurmValued = " export account acctg-freq bb bbf begin chdir cluster-constraint clusters comment constraint container core-spec" +
		" cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot dependency distribution error exclude extra-node-info" +
		" gid gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket gpus-per-task gres gres-flags hint input job-name licenses mail-type" +
		" mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus network nodes nodefile nodelist ntasks ntasks-per-core" +
		" ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode output partition power prefer priority profile qos reservation signal" +
		" sockets-per-node switches tasks-per-node thread-spec threads-per-core time time-min tmp uid wckey " + pyxisValued
	slurmFlags = " contiguous exclusive help hold immediate nice no-kill overcommit oversubscribe propagate quiet reboot spread-job" +
		" test-only usage use-min-nodes verbose version x11 " + pyxisFlags
	slurmInquiries = " version V help h usage test-only "
)

// slurmNodes is set within a Slurm job, to the least number of its nodes if that is
// known. It stands for Slurm's own variables, and no script can name it.
const slurmNodes = "Slurm nodes"

// slurmSlots is like it, for the most tasks that one of the nodes can have.
const slurmSlots = "Slurm slots"

// InSlurm reports whether env is that of a Slurm job.
func InSlurm(env Env) bool { return env.Has(slurmNodes) }

// nodesOf returns the least number of nodes that options ask for.
func nodesOf(options word.Options) (word.Text, bool) {
	if nodes, given := options.Last(" N nodes "); given {
		return nodes, true
	}
	list, given := options.Last(" w nodelist ")
	_, ranges, _ := strings.Cut(list.String(), "[")
	if strings.Contains(list.String(), ",") || strings.Contains(ranges, "-") {
		return word.Literal("2", list.Pos()), true
	}
	return nil, given
}

// slotsOf returns the most tasks that options allow on one node, or nil.
func slotsOf(options word.Options, nodes word.Text) word.Text {
	if perNode, given := options.Last(" ntasks-per-node tasks-per-node "); given {
		return perNode
	}
	if tasks, _ := options.Last(" n ntasks "); tasks.Why() == "" && count(tasks) >= max(count(nodes), 1) {
		return word.Literal(strconv.Itoa(count(tasks)-count(nodes)+1), tasks.Pos()) // each other node has one
	}
	return nil
}

// nodeCount returns the value that Slurm gives SLURM_NNODES, given a command's options.
func nodeCount(options word.Options) word.Text {
	nodes, _ := options.Last(" N nodes ")
	if strconv.Itoa(count(nodes)) != nodes.String() {
		return word.Unknown("depends on how many nodes Slurm gives", nodes.Pos())
	}
	return nodes
}

// allocated returns the environment of a job that was asked for with these options.
// Scripts pass its number of nodes on to their launchers.
func allocated(env Env, options word.Options) Env {
	nodes, given := nodesOf(options)
	if env = env.Define(slurmNodes, nodes).Define(slurmSlots, slotsOf(options, nodes)); !given && !env.Has("SLURM_NNODES") {
		return env
	}
	return env.Define("SLURM_NNODES", nodeCount(options)).Define("SLURM_JOB_NUM_NODES", nodeCount(options))
}

// scanComponents is Scan for sbatch and salloc, where a ":" starts the options of
// another component of the job. The script runs in the first.
func scanComponents(g word.Grammar, args []word.Text) (word.Options, []word.Text) {
	options, rest, _ := g.Scan(args)
	for len(rest) > 0 && rest[0].String() == ":" {
		_, rest, _ = g.Scan(rest[1:])
	}
	return options, rest
}

// exportList is the value of --export.
type exportList struct {
	items []word.Text
	all   int // the index of ALL, or -1
	// hidden says why an item is unknown, and so may be ALL.
	hidden string
}

// parseExport splits at the commas outside quotes. The quotes stay, unless they
// stand around a whole item.
func parseExport(list word.Text) exportList {
	var open byte
	e := exportList{items: list.Fields(func(c byte) word.Step {
		if open != 0 && c == open || open == 0 && (c == '"' || c == '\'') {
			open ^= c
		} else if open == 0 && c == ',' {
			return word.Separate
		}
		return word.Keep
	})}
	for i, item := range e.items {
		if e.items[i] = unquoted(item); item.String() == word.Hole {
			e.hidden = item.Why()
		}
	}
	e.all = e.index("ALL")
	return e
}

func (e exportList) index(keyword string) int {
	return slices.IndexFunc(e.items, func(t word.Text) bool { return strings.EqualFold(t.String(), keyword) })
}

// apply returns what the list lets through of from. A variable that from has wins
// over each of the first few items.
func (e exportList) apply(sh Shell, from Env, b Barrier, few int) Env {
	env := from
	if b.Fix = "--export=ALL"; slices.ContainsFunc(e.items, func(t word.Text) bool { return strings.Contains(t.String(), "=") }) {
		b.Fix = "add NAME to the list of --export" // ALL in its place would lose those values
	}
	if b.Hidden = e.hidden; e.all < 0 {
		env = from.Behind(b)
	}
	for i, item := range e.items {
		if trimmed := item.TrimLeft(" \t"); trimmed.Size() < item.Size() {
			skipped(sh, from, "Slurm allows no space before a name", trimmed)
			continue
		}
		env = env.Pass(item, from)
		name, _, assigns := item.Cut("=")
		if assigns && i < few {
			env = env.Copy(name.String(), from, name.String())
		}
		if assigns && job.Relevant(name.String()) {
			e.checkCommas(sh, from, i)
		}
	}
	return env
}

// skipped reports the settings among items of --export that Slurm passes over, and has
// their values checked.
func skipped(sh Shell, env Env, why string, items ...word.Text) {
	for _, item := range items {
		if name, _, assigns := item.Cut("="); assigns && job.Relevant(name.String()) {
			env.Pass(item, nil)
			warn(sh, finding.NoEffect, name.String(), item.Pos(), "%s in --export has no effect: %s", name, why)
		}
	}
}

// lastExport returns the --export that counts, and deals with those that it replaces.
func lastExport(sh Shell, env Env, options word.Options) (word.Text, bool) {
	lists := options.Values(" export ")
	if len(lists) == 0 {
		return nil, false
	}
	last := lists[len(lists)-1]
	for _, list := range lists[:len(lists)-1] {
		for _, item := range parseExport(list).items {
			if name, _, _ := item.Cut("="); strings.Contains(last.String(), name.String()) || last.Why() != "" {
				env.Pass(item, env) // overridden on purpose
			} else {
				skipped(sh, env, "the --export at "+last.Pos().From(item.Pos())+" replaces this one as a whole", item)
			}
		}
	}
	return last, true
}

// clash is a setting with one value in the list, and another in the environment.
type clash struct {
	name             string
	listed, exported finding.Pos
}

func clashes(items []word.Text, env Env) []clash {
	var all []clash
	for _, item := range items {
		name, value, assigns := item.Cut("=")
		if !assigns || !job.Relevant(name.String()) {
			continue
		}
		if old, pos, set := env.Get(name.String()); set && !old.Equal(value) {
			all = append(all, clash{name.String(), item.Pos(), pos})
		}
	}
	return all
}

// checkCommas reports a list-valued setting that is cut at a comma, or keeps the quotes
// that were meant to prevent that.
func (e exportList) checkCommas(sh Shell, from Env, i int) {
	name, value, _ := e.items[i].Cut("=")
	if s := value.String(); strings.Contains(s, ",") && (s[0] == '"' || s[0] == '\'') {
		warn(sh, finding.Suspicious, name.String(), name.Pos(), "%s keeps its quotes, and without them --export would split it at the comma; export it in the script instead", name)
	}
	if i+1 == len(e.items) {
		return
	}
	next := e.items[i+1].String()
	if !strings.Contains(next, "=") && next != strings.ToUpper(next) && !from.Has(next) && !word.Among(strings.ToUpper(next), " ALL NONE NIL ") {
		warn(sh, finding.Suspicious, name.String(), name.Pos(),
			"%s ends at the comma: --export takes the next word for the name of a variable; export it in the script instead", name)
	}
}
