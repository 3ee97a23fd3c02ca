package rocshmem

import (
	"errors"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Setting is one effective setting of a launch, with as much of its text as may be shown.
type Setting struct {
	envvar.Setting
	// Unresolved says why the value cannot be known, or is empty. If it is not, Value and CXX mean nothing.
	Unresolved string
	// CXX is what the library of Release ends with. It has no Row if that lacks the setting.
	CXX     release.Ending
	Release release.Release
	// Certain means that the job is sure to run that library.
	Certain bool
	// Whole is [rules.Subject.Whole] of the variable that sets it. If there is one, Value is only what may be shown of it.
	Whole string
	// Listed means that it is no variable of rocSHMEM's. An empty Default then means that none is known.
	Listed bool
}

// Config returns that of the values of a launch that are known and may be shown.
func Config(launch fact.Launch) config.Config {
	cfg, _ := config.Load(Subjects(launch.Env).Where(rules.Subject.IsPlain).Source()) // a refusal is a finding
	return cfg
}

// Settings returns every setting of a launch. With a release, those that it has and Config lacks come last.
func Settings(launch fact.Launch, o Options) (settings []Setting) {
	vars := Subjects(launch.Env).Where(func(v rules.Subject) bool { return isOurs(v.Name) || o.Release.Row(v.Name) != nil })
	received := Received(diff.Given{Vars: vars, Respelled: launch.Respelled}, o.Release).Where(rules.Subject.IsResolved).Source()
	for _, l := range load(vars.Source(), o.Release) {
		if l.Err != nil && !errors.Is(l.Err, envvar.ErrConflict) {
			if word, err := canonical(l.Var, l.Err.Raw, o.Release.Row(l.Name)); err == nil {
				l.Value, l.Err = word, nil
			}
		}
		s := Shown(l, vars)
		s.CXX, s.Release, s.Certain = o.Release.Ending(l.Name, received), o.Release, o.Certain() && o.Target != Go
		if row := s.CXX.Row; row != nil && s.Whole != "" { // that it is misread is for a finding to say
			s.CXX = release.Ending{Reading: release.Reading{Value: release.Unknown, Meaning: row.Means(s.Value), Row: row}, From: s.From}
			if s.Err != nil && s.Certain {
				s.CXX.Meaning = release.Unknown
			}
		}
		settings = append(settings, s)
	}
	return settings
}

// load returns the settings of package config, and then those that only a release has.
// Of these, one that is set counts as refused until [canonical] takes it.
func load(source envvar.Source, r release.Release) []envvar.Setting {
	_, settings, _ := config.Registry().Inspect(source) // each has its error
	for _, name := range release.Recorded() {
		if r == release.None || r.Row(name) == nil || isOurs(name) || release.Current(name) != name {
			continue
		}
		v, _ := Declared(name)
		v.Default, _ = r.Default(name)
		s := envvar.Setting{Var: v, Value: v.Default}
		if raw, origin, set := source.Lookup(name); set {
			s.Set, s.From = true, envvar.Entry{Name: name, Raw: raw, Origin: origin}
			s.Err = &envvar.Error{Name: name, Raw: raw, Origin: origin, Err: errRefused}
		}
		settings = append(settings, s)
	}
	return settings
}

var errRefused = errors.New("is refused")

// Shown returns what may be shown of a setting that was loaded from vars.
func Shown(loaded envvar.Setting, vars rules.Vars) Setting {
	s := Setting{Setting: loaded}
	for _, v := range vars {
		isName := release.Current(v.Name) == s.Name || v.Name == s.From.Name || slices.Contains(s.Also, v.Name)
		switch {
		case !isName || v.IsPlain():
			continue
		case v.Unresolved:
			s.Unresolved, s.Err = v.Reason(), nil
		case s.Err != nil:
			s.Err = &envvar.Error{Name: v.Name, Raw: v.Text, Origin: v.Entry().Origin, Err: errRefused}
		default:
			s.Value = v.Text
		}
		s.Set, s.From, s.Whole = true, v.Entry(), v.Whole
	}
	return s
}

// Received returns variables as a release gets them, which may be through "rocshmem-env exec".
func Received(g diff.Given, r release.Release) rules.Vars {
	if g.Respelled == fact.AsWritten {
		return g.Vars
	}
	vars := slices.Clone(g.Vars)
	for i, v := range vars {
		text, err := v.Declared.Canonical(v.Text)
		if !isOurs(v.Name) || !v.IsPlain() || err != nil {
			continue
		}
		name := v.Declared.Name // any other may not pass a filter
		if rows := r.Setting(name); g.Respelled != fact.Filtered && len(rows) > 0 && isOurs(rows[0].Name) {
			name = rows[0].Name
		}
		vars[i].Text = text
		if !vars.Has(name) {
			vars[i].Name = name
		}
	}
	return vars
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// Pairs returns what a launch is known to set, as NAME=value in canonical spelling,
// under the names that its library reads.
func Pairs(launch fact.Launch, o Options) []string {
	var base []string
	for _, s := range Subjects(launch.Env).Where(rules.Subject.IsResolved) {
		// An eval must overwrite each text that is respelled, whichever release reads it.
		if meant, _ := s.Declared.Canonical(s.Full()); o.Target != Go && o.MayRead(s.Name) || isOurs(s.Name) && meant != s.Full() {
			base = append(base, s.Name+"="+s.Full())
		}
	}
	return Environ(launch, o, base)
}

// Environ returns base, an environment that holds the launch's variables, with those as [Pairs] writes them.
func Environ(launch fact.Launch, o Options, base []string) []string {
	var ours, theirs []envvar.Setting
	for _, s := range Subjects(launch.Env).Where(rules.Subject.IsResolved) {
		value, err := canonical(s.Declared, s.Full(), release.Rows(s.Name)...) // a refusal is a finding
		switch row, setting := o.rowFor(s.Name), (envvar.Setting{Var: s.Declared, Value: value}); {
		case isOurs(s.Name):
			ours = append(ours, setting)
		// A variable that only C++ releases have is respelled if it is known how they read it.
		case o.Target == Go || row == nil || row.Parser.Takes == "" || row.Parser.Presence && !o.reads(s.Name):
		case err == nil || row.Parser.Presence && strings.TrimSpace(s.Text) == "":
			theirs = append(theirs, setting)
		}
	}
	declared := config.Registry().Settings(config.Default())
	place := func(s envvar.Setting) int {
		return slices.IndexFunc(declared, func(d envvar.Setting) bool { return d.Name == s.Name })
	}
	slices.SortStableFunc(ours, func(a, b envvar.Setting) int { return place(a) - place(b) })
	if o.Target == Go {
		o.Choice = release.Name(release.Newest()) // it needs no older name either
	}
	return o.Environ(base, append(theirs, ours...))
}
