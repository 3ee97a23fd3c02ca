// Package lazy puts off compiling a regular expression until it is used. Most runs
// of the command use none, and compiling them all would take a fifth of its time.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns its compiled expression. It is safe for concurrent use.
type Regexp func() *regexp.Regexp

// Compile is [regexp.MustCompile], but for when it does the work.
func Compile(expr string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
