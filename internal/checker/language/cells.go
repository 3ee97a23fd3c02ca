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
	shellLine  = pattern(`(?m)^[ \t]*!(.*\\\n)*.*`)
)

// cells returns the code of a notebook, without its outputs. One that is not valid is a single block of JSON.
func cells(text value.Text) (all []Block) {
	var notebook struct {
		Cells []struct {
			Type   string                `json:"cell_type"`
			Source jsonformat.RawMessage `json:"source"` // a string, or a list of them
		} `json:"cells"`
	}
	if err := jsonformat.Unmarshal([]byte(text.String()), &notebook); err != nil || notebook.Cells == nil {
		return []Block{{text, json}}
	}
	c := text.Cursor()
	for _, cell := range notebook.Cells {
		// The decoder gives no offsets, so this is the next key "source" with that value.
		for found := cell.Source == nil; !found && c.Rest() != ""; {
			c.Match(sourceKey())
			found = strings.HasPrefix(c.Rest(), string(cell.Source))
		}
		source := value.Concat(decode(c.Take(len(cell.Source))).Split("\r", ""), "")
		switch magic := shellCell().FindString(source.String()); {
		case cell.Type != "code":
			all = append(all, codeBlocks(source)...)
		case magic != "":
			all = append(all, Block{source.From(len(magic)), shell})
		default: // IPython gives some lines to a shell
			code := Block{Language: python}
			for lines := source.Cursor(); lines.Rest() != ""; {
				before, command := lines.Match(shellLine())
				code.Text, all = append(code.Text, before...), append(all, Block{command.TrimLeft(" \t!"), shell})
			}
			all = append(all, code)
		}
	}
	return all
}

// decode joins the strings in some JSON.
func decode(written value.Text) (out value.Text) {
	for c := written.Cursor(); c.Rest() != ""; {
		var decoded string
		_, quoted := c.Match(jsonString())
		if err := jsonformat.Unmarshal([]byte(quoted.String()), &decoded); err == nil && decoded != "" {
			inside := quoted.From(1)
			out = append(out, value.AlignEscaped(decoded, inside.String(), inside.At())...)
		}
	}
	return out
}
