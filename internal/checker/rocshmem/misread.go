package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// MisreadByOlder is the kind of the note on a spelling that only an older release misreads.
const MisreadByOlder finding.Kind = "misread by an older release"

// misread finds a value that the C++ library takes for another than was meant.
func (e *expert) misread(s rules.Subject) []finding.Finding {
	row := e.rowFor(s.Name)
	if row == nil || row.Parser.Takes == "" || row.Parser.Presence && !e.reads(s.Name) {
		return nil
	}
	meant, err := canonical(s.Declared, s.Text, row)
	if row.Parser.Presence && s.Text == "" {
		meant, err = "0", nil
	}
	switch {
	case err != nil || s.Respelled && !row.Misreads(meant, meant):
		return nil
	case !row.Misreads(s.Text, meant):
		return e.misreadByOlder(s, meant)
	}
	f := e.misreading(s, "misread", meant, row)
	switch {
	case meant == "":
		f.Advice = remove
	case row.Parser.Presence:
		f.Advice = e.removal(s.Name)
	case row.Misreads(meant, meant):
		f.Advice = finding.Advice{}
	}
	if e.Target == Go {
		f.Severity = finding.Note
	}
	disputed := slices.ContainsFunc(release.Rows(s.Name), func(other *release.Row) bool { return !other.Misreads(s.Text, meant) })
	return one(e.weighed(f, disputed))
}

// weighed lowers a fault in a value that may not matter: its name is only another release's, or the releases dispute it.
func (e *expert) weighed(f finding.Finding, disputed bool) finding.Finding {
	if !isOurs(f.Name) && !e.reads(f.Name) {
		f.Severity = finding.Warning
	}
	if disputed || !isOurs(f.Name) && e.reads(f.Name) {
		return e.Doubted(f)
	}
	return f
}

// misreadByOlder notes, if no release is known, a spelling that the newest reads
// right and an older one does not, where another spelling suits both.
func (e *expert) misreadByOlder(s rules.Subject, meant string) []finding.Finding {
	if e.Release != release.None || e.Target == Go || meant == "" {
		return nil
	}
	for _, row := range release.Rows(s.Name) {
		if row.Misreads(s.Text, meant) && !row.Misreads(meant, meant) {
			f := e.misreading(s, MisreadByOlder, meant, row)
			f.Severity = finding.Note
			return one(f)
		}
	}
	return nil
}

// misreading advises to write s as it was meant, unless a release that the job may run takes only s.
func (e *expert) misreading(s rules.Subject, kind finding.Kind, meant string, row *release.Row) finding.Finding {
	f := s.Misread(kind, "%s=%q means %s, but %s %s",
		s.Name, s.Text, Describe(s.Declared, meant), e.reader(row), Outcome(s.Declared, row.Read(s.Text)))
	for _, other := range e.mayReadBy(s.Name) {
		if was, is := other.Read(s.Text), other.Read(meant); is.Refused && !was.Refused || is.Fatal && !was.Fatal {
			return f
		}
	}
	f.Advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: meant, Sure: true}
	return f
}

// misreadUnit finds a unit after a number that is not known, as in ${N}G.
func (e *expert) misreadUnit(s rules.Subject) []finding.Finding {
	text := s.Pieces.String()
	unit := text[strings.LastIndex(text, value.Hole)+1:]
	hasUnits := slices.Contains([]string{"size", "seconds", "microseconds"}, s.Declared.Type)
	if unit == "" || !hasUnits || strings.IndexAny(unit, "0123456789") == 0 {
		return nil
	}
	example := given(s.Name, "2"+unit)
	example.Respelled = s.Respelled
	found := e.misread(example)
	if found == nil {
		return nil
	}
	f := s.Misread("unit", "%s ends in the unit %s, which %s ignores; multiply the number instead",
		s.Name, quote.Word(unit), e.reader(e.rowFor(s.Name)))
	f.Severity, f.Value = found[0].Severity, unit
	return one(f)
}
