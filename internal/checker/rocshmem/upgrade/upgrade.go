// Package upgrade says what changes for jobs between two releases of the C++ library.
package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Upgrade is what changes for some jobs between two releases.
type Upgrade struct {
	From, To release.Release
	Changes  []Change
	// Findings has one for each change, and the notes on what was not compared.
	Findings []finding.Finding

	files   int             // that were compared
	touched map[string]bool // those for which something changes
}

// Change is a setting that two releases do not treat alike.
type Change struct {
	Name string `json:"name"` // as it is written, or else as the later release calls it
	Kind Kind   `json:"kind"`
	// From and To say in words what each release does.
	From string `json:"before"`
	To   string `json:"after"`
	// Places are the lines that set the name, or the launches that get its default.
	Places []finding.Pos `json:"places"`
}

// Kind is that of a Change. It appears in JSON.
type Kind string

// The kinds.
const (
	NoLongerRead Kind = "no-longer-read"
	NewlyRead    Kind = "newly-read"
	OtherReading Kind = "read-differently"
	OtherDefault Kind = "default-changed"
)

// Compare compares the values and the defaults of some sources under two releases.
func Compare(sources []diff.Source, from, to release.Release) Upgrade {
	u := Upgrade{From: from, To: to, files: len(sources), touched: map[string]bool{}}
	for _, s := range sources {
		u.launches(s, u.aside(s))
		for _, g := range s.Gaps {
			u.Findings = append(u.Findings, rules.OfGap(g))
		}
	}
	for i, c := range u.Changes { // several jobs may read one file
		slices.SortFunc(c.Places, func(a, b finding.Pos) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
		u.Changes[i].Places = slices.Compact(c.Places)
	}
	u.Findings = finding.Tidy(u.Findings)
	return u
}

// add records what [Upgrade.compare] has found in a source.
func (u *Upgrade) add(s diff.Source, c Change, f finding.Finding) {
	if f.Code != "" {
		u.Findings = append(u.Findings, f)
	}
	if c.Kind == "" {
		return
	}
	i := slices.IndexFunc(u.Changes, func(o Change) bool {
		return o.Name == c.Name && o.Kind == c.Kind && o.From == c.From && o.To == c.To
	})
	if i < 0 {
		i, u.Changes = len(u.Changes), append(u.Changes, c)
	}
	u.Changes[i].Places, u.touched[s.Name] = append(u.Changes[i].Places, f.Pos), true
}

// launches compares what each launch gets. It tells of a default once, at the first major launch that gets it,
// or else at another. A launch is taken to have the values that stand aside, unless it has its own.
func (u *Upgrade) launches(s diff.Source, aside []rules.Subject) {
	told := map[string]bool{}
	for _, launch := range append(append(s.Major(), s.Main()), s.Launches...) {
		at := value.Span{File: s.Name, Line: 1} // what is said of a job stands in its own file
		if launch.At.File == s.Name {
			at.Line = max(launch.At.Line, 1)
		}
		isJob := launch.Role != fact.Helper || len(s.Launches) == 1
		if launch.IsOpen() && isJob && !told[""] {
			told[""], u.Findings = true, append(u.Findings, rules.Unchecked("open", "", at,
				"the job may get settings from what is not read, so the defaults may not apply to it"))
		}
		own := slices.DeleteFunc(rocshmem.Subjects(launch.Env), u.isPrintedDefault)
		given := diff.Given{Vars: append(own, aside...), Respelled: launch.Respelled != fact.AsWritten}
		for _, name := range release.Recorded() {
			if release.Current(name) != name {
				continue
			}
			if c, f := u.compare(name, given, at); c.Kind != OtherDefault || isJob && !told[name] {
				told[name] = told[name] || c.Kind == OtherDefault
				u.add(s, c, f)
			}
		}
	}
}

// isPrintedDefault reports whether a value is one of the defaults that a printout lists, which are the first release's.
func (u *Upgrade) isPrintedDefault(v rules.Subject) bool {
	row := u.From.Row(v.Name)
	return v.At.End == 0 && len(v.Pieces) == 1 && v.Pieces[0].Has(value.Default) && row != nil && row.IsDefault(v.Text)
}

// aside compares the values that were not followed to a launch. Each stands beside the last under each
// other name, which a release may read instead. It returns those, and the names that may be set.
func (u *Upgrade) aside(s diff.Source) []rules.Subject {
	var all []fact.Variable
	var last fact.Launch
	for _, a := range s.Assignments {
		followed := a.Path == fact.Straight || a.Path == fact.Indirect
		if release.IsRecorded(a.Name) && (a.Path == fact.Unseen || followed && len(s.Launches) == 0) {
			all = append(all, a.Variable)
			last.Set(a.Variable)
		}
	}
	others := rocshmem.Subjects(s.WithDoubts(last).Env)
	for _, v := range rocshmem.Subjects(all) {
		given := diff.Given{Vars: append([]rules.Subject{v}, others...)}
		if c, f := u.compare(release.Current(v.Name), given, v.At); c.Kind != OtherDefault {
			u.add(s, c, f)
		}
	}
	return others
}

// Summary is the closing line. It says "nothing" only if nothing was left unread.
func (u *Upgrade) Summary() string {
	text, open := "from "+u.From.Title()+" to "+u.To.Title()+": ", diff.CountUnresolved(u.Findings)
	changes, jobs := finding.Plural(len(u.Changes), "change"), "this job"
	if u.files > 1 {
		changes += fmt.Sprintf(" for %d of %d files", len(u.touched), u.files)
		jobs = fmt.Sprintf("these %d files", u.files)
	}
	switch {
	case u.files == 0:
		return text + "no file has a setting, so nothing was compared"
	case open > 0:
		return text + fmt.Sprintf("%s, %d unresolved", changes, open)
	case len(u.Changes) == 0 && min(u.From.Firmness(), u.To.Firmness()) == release.Inferred:
		return text + "nothing changes for " + jobs + ", as far as can be inferred"
	case len(u.Changes) == 0:
		return text + "nothing changes for " + jobs
	}
	return text + changes
}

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
