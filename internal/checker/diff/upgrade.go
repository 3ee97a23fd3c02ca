package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Upgrade is what changes for one job between two releases.
type Upgrade struct {
	From, To release.Release
	Changes  []Change
	// Findings has one for each change, and the notes on what was not compared.
	Findings []finding.Finding
}

// Change is a setting that two releases do not treat alike.
type Change struct {
	Name string     `json:"name"` // as it is written, or else as the later release calls it
	Kind ChangeKind `json:"kind"`
	// From and To say in words what each release does.
	From string `json:"before"`
	To   string `json:"after"`
}

// ChangeKind appears in JSON.
type ChangeKind string

// The kinds of change.
const (
	NoLongerRead ChangeKind = "no-longer-read"
	NewlyRead    ChangeKind = "newly-read"
	OtherReading ChangeKind = "read-differently"
	OtherDefault ChangeKind = "default-changed"
)

// NewUpgrade compares every launch of a source under two releases.
func NewUpgrade(in audit.Source, from, to release.Release) Upgrade {
	u := Upgrade{From: from, To: to}
	defaulted, lost := map[string]bool{}, in.Followed() != nil
	var aside []rules.Subject
	for _, a := range in.Assignments {
		if a.Path == fact.Unseen || a.Path == fact.Indirect {
			aside = append(aside, rocshmem.Subjects([]fact.Variable{a.Variable})...)
			defaulted[release.Current(a.Name)] = lost
		}
	}
	launches := in.Launches
	if len(launches) == 0 {
		launches = []fact.Launch{in.Main()}
	}
	for _, launch := range launches {
		launch.Env = slices.DeleteFunc(slices.Clone(in.WithDoubts(launch).Env), func(v fact.Variable) bool {
			row := from.Row(v.Name)
			t, resolved := v.Value.Resolved()
			printed := resolved && len(in.Files) == 0 && len(t) > 0 && t[0].Has(value.Default)
			return lost && !resolved || printed && row != nil && row.IsDefault(t.String())
		})
		if launch.Respelled != fact.AsWritten {
			launch = respelled(launch)
		}
		pos := finding.Pos{File: cmp.Or(launch.At.File, in.Name), Line: max(launch.At.Line, 1)}
		if launch.IsOpen() {
			u.Findings = append(u.Findings, unread("", pos, "the job may get settings from what is not read, so the defaults may not apply to it"))
		}
		env := rules.Environment{Vars: rocshmem.Subjects(launch.Env)}
		for _, setting := range release.Recorded() {
			if release.Current(setting) != setting || len(from.Setting(setting))+len(to.Setting(setting)) == 0 {
				continue
			}
			if !u.compareSet(setting, env) && !defaulted[setting] && (launch.Role != fact.Helper || len(launches) == 1) {
				defaulted[setting] = true
				u.compareDefaults(setting, pos)
			}
		}
	}
	u.compareAside(aside, lost)
	u.Findings = finding.Tidy(append(u.Findings, notes(in.Facts)...))
	return u
}

// compareAside compares the values that are not known to reach a launch. In a file
// whose launches cannot be worked out, they are all that there is.
func (u *Upgrade) compareAside(aside []rules.Subject, lost bool) {
	first, told := map[string]rules.Subject{}, map[string]bool{}
	for _, v := range slices.Backward(aside) {
		first[v.Name] = v
	}
	for _, f := range u.Findings {
		told[f.Name] = f.Code == finding.Mismatch && !slices.ContainsFunc(u.Changes, func(c Change) bool { return c.Name == f.Name && c.Kind == OtherDefault })
	}
	for _, v := range aside {
		if told[v.Name] || u.From.Row(v.Name) == nil && u.To.Row(v.Name) == nil {
			continue
		}
		env := rules.Environment{Vars: []rules.Subject{v}}
		for _, row := range slices.Concat(u.From.Setting(v.Name), u.To.Setting(v.Name)) {
			if other, ok := first[row.Name]; ok && row.Name != v.Name { // another name of the setting may stand beside it
				env.Vars = append(env.Vars, other)
			}
		}
		if lost {
			u.compareSet(release.Current(v.Name), env)
			continue
		}
		trial := Upgrade{From: u.From, To: u.To}
		trial.compareSet(release.Current(v.Name), env)
		for _, f := range trial.Findings {
			u.Findings = append(u.Findings, unread(f.Name, f.Pos, "if this value reaches a launch: %s", f.Message))
		}
	}
}

// respelled returns a launch as "rocshmem-env exec" passes it on.
func respelled(launch fact.Launch) fact.Launch {
	pairs := rocshmem.Pairs(launch, rocshmem.Options{})
	written := launch.Env
	launch.Env = slices.Clone(written)
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		if i := slices.IndexFunc(written, func(v fact.Variable) bool { return release.Current(v.Name) == release.Current(name) }); i >= 0 {
			launch.Set(fact.Variable{Name: name, At: written[i].At, Value: value.Of(value.Computed(text, written[i].At))})
		}
	}
	return launch
}

