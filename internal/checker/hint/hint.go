// Package hint finds the text in a job's files that suggests which release it runs.
//
// Package release knows what such text looks like. This one leaves out the commands
// that do not use it. Here only the last release counts:
//
//	module unload rocm/6.4.1
//	[ -d /opt/rocm-7.0.2 ] && echo "rocm/7.0.2 is too old"
//	module load rocm/7.2.0
package hint

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

const (
	// start is what precedes a command.
	start = `(?m)(^|[;&|(]|\b(if|then|else|do)\s)[ \t!]*`
	// module is the start of a command for modules or packages.
	module = `(module|ml|spack)( +-\S+)* +`
	// looks has the commands that only print, remove or look for their arguments.
	looks = `(echo|printf|ls|grep|rm|test|\[\[?|` + module + `(unload|rm|del|avail|spider|show|is-loaded|is-avail)) `
	// arguments go on to the end of a command.
	arguments = `(\\\r?(?s:.)|"(\\(?s:.)|[^"\\])*"|'[^'\n]*'|[^;&|\n])*`
	// swaps is a command up to the module that it replaces, if another follows.
	swaps = module + `(swap|switch) +\S+ +\b`
)

var unused = lazy.Regexp(start + `(` + looks + arguments + `|` + swaps + `)`)

// In returns the hints of a text, in order.
func In(text string) []release.Hint {
	if slices.Collect(release.Hints(text)) == nil { // a quick test
		return nil
	}
	used := unused().ReplaceAllStringFunc(text, func(command string) string { return strings.Repeat(" ", len(command)) })
	return slices.SortedStableFunc(release.Hints(used), func(a, b release.Hint) int { return a.Offset - b.Offset })
}
