package layout

import (
	"fmt"
	"strings"
)

// Entry is a variable as someone wrote it. An envvar.Entry converts to it.
type Entry struct{ Name, Raw, Origin string }

// Setting holds what a [Row] tells of a variable. Its values are canonical.
type Setting struct {
	Category, Name, Type string
	Also                 []string // its other names
	Value, Default       string
	NoDefault            bool // Default is not worth telling
	Set                  bool
	From                 Entry  // the zero Entry for a value that was made in code
	Refused              *Entry // the text at fault, if there is one
}

// Origin says where the effective value came from.
func (s Setting) Origin() string {
	switch {
	case !s.Set || s.Refused != nil:
		return "default"
	case s.From.Name == "":
		return "code"
	}
	return s.From.Origin
}

// Row puts s into words.
func (s Setting) Row() Row {
	row := Row{Category: s.Category, Mark: ' ', Name: s.Name, Value: Value(s.Type, s.Value), From: s.Origin()}
	switch {
	case s.Refused != nil:
		row.Mark, row.Notes = '!', []string{fmt.Sprintf("refused %s=%q from %s", s.Refused.Name, s.Refused.Raw, s.Refused.Origin)}
	case s.Set:
		row.Mark = '*'
		if s.From.Name != s.Name && s.From.Name != "" {
			row.Notes = append(row.Notes, fmt.Sprintf("written %s=%q", s.From.Name, s.From.Raw))
		} else if s.From.Raw != s.Value && s.From.Name != "" {
			row.Notes = append(row.Notes, fmt.Sprintf("written %q", s.From.Raw))
		}
		if !s.NoDefault {
			row.Notes = append(row.Notes, "default "+Value(s.Type, s.Default))
		}
	}
	if len(s.Also) > 0 {
		row.Notes = append(row.Notes, "also read as "+strings.Join(s.Also, ", "))
	}
	return row
}
