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
	release.Reading
	has    bool
	read   rules.Subject // the one that it reads; zero if there is none
	words  string
	unsure release.Set // has the release, if this is only inferred
}

func viewOf(r release.Release, setting string, given diff.Given) view {
	if given.Respelled {
		given.Vars = rocshmem.Respelled(given.Vars, r)
	}
	v := view{}
	var entries []envvar.Entry
	for _, row := range slices.Backward(r.Setting(setting)) {
		if i := slices.IndexFunc(given.Vars, func(s rules.Subject) bool { return s.Name == row.Name }); i >= 0 {
			v.read, entries = given.Vars[i], append(entries, envvar.Entry{Name: row.Name, Raw: given.Vars[i].Text})
		}
	}
	v.Reading, v.has = r.Effective(setting, envvar.Entries(entries...))
	if v.has && v.Row.Firmness(r) == release.Inferred || !v.has && r.Firmness() == release.Inferred {
		v.unsure = v.unsure.With(r)
	}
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
	case v.Name == "":
		c.Name, c.Kind = to.Row.Name, OtherDefault
		severity, headline = finding.Warning, " is not set, and its default changes"
		if from.Value == release.Unknown || to.Value == release.Unknown {
			severity, headline = finding.Note, " is not set, and its default may change"
		}
	case v.Value.Reason().Cause == value.NotFollowed && from.Row != to.Row: // it may be no setting at all
		return Change{}, diff.NotCompared(v)
	case to.read.Name == "":
		c.Kind, headline = NoLongerRead, " is no longer read"
		if to.has {
			c.To += ", since it reads " + to.Row.Name
		}
	case from.read.Name == "":
		c.Kind, headline = NewlyRead, " comes into effect"
	case from.Row.Quirk != to.Row.Quirk && (v.Unresolved || same):
		c.From, c.To = cmp.Or(from.Row.Quirk, "uses it as it is"), cmp.Or(to.Row.Quirk, "uses it as it is")
		severity, headline = finding.Warning, " is used otherwise"
	case v.Unresolved && from.Row != to.Row:
		return Change{}, diff.NotCompared(v)
	case v.Unresolved, same:
		return Change{}, finding.Finding{}
	case from.read.Name != to.read.Name:
		headline = " gives way to " + to.read.Name
	default:
		headline = fmt.Sprintf("=%q is read otherwise", v.Text)
	}
	text := fmt.Sprintf("%s%s: %s %s, but %s %s", c.Name, headline, u.From.Title(), c.From, u.To.Title(), c.To)
	if unsure := from.unsure | to.unsure; unsure != 0 {
		text += ". For " + unsure.String() + " this is inferred"
		if severity == finding.Error {
			severity = finding.Warning
		}
	}
	f := diff.Mismatch(severity, finding.Kind(c.Kind), c.Name, at, text)
	f.Value = v.Text
	return c, f
}
