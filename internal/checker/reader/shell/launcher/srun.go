package launcher

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var srunOptions = slurmGrammar("AbBCcdDeFGiJLmMNnopqrStTwWx",
	`accel-bind bcast-exclude cpu-bind cpu_bind epilog het-group jobid mpi prolog relative slurmd-debug task-epilog task-prolog
		threads wait`,
	`bcast compress disable-status exact kill-on-bad-exit label multi-prog no-allocate overlap preserve-env pty quit-on-interrupt
		resv-ports send-libs unbuffered whole`)

// srun follows each side of a ":". A side keeps the options of the one before it unless
// it has its own, and one with no program runs that of the next.
func srun(h *Host, cmd Command) {
	var parts []Command
	var given options.List
	several := false
	for _, side := range sides(cmd.Args[1:]) {
		own := h.scan(srunOptions, side)
		if onlyAsks(own.List) {
			return
		}
		given = append(inherited(given, own.List, cmd.Env), own.List...)
		env := h.pyxis(given, h.srunExport(cmd, given, own.Hidden))
		env.Slurm, env.Nodes = true, stepNodes(own.List, cmd.Env)
		if own.Has("N", "nodes", "n", "ntasks", "w", "nodelist") { // a step may have fewer nodes than its job
			env = h.define(env, "SLURM_NNODES", nodeCount(cmd, own.List))
		}
		several = several || env.Nodes > 1 || len(parts) > 0 && own.Has("N", "nodes", "w", "nodelist") // the sides share no node
		parts = append(parts, cmd.asJob("srun", own.Rest, h.taskProlog(env, cmd.Env, given)))
	}
	for i := range slices.Backward(parts) {
		parts[i].ManyHosts = several
		if len(parts[i].Args) == 0 && i+1 < len(parts) {
			parts[i].Args = parts[i+1].Args
		}
	}
	if given.Has("multi-prog") && len(parts) == 1 && len(parts[0].Args) > 0 {
		parts = h.multiProg(parts[0])
	}
	h.Start(numbered(parts)...)
}

// inherited returns the options of one side that the next keeps. A variable that stands in for an option wins over them.
func inherited(given, next options.List, env environ.Env) options.List {
	var kept options.List
	keep := func(name string, variables ...string) {
		if t, has := given.Last(name); has && !next.Has(name) && !slices.ContainsFunc(variables, env.Has) {
			kept = append(kept, options.Option{Name: name, Value: t})
		}
	}
	keep("export", exportVariables...)
	keep("task-prolog", "SLURM_TASK_PROLOG")
	return kept
}

// stepNodes returns the least number of nodes that a step runs on, or 0.
func stepNodes(given options.List, env environ.Env) int {
	if tasks, _ := given.Last("n", "ntasks"); tasks.String() == "1" {
		return 1
	}
	if n, asked := leastNodes(given); asked {
		return n
	}
	return env.Nodes
}

// srunExport applies --export. With ALL, a variable that is already exported wins over
// one in the list, and NONE ends the list.
func (h *Host) srunExport(cmd Command, given options.List, hidden value.Reason) environ.Env {
	b := cmd.barrier(fact.ExportOption, "srun", known)
	list, own := h.lastExport(cmd.Env, given)
	if !own {
		var set bool
		list, set = h.variable(cmd.Env, exportVariables...)
		if !set {
			return cmd.Env
		}
		b = cmd.barrier(fact.InheritedExport, "sbatch or "+inheritedExport, hidden)
		if cmd.Env.Has(exportVariables[0]) {
			b.Who = exportVariables[0]
		}
	}
	e := parseExport(list)
	if end := e.index("NONE"); end >= 0 {
		for _, item := range e[end:] {
			if own {
				h.skipped(fact.AfterNone, item, value.Span{})
			}
		}
		e = e[:end]
	}
	all := e.index("ALL") >= 0
	if all == own {
		for item, exported := range h.clashes(e, cmd.Env) {
			if name, _, _ := item.Cut("="); own {
				h.flaw(fact.BesideAll, item, exported)
			} else {
				h.flaw(fact.InheritedValue, value.Computed(name.String(), exported), item.At())
			}
		}
	}
	if all {
		return h.export(e, cmd.Env, b, len(e))
	}
	return h.export(e, cmd.Env, b, 0)
}

// pyxis returns the environment of a task in its container. A variable of the image
// would win unless --container-env names it, but an image is taken to have no settings.
func (h *Host) pyxis(given options.List, env environ.Env) environ.Env {
	for _, list := range given.Values("container-env") {
		for _, name := range list.Split(",", "") {
			if !hasValue(name) && name.Known() {
				env = h.pass(env, env, name)
			}
		}
	}
	return env
}

// taskProlog applies the "export" and "unset" lines that a task's prolog prints.
func (h *Host) taskProlog(env, outer environ.Env, given options.List) environ.Env {
	script, named := given.Last("task-prolog")
	if !named {
		script, _ = h.variable(outer, "SLURM_TASK_PROLOG")
	}
	if script.Size() == 0 || script.String() == "none" {
		return env
	}
	output, why := h.Output(script, env)
	if why != known {
		return env.Doubted(h.unread(fact.LauncherFile, script, why))
	}
	for _, line := range output.Lines() {
		verb, rest, _ := line.Cut(" ")
		name, t, assigns := rest.Cut("=")
		name = name.Trim(" \t")
		switch {
		case verb.String() == "export" && assigns:
			env = h.pass(env, env, value.Concat([]value.Text{name, t}, "="))
		case verb.String() == "export" && !name.Known():
			env = h.pass(env, env, name)
		case verb.String() == "unset":
			env = h.unset(env, name)
		}
	}
	return env
}

// multiProg returns a part for each line of a file such as "0-3 ./app".
func (h *Host) multiProg(cmd Command) []Command {
	text, why := h.read(fact.LauncherFile, cmd.Args[0])
	if why != known {
		cmd.Args, cmd.Env = nil, cmd.Env.Doubted(why)
		return []Command{cmd}
	}
	var parts []Command
	for _, line := range text.Lines() {
		words := line.Words()
		if len(words) < 2 {
			continue
		}
		part := cmd
		part.Args = slices.Concat(words[1:], cmd.Args[1:])
		for i, arg := range part.Args {
			if before, _, found := arg.Cut("%"); found {
				part.Args[i] = slices.Concat(before, value.Unknown(cmd.dependsOn("the task's number")))
			}
		}
		parts = append(parts, part)
	}
	return parts
}
