package value

import (
	"regexp"
	"slices"
	"strings"
)

// Elision stands in output for text that is unknown, or that is not shown.
const Elision = "..."

// firstName matches a short option, or else up to where a name ends and arguments, a value or the inside of a URL start.
var firstName = regexp.MustCompile(`^\s*(?:-\w|[^\s=,;&|?:]*(?:://|[\s=,;&|?:])?)`)

// Shown returns as much of the name of a program, an option or a file as may be a Subject.
// What follows a name may be a secret, so "--token=x" gives "--token=...".
func Shown(s string) string {
	if name := firstName.FindString(s); name != s {
		s = strings.TrimSuffix(name, Hole) + Hole
	}
	return strings.ReplaceAll(s, Hole, Elision)
}

var (
	quotation = regexp.MustCompile("`[^`]*`|\"(?:[^\"\\\\]|\\\\.)*\"|'[^']*'|: .*")
	keywords  = []string{"then", "elif", "else", "done", "while", "until", "case", "esac", "select", "function"}
)

// WithoutQuotations returns a parser's complaint without the words that it quotes from the file.
func WithoutQuotations(complaint string) string {
	return quotation.ReplaceAllStringFunc(complaint, func(quoted string) string {
		for w := range strings.FieldsSeq(strings.Trim(quoted, "`\"': ")) {
			if len(w) > 3 && !slices.Contains(keywords, w) && !strings.HasPrefix(w, "<") {
				if quoted[0] == ':' {
					return ""
				}
				return Elision
			}
		}
		return quoted
	})
}
