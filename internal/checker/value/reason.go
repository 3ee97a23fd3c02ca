package value

import (
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Reason says why something is not known. Package words turns it into a sentence.
type Reason struct {
	Cause Cause
	// Subject names the variable, program, function or file. It never holds an argument
	// or a value, which may be a secret.
	Subject string
	At      Span
}

// Elision stands in output for text that is unknown, or that is not shown.
const Elision = "..."

// firstName matches a short option, or else up to where a name ends and arguments, a value or the inside of a URL start.
var firstName = lazy.Regexp(`^\s*(?:-\w|[^\s=,;&|?:]*(?:://|[\s=,;&|?:])?)`)

// Shown returns as much of the name of a program, an option or a file as may be a Subject.
// What follows a name may be a secret, so "--token=x" gives "--token=...".
func Shown(s string) string {
	if !strings.ContainsAny(s, "- \t\n\f\r=,;&|?:"+Hole) {
		return s
	}
	if name := firstName().FindString(s); name != s {
		s = strings.TrimSuffix(name, Hole) + Hole
	}
	return strings.ReplaceAll(s, Hole, Elision)
}

// WithoutQuotations returns a parser's complaint without the words that it quotes from the file.
// Marks and the shell's own words may stay.
func WithoutQuotations(complaint string) string {
	quotation := regexp.MustCompile("`[^`]*`|\"(?:[^\"\\\\]|\\\\.)*\"|'[^']*'|: .*")
	harmless := regexp.MustCompile(`^(\W|\b(\w{1,3}|then|elif|else|done|while|until|case|esac|cond)\b)*$`)
	return quotation.ReplaceAllStringFunc(complaint, func(quoted string) string {
		if harmless.MatchString(quoted) && len(quoted) < 24 {
			return quoted
		}
		return Elision
	})
}
