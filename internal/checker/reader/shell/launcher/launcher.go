// Package launcher knows the programs that start other programs, and what each passes
// on of its environment. Their options are data.
//
// A launcher never sees a script's branches. It gets a [Command] with expanded words, works
// out an environment, and hands what it starts back to the [Shell].
package launcher

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Shell is the interpreter that met the command. A method that fails returns a Reason that is not zero.
type Shell interface {
	// Start follows a command to the program that it runs in the end. Several
	// commands are the parts of one job, whose settings must agree.
	Start(parts ...Command)
	// Run runs code in a new shell, in the place of cmd's arguments.
	Run(cmd Command, code value.Text)
	// Output returns what a script prints, if all of that can be worked out.
	Output(script value.Text, env environ.Env) (value.Text, value.Reason)
	// Source returns env with all that a script assigns.
	Source(script value.Text, env environ.Env) environ.Env
	// Read returns the text of a file.
	Read(name value.Text) (value.Text, value.Reason)
}

// Command is a program on its way through launchers.
type Command struct {
	Args []value.Text
	Env  environ.Env
	At   value.Span
	// Input is what it reads, or nil if that is not known.
	Input value.Text
	// Part tells it from the other parts of its job.
	Part string
	// Batch means that its program is a script for sbatch.
	Batch bool
	// Elsewhere means that it runs in a container or on another host, in a folder that is not known.
	Elsewhere bool
	Route
}

// Route is what a command has passed through. A shell hands it on to its own commands.
type Route struct {
	Via    string // the first launcher
	Caller string // the first script that was called
	Job    bool   // a launcher that starts jobs has come since the last one for housekeeping
	Main   bool   // it runs in a container with a GPU, or was added to one that was running
	// Cluster means that it starts a node of Ray.
	Cluster   bool
	ManyHosts bool // its job is known to span hosts
	// Unseen says why a launcher had words that are not known, and that the script may have made from its variables.
	Unseen value.Reason
}

// Name returns that of the program, without its folder.
func (cmd Command) Name() string { return files.Base(cmd.Args[0]) }

// through returns what a launcher starts.
func (cmd Command) through(launcher string, args []value.Text, env environ.Env) Command {
	cmd.Args, cmd.Env, cmd.Batch = args, env, false
	if cmd.Via == "" {
		cmd.Via = launcher
	}
	return cmd
}

// asJob is through for a launcher that is used to start a job, and not for housekeeping.
func (cmd Command) asJob(launcher string, args []value.Text, env environ.Env) Command {
	cmd.Job = true
	return cmd.through(launcher, args, env)
}

func (cmd Command) barrier(kind fact.BarrierKind, who string, hidden value.Reason) environ.Barrier {
	return environ.Barrier{Barrier: fact.Barrier{Kind: kind, Who: who, At: cmd.At}, Hidden: hidden}
}

// dependsOn returns the reason for something that only a launcher or a cluster knows.
func (cmd Command) dependsOn(what string) value.Reason {
	return value.Reason{Cause: value.Launcher, Subject: what, At: cmd.At}
}

// Launcher follows a command of one program.
type Launcher func(*Host, Command)

// launchers holds the programs whose name alone says that they start another.
var launchers map[string]Launcher

func init() { // as a literal it would be a cycle, since their options refer to it
	launchers = map[string]Launcher{
		"srun": srun, "sbatch": sbatch, "salloc": salloc,
		"docker": docker, "docker-compose": docker, "nvidia-docker": docker, "nerdctl": docker, "podman": docker, "podman-hpc": docker,
		"apptainer": apptainer, "singularity": apptainer,
		"env": env, "sudo": sudo, "ssh": ssh, "pdsh": pdsh, "clush": clush, "pssh": pssh, "parallel-ssh": pssh,
		"torchrun": torchrun, "accelerate": torchrun, "deepspeed": deepspeed,
	}
}

// For returns the launcher of a command, or nil if it is none that we know.
func For(args []value.Text) Launcher {
	name := files.Base(args[0])
	switch {
	case isMPI(name):
		return mpirun
	case (name == "kubectl" || name == "oc") && kubectlStarts(args):
		return kubectl
	case isTorchModule(args):
		return torchrun
	case name == "ray" && (startsWith(args[1:], "start") || startsWith(args[1:], "job", "submit")):
		return ray
	case name == "rocshmem-env" && startsWith(args[1:], "exec"):
		return ownExec
	}
	return launchers[name]
}

func startsWith(args []value.Text, words ...string) bool {
	return len(args) >= len(words) &&
		slices.EqualFunc(args[:len(words)], words, func(t value.Text, s string) bool { return t.String() == s })
}

// isOneOf reports whether a word is one of some strings.
func isOneOf(t value.Text, some ...string) bool { return slices.Contains(some, t.String()) }

func indexOf(args []value.Text, word string) int {
	return slices.IndexFunc(args, func(t value.Text) bool { return t.String() == word })
}

// afterFirst drops an image, a host or the like.
func afterFirst(args []value.Text) []value.Text { return args[min(1, len(args)):] }

// count returns the number that a value starts with, which of "2-4" is the least, or 0.
func count(t value.Text) int {
	s := t.String()
	n, _ := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, "0123456789"))])
	return n
}

// sides splits the arguments of a launcher at each ":".
func sides(args []value.Text) [][]value.Text {
	var all [][]value.Text
	for i := indexOf(args, ":"); i >= 0; i = indexOf(args, ":") {
		all, args = append(all, args[:i]), args[i+1:]
	}
	return append(all, args)
}

// numbered names each of several parts by its place.
func numbered(parts []Command) []Command {
	for i := range parts {
		if len(parts) > 1 {
			parts[i].Part = "part " + strconv.Itoa(i+1)
		}
	}
	return parts
}

// known is the zero Reason.
var known value.Reason
