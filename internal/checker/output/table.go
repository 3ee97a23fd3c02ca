package output

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Table lists settings by category in 80 columns. Only a single word that is
// wider than that, such as a long path, runs over.
func (s Style) Table(settings []rules.Setting) string {
	rows := make([]envvar.Row, len(settings))
	for i, setting := range settings {
		rows[i] = row(setting)
	}
	return envvar.Table(rows, s.Colour)
}

// row adds what only the checker knows: that a value is unresolved, or that the
// C++ library reads it otherwise.
func row(s rules.Setting) envvar.Row {
	if s.Unresolved != "" {
		r := envvar.Setting{Var: s.Var, Set: true}.Row()
		r.Mark, r.Value, r.From, r.Notes = '?', "unresolved", s.From.Origin, append([]string{s.Unresolved}, r.Notes...)
		return r
	}
	r := s.Setting.Row()
	r.Value = display(s.Var, s.Value)
	if s.Set && s.CXX != nil && (s.CXX.Fatal || s.CXX.Meaning != release.Read(s.Var, s.Value).Meaning) {
		beforeOtherNames := len(r.Notes) - min(len(s.Also), 1)
		r.Notes = slices.Insert(r.Notes, beforeOtherNames, "C++ "+rules.Outcome(s.Var, *s.CXX))
	}
	return r
}

// display writes a canonical value with its unit.
func display(v envvar.Var, value string) string {
	if v.Type == "seconds" && strings.HasPrefix(value, "-") {
		return value + " (no limit)"
	}
	return envvar.Setting{Var: v, Value: value}.Row().Value
}
