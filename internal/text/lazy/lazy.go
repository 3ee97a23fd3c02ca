// Package lazy compiles regular expressions on their first use, since most runs need few of them.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that gives the compiled expression. That function panics if it is not valid.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
