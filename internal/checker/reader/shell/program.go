package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// command is a program on its way through launchers and wrappers.
type command struct {
	args  []text
	env   *environ
	pos   finding.Pos
	input text // a here-document
	route
}

// route is what a command has passed through. A shell hands it on to its own.
type route struct {
	via       string // the first launcher
	respelled bool
}

func (cmd command) name() string {
	word := cmd.args[0].String()
	return word[strings.LastIndexByte(word, '/')+1:]
}

// through returns what a launcher starts.
func (cmd command) through(launcher string, args []text, env *environ) command {
	cmd.args, cmd.env = args, env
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
	" killall ldconfig ldd ln logger ls lscpu lsmod lspci mail mkdir mktemp ml module mv ninja nproc nvidia-smi paste pgrep pip" +
	" pip3 pkill printenv printf ps pwd readlink realpath rm rmdir rocm-smi amd-smi rocminfo rsync sacct scancel scontrol scp sed seq" +
	" shopt sinfo sleep sort spack squeue stat sync tail tar tee touch tr trap type ulimit umask uname uniq unzip wait wc wget which" +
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
		s.report(finding.Error, finding.Invalid, placed{name, cmd.pos}, "", "%s is not set: a shell allows no space around =", name)
		return
	}
	// Whatever stands before a launcher, such as numactl or timeout, passes
	// its environment on. So does torchrun.
	if among(name, " torchrun deepspeed accelerate ") {
		cmd = cmd.through(name, cmd.args, cmd.env)
	}
	for i := 1; i < len(cmd.args); i++ {
		inner := command{args: cmd.args[i:]}
		if handler(inner.name()) != nil && len(inner.args) > 1 && (!strings.HasPrefix(cmd.args[i-1].String(), "--") || among(cmd.args[i-1].String(), bareBeforeProgram)) {
			s.mentions(join(cmd.args[:i], " "), argumentOf(name), true)
			cmd.args = inner.args
			s.start(cmd)
			return
		}
	}
	s.program(cmd)
}

const bareBeforeProgram = " -- --args --no-python --no_python --no-capture-output --localalloc "

func isWord(word string) func(text) bool { return func(t text) bool { return t.String() == word } }

// program records a launch, and notes each setting in its arguments.
func (s *shell) program(cmd command) {
	if name, _, assigns := cmd.args[0].cut("="); assigns && s.relevant(name.String()) {
		s.report(finding.Error, finding.Invalid, placed{name.String(), cmd.args[0].pos()}, "",
			"%s is not set: here it is taken for the name of a program, so put env before it", name)
		s.read[placed{name.String(), cmd.args[0].pos()}] = true
		return
	}
	s.mentions(cmd.args[0], "the name of a command", true)
	for _, arg := range cmd.args[1:] {
		name, t, assigns := arg.cut("=")
		if strings.HasPrefix(cmd.args[0].String(), "-") && s.relevant(name.String()) {
			s.report(finding.Error, finding.Invalid, placed{name.String(), arg.pos()}, "",
				"%s is not set: the line before does not continue, so %s is taken for a program", name, shown(cmd.args[0].String()))
			s.read[placed{name.String(), arg.pos()}] = true
		}
		if why := cmd.args[0].why(); why != "" && cmd.via == "" && assigns && s.relevant(name.String()) {
			// An unknown command may well be a launcher.
			v := scalar(t, arg.pos())
			v.exported = true
			s.noteAssignment(name.String(), v)
			cmd.env = cmd.env.with(name.String(), &variable{values: slices.Concat(cmd.env.get(name.String()).values, []value{v}), why: "is given to a program that " + why})
			continue
		}
		s.mentions(arg, argumentOf(cmd.name()), true)
	}
	s.mentions(cmd.input, "the input of "+shown(cmd.name()), true)
	s.launch(cmd)
}

func argumentOf(name string) string { return "an argument of " + shown(name) }

func shown(word string) string { return strings.ReplaceAll(word, hole, "...") }

func (s *shell) utility(cmd command) {
	name := cmd.name()
	if s.saving || among(name, " tee alias trap conda mamba micromamba ") {
		s.mentions(join(append(slices.Clone(cmd.args), cmd.input), " "), "text that "+name+" saves", false)
	}
}

// childShell runs the script of bash -c, or of a here-document.
func (s *shell) childShell(cmd command) {
	options, rest, _ := grammar{short: "oO", valued: " rcfile init-file "}.scan(cmd.args[1:])
	for len(rest) > 0 && strings.HasPrefix(rest[0].String(), "+") {
		rest = rest[1:]
	}
	switch {
	case options.has(" c ") && len(rest) > 0:
		s.script(cmd, rest[0], rest[min(2, len(rest)):], options.has(" a "))
	case cmd.input != nil && (len(rest) == 0 || options.has(" s ")):
		s.script(cmd, cmd.input, rest, options.has(" a "))
	case len(rest) > 0:
		cmd.args = rest
		s.program(cmd)
	default:
		s.program(cmd)
	}
}

