package captured

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var (
	// setByShell are variables that people do not write down.
	setByShell = []string{"_", "SHLVL", "PWD", "OLDPWD", "LS_COLORS", "SSH_CONNECTION"}
	// setByLogin are in most environments, and in few files that people write.
	setByLogin = []string{"PATH", "HOME", "SHELL", "HOSTNAME", "LOGNAME", "TERM"}
)

// Recognize reports whether the content of f is clearly a captured environment, and not a
// script or a .env file that someone wrote.
func Recognize(f textfile.File) bool {
	start := strings.TrimSpace(f.Text)
	switch only := syntaxOfText(start); {
	case f.IsBinary():
		_, bad := splitAtNul(f.Text)
		return bad == 0
	case isJSON(start):
		return isDocument(start)
	case only == exports:
		entries, unclosed := entriesOf(f, exports)
		pure := unclosed == 0 && !slices.ContainsFunc(entries, func(e entry) bool { return e.name == "" })
		return pure && (signs(entries) >= 2 || strings.HasPrefix(start, "declare "))
	case nameOf([]byte(start[:min(len(start), 1<<10)])) == nil:
		return false
	}
	entries, _ := entriesOf(f, env)
	needed := 2
	for _, e := range entries {
		if e.name == "" && (strings.HasPrefix(e.text, "export ") || strings.HasPrefix(e.text, "#")) {
			return false
		}
		if e.name == "" { // a command, unless a shell surely wrote the rest
			needed = 5
		}
	}
	return signs(entries) >= needed
}

// signs counts the signs that a program wrote these variables. PATH=$PATH:/opt is none.
func signs(entries []entry) int {
	n := 0
	for _, e := range entries {
		switch plain := !strings.ContainsAny(e.text, "$`\"'"); {
		case strings.HasPrefix(e.name, "BASH_FUNC_"), plain && slices.Contains(setByShell, e.name):
			n += 2
		case plain && slices.Contains(setByLogin, e.name):
			n++
		}
	}
	return n
}
