package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// command is a program on its way through launchers and wrappers.
type command struct {
	args      []text
	env       *environ
	pos       finding.Pos
	input     text         // a here-document
	indented  bool         // its tabs are to be removed
	output    *syntax.Word // the file after a >
	batch     bool         // its program is a script for sbatch
	elsewhere bool         // it runs in a container or on another host, in a folder that is not known
	route
}

// route is what a command has passed through. A shell hands it on to its own.
type route struct {
	launcher.Route
	caller    string // the first script that was called
	respelled int    // when rocshmem-env last respelled its environment, or 0
}

func (cmd command) name() string { return cmd.args[0].Base() }

// shells run a script, a string or their input.
const shells = " bash sh dash zsh ksh "

// utilities start no job, and no setting in their arguments reaches one.
const utilities = " alias apk apt apt-get awk basename bc cat chmod chown cmake cmp cp curl cut date df diff dirname dnf dpkg du echo egrep" +
	" expr file find free g++ gcc getconf git grep gzip hash head hipcc hostname ibstat ibv_devices ibv_devinfo id ifconfig ip jq kill kubectl" +
	" killall ldconfig ldd ln logger pyenv ssh-agent dircolors ls lscpu lsmod lspci mail mkdir mktemp mv ninja nproc nvidia-smi paste pgrep pip" +
	" pip3 pkill printenv printf ps pwd readlink realpath rm rmdir rocm-smi amd-smi rocminfo rsync sacct scancel scontrol scp sed seq" +
	" sinfo sleep sort spack squeue stat sync tail tar tee touch tr trap type ulimit umask uname uniq unzip wait wc wget which" +
	" whoami yum "

// start follows a command to the program that it runs in the end.
func (s *shell) start(cmd command) {
	if len(cmd.args) == 0 {
		s.launch(cmd)
		return
	}
	defer s.nest(cmd.pos)()
	s.spend(len(cmd.args))
	name := cmd.name()
	if among(name, shells) {
		s.childShell(cmd)
		return
	}
	if follow := launcher.For(cmd.args); follow != nil {
		s.follow(follow, cmd)
		return
	}
	if among(name, utilities) || among(name, " conda mamba micromamba ") && !slices.ContainsFunc(cmd.args, isWord("run")) {
		s.utility(cmd)
		return
	}
	if s.relevant(name) && len(cmd.args) > 1 && strings.HasPrefix(cmd.args[1].String(), "=") {
		s.notSet(cmd.args[0], "a shell allows no space around =")
		return
	}
	if mention.IsShell(name, "") && s.callScript(cmd, false) { // its arguments are its own, whatever they are
		return
	}
	// Whatever stands before a launcher, such as numactl or timeout, passes its environment on.
	for i := 1; i < len(cmd.args); i++ {
		inner := command{args: cmd.args[i:]}
		before := cmd.args[i-1].String()
		isValue := strings.HasPrefix(before, "--") && !strings.Contains(before, "=") && !among(before, bareBeforeProgram)
		starts := len(inner.args) > 1 && (among(inner.name(), shells) && mayBeForShell(inner.args[1]) || launcher.For(inner.args) != nil)
		if !isValue && (starts || among(name, wrappers) && mention.IsShell(inner.name(), "")) {
			s.hand(join(cmd.args[:i], " "), false)
			cmd.args = inner.args
			s.start(cmd)
			return
		}
	}
	s.program(cmd)
}

// mayBeForShell tells a shell's first argument from the next word of a list, as in
// "install dash python3".
func mayBeForShell(arg text) bool {
	return strings.HasPrefix(arg.String(), "-") || strings.ContainsAny(arg.String(), "./"+hole)
}

// wrappers run the command that follows their own arguments.
const wrappers = " timeout nohup numactl taskset nice ionice stdbuf time setsid chrt flock xargs rocprof rocprofv3 " + hole + " "

const bareBeforeProgram = " -- --args --no-python --no_python --no-capture-output --localalloc "

// program follows a script, or else records a launch.
func (s *shell) program(cmd command) {
	if name, _, assigns := cmd.args[0].Cut("="); assigns && s.relevant(name.String()) {
		s.notSet(name, "here it is taken for the name of a program, so put env before it")
		return
	}
	if !s.callScript(cmd, cmd.batch) {
		if mention.IsShell(cmd.name(), "") {
			cmd.Open = true
			s.unreadScript(cmd)
		}
		s.unknownProgram(cmd)
	}
}

func (s *shell) notSet(name text, why string) {
	s.claim(name.String(), name.Pos())
	s.report(finding.Error, finding.Invalid, job.Claim{Name: name.String(), Pos: name.Pos()}, "%s is not set: %s", name, why)
}

// unknownProgram records a launch, and has the settings in its arguments checked.
func (s *shell) unknownProgram(cmd command) {
	handed := []text{cmd.args[0]}
	for _, arg := range cmd.args[1:] {
		name, t, assigns := arg.Cut("=")
		switch why := cmd.args[0].Why(); {
		case !assigns || !s.relevant(name.String()):
		case strings.HasPrefix(cmd.args[0].String(), "-") && cmd.elsewhere && cmd.Via != "":
			s.notSet(name, shown(cmd.args[0].String())+" stands where the program does, and is no option there")
			continue
		case strings.HasPrefix(cmd.args[0].String(), "-"):
			s.notSet(name, "the line before does not continue, so "+shown(cmd.args[0].String())+" is taken for a program")
			continue
		case cmd.args[0].String() == hole && cmd.Via == "": // it may well be a launcher
			earlier := cmd.env.get(name.String()).values
			s.spend(4*len(earlier) + cmd.env.length()/16)
			v := s.given(name.String(), t, arg.Pos())
			cmd.env = cmd.env.with(name.String(), &variable{values: slices.Concat(earlier, []value{v}), why: "is given to a program that " + why})
			continue
		}
		handed = append(handed, arg)
	}
	s.scanScripts(cmd.args[1:])
	s.hand(join(handed, " "), false)
	s.hand(cmd.input, false)
	s.launch(cmd)
}
