package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// utilities start no job, and no setting in their arguments reaches one.
var utilities = setOf(strings.Fields(`alias amd-smi apk apt apt-get awk basename bc cat chmod chown cmake cmp compgen cp curl cut
	date df diff dircolors dirname dnf dpkg du echo egrep expr file find free g++ gcc getconf git grep gzip hash head hipcc hostname
	ibstat ibv_devices ibv_devinfo id ifconfig ip jq kill killall kubectl ldconfig ldd ln logger ls lscpu lsmod lspci mail mkdir
	mktemp mv ninja nproc nvidia-smi paste pgrep pip pip3 pkill printenv printf ps pwd pyenv readlink realpath rm rmdir rocm-smi
	rocminfo rocshmem-env rsync sacct scancel scontrol scp sed seq sinfo sleep sort spack squeue ssh-agent stat sync tail tar tee
	touch tr trap type ulimit umask uname uniq unzip wait wc wget which whoami yum`))

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func hasWord(args []value.Text, word string) bool {
	return slices.ContainsFunc(args, func(t value.Text) bool { return t.String() == word })
}

func isUtility(cmd launcher.Command) bool {
	switch cmd.Name() {
	case "conda", "mamba", "micromamba":
		return !hasWord(cmd.Args, "run")
	case "ray":
		return hasWord(cmd.Args, "stop") || hasWord(cmd.Args, "status")
	}
	return utilities[cmd.Name()]
}

// utility models the output of the programs that start no job.
func (p *process) utility(cmd launcher.Command) {
	name, args := cmd.Name(), cmd.Args[1:]
	hole := func(cause value.Cause) value.Text {
		return value.Unknown(value.Reason{Cause: cause, Subject: name, At: cmd.At})
	}
	var output value.Text
	switch name {
	case "echo":
		p.m.Status = state.Yes
		p.printOr(echo(args, cmd.At), args)
		return
	case "printf":
		p.printOr(printf(args), args)
		return
	case "cat":
		p.cat(cmd)
		return
	case "logger", "grep", "egrep", "printenv":
		p.ledger.Print(value.Concat(args, ""))
		args = nil
	case "hostname":
		output = hole(value.HostName)
	case "conda", "mamba", "micromamba", "pyenv", "ssh-agent", "dircolors":
		output = hole(value.ToolSetUp)
	case "rocshmem-env":
		p.inspect(cmd.Env)
		if hasWord(args[:min(1, len(args))], "export") && !(options.Grammar{Valued: []string{"format", "rocm"}}).Scan(args[1:]).Has("file") {
			output = hole(value.OwnExport)
		}
	case "pwd", "git", "dirname", "realpath", "readlink":
		output = p.pathUtility(cmd)
	case "cp", "mv", "ln", "tee", "sed":
		inPlace := slices.ContainsFunc(args, func(t value.Text) bool {
			return strings.HasPrefix(strings.TrimPrefix(t.String(), "-"), "i") || t.String() == "--in-place"
		})
		if len(args) > 0 && (name != "sed" || inPlace) {
			p.files.Spoil(p.folder(), args[len(args)-1])
		}
	}
	p.ledger.Hand(value.Concat(append(cmd.Args[:1:1], args...), " "))
	p.ledger.Hand(cmd.Input)
	if output == nil {
		p.printUnknown()
	} else {
		p.print(slices.Concat(output, value.Computed("\n", cmd.At)))
	}
}

// inspect records that the settings were set for a command that only looks at them.
func (p *process) inspect(env environ.Env) {
	for _, name := range p.ledger.Names() {
		if env.Has(name) {
			p.ledger.Inspect(name)
		}
	}
}

// printOr prints an output. If that is nil, it is not known, but is made from some words.
func (p *process) printOr(output value.Text, words []value.Text) {
	if output == nil {
		p.show(value.Concat(words, " "))
		p.printUnknown()
		return
	}
	p.print(output)
}

// cat passes on its input, and a script that may be on its way to a shell.
func (p *process) cat(cmd launcher.Command) {
	args := cmd.Args[1:]
	if len(args) == 0 && cmd.Input != nil {
		p.print(cmd.Input)
		return
	}
	p.ledger.Hand(cmd.Input)
	for _, arg := range args {
		var text value.Text
		if p.out == captured {
			text = p.scriptText(arg)
		}
		p.write(files.Content{Text: text, Opaque: text == nil})
	}
	if len(args) == 0 {
		p.printUnknown()
	}
}

// pathUtility returns the output of a command that works out a path, or nil.
func (p *process) pathUtility(cmd launcher.Command) value.Text {
	args := options.Grammar{}.Scan(cmd.Args[1:]).Rest
	var place files.Place
	switch name := cmd.Name(); {
	case name == "pwd":
		return p.folder().Text(cmd.At)
	case name == "git" && hasWord(args, "--show-toplevel"):
		place = p.files.Root()
	case name == "git" || len(args) != 1:
	case name == "dirname":
		place = p.folder().Locate(args[0]).Join("..")
	default:
		place = p.folder().Locate(args[0])
	}
	if !place.Known() {
		return nil
	}
	return place.Text(cmd.At)
}

// echo returns the output of that command, or nil if it has escapes.
func echo(args []value.Text, at value.Span) value.Text {
	end, escapes := "\n", false
	for ; len(args) > 0 && slices.Contains([]string{"-n", "-e", "-E", "-ne", "-en"}, args[0].String()); args = args[1:] {
		escapes = escapes || strings.Contains(args[0].String(), "e")
		if strings.Contains(args[0].String(), "n") {
			end = ""
		}
	}
	t := value.Concat(args, " ")
	if escapes && strings.Contains(t.String(), `\`) {
		return nil
	}
	at.End = at.Start
	return slices.Concat(t, value.Computed(end, at))
}

// printf returns the output of that command if its format has only %s, %d and \n, and nil otherwise.
func printf(args []value.Text) value.Text {
	if len(args) == 0 || !args[0].Known() || options.Is(args[0]) {
		return nil
	}
	format, args := args[0].Cursor(), args[1:]
	out := value.Text{}
	for {
		out = append(out, format.Until(`%\`)...)
		switch at := format.Here(); {
		case format.Rest() == "" && len(args) == 0: // with more, the format would be used again
			return out
		case format.Accept(`\n`):
			out = append(out, value.Computed("\n", at)...)
		case len(args) > 0 && (format.Accept("%s") || isDecimal(args[0].String()) && format.Accept("%d")):
			out, args = append(out, args[0]...), args[1:]
		default:
			return nil
		}
	}
}

func isDecimal(word string) bool {
	n, err := strconv.Atoi(word)
	return err == nil && strconv.Itoa(n) == word
}
