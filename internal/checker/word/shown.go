package word

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Elision stands in output for text that is unknown, or that is not shown.
const Elision = "..."

// firstName matches a short option, or else up to where a name ends and arguments,
// a value or the inside of a URL start.
var firstName = lazy.Compile(`^\s*(?:-\w|[^\s=,;&|?:]*(?:://|[\s=,;&|?:])?)`)

// Shown returns the name of a program, an option or a file as a message has it. Every
// word of a user's file that is no setting's value enters output through here, since
// what follows a name may be a secret: "--token=x" is shown as "--token=...".
func Shown(s string) string {
	if name := firstName().FindString(s); name != s {
		s = strings.TrimSuffix(name, Hole) + Hole
	}
	return strings.ReplaceAll(s, Hole, Elision)
}

var numeral = lazy.Compile(`^[-+]?[0-9.]+[A-Za-z]{0,3}$`)

// IsNumeral reports whether s is a number with at most a short unit, right or wrong.
func IsNumeral(s string) bool { return numeral().MatchString(s) }

var quotation = lazy.Compile("`[^`]*`|\"(?:[^\"\\\\]|\\\\.)*\"|'[^']*'|: .*")

const keywords = " if then elif else fi for in do done while until case esac select function "

// Unquoted returns another parser's complaint without the words that it quotes from the file.
func Unquoted(complaint string) string {
	return quotation().ReplaceAllStringFunc(complaint, func(quoted string) string {
		for w := range strings.FieldsSeq(strings.Trim(quoted, "`\"': ")) {
			if len(w) > 3 && !Among(w, keywords) && !strings.HasPrefix(w, "<") {
				if quoted[0] == ':' {
					return ""
				}
				return Elision
			}
		}
		return quoted
	})
}
