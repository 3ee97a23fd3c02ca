package language

import (
	jsonformat "encoding/json"
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// notebook has the parts of Jupyter's format that hold code.
type notebook struct {
	Cells []struct {
		Type   string                `json:"cell_type"`
		Source jsonformat.RawMessage `json:"source"` // a string, or a list of them
	} `json:"cells"`
}

var (
	jsonString = regexp.MustCompile(`"((?:\\.|[^"\\])*)"`)
	sourceKey  = regexp.MustCompile(`"source"\s*:\s*`)
	shellCell  = regexp.MustCompile(`^\s*%%(bash|sh|script\s+(ba)?sh)\b`)
)

// cells returns the code of a notebook, without its outputs. One that is not valid is a single block of JSON.
func cells(text value.Text) []Block {
	var parsed notebook
	if err := jsonformat.Unmarshal([]byte(text.String()), &parsed); err != nil || parsed.Cells == nil {
		return []Block{{text, &json}}
	}
	var all []Block
	c := text.Cursor()
	for _, cell := range parsed.Cells {
		source := decode(seek(c, string(cell.Source)))
		if cell.Type == "code" {
			all = append(all, codeCell(lines(source))...)
		} else {
			all = append(all, codeBlocks(source)...)
		}
	}
	return all
}

// seek takes the value of the next key "source" that is written so. The decoder gives no offsets.
func seek(c *value.Cursor, written string) value.Text {
	for written != "" {
		at := sourceKey.FindStringIndex(c.Rest())
		if at == nil {
			break
		}
		c.Take(at[1])
		if strings.HasPrefix(c.Rest(), written) {
			return c.Take(len(written))
		}
	}
	return nil
}

// decode joins the strings in some JSON.
func decode(written value.Text) value.Text {
	var out value.Text
	for c := written.Cursor(); ; {
		at := jsonString.FindStringIndex(c.Rest())
		if at == nil {
			return out
		}
		c.Take(at[0])
		here, quoted := c.Here(), c.Take(at[1]-at[0]).String()
		var decoded string
		if err := jsonformat.Unmarshal([]byte(quoted), &decoded); err == nil && decoded != "" {
			here.Start++
			out = append(out, value.AlignEscaped(decoded, quoted[1:], here)...)
		}
	}
}

// codeCell parts the lines that IPython gives to a shell from those of Python.
func codeCell(lines []value.Text) []Block {
	if len(lines) > 0 && shellCell.MatchString(lines[0].String()) {
		return []Block{{value.Concat(lines[1:], ""), &shell}}
	}
	all := []Block{{Language: &python}}
	continued := false
	for _, line := range lines {
		command := line.TrimLeft(" \t")
		switch last := &all[len(all)-1]; {
		case continued:
			last.Text = append(last.Text, line...)
		case strings.HasPrefix(command.String(), "!"):
			all = append(all, Block{command.From(1), &shell})
		default:
			all[0].Text = append(all[0].Text, line...)
			continue
		}
		continued = strings.HasSuffix(line.String(), "\\\n")
	}
	return all
}
