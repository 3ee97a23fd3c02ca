package layout

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Row is one line of a [Table], with its notes.
type Row struct {
	Category string
	Mark     rune // '*' if set, '!' if refused, ' ' otherwise, or one of the caller's own
	Name     string
	Value    string // as [Value] writes it
	From     string
	Notes    []string
}

// columnsFor returns where the values and the origins start. Each column moves
// left of its usual place if the next one needs the room, and there is some.
func columnsFor(rows []Row) (value, from int) {
	const usualValue, usualFrom = 43, 66
	names, values, origins := len("SETTING "), len("VALUE "), 0
	for _, row := range rows {
		names, values, origins = max(names, width(row.Name)+3), max(values, width(row.Value)+1), max(origins, width(row.From))
	}
	from = usualFrom
	if names+values+origins <= columns {
		from = min(from, columns-origins)
	}
	return max(names, min(usualValue, from-values)), from
}

// Table lists rows by category in 80 columns, with ANSI colours if colour is set.
// What does not fit its column goes below its row. The text is safe on a terminal.
func Table(rows []Row, colour bool) string {
	t := tableWriter{colour: colour}
	t.value, t.from = columnsFor(rows)
	var categories []string
	for _, row := range rows {
		if !slices.Contains(categories, row.Category) {
			categories = append(categories, row.Category)
		}
	}

	t.line(Dim, t.cells("SETTING", "VALUE")+"FROM")
	for _, category := range categories {
		t.WriteByte('\n')
		t.line(Bold, quote.Terminal(category))
		for _, row := range rows {
			if row.Category == category {
				t.row(row)
			}
		}
	}
	return t.String()
}

func width(text string) int { return utf8.RuneCountInString(quote.Terminal(text)) }

type tableWriter struct {
	strings.Builder
	colour      bool
	value, from int // where those columns start
}

func (t *tableWriter) line(c Colour, text string) {
	if t.colour {
		text = c.Paint(text)
	}
	t.WriteString(text + "\n")
}

func (t *tableWriter) cells(name, value string) string {
	return fmt.Sprintf("%-*s ", t.from-1, fmt.Sprintf("%-*s%s", t.value, quote.Terminal(name), quote.Terminal(value)))
}

func (t *tableWriter) row(row Row) {
	var below []string
	if t.value+width(row.Value) >= t.from && width(row.Value) > len("(below)") {
		row.Value, below = "(below)", append(below, row.Value)
	}
	if width(row.From) > columns-t.from {
		row.From, below = "(below)", append(below, "from "+row.From)
	}
	if len(row.Notes) > 0 {
		below = append(below, strings.Join(row.Notes, "; "))
	}

	mark := max(row.Mark, ' ')
	cells, from := t.cells(string(mark)+" "+row.Name, row.Value), quote.Terminal(row.From)
	switch mark {
	case ' ':
		t.WriteString(cells)
		t.line(Dim, from)
	case '*':
		t.line(Cyan, cells+from)
	case '!':
		t.line(Red, cells+from)
	default:
		t.line(Yellow, cells+from)
	}
	for _, text := range below {
		for _, line := range Indent(text) {
			t.line(Dim, line)
		}
	}
}
