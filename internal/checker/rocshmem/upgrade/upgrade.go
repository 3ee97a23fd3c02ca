// Package upgrade says what changes for jobs between two releases of the C++ library.
package upgrade

import (
	"fmt"
	"slices"
	"strings"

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

	// files counts the sources that were compared, and touched those for which something changes.
	files, touched int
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

// Compare compares every launch of some sources under two releases.
func Compare(sources []diff.Source, from, to release.Release) Upgrade {
	all := Upgrade{From: from, To: to, files: len(sources)}
	for _, s := range sources {
		u := compare(s, from, to)
		all.Findings = append(all.Findings, u.Findings...)
		all.touched += min(len(u.Changes), 1)
		for _, c := range u.Changes {
			all.record(c)
		}
	}
	for i, c := range all.Changes {
		seen := map[finding.Pos]bool{}
		all.Changes[i].Places = slices.DeleteFunc(c.Places, func(pos finding.Pos) bool {
			repeated := seen[pos]
			seen[pos] = true
			return repeated
		})
	}
	all.Findings = finding.Tidy(all.Findings)
	return all
}

// record adds a change, or else its places to the same one.
func (u *Upgrade) record(c Change) {
	i := slices.IndexFunc(u.Changes, func(o Change) bool { return o.Name == c.Name && o.Kind == c.Kind && o.From == c.From && o.To == c.To })
	if i < 0 {
		u.Changes = append(u.Changes, c)
		return
	}
	u.Changes[i].Places = append(u.Changes[i].Places, c.Places...)
}

func compare(s diff.Source, from, to release.Release) Upgrade {
	u := Upgrade{From: from, To: to}
	aside := asideOf(s.Facts)
	launches, compared := s.Launches, map[string]bool{} // the settings whose defaults are compared, or do not count
	if len(launches) == 0 {                             // its literals are all that is known of it
		launches = []fact.Launch{s.Main()}
		for _, v := range aside {
			compared[release.Current(v.Name)] = true
			u.add(u.compareSet(release.Current(v.Name), u.withOtherNames(v, aside)))
		}
	}
	toldOpen := false
	for _, launch := range mainFirst(launches, s.Main().Role) {
		at := value.Span{File: s.Name, Line: 1} // what is said of a job stands in its own file
		if launch.At.File == s.Name {
			at.Line = max(launch.At.Line, 1)
		}
		counts := launch.Role != fact.Helper || len(launches) == 1
		if launch.IsOpen() && counts && !toldOpen {
			toldOpen = true
			u.Findings = append(u.Findings, rules.Unchecked("open", "", at,
				"the job may get settings from what is not read, so the defaults may not apply to it"))
		}
		env := u.environment(s.Facts, launch)
		for _, setting := range u.settings() {
			d := u.compareSet(setting, env)
			if !d.isSet && !compared[setting] && counts {
				d, compared[setting] = u.compareDefaults(setting, at), true
			}
			u.add(d)
		}
	}
	if len(s.Launches) > 0 {
		u.noteAside(aside)
	}
	for _, g := range s.Gaps {
		u.Findings = append(u.Findings, rules.OfGap(g))
	}
	return u
}

// mainFirst puts the launches of a role before the others, which mostly only prepare for them.
func mainFirst(launches []fact.Launch, role fact.Role) []fact.Launch {
	var main, others []fact.Launch
	for _, launch := range launches {
		if launch.Role == role {
			main = append(main, launch)
		} else {
			others = append(others, launch)
		}
	}
	return append(main, others...)
}

// settings returns those that either release has, by today's names.
func (u *Upgrade) settings() []string {
	return slices.DeleteFunc(slices.Clone(release.Recorded()), func(name string) bool {
		return release.Current(name) != name || len(u.From.Setting(name))+len(u.To.Setting(name)) == 0
	})
}

// environment returns what a launch's program gets.
func (u *Upgrade) environment(f *fact.Facts, launch fact.Launch) rules.Environment {
	isOutput := len(f.Files) == 0
	if !isOutput && len(f.Launches) > 0 {
		launch = f.WithDoubts(launch)
	}
	// A printout may list the defaults too, which are those of the first release.
	launch.Env = slices.DeleteFunc(slices.Clone(launch.Env), func(v fact.Variable) bool {
		row := u.From.Row(v.Name)
		t, resolved := v.Value.Resolved()
		return isOutput && resolved && len(t) > 0 && t[0].Has(value.Default) && row != nil && row.IsDefault(t.String())
	})
	if launch.Respelled != fact.AsWritten {
		launch = respelled(launch)
	}
	return rules.Environment{Vars: rocshmem.Subjects(launch.Env)}
}

// respelled returns a launch as "rocshmem-env exec" passes it on.
func respelled(launch fact.Launch) fact.Launch {
	written := launch.Env
	pairs := rocshmem.Pairs(launch, rocshmem.Options{})
	launch.Env = slices.Clone(written)
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		i := slices.IndexFunc(written, func(v fact.Variable) bool { return release.Current(v.Name) == release.Current(name) })
		if i >= 0 {
			launch.Set(fact.Variable{Name: name, At: written[i].At, Value: value.Of(value.Computed(text, written[i].At))})
		}
	}
	return launch
}

