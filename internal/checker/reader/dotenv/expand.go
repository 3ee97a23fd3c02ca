package dotenv

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// escapes are those of a value in double quotes. An escaped $ is left as the $$ of a Compose file.
var escapes = map[string]string{
	`\a`: "\a", `\b`: "\b", `\f`: "\f", `\n`: "\n", `\r`: "\r", `\t`: "\t", `\v`: "\v",
	`\\`: `\`, `\"`: `"`, "\\`": "`", `\$`: "$$",
}

// inert removes what only looks like a command.
var inert = strings.NewReplacer(`\\`, "", `\$`, "", "\\`", "", "$$", "")

// expand replaces the escapes and the references in a variable's value.
func (p *parser) expand(of interpolate.Entry, text value.Text, escapes map[string]string) value.Text {
	if active := inert.Replace(text.String()); strings.Contains(active, "$(") || strings.Contains(active, "`") {
		p.x.ClaimAll(text, fact.Reads)
		return value.Unknown(value.Reason{Cause: value.ShellOnly, At: text.At()})
	}
	return p.x.Expand(unescape(text, escapes), interpolate.Scope{For: of, Lookup: p.lookup, Lenient: true})
}

// unescape replaces sequences, none of which starts another.
func unescape(t value.Text, sequences map[string]string) value.Text {
	var out value.Text
	c := t.Cursor()
	for i := 0; i < len(c.Rest()); i++ {
		if rest := c.Rest()[i:]; rest[0] == '\\' || rest[0] == '\'' {
			for sequence, meaning := range sequences {
				if strings.HasPrefix(rest, sequence) {
					out = append(out, c.Take(i)...)
					out = append(out, value.Computed(meaning, c.Take(len(sequence)).At())...)
					i = -1
				}
			}
		}
	}
	return append(out, c.Take(len(c.Rest()))...)
}
