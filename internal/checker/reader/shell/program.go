package shell

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// command is a program on its way through launchers and wrappers.
type command struct {
	args      []text
	env       *environ
	pos       finding.Pos
	input     text // a here-document
	indented  bool // its tabs are to be removed
	batch     bool // its program is a script for sbatch
	elsewhere bool // it runs in a container or on another host, in a folder that is not known
	route
}

// route is what a command has passed through. A shell hands it on to its own.
type route struct {
	via       string // the first launcher
	caller    string // the first script that was called
	respelled bool
	open      bool // it may get settings from a file that was not read
}

func (cmd command) name() string {
	word := cmd.args[0].String()
	return word[strings.LastIndexByte(word, '/')+1:]
}

// through returns what a launcher starts.
func (cmd command) through(launcher string, args []text, env *environ) command {
	cmd.args, cmd.env, cmd.batch = args, env, false
	if cmd.via == "" {
		cmd.via = launcher
	}
	return cmd
}

// handler returns the function for a program that starts another.
func handler(name string) func(*shell, command) {
	base, _, _ := strings.Cut(name, ".")
	switch {
	case among(base, " mpirun mpiexec orterun oshrun shmemrun prterun ") && !strings.HasSuffix(name, ".sh"):
		return (*shell).mpirun
	case among(name, " srun sbatch "):
		return (*shell).slurm
	case among(name, " docker podman podman-hpc nerdctl nvidia-docker "):
		return (*shell).docker
	case among(name, " apptainer singularity "):
		return (*shell).apptainer
	case among(name, " bash sh dash zsh ksh "):
		return (*shell).childShell
	case name == "env":
		return (*shell).env
	case name == "sudo":
		return (*shell).sudo
	case name == "ssh":
		return (*shell).ssh
	case name == "rocshmem-env":
		return (*shell).self
	}
	return nil
}

// utilities start no job, and no setting in their arguments reaches one.
const utilities = " alias apt apt-get awk basename bc cat chmod chown cmake cmp cp curl cut date df diff dirname dnf du echo egrep" +
	" expr file find free g++ gcc getconf git grep gzip hash head hipcc hostname ibstat ibv_devices ibv_devinfo id ifconfig ip jq kill" +
	" killall ldconfig ldd ln logger pyenv ssh-agent dircolors ls lscpu lsmod lspci mail mkdir mktemp ml module mv ninja nproc nvidia-smi paste pgrep pip" +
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
	if follow := handler(name); follow != nil {
		follow(s, cmd)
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
	// Whatever stands before a launcher, such as numactl or timeout, passes
	// its environment on. So does torchrun.
	if among(name, " torchrun deepspeed accelerate ") {
		cmd = cmd.through(name, cmd.args, cmd.env)
	}
	if mention.IsShell(name, "") && s.callScript(cmd, false) { // its arguments are its own, whatever they are
		return
	}
	for i := 1; i < len(cmd.args); i++ {
		inner := command{args: cmd.args[i:]}
		before := cmd.args[i-1].String()
		isValue := strings.HasPrefix(before, "--") && !strings.Contains(before, "=") && !among(before, bareBeforeProgram)
		if !isValue && (handler(inner.name()) != nil && len(inner.args) > 1 || among(name, wrappers) && mention.IsShell(inner.name(), "")) {
			s.hand(join(cmd.args[:i], " "), false)
			cmd.args = inner.args
			s.start(cmd)
			return
		}
	}
	s.program(cmd)
}

// wrappers run the command that follows their own arguments.
const wrappers = " timeout nohup numactl taskset nice ionice stdbuf time setsid chrt flock xargs rocprof rocprofv3 " + hole + " "

const bareBeforeProgram = " -- --args --no-python --no_python --no-capture-output --localalloc "

func isWord(word string) func(text) bool { return func(t text) bool { return t.String() == word } }

// program follows a script, or else records a launch.
func (s *shell) program(cmd command) {
	if name, _, assigns := cmd.args[0].cut("="); assigns && s.relevant(name.String()) {
		s.notSet(name, "here it is taken for the name of a program, so put env before it")
		return
	}
	if !s.callScript(cmd, cmd.batch) {
		if mention.IsShell(cmd.name(), "") {
			cmd.open = true
			s.unreadScript(cmd)
		}
		s.unknownProgram(cmd)
	}
}

func (s *shell) notSet(name text, why string) {
	s.claim(name.String(), name.pos())
	s.report(finding.Error, finding.Invalid, job.Claim{Name: name.String(), Pos: name.pos()}, "%s is not set: %s", name, why)
}

