package launcher

import (
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// The long options that srun, sbatch and salloc have in common, with those of the pyxis plug-in.
const (
	slurmValued = `export account acctg-freq bb bbf begin chdir cluster-constraint clusters comment constraint container core-spec
		cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot dependency distribution error exclude
		extra-node-info gid gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket gpus-per-task gres gres-flags hint input
		job-name licenses mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus network nodes nodefile
		nodelist ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode output partition power prefer
		priority profile qos reservation signal sockets-per-node switches tasks-per-node thread-spec threads-per-core time
		time-min tmp uid wckey container-image container-mounts container-workdir container-name container-save container-env`
	slurmFlags = `contiguous exclusive help hold immediate nice no-kill overcommit oversubscribe propagate quiet reboot spread-job
		test-only usage use-min-nodes verbose version x11 container-mount-home no-container-mount-home container-remap-root
		no-container-remap-root container-entrypoint no-container-entrypoint container-entrypoint-log container-writable
		container-readonly`
)

func slurmGrammar(short, valued, flags string) options.Grammar {
	return options.Grammar{
		Short: short, Valued: strings.Fields(slurmValued + " " + valued), Flags: strings.Fields(slurmFlags + " " + flags),
		Guess: beforeProgram, Abbreviated: true,
	}
}

var (
	sbatchOptions = slurmGrammar("AabBCcdDeFGiJLmMNnopqStwx",
		`array batch export-file kill-on-invalid-dep wait-all-nodes wrap`, `get-user-env ignore-pbs no-requeue parsable requeue wait`)
	sallocOptions = slurmGrammar("AbBCcdDFGJLmMNnpqStwx", `wait-all-nodes`, `bell no-bell no-shell get-user-env kill-command`)
)

func onlyAsks(given options.List) bool {
	return given.Has("version", "V", "help", "h", "usage", "test-only")
}

// scanComponents is scan for sbatch and salloc, where a ":" starts the options of
// another component of the job. The script runs in the first.
func (h *Host) scanComponents(g options.Grammar, args []value.Text) options.Scanned {
	s := h.scan(g, args)
	for startsWith(s.Rest, ":") {
		s.Rest = h.scan(g, s.Rest[1:]).Rest
	}
	return s
}

// salloc runs its command once, on this host, with the whole environment.
func salloc(h *Host, cmd Command) {
	s := h.scanComponents(sallocOptions, cmd.Args[1:])
	if onlyAsks(s.List) {
		return
	}
	cmd.Args, cmd.Env = s.Rest, h.allocated(cmd, s.List)
	switch {
	case len(s.Rest) > 0:
		h.Start(cmd)
	case cmd.Input != nil:
		h.Run(cmd, cmd.Input)
	default: // a shell for a person
		h.Start(cmd.through("salloc", nil, cmd.Env))
	}
}

// sbatch follows a script in a file, on standard input or after --wrap.
func sbatch(h *Host, cmd Command) {
	s := h.scanComponents(sbatchOptions, cmd.Args[1:])
	if onlyAsks(s.List) {
		return
	}
	code, inline := s.Last("wrap")
	switch {
	case inline:
	case len(s.Rest) == 0 || startsWith(s.Rest, "/dev/stdin"):
		code, inline = cmd.Input, cmd.Input != nil
	case !cmd.Elsewhere || !s.Rest[0].Known():
		code, _ = h.Read(s.Rest[0]) // the shell deals with one that cannot be read
	}
	// The command line wins over the environment, and that over the directives.
	d := h.readDirectives(code)
	given := d.slurm
	if lists := d.pbs.Values("v"); len(lists) > 0 && !s.Has("ignore-pbs") && !given.Has("ignore-pbs") {
		if list, exports := given.Last("export"); exports {
			lists = append([]value.Text{list}, lists...)
		}
		given = append(given, options.Option{Name: "export", Value: value.Concat(lists, ",")})
	}
	if list, set := h.variable(cmd.Env, "SBATCH_EXPORT"); set {
		given = append(given, options.Option{Name: "export", Value: list})
	}
	cmd = h.submit(cmd.through("sbatch", s.Rest, cmd.Env), append(given, s.List...))
	cmd.Batch, cmd.ManyHosts = true, false
	if inline {
		h.Run(cmd, code)
	} else {
		h.Start(cmd)
	}
}

// submit gives cmd the environment of a batch script. Unlike srun, sbatch applies
// the items of --export in order, so one after ALL wins.
func (h *Host) submit(cmd Command, given options.List) Command {
	if file, hasFile := given.Last("export-file"); hasFile {
		why := value.Reason{Cause: value.NotText, Subject: files.Shown(file), At: file.At()}
		cmd.Env = cmd.Env.Doubted(h.unread(fact.EnvFile, file, why))
	}
	if list, exports := h.lastExport(cmd.Env, given); exports && !strings.EqualFold(list.String(), "ALL") {
		e := parseExport(list)
		overruled := max(e.index("ALL"), 0)
		for item, exported := range h.clashes(e[:overruled], cmd.Env) {
			h.flaw(fact.BeforeAll, item, exported)
		}
		env := h.export(e, cmd.Env, cmd.barrier(fact.ExportOption, "sbatch", known), overruled)
		// The list is handed to srun, unless the submitter's environment has one for that.
		cmd.Env = h.define(env, inheritedExport, list).Copy(inheritedExport, cmd.Env, inheritedExport)
	}
	cmd.Env = h.allocated(cmd, given)
	return cmd
}

// allocated returns the environment of a job that was asked for with these options.
// Scripts pass its number of nodes on to their launchers.
func (h *Host) allocated(cmd Command, given options.List) environ.Env {
	env := cmd.Env
	least, asked := leastNodes(given)
	env.Slurm, env.Nodes, env.Slots = true, least, 0
	if perNode, limited := given.Last("ntasks-per-node", "tasks-per-node"); limited {
		env.Slots = count(perNode)
	} else if tasks, _ := given.Last("n", "ntasks"); tasks.Known() && count(tasks) >= max(least, 1) {
		env.Slots = count(tasks) - least + 1 // each other node has one
	}
	if !asked && !env.Has("SLURM_NNODES") {
		return env
	}
	return h.define(h.define(env, "SLURM_NNODES", nodeCount(cmd, given)), "SLURM_JOB_NUM_NODES", nodeCount(cmd, given))
}

// leastNodes returns the least number of nodes that options ask for, which is 0 if it is not known.
func leastNodes(given options.List) (n int, asked bool) {
	if number, asked := given.Last("N", "nodes"); asked {
		return count(number), true
	}
	list, asked := given.Last("w", "nodelist")
	_, ranges, _ := strings.Cut(list.String(), "[")
	if strings.Contains(list.String(), ",") || strings.Contains(ranges, "-") {
		return 2, true
	}
	return 0, asked
}

// nodeCount returns the value that Slurm gives SLURM_NNODES.
func nodeCount(cmd Command, given options.List) value.Text {
	number, _ := given.Last("N", "nodes")
	if strconv.Itoa(count(number)) != number.String() {
		return value.Unknown(cmd.dependsOn("how many nodes Slurm gives"))
	}
	return number
}
