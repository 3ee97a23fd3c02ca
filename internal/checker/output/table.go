package output

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

// Table lists settings by category in 80 columns. Only a single word that is
// wider than that, such as a long path, runs over.
func (s Style) Table(settings []rocshmem.Setting) string {
	rows := make([]layout.Row, len(settings))
	for i, setting := range settings {
		rows[i] = row(setting)
	}
	return layout.Table(rows, s.Colour)
}

// row adds what only the checker knows: that a value is unresolved, or that the
// C++ library reads it otherwise.
func row(s rocshmem.Setting) layout.Row {
	if s.Unresolved != "" {
		shown := plainSetting(envvar.Setting{Var: s.Var, Set: true})
		shown.NoDefault = s.Listed && s.Default == ""
		r := shown.Row()
		r.Mark, r.Value, r.From, r.Notes = '?', "unresolved", s.From.Origin, append([]string{s.Unresolved}, r.Notes...)
		return r
	}
	if s.Listed && s.Default == "" {
		return rowWithoutDefault(s.Setting)
	}
	if s.Ending != nil {
		return endingRow(s)
	}
	r := plainRow(s.Setting)
	r.Value = display(s.Var, s.Value)
	if s.Category == rocshmem.OwnCategory && s.CXX.Row.Default == release.Unknown {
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

func plainRow(s envvar.Setting) layout.Row { return plainSetting(s).Row() }

func plainSetting(s envvar.Setting) layout.Setting {
	shown := layout.Setting{
		Category: s.Category, Name: s.Name, Type: s.Type, Also: s.Also,
		Value: s.Value, Default: s.Default, Set: s.Set, From: layout.Entry(s.From),
	}
	if s.Err != nil {
		shown.Refused = &layout.Entry{Name: s.Err.Name, Raw: s.Err.Raw, Origin: s.Err.Origin}
	}
	return shown
}

// otherwise says how the release in hand differs from us on a setting, or returns "".
func otherwise(s rocshmem.Setting) string {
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
	case s.Category == rocshmem.OwnCategory && s.CXX.Row.Parser.Takes == "":
	case (s.Set || *s.CXX != unset) && (s.CXX.Fatal || s.CXX.Meaning != s.CXX.Row.Means(s.Value)):
		return library + " " + rocshmem.Outcome(s.Var, *s.CXX)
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
	return layout.Value(v.Type, value)
}
