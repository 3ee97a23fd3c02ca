// Package export writes NAME=value pairs in the syntax of the tool that is to
// read them.
package export

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Formats lists what Text takes, the default first.
var Formats = []string{"sh", "env", "mpirun", "docker", "k8s"}

// Text returns pairs in one of Formats. It fails for a value that the format
// cannot hold.
func Text(format string, pairs []string) (string, error) {
	var parts []string
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		switch format {
		case "sh":
			parts = append(parts, "export "+quote.Assignment(pair)+"\n")
		case "env":
			word, err := envWord(value)
			if err != nil {
				return "", fmt.Errorf("%s %w, which a .env file cannot hold; use --format sh", name, err)
			}
			parts = append(parts, name+"="+word+"\n")
		case "mpirun":
			parts = append(parts, "-x "+quote.Assignment(pair))
		case "docker":
			parts = append(parts, "-e "+quote.Assignment(pair))
		case "k8s":
			if !utf8.ValidString(value) {
				return "", fmt.Errorf("%s is not UTF-8, which YAML cannot hold", name)
			}
			// For valid UTF-8, each escape of Go is one of YAML too.
			parts = append(parts, fmt.Sprintf("  - name: %s\n    value: %s\n", name, strconv.Quote(value)))
		}
	}
	switch {
	case format == "k8s" && len(parts) == 0:
		return "env: []\n", nil
	case format == "k8s":
		return "env:\n" + strings.Join(parts, ""), nil
	case len(parts) > 0 && (format == "mpirun" || format == "docker"):
		return strings.Join(parts, " ") + "\n", nil
	}
	return strings.Join(parts, ""), nil
}

var doubleQuoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`)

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
	return `"` + doubleQuoted.Replace(value) + `"`, nil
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
