package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// view is what one release makes of the variables that a process has for a setting.
type view struct {
	of release.Release
	release.Reading
	has   bool
	read  rules.Subject // the one that it reads; zero if there is none
	words string
}

func viewOf(r release.Release, setting string, given diff.Given) view {
	if given.Respelled {
		given.Vars = rocshmem.Respelled(given.Vars, r)
	}
	v := view{of: r}
	var entries []envvar.Entry
	for _, row := range slices.Backward(r.Setting(setting)) {
		if i := slices.IndexFunc(given.Vars, func(s rules.Subject) bool { return s.Name == row.Name }); i >= 0 {
			v.read, entries = given.Vars[i], append(entries, envvar.Entry{Name: row.Name, Raw: given.Vars[i].Text})
		}
	}
	v.Reading, v.has = r.Effective(setting, envvar.Entries(entries...))
	switch declared, _ := rocshmem.Declared(setting); {
	case !v.has:
		v.words = "has no such setting"
	case v.read.Unresolved:
		v.words = "reads " + v.read.Name
	case v.read.Name != "":
		v.words = rocshmem.Outcome(declared, v.Reading)
	case v.Value == release.Unknown:
		v.words = "has a default that is not established"
	case v.Value == "":
		v.words = "chooses by itself"
	default:
		v.words = "has the default " + rocshmem.Describe(declared, v.Value)
	}
	return v
}

// inferred returns the releases whose views are not confirmed.
func inferred(views ...view) (all release.Set) {
	for _, v := range views {
		if v.has && v.Row.Firmness(v.of) == release.Inferred || !v.has && v.of.Firmness() == release.Inferred {
			all = all.With(v.of)
		}
	}
	return all
}

// compare returns what changes in a setting for a process that starts at some place, and the finding for that.
// The change has no kind if nothing is known to change, and the finding no code if nothing does.
func (u *Upgrade) compare(setting string, given diff.Given, at value.Span) (Change, finding.Finding) {
	from, to := viewOf(u.From, setting, given), viewOf(u.To, setting, given)
	v := from.read
	if v.Name == "" || to.read.Unresolved {
		v = to.read
	}
	c, severity, headline := Change{Name: v.Name, Kind: OtherReading, From: from.words, To: to.words}, finding.Error, ""
	same := !v.Unresolved && from.has == to.has && from.Meaning == to.Meaning && from.Fatal == to.Fatal
	if same {
		severity = finding.Note
	}
	if v.Name != "" {
		at = v.ValueAt()
	}
	switch {
	case v.Name == "" && (same || !from.has || !to.has):
		return Change{}, finding.Finding{}
	case v.Name == "" && (from.Value == release.Unknown || to.Value == release.Unknown):
		c.Name, c.Kind, severity, headline = to.Row.Name, OtherDefault, finding.Note, " is not set, and its default may change"
	case v.Name == "":
		c.Name, c.Kind, severity, headline = to.Row.Name, OtherDefault, finding.Warning, " is not set, and its default changes"
	case to.read.Name == "":
		c.Kind, headline = NoLongerRead, " is no longer read"
		if to.has {
			c.To += ", since it reads " + to.Row.Name
		}
	case from.read.Name == "":
		c.Kind, headline = NewlyRead, " comes into effect"
	case from.Row.Quirk != to.Row.Quirk && (v.Unresolved || same):
		const usual = "uses it as it is"
		c.From, c.To, severity, headline = cmp.Or(from.Row.Quirk, usual), cmp.Or(to.Row.Quirk, usual), finding.Warning, " is used otherwise"
	case v.Unresolved && from.Row != to.Row:
		return Change{}, rules.Unchecked("not compared", v.Name, at, v.Name+" "+v.Reason()+", so its readings are not compared")
	case v.Unresolved, same:
		return Change{}, finding.Finding{}
	case from.read.Name != to.read.Name:
		headline = " gives way to " + to.read.Name
	default:
		headline = fmt.Sprintf("=%q is read otherwise", v.Text)
	}
	text := fmt.Sprintf("%s%s: %s %s, but %s %s", c.Name, headline, u.From.Title(), c.From, u.To.Title(), c.To)
	if unsure := inferred(from, to); unsure != 0 {
		text += ". For " + unsure.String() + " this is inferred"
		if severity == finding.Error {
			severity = finding.Warning
		}
	}
	f := diff.Mismatch(severity, finding.Kind(c.Kind), c.Name, at, text)
	f.Value = v.Text
	return c, f
}