// asideOf returns the values that are not known to reach a launch.
func asideOf(f *fact.Facts) []rules.Subject {
	launched := map[fact.Origin]bool{}
	for _, launch := range f.Launches {
		for _, v := range launch.Env {
			for _, t := range v.Value.Texts {
				launched[fact.OriginOf(v.Name, t)] = true
			}
		}
	}
	var aside []fact.Variable
	for _, a := range f.Assignments {
		reaches := slices.ContainsFunc(a.Value.Texts, func(t value.Text) bool { return launched[fact.OriginOf(a.Name, t)] })
		if !reaches && a.Path != fact.Transient && a.Path != fact.Guarded && a.Path != fact.Doubtful && release.IsRecorded(a.Name) {
			aside = append(aside, a.Variable)
		}
	}
	return rocshmem.Subjects(aside)
}

// withOtherNames returns a variable with the first that stands aside under each other name of its setting.
func (u *Upgrade) withOtherNames(v rules.Subject, aside []rules.Subject) rules.Environment {
	env, all := rules.Environment{Vars: []rules.Subject{v}}, rules.Environment{Vars: aside[:min(len(aside), 1000)]}
	for _, row := range slices.Concat(u.From.Setting(v.Name), u.To.Setting(v.Name)) {
		if other, ok := all.Get(row.Name); ok && row.Name != v.Name {
			env.Vars = append(env.Vars, other)
		}
	}
	return env
}

// noteAside says what would change for values that are not known to reach a launch.
func (u *Upgrade) noteAside(aside []rules.Subject) {
	for _, v := range aside {
		told := slices.ContainsFunc(u.Changes, func(c Change) bool { return c.Name == v.Name && c.Kind != OtherDefault })
		if d := u.compareSet(release.Current(v.Name), u.withOtherNames(v, aside)); !told && d.Kind != "" {
			f := rules.Unchecked("aside", d.Name, d.at, "if this value reaches a launch: "+u.sentence(d))
			f.Value = d.text
			u.Findings = append(u.Findings, f)
		}
	}
}

func (u *Upgrade) add(d difference) {
	switch {
	case d.unresolved.Unresolved:
		s := d.unresolved
		u.Findings = append(u.Findings, rules.Unchecked("not compared", s.Name, d.at, s.Name+" "+s.Reason()+", so its readings are not compared"))
	case d.Kind != "":
		if d.inferred != 0 && d.severity == finding.Error {
			d.severity = finding.Warning
		}
		f := diff.Mismatch(d.severity, finding.Kind(d.Kind), d.Name, d.at, u.sentence(d))
		f.Value = d.text
		u.Findings = append(u.Findings, f)
		d.Places = []finding.Pos{f.Pos}
		u.record(d.Change)
	}
}

func (u *Upgrade) sentence(d difference) string {
	text := fmt.Sprintf("%s: %s %s, but %s %s", d.headline, u.From.Title(), d.From, u.To.Title(), d.To)
	if d.inferred != 0 {
		text += ". For " + d.inferred.String() + " this is inferred"
	}
	return text
}

// Summary is the closing line. It says "nothing" only if nothing was left unread.
func (u *Upgrade) Summary() string {
	text, open := "from "+u.From.Title()+" to "+u.To.Title()+": ", diff.CountUnresolved(u.Findings)
	changes, jobs := finding.Plural(len(u.Changes), "change"), "this job"
	if u.files > 1 {
		changes, jobs = changes+fmt.Sprintf(" for %d of %d files", u.touched, u.files), fmt.Sprintf("these %d files", u.files)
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