// unknownProgram records a launch, and has the settings in its arguments checked.
func (s *shell) unknownProgram(cmd command) {
	handed := []text{cmd.args[0]}
	for _, arg := range cmd.args[1:] {
		name, t, assigns := arg.cut("=")
		switch why := cmd.args[0].why(); {
		case !assigns || !s.relevant(name.String()):
		case strings.HasPrefix(cmd.args[0].String(), "-"):
			s.notSet(name, "the line before does not continue, so "+shown(cmd.args[0].String())+" is taken for a program")
			continue
		case cmd.args[0].String() == hole && cmd.via == "": // it may well be a launcher
			v := s.given(name.String(), t, arg.pos())
			cmd.env = cmd.env.with(name.String(), &variable{values: slices.Concat(cmd.env.get(name.String()).values, []value{v}), why: "is given to a program that " + why})
			continue
		}
		handed = append(handed, arg)
	}
	s.scanScripts(cmd.args[1:])
	s.hand(join(handed, " "), false)
	s.hand(cmd.input, false)
	s.launch(cmd)
}

func shown(word string) string { return strings.ReplaceAll(word, hole, "...") }

// assignments takes the NAME=value words that env and sudo allow before a command.
func (s *shell) assignments(env *environ, args []text) (*environ, []text) {
	for len(args) > 0 {
		name, _, assigns := args[0].cut("=")
		if !assigns && !holdsOptions(args) || strings.Contains(name.String(), "/") {
			break
		}
		env, args = s.forward(env, env, args[0]), args[1:]
	}
	return env, args
}

func (s *shell) env(cmd command) {
	options, rest, hidden := grammar{short: "uCS", valued: " unset chdir split-string "}.scan(cmd.args[1:])
	if hidden != "" {
		s.note(cmd.pos, "an argument of env %s, so what it sets is not checked", hidden)
	}
	env := cmd.env
	if dash := len(rest) > 0 && rest[0].String() == "-"; dash || options.has(" i ignore-environment ") {
		if env = env.behind(barrier{who: "env -i", pos: cmd.pos, reason: "clears the environment", fix: `env -i NAME="$NAME"`}); dash {
			rest = rest[1:]
		}
	}
	for _, name := range options.values(" u unset ") {
		s.claim(name.String(), name.pos())
		s.noteDelivery(name.String(), unset) // dropped on purpose
		env = env.with(name.String(), unset)
	}
	for _, line := range options.values(" S split-string ") {
		rest = append(line.split(' ', `'"`), rest...)
	}
	cmd.env, cmd.args = s.assignments(env, rest)
	if cmd.open = cmd.open || hidden != ""; len(cmd.args) > 0 || cmd.via != "" {
		s.start(cmd)
	} else {
		s.print(nil)
	}
}

func (s *shell) sudo(cmd command) {
	options, rest, _ := grammar{short: "CDghpRrtTuU", valued: " user group host prompt chdir "}.scan(cmd.args[1:])
	env := cmd.env.behind(barrier{who: "sudo", pos: cmd.pos, reason: "resets the environment", fix: "sudo --preserve-env=NAME"})
	for _, o := range options {
		if o.name == "E" || o.name == "preserve-env" && o.value == nil {
			env = cmd.env
			break
		}
		if o.name == "preserve-env" {
			for _, name := range o.value.split(',', "") {
				env = s.forward(env, cmd.env, name)
			}
		}
	}
	if cmd.env, cmd.args = s.assignments(env, rest); len(cmd.args) > 0 {
		s.start(cmd)
	}
}

func (s *shell) ssh(cmd command) {
	g := grammar{short: "BbcDEeFIiJLlmOopQRSWw", exact: true}
	_, rest, _ := g.scan(cmd.args[1:])
	if len(rest) == 0 {
		return
	}
	s.hand(join(cmd.args[:len(cmd.args)-len(rest)], " "), false)
	_, rest, _ = g.scan(rest[1:]) // options may follow the host
	cmd = cmd.through("ssh", cmd.args, cmd.env.behind(barrier{who: "ssh", pos: cmd.pos, reason: "passes no variables on", fix: `env NAME="$NAME"`}))
	if cmd.elsewhere = true; len(rest) == 0 {
		s.runString(cmd, cmd.input, nil, false)
	} else {
		s.runString(cmd, join(rest, " "), nil, false)
	}
}

// noteUse records that a command which is no job has read the settings in env.
func (s *shell) noteUse(env *environ) {
	for _, name := range s.names {
		if v := env.get(name); v.delivered() {
			s.noteDelivery(name, v)
		}
	}
	s.print(nil)
}

// self follows "rocshmem-env exec", after which no value is misread.
func (s *shell) self(cmd command) {
	if len(cmd.args) < 2 || cmd.args[1].String() != "exec" {
		s.noteUse(cmd.env)
		return
	}
	options, rest, _ := grammar{valued: " file form target launch "}.scan(cmd.args[2:])
	for _, file := range options.values(" file ") {
		s.note(file.pos(), "the settings in %s are not checked here: check that file too", shown(file.String()))
		cmd.open = true
	}
	cmd.args, cmd.respelled = rest, true
	s.start(cmd)
}
