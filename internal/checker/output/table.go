package output

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

const (
	nameWidth  = 43
	valueWidth = 23
	noteIndent = "      "
)

// Table lists settings by category in 80 columns. Only a single word that is
// wider than that, such as a long path, runs over.
func (s Style) Table(settings []rules.Setting) string {
	var b strings.Builder
	b.Grow(2 * columns * len(settings))
	b.WriteString(s.paint(dim, fmt.Sprintf("%-*s%-*s%s", nameWidth, "SETTING", valueWidth, "VALUE", "FROM")) + "\n")
	for i, setting := range settings {
		if i == 0 || setting.Category != settings[i-1].Category {
			b.WriteString("\n" + s.paint(bold, setting.Category) + "\n")
		}
		s.row(&b, setting)
	}
	return b.String()
}

func (s Style) row(b *strings.Builder, setting rules.Setting) {
	mark, colour, value, from := " ", "", display(setting.Var, setting.Value), "default"
	switch {
	case setting.Unresolved != "":
		mark, colour, value, from = "?", yellow, "unresolved", quote.Terminal(setting.From.Origin)
	case setting.Err != nil:
		mark, colour = "!", red
	case setting.Set:
		mark, colour, from = "*", cyan, quote.Terminal(setting.From.Origin)
	}
	var notes []string
	if width(value) >= valueWidth {
		value, notes = "(below)", append(notes, value)
	}
	if width(from) > columns-nameWidth-valueWidth {
		from, notes = "(below)", append(notes, "from "+from)
	}
	name := mark + " " + setting.Name
	line := name + pad(name, nameWidth) + value + pad(value, valueWidth)
	if colour == "" {
		line += s.paint(dim, from)
	} else {
		line = s.paint(colour, line+from)
	}
	b.WriteString(line + "\n")
	if details := details(setting); details != "" {
		notes = append(notes, details)
	}
	for _, note := range notes {
		b.WriteString(s.paint(dim, strings.TrimSuffix(wrap(noteIndent, note), "\n")) + "\n")
	}
}

// details is what a row has no column for.
func details(s rules.Setting) string {
	var parts []string
	written := strconv.Quote(s.From.Raw)
	if s.From.Name != s.Name {
		written = s.From.Name + "=" + written
	}
	switch {
	case s.Unresolved != "":
		parts = append(parts, quote.Terminal(s.Unresolved))
	case s.Err != nil:
		parts = append(parts, fmt.Sprintf("refused %s=%q from %s", s.Err.Name, s.Err.Raw, quote.Terminal(s.Err.Origin)))
	case s.Set && (s.From.Raw != s.Value || s.From.Name != s.Name):
		parts = append(parts, "written "+written)
	}
	if s.Set && s.Err == nil {
		parts = append(parts, "default "+display(s.Var, s.Default))
	}
	if s.Set && s.Unresolved == "" && s.CXX != nil && (s.CXX.Fatal || s.CXX.Meaning != release.Read(s.Var, s.Value).Meaning) {
		parts = append(parts, "C++ "+rules.Outcome(s.Var, *s.CXX))
	}
	if len(s.Also) > 0 {
		parts = append(parts, "also read as "+strings.Join(s.Also, ", "))
	}
	return strings.Join(parts, "; ")
}

// display writes a canonical value with its unit.
func display(v envvar.Var, value string) string {
	switch {
	case value == "":
		return "(empty)"
	case v.Type == "size" && len(value) > 3:
		n, _ := strconv.ParseUint(value, 10, 64)
		return fmt.Sprintf("%s (%v)", value, envvar.Size(n))
	case v.Type == "seconds" && value[0] == '-':
		return value + " (no limit)"
	}
	return rules.Describe(v, value)
}
