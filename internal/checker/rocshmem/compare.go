package rocshmem

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// readings is the [diff.Readings] of the library that a job runs.
type readings struct {
	Options
	// defaults has each setting of package config and of the release, as it is when nothing sets it.
	defaults map[string]Setting
}

// Comparator returns the one for jobs that run this library.
func (o Options) Comparator() diff.Comparator { return diff.Comparator{Readings: o.readings()} }

// Compare compares sources for jobs that run this library. If it is strict, no setting may differ.
func (o Options) Compare(sources []diff.Source, strict bool) (diff.Result, error) {
	return o.CompareBy(diff.Comparator{Readings: o.readings(), Strict: strict}, sources)
}

// CompareBy is Compare with a comparator that may know more names.
func (o Options) CompareBy(c diff.Comparator, sources []diff.Source) (diff.Result, error) {
	r, err := c.Sources(sources)
	if err != nil {
		return r, fmt.Errorf("%w; in a log, only PE 0 prints its settings", err)
	}
	told := slices.ContainsFunc(r.Differences, func(d diff.Difference) bool { return d.Name == rocmPath })
	if o.Release == release.None && o.Reason != "" && !told {
		r.Findings = append(r.Findings, rules.Unchecked("releases", "", value.Span{File: sources[0].Name, Line: 1},
			"the releases are not compared, though "+o.Reason+"; give --rocm twice for that"))
	}
	return r, nil
}

func (o Options) readings() *readings { return &readings{Options: o} }

// unset returns a setting that nothing sets, if the library has it.
func (r *readings) unset(name string) (Setting, bool) {
	if r.defaults == nil { // most files have nothing to compare
		all := SettingsOf(nil, r.Options)
		r.defaults = make(map[string]Setting, len(all))
		for _, s := range all {
			r.defaults[s.Name] = s
		}
	}
	s, has := r.defaults[name]
	return s, has
}

// Setting implements [diff.Readings].
func (r *readings) Setting(name string) diff.Setting {
	current := name
	if v, ours := config.Registry().Lookup(name); ours {
		current = v.Name
	} else if r.reads(name) {
		current = release.Current(name)
	}
	switch s, has := r.unset(current); {
	case has && s.Tag.Get("pes") == "any":
		return diff.Setting{Name: current, Severity: finding.Note}
	case has, r.reads(name):
		return diff.Setting{Name: current, Severity: finding.Error}
	case r.MayRead(name): // only another release does
		return diff.Setting{Name: name, Severity: finding.Warning}
	case (Catalog{}).Identify(name).Kind == catalog.Clue:
		return diff.Setting{Name: name, Severity: finding.Error, Clue: true}
	}
	return diff.Setting{Name: Subjects([]fact.Variable{{Name: name}})[0].Name}
}

// Subjects implements [diff.Readings].
func (*readings) Subjects(vars []fact.Variable) []rules.Subject { return Subjects(vars) }

// Effect implements [diff.Readings]. It names the C++ library's reading only where that is not the value.
func (r *readings) Effect(g diff.Given) diff.Effect {
	if g.Setting == rocmPath {
		e := diff.AsText(g, "")
		if version := rocmOf(g); version != "" {
			e.Key = strings.TrimSuffix(version, ".0")
		}
		return e
	}
	s, has := r.setting(g)
	switch {
	case !has && (release.IsRecorded(g.Setting) || g.Setting == release.RCCLSwitch):
		return diff.AsText(g, "")
	case !has:
		return diff.AsText(g, value.Elision) // a variable of the user's own, which may be a secret
	}
	taken, meaning, fatal := s.Value, "", false
	cxx := s.CXX != nil && r.Target != Go
	if cxx {
		meaning, fatal = s.CXX.Meaning, s.CXX.Fatal
	}
	if cxx && !s.Set && r.Release != release.None && s.CXX.Value != release.Unknown {
		taken = s.CXX.Value
	}
	words := Describe(s.Var, taken)
	if taken == "" {
		words = "no value"
	}
	switch {
	case s.Err != nil:
		words = "the refused " + written(s, s.Err.Name, s.Err.Raw)
		taken = words
	case cxx && s.Set && (fatal || meaning != s.Value && meaning != s.CXX.Row.Means(s.Value)):
		words += fmt.Sprintf(" (written %s: %s %s)", written(s, s.From.Name, s.From.Raw), r.Release.Title(), Outcome(s.Var, *s.CXX))
	}
	return diff.Effect{Key: strings.Join([]string{taken, meaning, s.Whole, strconv.FormatBool(fatal)}, "\x00"), Words: words}
}

// rocmOf returns the version in the folder of a process's ROCm, or "" if g is none that shows one.
func rocmOf(g diff.Given) string {
	if g.Setting == rocmPath && len(g.Vars) > 0 {
		for h := range release.Hints(cmp.Or(g.Vars[0].Whole, g.Vars[0].Text)) {
			return h.Version()
		}
	}
	return ""
}

// setting is one element of [SettingsOf], which is too slow for a value that each of many ranks has of its own.
func (r *readings) setting(g diff.Given) (Setting, bool) {
	s, has := r.unset(g.Setting)
	vars := g.Vars
	if !has || len(vars) == 0 {
		return s, has
	}
	if g.Respelled {
		vars = r.respelled(vars)
	}
	if v := vars[0]; len(vars) == 1 && v.Name == s.Name && v.Text != "" {
		if canonical, err := s.Canonical(v.Text); err == nil {
			s.Set, s.Value, s.Whole, s.From = true, canonical, v.Whole, envvar.Entry{Name: v.Name, Raw: v.Text}
			if reading, reads := r.Release.Effective(s.Name, envvar.Entries(s.From)); reads {
				s.CXX = &reading
			}
			return s, true
		}
	}
	all := SettingsOf(vars, r.Options)
	return all[slices.IndexFunc(all, func(s Setting) bool { return s.Name == g.Setting })], true
}

// respelled returns the variables of one setting as "rocshmem-env exec" passes them on.
func (r *readings) respelled(written []rules.Subject) []rules.Subject {
	vars := slices.Clone(written)
	for i, v := range vars {
		canonical, err := v.Declared.Canonical(v.Text)
		if !isOurs(v.Name) || v.Whole != "" || err != nil {
			continue
		}
		name := v.Declared.Name
		if rows := r.Release.Setting(name); len(rows) > 0 && slices.Contains(v.Declared.Also, rows[0].Name) {
			name = rows[0].Name
		}
		vars[i].Text = canonical
		if !slices.ContainsFunc(vars, func(other rules.Subject) bool { return other.Name == name }) {
			vars[i].Name = name
		}
	}
	return vars
}

func written(s Setting, name, raw string) string {
	if name != s.Name {
		return name + "=" + strconv.Quote(raw)
	}
	return strconv.Quote(raw)
}

// Review implements [diff.Readings]. Sides that would agree if no release were known rest on the release.
func (r *readings) Review(f finding.Finding, sides []diff.Given) finding.Finding {
	if f.Name == rocmPath {
		if len(slices.DeleteFunc(slices.Clone(sides), func(g diff.Given) bool { return rocmOf(g) == "" })) < 2 {
			f.Severity = finding.Note
			f = f.With("The folders may hold the same ROCm")
		}
		return f
	}
	if r.Release == release.None {
		return f
	}
	unknown := Options{Target: r.Target}.readings()
	first := unknown.Effect(sides[0]).Key
	if slices.ContainsFunc(sides[1:], func(g diff.Given) bool { return unknown.Effect(g).Key != first }) {
		return f
	}
	return r.Doubted(f)
}
