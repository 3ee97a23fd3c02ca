package output

import (
	"fmt"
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

func row(s rocshmem.Setting) layout.Row {
	switch {
	case s.Unresolved != "":
		return layout.Row{Category: s.Category, Mark: '?', Name: s.Name, Value: "unresolved", From: s.From.Origin, Notes: []string{s.Unresolved}}
	case s.Certain:
		return releaseRow(s)
	}
	noDefault := s.Default == "" && (s.Listed || s.Category == rocshmem.OwnCategory)
	r := plainRow(s.Setting, noDefault)
	if noDefault && (!s.Set || s.Err != nil) {
		r.Value = "(not set)"
	}
	switch cxx, library := s.CXX, s.Release.Title(); {
	case cxx.Row == nil && release.Readers(s.Name) != 0:
		r.Notes = append(r.Notes, "not read by "+library)
	case cxx.Row == nil, s.Category == rocshmem.OwnCategory && (!s.Set || cxx.Row.Parser.Takes == ""):
	case (s.Set || cxx.From.Name != "") && (cxx.Fatal || cxx.Meaning != cxx.Row.Means(s.Value)):
		r.Notes = append(r.Notes, library+" "+rocshmem.Outcome(s.Var, cxx.Reading))
	case !noDefault && cxx.Row.Default != s.Default:
		r.Notes = append(r.Notes, "the default of "+library+" is "+display(s.Var, cxx.Row.Default))
	}
	return r
}

func plainRow(s envvar.Setting, noDefault bool) layout.Row {
	shown := layout.Setting{
		Category: s.Category, Name: s.Name, Type: s.Type, Also: s.Also, Set: s.Set, From: layout.Entry(s.From),
		Value: s.Value, Default: s.Default, NoDefault: noDefault,
	}
	if s.Err != nil {
		shown.Refused = &layout.Entry{Name: s.Err.Name, Raw: s.Err.Raw, Origin: s.Err.Origin}
	}
	r := shown.Row()
	r.Value = display(s.Var, s.Value)
	return r
}

// releaseRow shows a setting as the job's release has it: with that release's value,
// default and names. Where the author meant something else, a note says so.
func releaseRow(s rocshmem.Setting) layout.Row {
	end, taken := s.CXX, s.CXX.From.Name != ""
	r := layout.Row{Category: s.Category, Name: s.Name, Value: "(not read)", From: "-"}
	if end.Row != nil {
		theirs := envvar.Setting{Var: s.Var, Value: end.Canonical(), Set: taken, From: end.From}
		theirs.Default, theirs.Also = end.Row.Default, nil
		meant, failed := taken && s.Set && s.Err == nil, end.Refused || end.Fatal
		if meant && !failed && end.Meaning == end.Row.Means(s.Value) {
			theirs.Value = s.Value
		}
		r = plainRow(theirs, theirs.Default == release.Unknown)
		if meant && s.Value != theirs.Value {
			r.Notes = append(r.Notes, "meant as "+display(s.Var, s.Value))
		}
		if failed || end.Meaning == release.Overflow {
			r.Notes = append(r.Notes, s.Release.Title()+" "+rocshmem.Outcome(s.Var, end.Reading))
		}
		if !taken && end.Row.Name != s.Name {
			r.Notes = append(r.Notes, "read as "+end.Row.Name)
		}
	}
	if s.Set && !taken {
		r.Mark, r.Notes = '*', append(r.Notes, fmt.Sprintf("%s=%q from %s has no effect", s.From.Name, s.From.Raw, s.From.Origin))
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
