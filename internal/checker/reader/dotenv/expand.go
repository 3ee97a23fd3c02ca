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

// inert removes what only looks like a command.
var inert = strings.NewReplacer(`\\`, "", `\$`, "", "\\`", "", "$$", "")

// expand replaces references, and escapes too if raw was in double quotes.
func (r *reader) expand(raw job.Value, quoted bool) (job.Var, error) {
	unresolved := func(why string) (job.Var, error) {
		return job.Var{Value: job.Value{Pos: raw.Pos}, Unresolved: why}, nil
	}
	switch active := inert.Replace(raw.Text); {
	case strings.Contains(active, "$(("):
		return unresolved("has arithmetic, which works only when a shell sources the file")
	case strings.Contains(active, "$("), strings.Contains(active, "`"):
		return unresolved("depends on a command, which runs only when a shell sources the file")
	}
	if quoted {
		raw.Text = escapes.Replace(raw.Text)
	}
	v, err := r.expander.Compose(raw, r.lookup)
	if errors.Is(err, interpolate.ErrNotClosed) {
		return unresolved("has a ${ that is never closed")
	}
	return v, err
}
