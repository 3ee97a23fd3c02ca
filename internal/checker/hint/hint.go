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
	"iter"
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

// In yields the hints of a text, in order. If the text as a whole is no shell code, each
// line is tried alone, which serves recipes and the blocks of a workflow.
func In(text string) iter.Seq[release.Hint] {
	return func(yield func(release.Hint) bool) {
		hints := slices.SortedStableFunc(release.Hints(text), func(a, b release.Hint) int { return a.Offset - b.Offset })
		if len(hints) == 0 {
			return
		}
		unused, isShell := unusedWords(text)
		start, end := 0, 0 // of the line in hand, if the text is taken by lines
		for _, h := range hints {
			if !isShell && h.Offset >= end {
				start = strings.LastIndexByte(text[:h.Offset], '\n') + 1
				line, _, _ := strings.Cut(text[start:], "\n")
				end = start + len(line)
				unused, _ = unusedWords(line)
			}
			at := uint(h.Offset - start)
			holds := func(n syntax.Node) bool { return n.Pos().Offset() <= at && at < n.End().Offset() }
			if !slices.ContainsFunc(unused, holds) && !yield(h) {
				return
			}
		}
	}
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
	syntax.Walk(script, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.TestClause:
			unused = append(unused, n)
		case *syntax.CallExpr:
			for _, word := range unusedArguments(n.Args) {
				unused = append(unused, word)
			}
		}
		return true
	})
	return unused, true
}

func unusedArguments(words []*syntax.Word) []*syntax.Word {
	if len(words) < 2 {
		return nil
	}
	name, args := words[0].Lit(), words[1:]
	if slices.Contains(lookers, name) {
		return args
	}
	if name != "module" && name != "ml" && name != "spack" {
		return nil
	}
	args = slices.DeleteFunc(slices.Clone(args), func(w *syntax.Word) bool { return strings.HasPrefix(w.Lit(), "-") })
	switch {
	case len(args) > 0 && slices.Contains(moduleLookers, args[0].Lit()):
		return args
	case len(args) == 3 && (args[0].Lit() == "swap" || args[0].Lit() == "switch"):
		return args[1:2]
	}
	return nil
}
