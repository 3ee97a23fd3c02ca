package dotenv

import (
	"errors"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
)

// escapes are those of a value in double quotes. An escaped $ is left as the $$
// of a Compose file.
var escapes = strings.NewReplacer(
	`\a`, "\a", `\b`, "\b", `\f`, "\f", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\v`, "\v", `\\`, `\`, `\"`, `"`, "\\`", "`", `\$`, "$$",
)

// expand replaces references, and escapes too if s was in double quotes. If the
// text cannot be known, why says so in words that follow a variable's name.
func (r *reader) expand(s string, quoted bool) (text, why string, err error) {
	switch unescaped := strings.NewReplacer(`\\`, "", `\$`, "", "\\`", "", "$$", "").Replace(s); {
	case strings.Contains(unescaped, "$(("):
		return "", "has arithmetic, which works only when a shell sources the file", nil
	case strings.Contains(unescaped, "$("), strings.Contains(unescaped, "`"):
		return "", "depends on a command, which runs only when a shell sources the file", nil
	}
	if quoted {
		s = escapes.Replace(s)
	}
	v, err := r.expander.Compose(job.Value{Text: s}, r.env.Get)
	if errors.Is(err, interpolate.ErrNotClosed) {
		return "", "has a ${ that is never closed", nil
	}
	return v.Text, v.Unresolved, errors.Unwrap(err)
}
