package release

import (
	"regexp"
	"sync"
)

// pattern is a regular expression that is compiled at its first use. Each program
// that loads a Config has this package, and most use none of them.
type pattern func() *regexp.Regexp

func compileLater(text string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// MatchString reports whether text holds a match.
func (p pattern) MatchString(text string) bool { return p().MatchString(text) }
