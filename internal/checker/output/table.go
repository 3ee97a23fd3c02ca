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
	if s.Category == rules.OwnCategory && s.CXX.Row.Default == release.Unknown {
		if r.Notes = nil; !s.Set {
			r.Value = "(not set)"
		}
	}
	if note := otherwise(s); note != "" {
		beforeOtherNames := len(r.Notes) - min(len(s.Also), 1)
		r.Notes = slices.Insert(r.Notes, beforeOtherNames, note)
	}
	return r
}

// otherwise says how the release in hand differs from us on a setting, or returns "".
func otherwise(s rules.Setting) string {
	library := s.Release.Title()
	if s.Release == release.None {
		library = "C++"
	}
	if s.CXX == nil {
		if release.Readers(s.Name) != 0 {
			return "not read by " + library
		}
		return ""
	}
	unset := s.CXX.Row.Unset()
	switch {
	case s.Category == rules.OwnCategory && s.CXX.Row.Parser.Takes == "":
	case (s.Set || *s.CXX != unset) && (s.CXX.Fatal || s.CXX.Meaning != s.CXX.Row.Means(s.Value)):
		return library + " " + rules.Outcome(s.Var, *s.CXX)
	case unset.Value == release.Unknown:
		return "the default of " + library + " is not established"
	case unset.Value != s.Default:
		return "the default of " + library + " is " + display(s.Var, unset.Value)
	}
	return ""
}

// display writes a canonical value with its unit.
func display(v envvar.Var, value string) string {
	if v.Type == "seconds" && strings.HasPrefix(value, "-") {
		return value + " (no limit)"
	}
	return envvar.Setting{Var: v, Value: value}.Row().Value
}
