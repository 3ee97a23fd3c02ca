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

	files int // that were compared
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
	u := Upgrade{From: from, To: to, files: len(sources)}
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

// launches compares what each launch gets. It tells of a default once, at the first major launch that gets it,
// or else at another. A launch is taken to have the values that stand aside, unless it has its own.
func (u *Upgrade) launches(s diff.Source, aside rules.Vars) {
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
		given := diff.Given{Vars: slices.Concat(aside, own), Respelled: launch.Respelled}
		for _, name := range release.Recorded() {
			if release.Current(name) != name {
				continue
			}
			from, to := viewOf(u.From, name, given), viewOf(u.To, name, given)
			if !u.compareValue(from, to) && isJob && !told[name] {
				told[name] = true
				u.compareDefault(from, to, at)
			}
		}
	}
}

// isPrintedDefault reports whether a value is one of the defaults that a printout lists, which are the first release's.
func (u *Upgrade) isPrintedDefault(v rules.Subject) bool {
	row := u.From.Row(v.Name)
	return v.At.End == 0 && len(v.Pieces) == 1 && v.Pieces[0].Has(value.Default) && row != nil && row.IsDefault(v.Text)
}

// aside compares each value that was not followed to a launch, together with the last value of every other
// name, since a release may read one of those instead. It returns those, and the names that may be set.
func (u *Upgrade) aside(s diff.Source) rules.Vars {
	var all []fact.Variable
	var last fact.Launch
	for _, a := range s.Assignments {
		followed := a.Path == fact.Straight || a.Path == fact.Indirect
		if release.IsRecorded(a.Name) && (a.Path == fact.Unseen || followed && len(s.Launches) == 0) {
			all = append(all, a.Variable)
			last.Set(a.Variable)
		}
	}
	others := slices.Clip(rocshmem.Subjects(s.WithDoubts(last).Env))
	for _, v := range rocshmem.Subjects(all) {
		given := diff.Given{Vars: append(others, v)}
		u.compareValue(viewOf(u.From, v.Name, given), viewOf(u.To, v.Name, given))
	}
	return others
}

// Summary is the closing line. It says "nothing" only if nothing was left unread.
func (u *Upgrade) Summary() string {
	text := finding.Plural(len(u.Changes), "change")
	switch open := finding.Count(u.Findings, finding.Unresolved); {
	case u.files == 0:
		text = "no file has a setting, so nothing was compared"
	case open > 0:
		text += fmt.Sprintf(", %d unresolved", open)
	case len(u.Changes) > 0:
	case min(u.From.Firmness(), u.To.Firmness()) == release.Inferred:
		text = "nothing changes, as far as can be inferred"
	default:
		text = "nothing changes"
	}
	return fmt.Sprintf("from %s to %s, in %s: %s", u.From.Title(), u.To.Title(), finding.Plural(u.files, "file"), text)
}

// view is what one release makes of the variables that a process has for a setting.
type view struct {
	release.Reading               // zero if it has no such setting
	read            rules.Subject // zero if it finds no variable
	words           string
	inferred        bool
}

func viewOf(r release.Release, setting string, given diff.Given) (v view) {
	var shown []envvar.Entry
	for _, row := range slices.Backward(r.Setting(setting)) {
		if s := rocshmem.Received(given, r).Get(row.Name); s.Name != "" {
			v.read, shown = s, append(shown, s.Entry())
		}
	}
	v.Reading, _ = r.Effective(setting, envvar.Entries(shown...))
	if v.Row == nil {
		return view{words: "has no such setting", inferred: r.Firmness() == release.Inferred}
	}
	v.inferred = v.Row.Firmness(r) == release.Inferred
	switch declared, _ := rocshmem.Declared(v.Row.Name); {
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

// compareDefault records what changes in a setting that a process does not set.
func (u *Upgrade) compareDefault(from, to view, at value.Span) {
	switch {
	case from.Row == nil || to.Row == nil || from.Meaning == to.Meaning:
	case from.Value == release.Unknown || to.Value == release.Unknown:
		u.add(OtherDefault, finding.Note, rules.Subject{Name: to.Row.Name, At: at}, " is not set, and its default may change", from, to)
	default:
		u.add(OtherDefault, finding.Warning, rules.Subject{Name: to.Row.Name, At: at}, " is not set, and its default changes", from, to)
	}
}

// compareValue records what changes in a setting, and reports whether either release finds a variable for it.
func (u *Upgrade) compareValue(from, to view) bool {
	v := from.read
	if v.Name == "" || to.read.Unresolved {
		v = to.read
	}
	severity := finding.Error
	same := !v.Unresolved && from.Row != nil && to.Row != nil && from.Meaning == to.Meaning && from.Fatal == to.Fatal
	if same {
		severity = finding.Note
	}
	switch {
	case v.Name == "":
		return false
	case v.Value.Reason().Cause == value.NotFollowed && from.Row != to.Row: // it may be no setting at all
		u.Findings = append(u.Findings, diff.NotCompared(v))
	case to.read.Name == "":
		if to.Row != nil {
			to.words += ", since it reads " + to.Row.Name
		}
		u.add(NoLongerRead, severity, v, " is no longer read", from, to)
	case from.read.Name == "":
		u.add(NewlyRead, severity, v, " comes into effect", from, to)
	case from.Row.Quirk != to.Row.Quirk && (v.Unresolved || same):
		from.words, to.words = cmp.Or(from.Row.Quirk, "uses it as it is"), cmp.Or(to.Row.Quirk, "uses it as it is")
		u.add(OtherReading, finding.Warning, v, " is used otherwise", from, to)
	case v.Unresolved && from.Row != to.Row:
		u.Findings = append(u.Findings, diff.NotCompared(v))
	case !v.Unresolved && !same:
		u.add(OtherReading, severity, v, fmt.Sprintf("=%q is read otherwise", v.Text), from, to)
	}
	return true
}

// add records a change at the place of a variable. The headline follows its name.
func (u *Upgrade) add(kind Kind, severity finding.Severity, v rules.Subject, headline string, from, to view) {
	f := diff.Mismatch(severity, finding.Kind(kind), v.Name, v.ValueAt(),
		fmt.Sprintf("%s%s: %s %s, but %s %s", v.Name, headline, u.From.Title(), from.words, u.To.Title(), to.words))
	f.Value = v.Text
	if from.inferred || to.inferred {
		f = f.With("Some of this is inferred")
		if severity == finding.Error {
			f.Severity = finding.Warning
		}
	}
	i := slices.IndexFunc(u.Changes, func(c Change) bool {
		return c.Name == v.Name && c.Kind == kind && c.From == from.words && c.To == to.words
	})
	if i < 0 {
		i, u.Changes = len(u.Changes), append(u.Changes, Change{Name: v.Name, Kind: kind, From: from.words, To: to.words})
	}
	u.Changes[i].Places, u.Findings = append(u.Changes[i].Places, f.Pos), append(u.Findings, f)
}
