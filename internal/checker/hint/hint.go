// Package hint finds the text in a job's files that suggests which release it runs.
//
// Package release knows what such text looks like. This one leaves out what the
// shell's syntax shows that the job does not use. Here only the last release counts:
//
//	module unload rocm/6.4.1
//	[ -d /opt/rocm-7.0.2 ] && echo "rocm/7.0.2 is too old"
//	module load rocm/7.2.0
package hint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/release"
)

// maxParsed bounds the code that is parsed at once, and so the depth of the parser's recursion.
const maxParsed = 64 << 10

var (
	// lookers are the commands that only print, remove or look for their arguments.
	lookers = []string{"echo", "printf", "ls", "grep", "rm", "test", "["}
	// moduleLookers are the subcommands of "module" that load nothing.
	moduleLookers = []string{"unload", "rm", "del", "avail", "spider", "show", "is-loaded", "is-avail"}
)

// In returns the hints of a text, in order. If the text as a whole is no shell code, each
// line is tried alone, which serves recipes and the blocks of a workflow.
func In(text string) []release.Hint {
	hints := slices.SortedStableFunc(release.Hints(text), func(a, b release.Hint) int { return a.Offset - b.Offset })
	if len(hints) == 0 {
		return nil
	}
	unused, isShell := unusedWords(text)
	start, end := 0, 0 // of the line in hand, if the text is taken by lines
	return slices.DeleteFunc(hints, func(h release.Hint) bool {
		if !isShell && h.Offset >= end {
			start = strings.LastIndexByte(text[:h.Offset], '\n') + 1
			line, _, _ := strings.Cut(text[start:], "\n")
			end = start + len(line)
			unused, _ = unusedWords(line)
		}
		at := uint(h.Offset - start)
		return slices.ContainsFunc(unused, func(n syntax.Node) bool { return n.Pos().Offset() <= at && at < n.End().Offset() })
	})
}

// unusedWords returns the parts of code that do not name what the job runs, and
// whether code could be parsed.
func unusedWords(code string) (unused []syntax.Node, ok bool) {
	if len(code) > maxParsed {
		return nil, false
	}
	const missing = 2 // tokens, so that the line "if [ -d x ]; then" is read
	parser := syntax.NewParser(syntax.RecoverErrors(missing))
	script, err := parser.Parse(strings.NewReader(strings.ReplaceAll(code, "\r\n", " \n")), "")
	if err != nil {
		return nil, false
	}
	for n := range syntax.Preorder(script) {
		if call, is := n.(*syntax.CallExpr); is && len(call.Args) > 1 {
			unused = append(unused, unusedPart(call)...)
		} else if _, is := n.(*syntax.TestClause); is {
			unused = append(unused, n)
		}
	}
	return unused, true
}

func unusedPart(call *syntax.CallExpr) []syntax.Node {
	name := call.Args[0].Lit()
	args := slices.DeleteFunc(slices.Clone(call.Args[1:]), func(w *syntax.Word) bool { return strings.HasPrefix(w.Lit(), "-") })
	isModule := (name == "module" || name == "ml" || name == "spack") && len(args) > 0
	switch {
	case slices.Contains(lookers, name), isModule && slices.Contains(moduleLookers, args[0].Lit()):
		return []syntax.Node{call}
	case isModule && len(args) == 3 && (args[0].Lit() == "swap" || args[0].Lit() == "switch"):
		return []syntax.Node{args[1]}
	}
	return nil
}