func (s *shell) script(cmd command, code text, args []text, all bool) {
	child := s.child(cmd)
	child.soft = s.soft
	child.setArguments(args)
	child.put(exportAll, only(value{attributes: attributes{set: all}}))
	if !child.evalString(code, cmd.pos) {
		s.launch(cmd)
	}
	child.finish()
}

// assignments takes the NAME=value words that env and sudo allow before a command.
func (s *shell) assignments(env *environ, args []text) (*environ, []text) {
	for len(args) > 0 {
		name, _, assigns := args[0].cut("=")
		if !assigns && (name.String() != hole || !holdsOptions(args)) || strings.Contains(name.String(), "/") {
			break
		}
		env, args = s.forward(env, env, args[0]), args[1:]
	}
	return env, args
}

func (s *shell) env(cmd command) {
	options, rest, hidden := grammar{short: "uCS", valued: " unset chdir split-string "}.scan(cmd.args[1:])
	if hidden != "" {
		s.unread("", cmd.pos, "an argument of env %s, so what it sets is not checked", hidden)
	}
	env := cmd.env
	if dash := len(rest) > 0 && rest[0].String() == "-"; dash || options.has(" i ignore-environment ") {
		if env = env.behind(barrier{who: "env -i", pos: cmd.pos, reason: "clears the environment", fix: `env -i %[1]s="$%[1]s"`}); dash {
			rest = rest[1:]
		}
	}
	for _, name := range options.values(" u unset ") {
		s.noteDelivery(name.String(), unset) // dropped on purpose
		env = env.with(name.String(), unset)
	}
	for _, line := range options.values(" S split-string ") {
		rest = append(line.split(' ', `'"`), rest...)
	}
	cmd.env, cmd.args = s.assignments(env, rest)
	if len(cmd.args) > 0 || cmd.via != "" {
		s.start(cmd)
	}
}

func (s *shell) sudo(cmd command) {
	options, rest, _ := grammar{short: "CDghpRrtTuU", valued: " user group host prompt chdir "}.scan(cmd.args[1:])
	env := cmd.env.behind(barrier{who: "sudo", pos: cmd.pos, reason: "resets the environment", fix: "sudo --preserve-env=%s"})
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
	g := grammar{short: "BbcDEeFIiJLlmOopQRSWw"}
	_, rest, _ := g.scan(cmd.args[1:])
	if len(rest) == 0 {
		return
	}
	for _, arg := range cmd.args[:len(cmd.args)-len(rest)] {
		s.mentions(arg, argumentOf("ssh"), true)
	}
	_, rest, _ = g.scan(rest[1:]) // options may follow the host
	cmd = cmd.through("ssh", cmd.args, cmd.env.behind(barrier{who: "ssh", pos: cmd.pos, reason: "passes no variables on", fix: `env %[1]s="$%[1]s"`}))
	if len(rest) == 0 {
		s.script(cmd, cmd.input, nil, false)
	} else {
		s.script(cmd, join(rest, " "), nil, false)
	}
}

// self follows "rocshmem-env exec", after which no value is misread.
func (s *shell) self(cmd command) {
	if len(cmd.args) < 2 || cmd.args[1].String() != "exec" {
		return
	}
	options, rest, _ := grammar{valued: " file form target launch "}.scan(cmd.args[2:])
	for _, file := range options.values(" file ") {
		s.unread("", file.pos(), "the settings in %s are not checked here: check that file too", shown(file.String()))
	}
	cmd.args, cmd.respelled = rest, true
	s.start(cmd)
}

// mentions notes each setting in text that is handed to something which we do
// not follow. Unless bare is true, only NAME= counts.
func (s *shell) mentions(t text, where string, bare bool) {
	all := t.String()
	for start := 0; start < len(all); {
		end := start
		for end < len(all) && (syntax.ValidName(all[end:end+1]) || '0' <= all[end] && all[end] <= '9') {
			end++
		}
		name := all[start:end]
		if strings.Contains(name, "_") && (strings.HasPrefix(all[end:], "=") || bare && strings.HasPrefix(name, "ROCSHMEM_")) && s.relevant(name) {
			s.spend(len(all) / 64)
			if at := (placed{name, t.slice(start, end).pos()}); !s.read[at] {
				s.read[at] = true
				s.unread(name, at.pos, "%s occurs in %s, which may or may not set it, so its value is not checked", name, where)
				s.checkName(name, at.pos)
			}
		}
		start = end + 1
	}
}
