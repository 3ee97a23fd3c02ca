// Package launcher knows the programs that start other programs, and what each
// passes on of its environment. A launcher has one file, with its options as data.
//
// A launcher never sees a script's variables or branches. It gets a [Command] with
// expanded words, works out an [Env], and hands what it starts back to the [Shell].
package launcher

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// Shell is the interpreter that met the command.
type Shell interface {
	// Start follows a command to the program that it runs in the end. Several
	// commands are the parts of one job, whose settings must agree.
	Start(parts ...Command)
	// Run runs code in a new shell, in the place of cmd's arguments.
	Run(cmd Command, code word.Text)
	// Output returns what a script prints, if all of that can be worked out.
	Output(script word.Text, env Env) (word.Text, error)
	// Source returns env with all that a script assigns.
	Source(script word.Text, env Env) Env
	// Open returns the text of a file.
	Open(name word.Text) (word.Text, error)
	// Hand has the settings checked in words that go to something which is not followed.
	Hand(words ...word.Text)
	// Report adds a finding, which accounts for the mention of its name on its line.
	Report(f finding.Finding)
	// Settings returns the names so far that are settings', or resemble them.
	Settings() []string
	// Containers holds the environment of each container, by its name or by a key that no name can be.
	Containers() map[string]Env
}

// ErrWritten is the error of Open for a file that the script itself writes.
var ErrWritten = errors.New("the script writes it")

// Env is the environment of a process. It never changes, and a variable in it may
// have several possible values.
type Env interface {
	// Has reports whether a variable may be set.
	Has(name string) bool
	// Get returns a variable's value and where it was set. If it has several, the
	// shell tries the command with each.
	Get(name string) (value word.Text, pos finding.Pos, set bool)

	// Pass applies what a user wrote: NAME=value, or a bare NAME with its value in from.
	Pass(arg word.Text, from Env) Env
	// Copy gives name the value that source has in from, where it has one.
	Copy(name string, from Env, source string) Env
	// Define sets a variable that is the launcher's own, and no user's.
	Define(name string, value word.Text) Env
	// Unset removes a variable on purpose.
	Unset(name word.Text) Env
	// Behind returns an environment that nothing of this one reaches.
	Behind(b Barrier) Env
	// Merge applies the changes that other has had since its last barrier.
	Merge(other Env) Env
	// Doubt makes every value unresolved. The words follow the name of a variable.
	Doubt(why string) Env

	// Use records that the settings have served their purpose, though no job got them.
	Use()
	// Inspect records that they were set for a command that only looks at them.
	Inspect()
}

// Barrier is a launcher that does not pass its environment on.
type Barrier struct {
	Who    string // "docker run"
	Pos    finding.Pos
	Reason string // follows Who: "passes on only what is named"
	Fix    string // has NAME for the name, and VALUE for its value as a shell's word
	// Hidden says why it may have options that were not seen, and so may pass more.
	Hidden string
	// Housekeeping means that it mostly runs no job, so a setting that it drops is
	// reported only if no other launch gets it, or if there is a sign of a job.
	Housekeeping bool
	// Prepares means that it may only make ready for a [Route.Main] container, so a setting
	// that it drops is reported unless such a one gets it.
	Prepares bool
}

// Command is a program on its way through launchers.
type Command struct {
	Args []word.Text
	Env  Env
	Pos  finding.Pos
	// Input is a here-document, or the text of a file after a <.
	Input word.Text
	// Part tells it from the other parts of its job.
	Part string
	// Batch means that its program is a script for sbatch.
	Batch bool
	// Respelled means that "rocshmem-env exec" has just respelled its environment.
	Respelled bool
	// AsWritten means that it gets values which no such command has respelled.
	AsWritten bool
	// Elsewhere means that it runs in a container or on another host, in a folder
	// that is not known.
	Elsewhere bool
	Route
}

// Route is what a command has passed through. A shell hands it on to its own commands.
type Route struct {
	Via       string // the first launcher
	Job       bool   // a launcher that starts jobs has come since the last one for housekeeping
	Main      bool   // it runs in a container with a GPU, or was added to one that was running
	Open      bool   // it may get settings from something that was not read
	ManyHosts bool   // its job is known to span hosts
}

