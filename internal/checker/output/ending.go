package output

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

// endingRow shows a setting as the job's release has it: with that release's value,
// default and names. Where the author meant something else, a note says so.
func endingRow(s rocshmem.Setting) layout.Row {
	r := layout.Row{Category: s.Category, Name: s.Name, Value: "(not read)", From: "-"}
	if s.Ending.Row != nil {
		r = readRow(s)
	}
	if s.Set && s.Ending.From.Name == "" {
		unused := fmt.Sprintf("%s=%q from %s has no effect", s.From.Name, s.From.Raw, s.From.Origin)
		r.Mark, r.Notes = '*', append([]string{unused}, r.Notes...)
	}
	if s.Err != nil {
		r.Mark = '!'
	}
	return r
}

// readRow is endingRow for a setting that the release has.
func readRow(s rocshmem.Setting) layout.Row {
	end, rows := *s.Ending, s.Release.Setting(s.Name)
	taken := end.From.Name != ""
	asMeant := s.Set && s.Err == nil && !end.Refused && !end.Fatal && end.Meaning == end.Row.Means(s.Value)

	theirs := envvar.Setting{Var: s.Var, Value: end.Canonical(), Set: taken, From: end.From}
	theirs.Default, theirs.Also = rows[0].Default, nil
	if asMeant {
		theirs.Value = s.Value
	}
	shown := plainSetting(theirs)
	shown.NoDefault = theirs.Default == release.Unknown
	r := shown.Row()
	switch {
	case theirs.Value != release.Unknown:
		r.Value = display(s.Var, theirs.Value)
	case !taken && s.Category == rocshmem.OwnCategory:
		r.Value = "(not set)"
	default:
		r.Value = "(not known)"
	}

	if taken && s.Set && s.Err == nil && s.Value != theirs.Value {
		r.Notes = append(r.Notes, "meant as "+display(s.Var, s.Value))
	}
	if end.Refused || end.Fatal || end.Meaning == release.Overflow {
		r.Notes = append(r.Notes, s.Release.Title()+" "+rocshmem.Outcome(s.Var, end.Reading))
	}
	if !taken && rows[0].Name != s.Name {
		r.Notes = append(r.Notes, "read as "+rows[0].Name)
	}
	return r
}
