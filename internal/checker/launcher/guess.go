package launcher

import (
	"path"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// beforeProgram guesses whether an option that we do not know, such as a plug-in's,
// takes the next word. In doubt it does not, so that the command is never swallowed.
func beforeProgram(g word.Grammar, following []word.Text) bool {
	if len(following) < 2 || isOption(following[0]) || isProgram(following) {
		return false
	}
	next, after := following[0].String(), following[1]
	switch isPath := strings.Contains(next, "/"); {
	case isValue(next):
		return true
	case isOption(after): // the launcher's own, or the program's?
		name, _, _ := strings.Cut(strings.TrimLeft(after.String(), "-"), "=")
		return len(following) > 2 && (!isPath || len(name) > 1 && g.Knows(name))
	default:
		return isProgram(following[1:]) || !isPath && strings.Contains(after.String(), "/")
	}
}

// beforeImage is beforeProgram for a command whose first operand is an image.
func beforeImage(_ word.Grammar, following []word.Text) bool {
	if len(following) < 2 || isOption(following[0]) {
		return false
	}
	return isValue(following[0].String()) || isOption(following[1]) && len(following) > 2 ||
		len(following) > 2 && !startsCommand(following[1:]) && startsCommand(following[2:])
}

func isOption(t word.Text) bool { return strings.HasPrefix(t.String(), "-") }

// isValue reports whether no program or image would have this name.
func isValue(s string) bool {
	return strings.Trim(s, "0123456789") == "" || strings.ContainsAny(s, "=,")
}

const programs = " bash sh dash zsh ksh numactl taskset timeout sleep tail vllm "

// isProgram reports whether the first word is surely a program.
func isProgram(args []word.Text) bool {
	name := args[0].Base()
	return Is(name) || strings.HasPrefix(name, "python") || word.Among(path.Ext(name), " .sh .bash .py ") || word.Among(name, programs)
}

// startsCommand reports whether the first word is a program rather than an image.
func startsCommand(args []word.Text) bool {
	s := args[0].String()
	return (isProgram(args) || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "/")) && !strings.HasSuffix(s, ".sif") && !strings.HasPrefix(s, "python:")
}

// scanToImage is Scan for a command whose first operand is an image, which may be
// one of the unknown words. It is, if a program follows them.
func scanToImage(g word.Grammar, args []word.Text) (all word.Options, rest []word.Text, hidden string) {
	all, rest, hidden = g.Scan(args)
	n := len(args) - len(rest)
	if hidden == "" || len(rest) == 0 || !args[n-1].MayBeWords() || !startsCommand(rest) {
		return all, rest, hidden
	}
	all, rest, hidden = g.Scan(args[:n])
	return all, args[n-len(rest):], hidden
}
