// Package launcher knows the programs that start other programs, and what each passes on of its environment.
//
// A launcher never sees a script's branches. It gets a [Command] with expanded words, changes its
// environment, and hands what it starts back to the [Shell].
//
// # Adding a launcher
//
// A launcher is a row in the table of launcher.go: its names, its options and one function. Suppose that
// flyrun passes on only what its --env options name:
//
//	var flyrunOptions = options.Grammar{Short: "ne", Valued: "env nodes", Flags: "quiet"}
//
//	func flyrun(c *call) {
//		c.drop(c.barrier(fact.Flyrun))  // every variable is left behind
//		c.pass(c.Values("e", "env")...) // NAME or NAME=value
//		c.Start(c.job())                // the interpreter follows the rest of the command
//	}
//
// Add the kind of barrier to fact/loss.go, its sentence and its fix to words/barriers.go, its cases to
// launcher_test.go, and its row to docs/launchers.md. If the real tool can run in CI, write a table of inputs in
// testdata, name it in tables_test.go and real_test.go, and let -record fill in the tool's answers.
package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Command is a program on its way through launchers.
type Command struct {
	Args  []value.Text
	Env   environ.Env
	At    value.Span
	Input value.Text // what it reads, or nil if that is not known
	Part  string     // tells it from the other parts of its job
	Batch bool       // its program is a script for sbatch or qsub
	// Elsewhere means that it runs in a container or on another host, in a folder that is not known.
	Elsewhere bool
	// HideProgram means that it is a guess where the options ended, so the first word may be an argument, and a secret.
	HideProgram bool
	Route
}

// Route is what a command has passed through. A shell hands it on to its own commands.
type Route struct {
	Via       string // the first launcher
	Caller    string // the first script that was called
	Job       bool   // the last launcher is one that starts jobs, and none for chores, such as ssh
	Main      bool   // it runs in a container with a GPU, or was added to one that was running
	Cluster   bool   // it starts a node of Ray
	ManyHosts bool   // its job is known to span hosts
	// UnknownWords is set if a launcher had a word such as $(make_flags), which may hold NAME=value for a variable that is not exported.
	UnknownWords value.Reason
	// Unread is set if generated code that cannot be read ran after the last barrier. It may set a lost variable again.
	Unread value.Reason
}

// Name returns that of the program, without its folder.
func (cmd Command) Name() string { return files.Base(cmd.Args[0]) }

// launcher says how to follow one.
type launcher struct {
	options *options.Grammar
	follow  func(*call)
}

// launchers has each by the words that its commands start with.
var launchers map[string]launcher

func init() { // as a literal it would be a cycle, since options are read with its help
	launchers = map[string]launcher{}
	add := func(grammar *options.Grammar, follow func(*call), names string) {
		for name := range strings.SplitSeq(names, ", ") {
			launchers[name] = launcher{grammar, follow}
		}
	}
	add(&srunOptions, srun, "srun")
	add(&sbatchOptions, sbatch, "sbatch")
	add(&sallocOptions, salloc, "salloc")
	add(&otherOptions, qsub, "qsub")
	add(&mpiOptions, mpirun, "mpirun, mpiexec, orterun, oshrun, shmemrun, prterun")
	add(&dockerOptions, docker, "docker, docker-compose, nvidia-docker, nerdctl, podman, podman-hpc")
	add(&apptainerOptions, apptainer, "apptainer, singularity")
	add(&kubectlOptions, kubectl, "kubectl, oc")
	add(&sshOptions, ssh, "ssh")
	add(&pdshOptions, parallelShell, "pdsh")
	add(&clushOptions, parallelShell, "clush")
	add(&psshOptions, parallelShell, "pssh, parallel-ssh")
	add(&envOptions, env, "env")
	add(&sudoOptions, sudo, "sudo")
	add(&execOptions, ownExec, "rocshmem-env exec")
	add(&torchrunOptions, torchrun, "torchrun, accelerate launch, python -m torch.distributed.run, python -m torch.distributed.launch")
	add(&deepspeedOptions, deepspeed, "deepspeed")
	add(&rayOptions, rayStart, "ray start")
	add(&rayOptions, raySubmit, "ray job submit")
}

// versioned matches the name of a program with a version or a maker, and no script: python3.12, mpirun.openmpi.
var versioned = lazy.Regexp(`^(?:(python)[\d.]*|(mpi[^.]*)\..*(?:[^h]|[^s]h))$`)

func family(program value.Text) string {
	return versioned().ReplaceAllString(files.Base(program), "$1$2")
}

// find returns the launcher of a command, and how many words name it. That is 0 if it is none that we know.
func find(args []value.Text) (launcher, int) {
	name := family(args[0])
	for n := 1; ; n++ {
		if l, known := launchers[name]; known {
			return l, n
		}
		if n == min(len(args), 3) {
			return launcher{}, 0
		}
		name += " " + args[n].String()
	}
}

// Knows reports whether a command is a launcher's.
func Knows(args []value.Text) bool {
	_, words := find(args)
	return words > 0
}

// Follow deals with a command that it [Knows].
func (h *Host) Follow(cmd Command) {
	l, words := find(cmd.Args)
	c := &call{Host: h, Command: cmd, grammar: *l.options, own: cmd.Env, who: cmd.Name()}
	c.scan(cmd.Args[words:])
	if !c.Has("version", "help", "usage", "info", "test-only") && (len(cmd.Args) > 2 || !c.Has("V", "h")) {
		l.follow(c)
	}
}

// Shells run a script, a string or their input.
var Shells = []string{"bash", "sh", "dash", "zsh", "ksh"}

// Wrappers run the command that follows their own arguments, with their environment.
var Wrappers = []string{
	"timeout", "nohup", "numactl", "taskset", "nice", "ionice", "stdbuf", "time", "setsid", "chrt", "flock", "xargs",
	"rocprof", "rocprofv3",
}

// isPath reports whether a word starts with one of some folders, and is no image.
func isPath(word value.Text, folders ...string) bool {
	s := word.String()
	return !strings.HasSuffix(s, ".sif") && slices.Contains(folders, s[:strings.IndexByte(s, '/')+1])
}

// isCommand reports whether a word is a program that the tables know, a script, or a path such as ./app.
func isCommand(word value.Text) bool {
	name := family(word)
	form := language.Named(name).Form
	return Knows([]value.Text{word}) || slices.Contains(slices.Concat(Shells, Wrappers, waiting), name) ||
		name == "python" || form == language.Shell || form == language.Python || isPath(word, "./")
}
