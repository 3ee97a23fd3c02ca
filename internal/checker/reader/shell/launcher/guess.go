package launcher

import (
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// beforeProgram guesses whether an option that we do not know, such as a plug-in's,
// takes the next word. In doubt it does not, so that the command is never swallowed.
func beforeProgram(g options.Grammar, following []value.Text) bool {
	if len(following) < 2 || options.Is(following[0]) || isProgram(following[0]) {
		return false
	}
	next, after := following[0].String(), following[1]
	switch isPath := strings.Contains(next, "/"); {
	case isValue(next):
		return true
	case options.Is(after): // the launcher's own, or the program's?
		name, _, _ := strings.Cut(strings.TrimLeft(after.String(), "-"), "=")
		return len(following) > 2 && (!isPath || len(name) > 1 && g.Knows(name))
	default:
		return isProgram(after) || !isPath && strings.Contains(after.String(), "/")
	}
}

// beforeImage is beforeProgram for a command whose first operand is an image.
func beforeImage(_ options.Grammar, following []value.Text) bool {
	if len(following) < 2 || options.Is(following[0]) {
		return false
	}
	if len(following) == 2 || isValue(following[0].String()) {
		return isValue(following[0].String())
	}
	return options.Is(following[1]) || !isNoImage(following[1]) && isNoImage(following[2])
}

// isValue reports whether no program or image would have this name.
func isValue(s string) bool {
	return strings.Trim(s, "0123456789") == "" || strings.ContainsAny(s, "=,")
}

// Shells run a script, a string or their input.
var Shells = []string{"bash", "sh", "dash", "zsh", "ksh"}

// Wrappers run the command that follows their own arguments, with their environment.
var Wrappers = []string{
	"timeout", "nohup", "numactl", "taskset", "nice", "ionice", "stdbuf", "time", "setsid", "chrt", "flock", "xargs",
	"rocprof", "rocprofv3",
}

// isProgram reports whether a word is surely a program.
func isProgram(t value.Text) bool {
	name := files.Base(t)
	return launchers[name] != nil || isMPI(name) || slices.Contains(Shells, name) || slices.Contains(Wrappers, name) ||
		isWaiting(name) || strings.HasPrefix(name, "python") || slices.Contains([]string{".sh", ".bash", ".py"}, path.Ext(name))
}

// isWaiting reports whether a program is one that keeps a container waiting for an exec.
func isWaiting(program string) bool { return program == "sleep" || program == "tail" }

func isNoImage(t value.Text) bool {
	s := t.String()
	isPath := strings.HasPrefix(s, "./") || strings.HasPrefix(s, "/")
	return (isProgram(t) || isPath) && !strings.HasSuffix(s, ".sif") && !strings.HasPrefix(s, "python:")
}

// scanToImage is scan for a command whose first operand is an image, which may be
// the last of the unknown words. It is, if a program follows them.
func (h *Host) scanToImage(g options.Grammar, args []value.Text) options.Scanned {
	s := h.scan(g, args)
	n := len(args) - len(s.Rest)
	if s.Hidden == known || len(s.Rest) == 0 || !environ.MayBeWords(args[n-1]) || !isNoImage(s.Rest[0]) {
		return s
	}
	s = h.scan(g, args[:n])
	s.Rest = args[n-len(s.Rest):]
	return s
}
