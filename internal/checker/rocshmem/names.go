package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// wrongNames finds the names of the table of releases that the library does not read, or no longer should.
func (e *expert) wrongNames(env rules.Environment) []finding.Finding {
	var found []finding.Finding
	for _, s := range env.Vars {
		if !release.IsRecorded(s.Name) || e.isRight(s.Name) {
			continue
		}
		meant := s
		meant.Text = release.Carried(s.Name, s.Text)
		if release.Carried(s.Name, "0") == release.Carried(s.Name, "1") {
			meant.Unresolved = false // it means the same whatever its value
		}
		use := e.nameFor(s.Name)
		if use == "" && !e.MayRead(s.Name) {
			use = e.nameFor(release.Counterpart(s.Name))
		}
		if e.isServed(env, meant, use) {
			continue
		}
		advice := e.removal(s.Name)
		declared, _ := Declared(release.Current(use))
		written, err := declared.Canonical(s.Text)
		switch {
		case use != "" && err == nil && declared.Type == "bool" && written == "0" && meant.Text == "1":
			advice = finding.Advice{} // it says off, and was read as on, so either may be wanted
		case use != "":
			advice = e.moveTo(env, meant, use)
		case e.Certain() && release.Readers(s.Name) != 0 && e.doubt(s.Name) != "":
			advice = finding.Advice{} // it may be read after all
		}
		var f finding.Finding
		if e.isLeftBehind(s.Name) {
			f = e.renamed(s, advice)
			if row := e.rowFor(use); row != nil && !meant.Unresolved && meant.Whole == "" && row.IsDefault(meant.Text) && !e.setsOtherwise(env, meant, use) {
				f.Severity = finding.Note
				f = f.With("The value is the default, so nothing is lost")
			}
		} else {
			f = e.notYetRead(s, use, advice)
			if e.distant && release.Readers(s.Name).Has(release.Newest()) {
				f.Severity = finding.Note
			}
		}
		if release.Readers(s.Name) != 0 {
			f = e.Doubted(f)
		}
		found = append(found, f)
	}
	return found
}

// setsOtherwise reports whether another name of a setting may give it another value than v does.
func (e *expert) setsOtherwise(env rules.Environment, v rules.Subject, use string) bool {
	return slices.ContainsFunc(namesOf(use), func(name string) bool {
		other, beside := env.Get(name)
		return beside && name != v.Name && (other.Unresolved || differ(use, v, other))
	})
}

// isLeftBehind tells a name that the library has given up from one that it has yet to get.
func (e *expert) isLeftBehind(name string) bool {
	judged, readers := e.Release.OrNewest(), release.Readers(name).List()
	if e.Target == Go {
		judged = release.Newest()
	}
	ofAMD := slices.DeleteFunc(slices.Clone(readers), release.Release.IsFork)
	return len(readers) == 0 || e.reads(name) || len(ofAMD) > 0 && ofAMD[len(ofAMD)-1] < min(judged, release.Newest())
}

// renamed reports a former name.
func (e *expert) renamed(s rules.Subject, advice finding.Advice) finding.Finding {
	v := rules.Verdict{Severity: finding.Warning, Code: finding.Renamed, Kind: "former name", Advice: advice}
	return s.AboutName(v, "%s", release.Renamed(s.Name, e.library(), e.reads))
}

// isServed reports whether v needs no finding, because its value reaches the
// library under a name that it reads. It then serves other releases.
func (e *expert) isServed(env rules.Environment, v rules.Subject, use string) bool {
	if use == "" {
		return false
	}
	if env.Launch.Respelled == fact.Respelled && isOurs(v.Name) && slices.Contains(release.Replaced(v.Name), use) {
		return true
	}
	for _, name := range namesOf(use) {
		other, beside := env.Get(name)
		switch {
		case !e.isRight(name):
		case !beside && env.Elsewhere[name]:
			return true
		case beside && (isOurs(v.Name) && isOurs(name) || !differ(use, v, other)): // if they differ, that is a conflict
			return true
		}
	}
	return false
}

// namesOf returns each name under which any library reads the setting of a name.
func namesOf(name string) []string {
	v, _ := config.Registry().Lookup(release.Current(name))
	v.Name = release.Current(name)
	return release.NamesOf(v)
}

// differ reports whether a value meant for a setting, and a variable that has one
// of its names, are known to disagree.
func differ(setting string, meant, other rules.Subject) bool {
	declared, _ := Declared(release.Current(setting))
	a, errA := declared.Canonical(meant.Text)
	b, errB := declared.Canonical(release.Carried(other.Name, other.Text))
	return !meant.Unresolved && !other.Unresolved && errB == nil && (errA != nil || a != b)
}

// moveTo advises to give v's value to another name: beside v, if the job may run a
// release that reads v or be upgraded to one, and else in its place.
func (e *expert) moveTo(env rules.Environment, v rules.Subject, name string) finding.Advice {
	if declared, _ := Declared(name); e.Target == Go && declared.Tag.Get("readBy") == "cxx" { // it would have no effect either
		return finding.Advice{}
	}
	keep := e.Target != Go && (e.MayRead(v.Name) || release.Readers(v.Name).Has(release.Newest()))
	for _, sibling := range namesOf(name) {
		switch other, beside := env.Get(sibling); {
		case !beside || sibling == v.Name:
		case sibling == strings.TrimSpace(v.Name) && other.Unresolved: // the scanner's reading of the same "NAME = value"
		case !e.isRight(sibling) && sibling != name && !differ(name, v, other):
		case keep || !release.IsRecorded(v.Name) && differ(name, v, other): // which value was meant cannot be told
			return finding.Advice{}
		case e.isRight(sibling), !differ(name, v, other):
			return remove
		default:
			return finding.Advice{}
		}
	}
	advice := set(name, "")
	declared, _ := Declared(name)
	row := e.rowFor(name)
	value, err := canonical(declared, row, v.Text)
	advice.Value = value
	if err != nil {
		advice.Value = rules.Repair(declared, v.Text)
	}
	switch known := !v.Unresolved && (err == nil || advice.Value != ""); {
	case row != nil && row.Parser.Presence && (!known || advice.Value != "1"):
		return finding.Advice{}
	case known:
		advice = e.settled(advice)
		if isComputed(v.Pieces) && addsUnit(value, advice.Value) {
			return finding.Advice{}
		}
		if keep && (err != nil || advice.Value != value) { // the two names would disagree
			return finding.Advice{}
		}
	case !v.Unresolved: // the value is no better under that name
		return finding.Advice{}
	default:
		advice = finding.Advice{Action: finding.Rename, Name: name}
	}
	if keep && advice.Action != finding.None {
		advice.Action = finding.Add
	}
	return advice
}
