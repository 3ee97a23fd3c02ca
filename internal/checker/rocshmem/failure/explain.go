package failure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// fatal has the levels that end a process. A message is taken for an echo if the log has one of an earlier level.
var fatal = []release.Level{release.LevelError, release.LevelOther, release.LevelTimeout, release.LevelEcho}

// log is the facts of one, and the release that its job is judged by.
type log struct {
	*fact.Facts
	release.Choice
}

func rowOf(m fact.Message) *release.Message { return &release.Messages()[m.Row] }

// Explain returns the findings for the messages of a log. There is always one, so that
// a log never passes for that of a sound job.
func Explain(file string, f *fact.Facts, c release.Choice) []finding.Finding {
	g := log{f, c}
	var found []finding.Finding
	causes := g.causes()
	for _, m := range f.Messages {
		switch level := rowOf(m).Level; {
		case !level.IsLibrary():
		case !g.isLibrarys(m):
			if len(causes) == 0 {
				found = append(found, doubted(g.finding(m, finding.Note)))
			}
		case slices.Contains(causes, m.At):
			found = append(found, g.finding(m, finding.Error))
		case level == release.LevelProbe && len(causes) == 0:
			found = append(found, g.finding(m, finding.Note))
		case !g.isFatal(m):
			found = append(found, g.finding(m, finding.Warning))
		}
	}
	if len(found) == 0 {
		return []finding.Finding{g.nothingKnown(file)}
	}
	return found
}

// isLibrarys takes a bare "connect timeout" for the library's only beside another sign of it, or of the abort that must follow.
func (g log) isLibrarys(m fact.Message) bool {
	return m.Own || len(g.Assignments) > 0 || slices.ContainsFunc(g.Messages, func(other fact.Message) bool {
		return other.Own || rowOf(other).Level == release.LevelAbort
	})
}

func (g log) isFatal(m fact.Message) bool {
	return slices.Contains(fatal, rowOf(m).Level) && g.isLibrarys(m) && !g.isDone(rowOf(m).Override, m)
}

// causes returns the places of the fatal messages that are no echoes. Ranks may fail for several
// reasons at once, so those are all that have a cause of their own, and else the first of the rest.
func (g log) causes() []value.Span {
	var causes []value.Span
	for _, level := range fatal {
		for _, m := range g.Messages {
			isFirst := len(causes) == 0 || level == release.LevelOther && m.At.Line < causes[0].Line
			if rowOf(m).Level == level && g.isFatal(m) && (isFirst || level == release.LevelError) {
				causes = append(causes, m.At)
			}
		}
	}
	return causes
}

func (g log) finding(m fact.Message, severity finding.Severity) finding.Finding {
	cures := g.cures(m)
	f := finding.Finding{
		Severity: severity, Code: finding.Failure, Kind: finding.Kind(rowOf(m).Cause), Pos: finding.PosOf(m.At), At: m.At,
		Name:    cmp.Or(m.Name, settingName().FindString(cures[0])),
		Message: strings.ReplaceAll(rowOf(m).Cause, "{name}", cmp.Or(m.Name, "a setting")),
		Fix:     strings.Join(cures, "; or "),
	}
	if m.Ranks.Noun != "" {
		f.Message = "on " + m.Ranks.String() + ", " + f.Message
	}
	var shown []string
	for _, name := range settingName().FindAllString(strings.Join(rowOf(m).Cures, " "), -1) {
		if s, known := g.setting(name, m); known && !slices.Contains(shown, describe(s)) {
			shown = append(shown, describe(s))
		}
	}
	if len(shown) > 0 {
		f.Message += ". In this log " + strings.Join(shown, ", and ")
	}
	return f
}

func describe(s rules.Subject) string {
	text, err := s.Declared.Canonical(s.Text)
	if row := release.None.Row(s.Name); err != nil || row != nil && row.Misreads(s.Text, text) {
		return s.Name + " has a value that the library may not read as it was meant"
	}
	return s.Name + " is " + rocshmem.Describe(s.Declared, text)
}

func doubted(f finding.Finding) finding.Finding {
	f.Code, f.Name = finding.Unresolved, ""
	f.Message = "nothing shows that rocSHMEM's C++ library printed this line. If it did: " + f.Message
	return f
}

// nothingKnown points at the first sign that the job ended badly, if there is one.
func (g log) nothingKnown(file string) finding.Finding {
	text := "none of the messages of failure that we know from rocSHMEM's C++ library"
	f := rules.Unchecked("no message", "", value.Span{File: file, Line: 1}, "this log has "+text+", which does not show that the job went well")
	if len(g.Messages) > 0 {
		m := g.Messages[max(slices.IndexFunc(g.Messages, func(m fact.Message) bool { return rowOf(m).Level == release.LevelFault }), 0)]
		f.Pos, f.At, f.Message = finding.PosOf(m.At), m.At, rowOf(m).Cause+", but the log has "+text
		if len(g.Assignments) > 0 { // else the job may not use the library at all
			f.Fix = strings.Join(g.cures(m), "; ")
		}
	}
	if i := slices.IndexFunc(g.Gaps, func(gap fact.Gap) bool { return gap.Kind == fact.NoPrintout }); i >= 0 {
		f.Message += ". It " + g.Gaps[i].Why.Subject
	}
	return f
}
