package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

// Table lists settings by category in 80 columns. Only a wider word, such as a long path, runs over.
func (s Style) Table(settings []rocshmem.Setting) string {
	var rows []layout.Row
	for _, setting := range settings {
		rows = append(rows, row(setting))
	}
	return layout.Table(rows, s.Colour)
}

func row(s rocshmem.Setting) (r layout.Row) {
	noDefault := s.Listed && s.Default == "" || s.Category == rocshmem.OwnCategory && s.CXX.Row.Default == release.Unknown
	if noDefault {
		s.Default = release.Unknown
	}
	switch {
	case s.Unresolved != "":
		r = plainRow(envvar.Setting{Var: s.Var, Set: true})
		r.Mark, r.Value, r.From, r.Notes = '?', "unresolved", s.From.Origin, slices.Insert(r.Notes, 0, s.Unresolved)
	case s.Ending != nil:
		r = releaseRow(s)
	default:
		r = plainRow(s.Setting)
		if note := otherwise(s); note != "" {
			beforeOtherNames := len(r.Notes) - min(len(s.Also), 1)
			r.Notes = slices.Insert(r.Notes, beforeOtherNames, note)
		}
	}
	if noDefault && !s.Set {
		r.Value = "(not set)"
	} else if noDefault && s.Listed && s.Err != nil {
		r.Value = "(refused)"
	}
	return r
}

// plainRow takes [release.Unknown] for a value or a default that is not known.
func plainRow(s envvar.Setting) layout.Row {
	shown := layout.Setting{
		Category: s.Category, Name: s.Name, Type: s.Type, Also: s.Also, Set: s.Set, From: layout.Entry(s.From),
		Value: s.Value, Default: s.Default, NoDefault: s.Default == release.Unknown,
	}
	if s.Err != nil {
		shown.Refused = &layout.Entry{Name: s.Err.Name, Raw: s.Err.Raw, Origin: s.Err.Origin}
	}
	r := shown.Row()
	r.Value = display(s.Var, s.Value)
	return r
}

// otherwise says how the release in hand differs from us on a setting, or returns "".
func otherwise(s rocshmem.Setting) string {
	library := s.Release.Title()
	if s.Release == release.None {
		library = "C++"
	}
	switch cxx := s.CXX; {
	case cxx == nil && release.Readers(s.Name) != 0:
		return "not read by " + library
	case cxx == nil, s.Category == rocshmem.OwnCategory && cxx.Row.Parser.Takes == "":
	case (s.Set || *cxx != cxx.Row.Unset()) && (cxx.Fatal || cxx.Meaning != cxx.Row.Means(s.Value)):
		return library + " " + rocshmem.Outcome(s.Var, *cxx)
	case cxx.Row.Unset().Value != s.Default:
		return "the default of " + library + " is " + display(s.Var, cxx.Row.Unset().Value)
	}
	return ""
}

// releaseRow shows a setting as the job's release has it: with that release's value,
// default and names. Where the author meant something else, a note says so.
func releaseRow(s rocshmem.Setting) layout.Row {
	end, taken := s.Ending, s.Ending.From.Name != ""
	r := layout.Row{Category: s.Category, Name: s.Name, Value: "(not read)", From: "-"}
	if end.Row != nil {
		first := s.Release.Setting(s.Name)[0]
		theirs := envvar.Setting{Var: s.Var, Value: end.Canonical(), Set: taken, From: end.From}
		theirs.Default, theirs.Also = first.Default, nil
		meant, failed := s.Set && s.Err == nil, end.Refused || end.Fatal
		if meant && !failed && end.Meaning == end.Row.Means(s.Value) {
			theirs.Value = s.Value
		}
		r = plainRow(theirs)
		if taken && meant && s.Value != theirs.Value {
			r.Notes = append(r.Notes, "meant as "+display(s.Var, s.Value))
		}
		if failed || end.Meaning == release.Overflow {
			r.Notes = append(r.Notes, s.Release.Title()+" "+rocshmem.Outcome(s.Var, end.Reading))
		}
		if !taken && first.Name != s.Name {
			r.Notes = append(r.Notes, "read as "+first.Name)
		}
	}
	if s.Set && !taken {
		unused := fmt.Sprintf("%s=%q from %s has no effect", s.From.Name, s.From.Raw, s.From.Origin)
		r.Mark, r.Notes = '*', slices.Insert(r.Notes, 0, unused)
	}
	if s.Err != nil {
		r.Mark = '!'
	}
	return r
}

// display writes a canonical value with its unit.
func display(v envvar.Var, value string) string {
	switch {
	case value == release.Unknown:
		return "(not known)"
	case v.Type == "seconds" && strings.HasPrefix(value, "-"):
		return value + " (no limit)"
	}
	return layout.Value(v.Type, value)
}
