package rocshmem

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// notActedOn finds a variable that belongs to the other library, or to another build.
func (e *expert) notActedOn(s rules.Subject) finding.Finding {
	switch row, readBy := e.Release.Row(s.Name), s.Declared.Tag.Get("readBy"); {
	case readBy == "go" && e.Target != Go:
		return rules.NoEffect(s, "other library",
			"%s has no effect on the C++ library; only rocshmem-go acts on it (see --target)", s.Name).Advised(remove)
	case readBy == "cxx" && e.Target == Go && isOurs(s.Name):
		return rules.NoEffect(s, "other library",
			"%s has no effect on rocshmem-go; only the C++ library acts on it", s.Name).Advised(remove)
	case row != nil && e.Basis == release.Installed && e.Switches != nil:
		for _, need := range row.Needs() {
			if !slices.Contains(e.Switches, need) {
				return rules.NoEffect(s, "other build", "%s has no effect: the installed library was built without %s", s.Name, need)
			}
		}
	}
	return rules.None
}

// wrongName finds a name of the table of releases that the library does not read, or no longer should.
func (e *expert) wrongName(s rules.Subject, env rules.Environment) finding.Finding {
	if !release.IsRecorded(s.Name) || e.isRight(s.Name) {
		return rules.None
	}
	use, meant, readers := e.nameFor(s.Name), carried(s), release.Readers(s.Name)
	if use == "" && !e.MayRead(s.Name) {
		use = e.nameFor(release.Counterpart(s.Name))
	}
	if use != "" && e.isServed(env, meant, use) {
		return rules.None
	}
	f := rules.NoEffect(s, "other release", "%s has no effect: %s does not read it. %s", s.Name, e.library(), release.History(s.Name))
	harmless := e.distant && readers.Has(release.Newest())
	if e.isLeftBehind(s.Name) {
		f = rules.Renamed(s, "former name", "%s", release.Renamed(s.Name, e.library(), e.reads))
		differs := func(other rules.Subject) bool { return other.Unresolved || differ(use, meant, other) }
		row := e.rowFor(use)
		harmless = row != nil && meant.IsPlain() && row.IsDefault(meant.Text) && !slices.ContainsFunc(siblings(env, s, use), differs)
		if harmless {
			f = f.With("The value is the default, so nothing is lost")
		}
	} else if use != "" {
		f = f.With("The name to use is " + use + ".")
	}
	if harmless {
		f.Severity = finding.Note
	}
	switch written, _ := s.Declared.Canonical(s.Text); {
	case written == "0" && meant.Text == "1": // it says off, and was read as on, so either may be wanted
	case use != "":
		f.Advice = e.moveTo(env, meant, use)
	case readers == 0 || e.Target == Go || !e.isInferred(s.Name): // or it may be read after all
		f.Advice = e.removal(s.Name)
	}
	if readers != 0 {
		return e.Doubted(f)
	}
	return f
}

// carried returns s with the text that means the same under its current name.
func carried(s rules.Subject) rules.Subject {
	s.Text = release.Carried(s.Name, s.Text)
	if release.Carried(s.Name, "0") == release.Carried(s.Name, "1") { // it means the same whatever its value
		s.Unresolved, s.Whole = false, ""
	}
	return s
}

// isLeftBehind tells a name that the library has given up from one that it has yet to get.
func (e *expert) isLeftBehind(name string) bool {
	isToCome := func(r release.Release) bool {
		return r == release.Newest() || e.Target != Go && r > e.Release.OrNewest() && !r.IsFork()
	}
	return e.reads(name) || forkOf(name) == release.None && !slices.ContainsFunc(release.Readers(name).List(), isToCome)
}

// isServed reports whether v needs no finding, because its value reaches the
// library under a name that it reads. It then serves other releases.
func (e *expert) isServed(env rules.Environment, v rules.Subject, use string) bool {
	if env.Launch.Respelled == fact.Respelled && isOurs(v.Name) && slices.Contains(release.Replaced(v.Name), use) {
		return true
	}
	return slices.ContainsFunc(namesOf(use), func(name string) bool {
		agrees := isOurs(v.Name) && isOurs(name) || !differ(use, v, env.Get(name)) // two of ours that differ are a conflict
		return e.isRight(name) && (env.Has(name) && agrees || !env.Has(name) && env.Elsewhere[name])
	})
}

// namesOf returns each name under which any library reads the setting of a name.
func namesOf(name string) []string {
	v, _ := Declared(release.Current(name))
	return release.NamesOf(v)
}

// siblings returns the variables beside v that have a name of a setting.
func siblings(env rules.Environment, v rules.Subject, setting string) rules.Vars {
	names := namesOf(setting)
	return env.Where(func(s rules.Subject) bool { return s.Name != v.Name && slices.Contains(names, s.Name) })
}

// differ reports whether a value meant for a setting, and a variable that has one of its names, are known to disagree.
func differ(setting string, meant, other rules.Subject) bool {
	declared, _ := Declared(release.Current(setting))
	a, errA := declared.Canonical(meant.Full())
	b, errB := declared.Canonical(carried(other).Full())
	return !meant.Unresolved && !other.Unresolved && errB == nil && (errA != nil || a != b)
}

// moveTo advises to give v's value to another name: beside v, if the job may run a release that reads v
// or be upgraded to one, and else in its place. If the setting has a value already, its author must choose.
func (e *expert) moveTo(env rules.Environment, v rules.Subject, name string) finding.Advice {
	declared, _ := Declared(name)
	row := e.rowFor(name)
	beside := e.Target != Go && (e.MayRead(v.Name) || release.Readers(v.Name).Has(release.Newest()))
	advice := finding.Advice{Action: finding.Rename, Name: name}
	if !v.Unresolved {
		value, err := canonical(declared, v.Text, row)
		if err != nil && !beside { // beside v, a repair would be a conflict
			value = rules.Repair(declared, v.Text)
		}
		advice = set(name, value)
	}
	switch {
	case len(siblings(env, v, name)) > 0, v.Whole != "", advice == set(name, ""),
		row != nil && row.Parser.Presence && advice.Value != "1",
		e.Target == Go && declared.Tag.Get("readBy") == "cxx": // it would have no effect either
		return keep
	case beside:
		advice.Action = finding.Add
	}
	return advice
}
