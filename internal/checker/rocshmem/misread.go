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

func misreading(severity finding.Severity, kind finding.Kind, advice finding.Advice) rules.Verdict {
	return rules.Verdict{Severity: severity, Code: finding.Misread, Kind: kind, Advice: advice}
}

// misread finds a value that the C++ library takes for another than was meant.
func (e *expert) misread(s rules.Subject) []finding.Finding {
	row := e.rowFor(s.Name)
	if row == nil || row.Parser.Takes == "" || row.Parser.Presence && !e.reads(s.Name) {
		return nil
	}
	meant, err := canonical(s.Declared, row, s.Text)
	if row.Parser.Presence && s.Text == "" {
		meant, err = "0", nil
	}
	if err != nil {
		return nil
	}
	if !row.Misreads(s.Text, meant) {
		return e.misreadElsewhere(s, meant)
	}
	advice := e.respelling(s, meant)
	switch hopeless := row.Misreads(meant, meant); {
	case s.Respelled && !hopeless:
		return nil
	case meant == "":
		advice = remove
	case row.Parser.Presence:
		advice = e.removal(s.Name)
	case hopeless:
		advice = finding.Advice{}
	}
	severity := e.severityFor(s.Name)
	if e.Target == Go {
		severity = finding.Note
	}
	f := s.AboutValue(misreading(severity, "misread", advice), "%s=%q means %s, but %s %s",
		s.Name, s.Text, Describe(s.Declared, meant), e.reader(row), Outcome(s.Declared, row.Read(s.Text)))
	disputed := slices.ContainsFunc(release.Rows(s.Name), func(other *release.Row) bool { return !other.Misreads(s.Text, meant) })
	if disputed || !isOurs(s.Name) && e.reads(s.Name) {
		f = e.Doubted(f)
	}
	return one(f)
}

// MisreadByOlder is the kind of the note on a spelling that only an older release misreads.
const MisreadByOlder finding.Kind = "misread by an older release"

// misreadElsewhere notes, if no release is known, a spelling that the newest reads
// right and an older one does not, where another spelling suits both.
func (e *expert) misreadElsewhere(s rules.Subject, meant string) []finding.Finding {
	if e.Release != release.None || e.Target == Go || s.Respelled || meant == "" {
		return nil
	}
	var misreaders release.Set
	var first release.Reading
	for _, row := range release.Rows(s.Name) {
		if !row.Misreads(s.Text, meant) || row.Misreads(meant, meant) {
			continue
		}
		if r := row.Read(s.Text); misreaders == 0 || r.Meaning == first.Meaning && r.Fatal == first.Fatal && r.Refused == first.Refused {
			misreaders, first = misreaders|row.In, r
		}
	}
	if misreaders == 0 {
		return nil
	}
	return one(s.AboutValue(misreading(finding.Note, MisreadByOlder, e.respelling(s, meant)), "%s=%q means %s, but %s %s",
		s.Name, s.Text, Describe(s.Declared, meant), libraryOf(misreaders), Outcome(s.Declared, first)))
}

// respelling is the advice to write s as it was meant. There is none if a release that the job may run takes only s.
func (e *expert) respelling(s rules.Subject, meant string) finding.Advice {
	for _, row := range e.mayReadBy(s.Name) {
		if was, is := row.Read(s.Text), row.Read(meant); is.Refused && !was.Refused || is.Fatal && !was.Fatal {
			return finding.Advice{}
		}
	}
	return finding.Advice{Action: finding.Set, Name: s.Name, Value: meant, Sure: true}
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
	f := s.AboutName(misreading(found[0].Severity, "unit", finding.Advice{}),
		"%s ends in the unit %s, which %s ignores; multiply the number instead", s.Name, quote.Word(unit), e.reader(e.rowFor(s.Name)))
	f.Value = unit
	return one(f)
}
