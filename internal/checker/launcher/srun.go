package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var srunOptions = word.Grammar{
	Short: "AbBCcdDeFGiJLmMNnopqrStTwWx",
	Valued: slurmValued + " accel-bind bcast-exclude cpu-bind cpu_bind epilog het-group jobid mpi prolog relative slurmd-debug" +
		" task-epilog task-prolog threads wait ",
	Flags: slurmFlags + " bcast compress disable-status exact kill-on-bad-exit label multi-prog no-allocate overlap preserve-env pty" +
		" quit-on-interrupt resv-ports send-libs unbuffered whole ",
	Guess: beforeProgram, Abbreviated: true,
}

// inheritedExport is how sbatch tells the srun calls of its script about --export.
const inheritedExport = "SLURM_EXPORT_ENV"

// exportVariables stand in for srun's --export. The first wins.
var exportVariables = []string{"SRUN_EXPORT_ENV", inheritedExport}

// srun follows each side of a ":". A side keeps the options of the one before it unless
// it has its own, and one with no program runs that of the next.
func srun(sh Shell, cmd Command) {
	var parts []Command
	var options word.Options
	several := false
	for _, side := range sides(cmd.Args[1:]) {
		own, rest, hidden := srunOptions.Scan(side)
		if own.Has(slurmInquiries) {
			return
		}
		options = append(inherited(options, own, cmd.Env), own...)
		part := cmd.asJob("srun", rest, srunExport(sh, cmd, options, hidden))
		nodes := stepNodes(own, cmd.Env)
		part.Env = pyxis(options, part.Env).Define(slurmNodes, nodes)
		if own.Has(" N nodes n ntasks w nodelist ") { // a step may have fewer nodes than its job
			part.Env = part.Env.Define("SLURM_NNODES", nodeCount(own))
		}
		several = several || count(nodes) > 1 || len(parts) > 0 && own.Has(" N nodes w nodelist ") // the sides share no node
		parts = append(parts, taskProlog(sh, part, options, cmd.Env))
	}
	for i := range slices.Backward(parts) {
		parts[i].ManyHosts = several
		if len(parts[i].Args) == 0 && i+1 < len(parts) {
			parts[i].Args = parts[i+1].Args
		}
	}
	if options.Has(" multi-prog ") && len(parts) == 1 && len(parts[0].Args) > 0 {
		parts = multiProg(sh, parts[0])
	}
	sh.Start(numbered(parts)...)
}

// inherited returns the options of one side that the next keeps. A variable that
// stands in for an option wins over them.
func inherited(options, next word.Options, env Env) word.Options {
	var kept word.Options
	keep := func(name string, variables ...string) {
		if value, given := options.Last(" " + name + " "); given && !next.Has(" "+name+" ") && !slices.ContainsFunc(variables, env.Has) {
			kept = append(kept, word.Option{Name: name, Value: value})
		}
	}
	keep("export", exportVariables...)
	keep("task-prolog", "SLURM_TASK_PROLOG")
	return kept
}

// stepNodes returns the least number of nodes that a step runs on, if that is known.
func stepNodes(options word.Options, env Env) word.Text {
	if tasks, given := options.Last(" n ntasks "); given && tasks.String() == "1" {
		return tasks
	}
	nodes, given := nodesOf(options)
	if !given {
		nodes, _ = variable(env, slurmNodes)
	}
	return nodes
}

// srunExport applies --export. With ALL, a variable that is already exported wins over
// one in the list, and NONE ends the list.
func srunExport(sh Shell, cmd Command, options word.Options, hidden string) Env {
	b := Barrier{Who: "srun", Pos: cmd.Pos, Reason: "is told by --export to pass on only what is named"}
	list, own := lastExport(sh, cmd.Env, options)
	if !own {
		var set bool
		if list, set = variable(cmd.Env, exportVariables...); !set {
			return cmd.Env
		}
		b.Reason = "takes --export from sbatch or " + inheritedExport + ", and passes on only what that names"
		if cmd.Env.Has("SRUN_EXPORT_ENV") {
			b.Reason = "takes --export from SRUN_EXPORT_ENV, and passes on only what that names"
		}
	}
	e := parseExport(list)
	if !own && e.hidden == "" {
		e.hidden = hidden
	}
	if end := e.index("NONE"); end >= 0 {
		if own {
			skipped(sh, cmd.Env, "srun reads nothing after NONE", e.items[end:]...)
		}
		e.items = e.items[:end]
		e.all = e.index("ALL")
	}
	switch {
	case e.all >= 0 && own:
		for _, c := range clashes(e.items, cmd.Env) {
			warn(sh, finding.NoEffect, c.name, c.listed, "%s in --export has no effect: with ALL, srun keeps the value exported at %s", c.name, c.exported.From(c.listed))
		}
	case e.all < 0 && !own:
		for _, c := range clashes(e.items, cmd.Env) {
			warn(sh, finding.NoEffect, c.name, c.exported, "%s has no effect on srun, which inherits the --export at %s and takes the value from there", c.name, c.listed.From(c.exported))
		}
	}
	if e.all < 0 {
		return e.apply(sh, cmd.Env, b, 0)
	}
	return e.apply(sh, cmd.Env, b, len(e.items))
}

// taskProlog applies the "export" and "unset" lines that a task's prolog prints.
func taskProlog(sh Shell, task Command, options word.Options, outer Env) Command {
	script, given := options.Last(" task-prolog ")
	if !given {
		script, _ = variable(outer, "SLURM_TASK_PROLOG")
	}
	if script.Size() == 0 || script.String() == "none" {
		return task
	}
	output, err := sh.Output(script, task.Env)
	if err != nil {
		notRead(sh, "task prolog", script, err)
		task.Env, task.Open = task.Env.Doubt("may be changed by the task prolog "+word.Shown(script.String())), true
	}
	for _, line := range output.Lines() {
		verb, rest, _ := line.Cut(" ")
		name, value, assigns := rest.TrimLeft(" \t").Cut("=")
		switch name = name.Slice(0, len(strings.TrimRight(name.String(), " \t"))); {
		case verb.String() == "export" && assigns:
			task.Env = task.Env.Pass(word.Join([]word.Text{name, value}, "="), task.Env)
		case verb.String() == "export" && name.Why() != "":
			task.Env = task.Env.Pass(name, task.Env)
		case verb.String() == "unset":
			task.Env = task.Env.Unset(name)
		}
	}
	return task
}

// multiProg returns a part for each line of a file such as "0-3 ./app".
func multiProg(sh Shell, cmd Command) []Command {
	text, ok := open(sh, "file of programs", cmd.Args[0])
	if !ok {
		cmd.Env, cmd.Open = cmd.Env.Doubt("may be changed by the programs in "+word.Shown(cmd.Args[0].String())), true
		cmd.Args = nil
		return []Command{cmd}
	}
	var parts []Command
	for _, line := range text.Lines() {
		if words := line.Words(); len(words) > 1 {
			part := cmd
			part.Args = slices.Concat(words[1:], cmd.Args[1:])
			for i, arg := range part.Args {
				if before, _, found := arg.Cut("%"); found {
					part.Args[i] = slices.Concat(before, word.Unknown("depends on the task's number", arg.Pos()))
				}
			}
			parts = append(parts, part)
		}
	}
	return parts
}
