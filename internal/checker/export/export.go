// Package export writes NAME=value pairs in the syntax of the tool that is to
// read them.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Formats lists what Text takes, the default first.
var Formats = []string{"sh", "env", "mpirun", "docker", "k8s"}

// Text returns pairs in one of Formats. It fails for a value that the format
// cannot hold.
func Text(format string, pairs []string) (string, error) {
	var text string
	for _, pair := range pairs {
		switch name, value, _ := strings.Cut(pair, "="); format {
		case "sh":
			text += "export " + quote.Assignment(pair) + "\n"
		case "env":
			word, err := envWord(value)
			if err != nil {
				return "", fmt.Errorf("%s %w, which a .env file cannot hold; use --format sh", name, err)
			}
			text += name + "=" + word + "\n"
		case "mpirun":
			text += "-x " + quote.Assignment(pair) + " "
		case "docker":
			text += "-e " + quote.Assignment(pair) + " "
		case "k8s":
			if !utf8.ValidString(value) {
				return "", fmt.Errorf("%s is not UTF-8, which YAML cannot hold", name)
			}
			text += fmt.Sprintf("\n  - name: %s\n    value: %q", name, value) // each such escape of Go is one of YAML too
		}
	}
	if format == "k8s" {
		return "env:" + cmp.Or(text, " []") + "\n", nil
	}
	if line, isOptions := strings.CutSuffix(text, " "); isOptions {
		return line + "\n", nil
	}
	return text, nil
}

// envWord spells a value so that Compose and a shell read the same. Within single
// quotes they differ on \', and within double quotes on a backquote.
func envWord(value string) (string, error) {
	switch {
	case !quote.Printable(value):
		return "", errors.New("has a control character")
	case !strings.Contains(value, "'") && !strings.HasSuffix(value, `\`):
		return quote.Shell(value), nil
	case strings.Contains(value, "`"):
		return "", errors.New("has a backquote together with a single quote or a last backslash")
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`).Replace(value) + `"`, nil
}

// Caveats says where the tool would not get a value as Text wrote it, unless the
// user takes care.
func Caveats(format string, pairs []string) []string {
	var caveats []string
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case format == "k8s" && (strings.Contains(value, "$$") || strings.Contains(value, "$(")):
			caveats = append(caveats, name+" has $$ or $( in it, which Kubernetes may expand; double each $ to keep it")
		case (format == "mpirun" || format == "docker") && quote.Shell(value) != value:
			caveats = append(caveats, name+" is quoted for a shell: paste the line or use eval, since a plain $(...) keeps the quotes")
		}
	}
	return caveats
}
