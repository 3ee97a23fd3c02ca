package envvar

import (
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Listing prints and logs the settings of [Registry.Inspect], with their origins.
type Listing []Setting

// String returns the [Table] of the settings, without colour.
func (l Listing) String() string {
	rows := make([]Row, len(l))
	for i, s := range l {
		rows[i] = s.Row()
	}
	return Table(rows, false)
}

// LogValue implements [slog.LogValuer]. Each setting is a group under its name,
// with the keys "value" and "from", and "error" if it was refused.
func (l Listing) LogValue() slog.Value {
	groups := make([]slog.Attr, len(l))
	for i, s := range l {
		attrs := []slog.Attr{slog.String("value", s.Value), slog.String("from", s.origin())}
		if s.Err != nil {
			attrs = append(attrs, slog.String("error", s.Err.Err.Error()))
		}
		groups[i] = slog.GroupAttrs(s.Name, attrs...)
	}
	return slog.GroupValue(groups...)
}

// origin says where the effective value came from.
func (s Setting) origin() string {
	switch {
	case !s.Set || s.Err != nil:
		return "default"
	case s.From.Name == "": // a setting of Registry.Settings
		return "code"
	}
	return s.From.Origin
}

// Row is a setting in words, for a program that changes or adds to what a [Table]
// says.
type Row struct {
	Category string
	Mark     rune // '*' if set, '!' if refused, ' ' otherwise, or one of the program's own
	Name     string
	Value    string // with its unit, and quoted if it is not one word
	From     string
	Notes    []string
}

// Row puts s into words.
func (s Setting) Row() Row {
	row := Row{Category: s.Category, Mark: ' ', Name: s.Name, Value: s.display(s.Value), From: s.origin()}
	switch {
	case s.Err != nil && !s.Set:
		row.Mark, row.Notes = '!', []string{s.Err.Err.Error()}
	case s.Err != nil:
		row.Mark, row.Notes = '!', []string{fmt.Sprintf("refused %s=%q from %s", s.Err.Name, s.Err.Raw, s.Err.Origin)}
	case s.Set:
		row.Mark = '*'
		if s.From.Name != s.Name && s.From.Name != "" {
			row.Notes = append(row.Notes, fmt.Sprintf("written %s=%q", s.From.Name, s.From.Raw))
		} else if s.From.Raw != s.Value && s.From.Name != "" && !s.Secret {
			row.Notes = append(row.Notes, fmt.Sprintf("written %q", s.From.Raw))
		}
		if s.hasDefault() {
			row.Notes = append(row.Notes, "default "+s.display(s.Default))
		}
	}
	if len(s.Also) > 0 {
		row.Notes = append(row.Notes, "also read as "+strings.Join(s.Also, ", "))
	}
	return row
}

// display writes a canonical value for people.
func (v Var) display(value string) string {
	n, err := strconv.ParseUint(strings.TrimPrefix(value, "-"), 10, 64)
	switch {
	case value == "":
		return "(empty)"
	case err != nil:
	case v.Type == "bool":
		return strconv.FormatBool(n != 0)
	case v.Type == "size" && n < 1024:
		return Size(n).String()
	case v.Type == "size":
		return fmt.Sprintf("%d (%v)", n, Size(n))
	case (v.Type == "seconds" || v.Type == "microseconds") && n == 1:
		return value + " " + strings.TrimSuffix(v.Type, "s")
	case v.Type == "seconds" || v.Type == "microseconds":
		return value + " " + v.Type
	}
	return word(value)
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

	t.line(dim, t.cells("SETTING", "VALUE")+"FROM")
	for _, category := range categories {
		t.WriteByte('\n')
		t.line(bold, printable(category))
		for _, row := range rows {
			if row.Category == category {
				t.row(row)
			}
		}
	}
	return t.String()
}

func width(text string) int { return utf8.RuneCountInString(printable(text)) }

// Select Graphic Rendition codes.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	yellow = "1;33"
	cyan   = "36"
)

type tableWriter struct {
	strings.Builder
	colour      bool
	value, from int // where those columns start
}

func (t *tableWriter) line(code, text string) {
	if t.colour {
		text = "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	t.WriteString(text + "\n")
}

func (t *tableWriter) cells(name, value string) string {
	return fmt.Sprintf("%-*s ", t.from-1, fmt.Sprintf("%-*s%s", t.value, printable(name), printable(value)))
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
	cells, from := t.cells(string(mark)+" "+row.Name, row.Value), printable(row.From)
	switch mark {
	case ' ':
		t.WriteString(cells)
		t.line(dim, from)
	case '*':
		t.line(cyan, cells+from)
	case '!':
		t.line(red, cells+from)
	default:
		t.line(yellow, cells+from)
	}
	for _, text := range below {
		for _, line := range indent(text) {
			t.line(dim, line)
		}
	}
}
