package language

import (
	jsonformat "encoding/json"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var (
	sourceKey  = pattern(`"source"\s*:\s*`)
	jsonString = pattern(`"(?:\\.|[^"\\])*"`)
	shellCell  = pattern(`^\s*%%(bash|sh|script\s+(ba)?sh)\b.*\n`)
	shellLine  = pattern(`^[ \t]*!`)
)

// cells returns the code of a notebook, without its outputs. One that is not valid is a single block of JSON.
func cells(text value.Text) []Block {
	var notebook struct {
		Cells []struct {
			Type   string                `json:"cell_type"`
			Source jsonformat.RawMessage `json:"source"` // a string, or a list of them
		} `json:"cells"`
	}
	if err := jsonformat.Unmarshal([]byte(text.String()), &notebook); err != nil || notebook.Cells == nil {
		return []Block{{text, &json}}
	}
	var all []Block
	c := text.Cursor()
	for _, cell := range notebook.Cells {
		// The decoder gives no offsets, so this is the next key "source" with that value.
		for found := cell.Source == nil; !found && c.Rest() != ""; {
			c.Match(sourceKey())
			found = strings.HasPrefix(c.Rest(), string(cell.Source))
		}
		source := decode(c.Take(len(cell.Source)))
		switch magic := shellCell().FindString(source.String()); {
		case cell.Type != "code":
			all = append(all, codeBlocks(source)...)
		case magic != "":
			all = append(all, Block{withoutCR(source.From(len(magic))), &shell})
		default:
			commands, code := part(source, func(line string) int { return len(shellLine().FindString(line)) })
			all = append(all, Block{code, &python})
			for _, command := range commands {
				all = append(all, Block{command, &shell})
			}
		}
	}
	return all
}

// decode joins the strings in some JSON.
func decode(written value.Text) value.Text {
	var out value.Text
	for c := written.Cursor(); c.Rest() != ""; {
		quoted, decoded := c.Match(jsonString()), ""
		if err := jsonformat.Unmarshal([]byte(quoted.String()), &decoded); err == nil && decoded != "" {
			inside := quoted.From(1)
			out = append(out, value.AlignEscaped(decoded, inside.String(), inside.At())...)
		}
	}
	return out
}
