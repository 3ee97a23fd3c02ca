package rocshmem

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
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
	readsRight := func(other *release.Row) bool { return !other.Misreads(s.Text, meant) }
	return one(e.weighed(f, slices.ContainsFunc(release.Rows(s.Name), readsRight)))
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

// Describe puts a canonical value into words: "8 GiB", "120 seconds", "true".
func Describe(v envvar.Var, value string) string {
	switch v.Type {
	case "bool":
		return strconv.FormatBool(value == "1")
	case "size":
		n, _ := strconv.ParseUint(value, 10, 64)
		text := envvar.Size(n).String()
		if strings.HasPrefix(text, "~") {
			return value + " bytes (" + text + ")"
		}
		return text
	case "seconds", "microseconds":
		if value == "1" {
			return "1 " + strings.TrimSuffix(v.Type, "s")
		}
		return value + " " + v.Type
	}
	return quote.Word(value)
}

// Outcome completes the sentence "The C++ library ...", or "ROCm N ...".
func Outcome(v envvar.Var, r release.Reading) string {
	switch {
	case r.Refused && r.Value == release.Unknown:
		return "prints an error and uses its default"
	case r.Value == release.Unknown:
		return "is left with a value that cannot be foreseen"
	case r.Refused:
		return "prints an error and uses " + Describe(v, r.Value)
	case r.Fatal:
		return "takes " + Describe(v, r.Value) + " and aborts"
	case r.Meaning == release.Overflow && v.Type == "seconds":
		return "overflows when it converts that to microseconds"
	case v.Type == "debug level":
		return "takes " + r.Value + " with the flags " + r.Meaning
	case v.Type == "enum" && r.Meaning == "":
		return "ignores it and chooses by itself"
	}
	return "takes " + Describe(v, r.Meaning)
}