// view is what one release makes of the variables that a launch has for a setting.
type view struct {
	release.Release
	read    rules.Subject // the one that it reads; zero if there is none
	reading release.Reading
	has     bool
}

func newView(r release.Release, setting string, launch rules.Environment) view {
	v := view{Release: r}
	var entries []envvar.Entry
	for _, row := range slices.Backward(r.Setting(setting)) {
		if set, ok := launch.Get(row.Name); ok {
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

func (v view) inferred() bool {
	if v.has {
		return v.reading.Row.Firmness(v.Release) == release.Inferred
	}
	return v.Firmness() == release.Inferred
}

// compareSet reports whether the launch sets a name that either release reads.
func (u *Upgrade) compareSet(setting string, launch rules.Environment) bool {
	from, to := newView(u.From, setting, launch), newView(u.To, setting, launch)
	v := &from.read
	if from.read.Name == "" || to.read.Unresolved {
		v = &to.read
	}
	if v.Name == "" {
		return false
	}
	declared, _ := rocshmem.Declared(setting)
	change := Change{v.Name, OtherReading, from.words(declared), to.words(declared)}
	f := finding.Finding{Severity: finding.Error, Code: finding.Mismatch, Name: v.Name, Pos: finding.PosOf(v.ValueAt())}
	what, unresolved := fmt.Sprintf("%s=%q is read otherwise", v.Name, v.Text), from.read.Unresolved || to.read.Unresolved
	if from.read.Name != "" && to.read.Name != "" && from.read.Name != to.read.Name {
		what = fmt.Sprintf("%s is read in place of %s", to.read.Name, from.read.Name)
	}
	switch {
	case to.read.Name == "":
		if change.Kind, what = NoLongerRead, v.Name+" is no longer read"; to.has {
			change.To += ", since it reads " + to.reading.Row.Name
		}
	case from.read.Name == "":
		change.Kind, what = NewlyRead, v.Name+" comes into effect"
	case from.reading.Row.Quirk != to.reading.Row.Quirk && (unresolved || from.sameAs(to)):
		const usual = "uses it as it is"
		what, f.Severity = v.Name+" is used otherwise", finding.Warning
		change.From, change.To = cmp.Or(from.reading.Row.Quirk, usual), cmp.Or(to.reading.Row.Quirk, usual)
		u.add(change, f, what, from, to)
		return true
	case unresolved:
		if from.reading.Row != to.reading.Row {
			u.Findings = append(u.Findings, unread(v.Name, finding.PosOf(v.ValueAt()), "%s %s, so its readings are not compared", v.Name, v.Reason()))
		}
		return true
	case from.sameAs(to):
		return true
	}
	if !unresolved && from.sameAs(to) {
		f.Severity = finding.Note
	}
	u.add(change, f, what, from, to)
	return true
}

func (u *Upgrade) compareDefaults(setting string, pos finding.Pos) {
	from, to := newView(u.From, setting, rules.Environment{}), newView(u.To, setting, rules.Environment{})
	if !from.has || !to.has || from.sameAs(to) {
		return
	}
	declared, _ := rocshmem.Declared(setting)
	name := to.reading.Row.Name
	f, what := finding.Finding{Severity: finding.Warning, Code: finding.Mismatch, Name: name, Pos: pos}, name+" is not set, and its default changes"
	if from.reading.Value == release.Unknown || to.reading.Value == release.Unknown {
		f.Severity, what = finding.Note, name+" is not set, and its default may change"
	}
	u.add(Change{name, OtherDefault, from.words(declared), to.words(declared)}, f, what, from, to)
}

func (u *Upgrade) add(c Change, f finding.Finding, what string, from, to view) {
	f.Message = fmt.Sprintf("%s: %s %s, but %s %s", what, u.From.Title(), c.From, u.To.Title(), c.To)
	var inferred release.Set
	for _, v := range []view{from, to} {
		if v.inferred() {
			inferred = inferred.With(v.Release)
		}
	}
	if inferred != 0 {
		if f.Message += ". For " + inferred.String() + " this is inferred"; f.Severity == finding.Error {
			f.Severity = finding.Warning
		}
	}
	if u.Findings = append(u.Findings, f); !slices.Contains(u.Changes, c) {
		u.Changes = append(u.Changes, c)
	}
}

// Summary is the closing line. It says "nothing" only if nothing was left unread.
func (u Upgrade) Summary() string {
	open := 0
	for _, f := range u.Findings {
		if f.Code == finding.Unresolved {
			open++
		}
	}
	text := "from " + u.From.Title() + " to " + u.To.Title() + ": "
	switch {
	case open > 0:
		return text + fmt.Sprintf("%s, %d unresolved", finding.Plural(len(u.Changes), "change"), open)
	case len(u.Changes) == 0 && min(u.From.Firmness(), u.To.Firmness()) == release.Inferred:
		return text + "nothing changes for this job, as far as can be inferred"
	case len(u.Changes) == 0:
		return text + "nothing changes for this job"
	}
	return text + finding.Plural(len(u.Changes), "change")
}
