package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// difference is what the two releases make of one setting. Its Kind is empty if nothing is known to change.
type difference struct {
	Change
	isSet    bool // under a name that either reads
	text     string
	at       value.Span
	severity finding.Severity
	headline string
	inferred release.Set
	// unresolved is the variable that keeps two different readings from being compared, if there is one.
	unresolved rules.Subject
}

// view is what one release makes of the variables that a launch has for a setting.
type view struct {
	release.Release
	read    rules.Subject // the one that it reads; zero if there is none
	reading release.Reading
	has     bool
}

func newView(r release.Release, setting string, env rules.Environment) view {
	v := view{Release: r}
	var entries []envvar.Entry
	for _, row := range slices.Backward(r.Setting(setting)) {
		if set, ok := env.Get(row.Name); ok {
			v.read, entries = set, append(entries, envvar.Entry{Name: set.Name, Raw: set.Text})
		}
	}
	v.reading, v.has = r.Effective(setting, envvar.Entries(entries...))
	return v
}

func (v view) words(declared envvar.Var) string {
	switch {
	case !v.has:
		return "has no such setting"
	case v.read.Unresolved:
		return "reads " + v.read.Name
	case v.read.Name != "":
		return rocshmem.Outcome(declared, v.reading)
	case v.reading.Value == release.Unknown:
		return "has a default that is not established"
	case v.reading.Value == "":
		return "chooses by itself"
	}
	return "has the default " + rocshmem.Describe(declared, v.reading.Value)
}

func (v view) sameAs(other view) bool {
	return v.has == other.has && v.reading.Meaning == other.reading.Meaning && v.reading.Fatal == other.reading.Fatal
}

// inferred returns the releases whose views are not confirmed.
func inferred(views ...view) (all release.Set) {
	for _, v := range views {
		firmness := v.Firmness()
		if v.has {
			firmness = v.reading.Row.Firmness(v.Release)
		}
		if firmness == release.Inferred {
			all = all.With(v.Release)
		}
	}
	return all
}

// compareSet compares the readings of the variables that a process has for a setting.
func (u *Upgrade) compareSet(setting string, env rules.Environment) difference {
	from, to := newView(u.From, setting, env), newView(u.To, setting, env)
	v := from.read
	if from.read.Name == "" || to.read.Unresolved {
		v = to.read
	}
	if v.Name == "" {
		return difference{}
	}
	declared, _ := rocshmem.Declared(setting)
	d := difference{
		Change: Change{Name: v.Name, From: from.words(declared), To: to.words(declared)},
		isSet:  true, text: v.Text, at: v.ValueAt(), severity: finding.Error, inferred: inferred(from, to),
	}
	same := !v.Unresolved && from.sameAs(to)
	if same {
		d.severity = finding.Note
	}
	switch {
	case to.read.Name == "":
		d.Kind, d.headline = NoLongerRead, v.Name+" is no longer read"
		if to.has {
			d.To += ", since it reads " + to.reading.Row.Name
		}
	case from.read.Name == "":
		d.Kind, d.headline = NewlyRead, v.Name+" comes into effect"
	case from.reading.Row.Quirk != to.reading.Row.Quirk && (v.Unresolved || same):
		const usual = "uses it as it is"
		d.Kind, d.headline, d.severity = OtherReading, v.Name+" is used otherwise", finding.Warning
		d.From, d.To = cmp.Or(from.reading.Row.Quirk, usual), cmp.Or(to.reading.Row.Quirk, usual)
	case v.Unresolved && from.reading.Row != to.reading.Row:
		d.unresolved = v
	case v.Unresolved, same:
	case from.read.Name != to.read.Name:
		d.Kind, d.headline = OtherReading, to.read.Name+" is read in place of "+from.read.Name
	default:
		d.Kind, d.headline = OtherReading, fmt.Sprintf("%s=%q is read otherwise", v.Name, v.Text)
	}
	return d
}

// compareDefaults compares what a launch at some place gets for a setting that it lacks.
func (u *Upgrade) compareDefaults(setting string, at value.Span) difference {
	from, to := newView(u.From, setting, rules.Environment{}), newView(u.To, setting, rules.Environment{})
	if !from.has || !to.has || from.sameAs(to) {
		return difference{}
	}
	declared, _ := rocshmem.Declared(setting)
	name := to.reading.Row.Name
	d := difference{
		Change: Change{Name: name, Kind: OtherDefault, From: from.words(declared), To: to.words(declared)},
		at:     at, severity: finding.Warning, headline: name + " is not set, and its default changes", inferred: inferred(from, to),
	}
	if from.reading.Value == release.Unknown || to.reading.Value == release.Unknown {
		d.severity, d.headline = finding.Note, name+" is not set, and its default may change"
	}
	return d
}