func (cmd Command) name() string { return cmd.Args[0].Base() }

// through returns what a launcher starts.
func (cmd Command) through(launcher string, args []word.Text, env Env) Command {
	cmd.Args, cmd.Env, cmd.Batch = args, env, false
	if cmd.Via == "" {
		cmd.Via = launcher
	}
	return cmd
}

// asJob is through for a launcher that is used to start a job, and not for housekeeping.
func (cmd Command) asJob(launcher string, args []word.Text, env Env) Command {
	cmd.Job = true
	return cmd.through(launcher, args, env)
}

// Launcher follows a command of one program.
type Launcher func(Shell, Command)

// launchers holds the programs whose name alone says that they start another.
var launchers map[string]Launcher

func init() { // as a literal it would be a cycle, since their options refer to Is
	launchers = map[string]Launcher{
		"srun": srun, "sbatch": sbatch, "salloc": salloc,
		"docker": docker, "podman": docker, "podman-hpc": docker, "nerdctl": docker, "nvidia-docker": docker, "docker-compose": docker,
		"apptainer": apptainer, "singularity": apptainer,
		"env": env, "sudo": sudo, "ssh": ssh, "pdsh": pdsh, "clush": clush, "pssh": pssh, "parallel-ssh": pssh,
		"torchrun": torchrun, "accelerate": torchrun, "deepspeed": deepspeed,
		"rocshmem-env": self,
	}
}

// Is reports whether a program of this name is a launcher, whatever its arguments.
func Is(name string) bool { return launchers[name] != nil || isMPI(name) }

// For returns the launcher of a command, or nil if it is none that we know.
func For(args []word.Text) Launcher {
	name := args[0].Base()
	switch {
	case isMPI(name):
		return mpirun
	case (name == "kubectl" || name == "oc") && kubectlStarts(args):
		return kubectl
	case isTorchModule(args):
		return torchrun
	case name == "ray" && rayStarts(args):
		return ray
	}
	return launchers[name]
}

func warn(sh Shell, code finding.Code, name string, pos finding.Pos, format string, args ...any) {
	sh.Report(finding.Finding{Severity: finding.Warning, Code: code, Name: name, Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// notRead notes a file that may hold settings.
func notRead(sh Shell, what string, name word.Text, err error) {
	sh.Report(job.Unread("", name.Pos(), "the %s %s is not checked: %v", what, word.Shown(name.String()), err))
}

// open returns the text of a file that may hold settings, or notes that it cannot.
func open(sh Shell, what string, name word.Text) (word.Text, bool) {
	text, err := sh.Open(name)
	if err != nil {
		notRead(sh, what, name, err)
	}
	return text, err == nil
}

// dependsOn is the Hidden of a barrier whose file was not read.
func dependsOn(file word.Text) string {
	if file.String() == word.Hole {
		return file.Why()
	}
	return "depends on the file " + word.Shown(file.String())
}

// variable returns the value of the first of the names that is set.
func variable(env Env, names ...string) (word.Text, bool) {
	for _, name := range names {
		if value, _, set := env.Get(name); set {
			return value, true
		}
	}
	return nil, false
}

// count returns the number that a value starts with, which of "2-4" is the least, or 0.
func count(t word.Text) int {
	s := t.String()
	n, _ := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, "0123456789"))])
	return n
}

// unquoted removes the quotes that stand around all of t.
func unquoted(t word.Text) word.Text {
	if s := t.String(); len(s) > 1 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0] {
		return t.Slice(1, len(s)-1)
	}
	return t
}

// sides splits the arguments of a launcher at each ":".
func sides(args []word.Text) [][]word.Text {
	all := [][]word.Text{nil}
	for _, arg := range args {
		if arg.String() == ":" {
			all = append(all, nil)
		} else {
			all[len(all)-1] = append(all[len(all)-1], arg)
		}
	}
	return all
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
