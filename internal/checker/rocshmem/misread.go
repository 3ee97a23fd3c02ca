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
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// MisreadByOlder is the kind of the note on a spelling that only an older release misreads.
const MisreadByOlder finding.Kind = "misread by an older release"

// misread finds a value that the C++ library takes for another than was meant. If no release is known, it
// also notes a spelling that only an older one misreads, where another spelling suits both.
func (e *expert) misread(s rules.Subject) finding.Finding {
	row, kind := e.rowFor(s.Name), finding.Kind("misread")
	if row == nil || row.Parser.Takes == "" || row.Parser.Presence && !e.reads(s.Name) {
		return rules.None
	}
	meant, err := canonical(s.Declared, s.Text, row)
	if row.Parser.Presence && s.Text == "" {
		meant, err = "0", nil
	}
	misreads := func(r *release.Row) bool { return r.Misreads(s.Text, meant) }
	curable := func(r *release.Row) bool { return !r.Misreads(meant, meant) }
	if err != nil || s.Respelled && curable(row) {
		return rules.None
	}
	wrong := where(release.Rows(s.Name), misreads)
	if !misreads(row) {
		older := where(wrong, curable)
		if len(older) == 0 || e.Release != release.None || e.Target == Go || meant == "" {
			return rules.None
		}
		row, kind = older[0], MisreadByOlder
	}
	f := rules.Misread(s, kind, "%v means %s, but %s %s", s, Describe(s.Declared, meant), e.reader(row), Outcome(s.Declared, row.Read(s.Text)))
	needsOldText := func(r *release.Row) bool {
		was, is := r.Read(s.Text), r.Read(meant)
		return is.Refused && !was.Refused || is.Fatal && !was.Fatal
	}
	switch {
	case meant == "":
		f.Advice = remove
	case row.Parser.Presence:
		f.Advice = e.removal(s.Name)
	case curable(row) && !slices.ContainsFunc(e.mayReadBy(s.Name), needsOldText):
		f.Advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: meant, Sure: true}
	}
	f = e.weighed(f, len(wrong) < len(release.Rows(s.Name)))
	if e.Target == Go || kind == MisreadByOlder {
		f.Severity = finding.Note
	}
	return f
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

// misreadUnit finds a unit after a number that is not known, as in ${N}G.
func (e *expert) misreadUnit(s rules.Subject) finding.Finding {
	text := s.Pieces.String()
	unit := text[strings.LastIndex(text, value.Hole)+1:]
	s.Text = "2" + unit
	example := e.misread(s)
	if example.Code == "" || strings.IndexAny(unit+"0", "0123456789") == 0 || !slices.Contains([]string{"size", "seconds", "microseconds"}, s.Declared.Type) {
		return rules.None
	}
	f := rules.Misread(s, "unit", "%s ends in the unit %s, which %s ignores; multiply the number instead",
		s.Name, quote.Word(unit), e.reader(e.rowFor(s.Name)))
	f.Severity, f.Value = example.Severity, unit
	return f
}

// Describe puts a canonical value into words: "8 GiB", "120 seconds", "true".
func Describe(v envvar.Var, value string) string {
	if n, err := strconv.ParseUint(value, 10, 64); err == nil && v.Type == "size" && layout.Size(n)[0] != '~' {
		return layout.Size(n)
	}
	return layout.Value(v.Type, value)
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
