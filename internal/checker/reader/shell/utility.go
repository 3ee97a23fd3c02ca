package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// utilities start no job, and no setting in their arguments reaches one.
var utilities = func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(`alias amd-smi apk apt apt-get awk basename bc cat chmod chown cmake cmp compgen cp curl cut
		date df diff dircolors dirname dnf dpkg du echo egrep expr file free g++ gcc getconf git grep gzip hash head hipcc hostname
		ibstat ibv_devices ibv_devinfo id ifconfig ip jq kill killall kubectl ldconfig ldd ln logger ls lscpu lsmod lspci mail mkdir
		mktemp modprobe mount mv ninja nproc numfmt nvidia-smi paste pgrep pip pip3 pkill printenv printf ps pwd pyenv readlink realpath rm rmdir rocm-smi
		rocminfo rocshmem-env rsync sacct scancel scontrol scp sed seq sinfo sleep sort spack squeue ssh-agent stat sync sysctl systemctl tail tar tee
		touch tr trap type ulimit umask uname uniq unzip wait wc wget which whoami yum`) {
		set[name] = true
	}
	return set
}()

func hasWord(args []value.Text, words ...string) bool {
	return slices.ContainsFunc(args, func(t value.Text) bool { return slices.Contains(words, t.String()) })
}

// line returns some words as one string, for a pattern.
func line(args []value.Text) string { return value.Concat(args, " ").String() }

func isUtility(cmd launcher.Command) bool {
	switch cmd.Name() {
	case "conda", "mamba", "micromamba", "find":
		return !hasWord(cmd.Args, "run", "-exec", "-execdir")
	case "ray":
		return hasWord(cmd.Args, "stop", "status")
	}
	return utilities[cmd.Name()]
}

// utility models the output of the programs that start no job.
func (p *process) utility(cmd launcher.Command) {
	name, args := cmd.Name(), cmd.Args[1:]
	var output, text, last, place value.Text
	if len(args) > 0 {
		last = args[len(args)-1]
	}
	if p.keepsOutput() && hasWord(cmd.Args[:1], "cat", "grep", "egrep") {
		text = p.codeText(last) // it may be on its way to a shell, or to export
	}
	switch name {
	case "echo":
		p.m.SetStatus(state.Yes)
		p.print(echo(args, cmd.At), args...)
		return
	case "printf":
		p.print(printf(args), args...)
		return
	case "cat":
		if len(args) == 0 {
			p.print(cmd.Input)
			return
		}
		if len(args) == 1 {
			output = text
		}
	case "logger", "grep", "egrep", "printenv":
		p.ledger.Show(value.Concat(args, ""))
		cmd.Args = nil
	case "hostname":
		output = value.Unknown(value.HostName.At(cmd.At))
	case "conda", "mamba", "micromamba", "pyenv", "ssh-agent", "dircolors":
		output = value.Unknown(value.ToolSetUp.Of(name, cmd.At))
	case "rocshmem-env": // a setting that was made for it is not lost
		for _, name := range p.ledger.Names() {
			if cmd.Env.Has(name) {
				p.ledger.Note(name, cmd.At, ledger.Used)
			}
		}
		if strings.HasPrefix(line(args), "export") && !strings.Contains(line(args), " --file") {
			output = value.Unknown(value.OwnExport.At(cmd.At))
		}
	case "pwd":
		place = p.files.Working(cmd.At)
	case "git":
		if last.String() == "--show-toplevel" {
			place = p.files.Root(cmd.At)
		}
	case "dirname":
		place = p.files.Locate(last, "..")
	case "realpath", "readlink":
		place = p.files.Locate(last, "")
	case "cp", "mv", "ln", "tee", "sed":
		if name != "sed" || strings.Contains(line(args), "-i") {
			p.files.Target(last).Write(files.Opaque)
		}
	}
	if place != nil {
		output = slices.Concat(place, value.Computed("\n", cmd.At))
	}
	p.ledger.Escape(cmd.Args...)
	p.ledger.Escape(cmd.Input)
	p.write(output)
}

// echo returns the output of that command, or nil if it has escapes.
func echo(args []value.Text, at value.Span) value.Text {
	flags, end := "", "\n"
	for ; len(args) > 0 && hasWord(args[:1], "-n", "-e", "-E", "-ne", "-en"); args = args[1:] {
		flags += args[0].String()
	}
	t := value.Concat(args, " ")
	if strings.Contains(flags, "e") && strings.Contains(t.String(), `\`) {
		return nil
	}
	at.End = at.Start
	if strings.Contains(flags, "n") {
		end = ""
	}
	return append(t, value.Computed(end, at)...)
}

// printf returns the output of that command if its format has only %s, %d and \n, and nil otherwise.
func printf(args []value.Text) value.Text {
	if len(args) == 0 || !args[0].Known() || options.Is(args[0]) {
		return nil
	}
	format, args, out := args[0].Cursor(), args[1:], value.Text{}
	for {
		out = append(out, format.Until(`%\`)...)
		switch at := format.Here(); {
		case format.Rest() == "" && len(args) == 0: // with more, the format would be used again
			return out
		case format.Accept(`\n`):
			out = append(out, value.Computed("\n", at)...)
		case len(args) > 0 && (format.Accept("%s") || strconv.Itoa(number(args)) == args[0].String() && format.Accept("%d")):
			out, args = append(out, args[0]...), args[1:]
		default:
			return nil
		}
	}
}
