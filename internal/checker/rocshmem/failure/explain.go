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
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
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
func Explain(file string, f *fact.Facts, c release.Choice) (found []finding.Finding) {
	g := log{f, c}
	// A bare "connect timeout" is the library's only beside another sign of it, or of the abort that must follow.
	sure := len(f.Assignments) > 0 || slices.ContainsFunc(f.Messages, func(m fact.Message) bool {
		return m.Own || rowOf(m).Level == release.LevelAbort
	})
	causes := g.causes()
	for _, m := range f.Messages {
		switch level := rowOf(m).Level; {
		case !level.IsLibrary():
		case !sure:
			doubt := g.finding(m, finding.Note)
			doubt.Code, doubt.Name = finding.Unresolved, ""
			doubt.Condition = "nothing shows that rocSHMEM's C++ library printed this line. If it did"
			found = append(found, doubt)
		case slices.Contains(causes, m.At):
			found = append(found, g.finding(m, finding.Error))
		case level == release.LevelProbe && len(causes) == 0:
			found = append(found, g.finding(m, finding.Note))
		case !slices.Contains(fatal, level) || g.isDone(rowOf(m).Override, m):
			found = append(found, g.finding(m, finding.Warning))
		}
	}
	if len(found) == 0 {
		return []finding.Finding{g.nothingKnown(file)}
	}
	return found
}

// causes returns the places of the fatal messages that are no echoes. Ranks may fail for several
// reasons at once, so those are all that have a cause of their own, and else the first of the rest.
func (g log) causes() (causes []value.Span) {
	for _, level := range fatal {
		for _, m := range g.Messages {
			isFirst := len(causes) == 0 || level == release.LevelOther && m.At.Line < causes[0].Line
			if rowOf(m).Level == level && !g.isDone(rowOf(m).Override, m) && (isFirst || level == release.LevelError) {
				causes = append(causes, m.At)
			}
		}
	}
	return causes
}

func (g log) finding(m fact.Message, severity finding.Severity) finding.Finding {
	row, cures := rowOf(m), g.cures(m)
	text := strings.ReplaceAll(row.Cause, "{name}", cmp.Or(m.Name, "a setting"))
	if m.Ranks.Noun != "" {
		text = "on " + m.Ranks.String() + ", " + text
	}
	var shown []string
	for _, name := range settingName().FindAllString(strings.Join(row.Cures, " "), -1) {
		if s := g.setting(name, m); !s.Unresolved && !slices.Contains(shown, describe(s)) {
			shown = append(shown, describe(s))
		}
	}
	f := rules.Unchecked(finding.Kind(cmp.Or(row.Parts...)), cmp.Or(m.Name, settingName().FindString(cures[0])), m.At, text)
	f.Severity, f.Code, f.Fix = severity, finding.Failure, strings.Join(cures, "; or ")
	if len(shown) > 0 {
		return f.With("In this log " + strings.Join(shown, ", and "))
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

// nothingKnown points at a bad address, or else at the first sign that the job ended badly, if there is one.
func (g log) nothingKnown(file string) finding.Finding {
	const none = "none of the messages of failure that we know from rocSHMEM's C++ library"
	f := rules.Unchecked("no message", "", value.Span{File: file, Line: 1},
		"this log has "+none+", which does not show that the job went well")
	for i, m := range g.Messages {
		if i == 0 || rowOf(m).Level == release.LevelFault {
			f = rules.Unchecked("no message", "", m.At, rowOf(m).Cause+", but the log has "+none)
		}
		if rowOf(m).Level == release.LevelFault && len(g.Assignments) > 0 { // else it may not use the library at all
			f.Fix = strings.Join(g.cures(m), "; ")
		}
	}
	if i := slices.IndexFunc(g.Gaps, func(gap fact.Gap) bool { return gap.Kind == fact.NoPrintout }); i >= 0 {
		f = f.With("It " + g.Gaps[i].Why.Subject)
	}
	return f
}

// cures returns those of a message that the job's release has, in its names, but for those that the log shows to be done.
func (g log) cures(m fact.Message) (cures []string) {
	releases := g.releases(m).List()
	for _, cure := range rowOf(m).Cures {
		suited := slices.Clone(releases)
		worded := settingName().ReplaceAllStringFunc(cure, func(name string) string {
			if rows := releases[len(releases)-1].Setting(name); len(rows) > 0 {
				name = rows[0].Name
			}
			suited = slices.DeleteFunc(suited, func(r release.Release) bool { return r.Row(name) == nil })
			return name
		})
		switch {
		case len(suited) == 0 || g.isDone(cure, m):
		case suited[0] != releases[0]:
			cures = append(cures, worded+" (from "+suited[0].Title()+")")
		default:
			cures = append(cures, worded)
		}
	}
	if len(cures) == 0 { // the rank that failed may have had other settings, or another release
		return rowOf(m).Cures
	}
	return cures
}

// releases returns those that the job may have run. A line's own form tells more than a hint does.
func (g log) releases(m fact.Message) release.Set {
	possible := rowOf(m).In &^ release.Tagging()
	if m.Tagged {
		possible = rowOf(m).In & release.Tagging()
	}
	if possible == 0 || !rowOf(m).Level.IsLibrary() {
		possible = rowOf(m).In
	}
	if g.Release != release.None && (g.Certain() || g.Release.IsFork() || possible.Has(g.Release)) {
		return release.Set(0).With(g.Release)
	}
	return possible
}

var setsOne = lazy.Regexp(`^set (ROCSHMEM_\w+)=(\w+)(?:$|,| in)`)

// isDone reports whether a cure is to set one value, which the log shows.
func (g log) isDone(cure string, m fact.Message) bool {
	set := setsOne().FindStringSubmatch(cure)
	return set != nil && strings.EqualFold(g.setting(set[1], m).Text, set[2])
}

// setting returns the value that the job had, if the log shows just one: in its printouts or
// environments, or else on the last line before the message that sets it. Otherwise it is unresolved.
func (g log) setting(name string, m fact.Message) rules.Subject {
	var last fact.Variable
	for i, a := range g.Assignments {
		ids := g.Table.Columns[a.Name]
		inAllRows := ids != nil && int(ids[0]) == i+1 && slices.Min(ids) == slices.Max(ids)
		stated := g.Table.Lines == nil && a.Path != fact.Doubtful && a.At.Line < m.At.Line
		if (inAllRows || stated) && release.Current(a.Name) == release.Current(name) {
			last = a.Variable
		}
	}
	return rocshmem.Subjects([]fact.Variable{last})[0]
}
