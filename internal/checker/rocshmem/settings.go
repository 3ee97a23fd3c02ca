package rocshmem

import (
	"errors"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Setting is one effective setting of a launch, with as much of its text as may be shown.
type Setting struct {
	envvar.Setting
	// Unresolved says why the value cannot be known, or is empty. If it is not, Value and CXX mean nothing.
	Unresolved string
	// CXX is the reading of Release, or nil if that does not have the setting.
	CXX     *release.Reading
	Release release.Release
	// Ending is nil unless the job is sure to run the C++ library of Release.
	Ending *release.Ending
	// Whole is [rules.Subject.Whole] of the variable that sets it. If there is one, Value is only what may be shown of it.
	Whole string
	// Listed means that it is no variable of rocSHMEM's. An empty Default then means that none is known.
	Listed bool
}

// Settings returns the Config of the values of a launch that are known and may be shown, and every
// setting. With a release, those that it has and Config lacks come last.
func Settings(launch fact.Launch, o Options) (config.Config, []Setting) {
	vars := Subjects(launch.Env)
	source, received := rules.Source(vars), known(vars)
	switch launch.Respelled {
	case fact.Respelled:
		received = known(Respelled(vars, o.Release))
	case fact.Filtered: // the names that it adds may not arrive
		received = known(Respelled(vars, release.None))
	}
	cfg, _, _ := config.Registry().Inspect(rules.Source(where(vars, rules.Subject.IsPlain))) // each Setting has its error
	_, loaded, _ := config.Registry().Inspect(source)
	read := where(vars, func(v rules.Subject) bool { return isOurs(v.Name) || o.Release.Row(v.Name) != nil })
	var settings []Setting
	for _, l := range append(loaded, ownSettings(o.Release, source)...) {
		if l.Err != nil && !errors.Is(l.Err, envvar.ErrConflict) {
			if word, err := canonical(l.Var, l.Err.Raw, o.Release.Row(l.Name)); err == nil {
				l.Value, l.Err = word, nil
			}
		}
		s, end := Shown(l, read), o.Release.Ending(l.Name, received)
		reading, has := o.Release.Effective(s.Name, source)
		if has && s.Whole != "" { // that it is misread is for a finding to say
			reading = release.Reading{Value: release.Unknown, Meaning: reading.Row.Means(s.Value), Row: reading.Row}
			if end = (release.Ending{Reading: reading, From: s.From}); s.Err != nil {
				end.Meaning = release.Unknown
			}
		}
		if s.Release = o.Release; has {
			s.CXX = &reading
		}
		if o.Certain() && o.Target != Go {
			s.Ending = &end
		}
		settings = append(settings, s)
	}
	return cfg, settings
}

// Shown returns what may be shown of a setting that was loaded from the [rules.Source] of vars.
func Shown(loaded envvar.Setting, vars []rules.Subject) Setting {
	s := Setting{Setting: loaded}
	for _, v := range vars {
		isName := release.Current(v.Name) == s.Name || v.Name == s.From.Name || slices.Contains(s.Also, v.Name)
		switch {
		case !isName || v.IsPlain():
			continue
		case v.Unresolved:
			s.Unresolved, s.Err = v.Reason(), nil
		case s.Err != nil:
			s.Err = &envvar.Error{Name: v.Name, Raw: v.Text, Origin: v.Entry().Origin, Err: errors.New("is refused")}
		default:
			s.Value = v.Text
		}
		s.Set, s.From, s.Whole = true, v.Entry(), v.Whole
	}
	return s
}

// ownSettings loads the variables that a release has, and package config has not.
func ownSettings(r release.Release, source envvar.Source) []envvar.Setting {
	var settings []envvar.Setting
	for _, name := range release.Recorded() {
		if r == release.None || r.Row(name) == nil || isOurs(name) || release.Current(name) != name {
			continue
		}
		v, _ := Declared(name)
		v.Default, _ = r.Default(name)
		s := envvar.Setting{Var: v, Value: v.Default}
		if raw, origin, set := source.Lookup(name); set {
			s.Set, s.From = true, envvar.Entry{Name: name, Raw: raw, Origin: origin}
			if value, err := v.Canonical(raw); err == nil {
				s.Value = value
			} else {
				s.Err = &envvar.Error{Name: name, Raw: raw, Origin: origin, Err: err}
			}
		}
		settings = append(settings, s)
	}
	return settings
}

// known returns the variables whose text is known, with all of it.
func known(vars []rules.Subject) envvar.Source {
	return rules.Source(where(vars, func(s rules.Subject) bool { return !s.Unresolved }))
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// Pairs returns what a launch is known to set, as NAME=value in canonical spelling,
// under the names that its library reads.
func Pairs(launch fact.Launch, o Options) []string {
	var base []string
	for e := range known(Subjects(launch.Env)).All() {
		declared, _ := Declared(e.Name)
		meant, _ := declared.Canonical(e.Raw)
		// An eval must overwrite a value that any release misreads.
		misread := slices.ContainsFunc(release.Rows(e.Name), func(row *release.Row) bool { return row.Misreads(e.Raw, meant) })
		switch {
		case isOurs(e.Name) && (o.Target != Go && o.MayRead(e.Name) || misread):
			base = append(base, declared.Name+"=", e.Name+"=")
		case isOurs(e.Name):
			base = append(base, declared.Name+"=")
		case o.MayRead(e.Name):
			base = append(base, e.Name+"="+e.Raw)
		}
	}
	return Environ(launch, o, base)
}

// Environ returns base, an environment that holds the launch's variables, with those as [Pairs] writes them.
func Environ(launch fact.Launch, o Options, base []string) []string {
	source := known(Subjects(launch.Env))
	var values []envvar.Setting
	for e := range source.All() {
		// A variable that only C++ releases have is respelled if it is known how they read it.
		declared, _ := Declared(e.Name)
		row := o.rowFor(e.Name)
		if o.Target == Go || isOurs(e.Name) || row == nil || row.Parser.Takes == "" || row.Parser.Presence && !o.reads(e.Name) {
			continue
		}
		if value, err := canonical(declared, e.Raw, row); err == nil || row.Parser.Presence && strings.TrimSpace(e.Raw) == "" {
			values = append(values, envvar.Setting{Var: declared, Value: value})
		}
	}
	_, settings, _ := config.Registry().Inspect(source) // a refusal is a finding
	for _, s := range settings {
		if s.Err != nil {
			if word, err := canonical(s.Var, s.Err.Raw, release.Rows(s.Name)...); err == nil {
				s.Value = word
			}
		}
		if s.Set {
			values = append(values, s)
		}
	}
	if o.Target == Go {
		o.Choice = release.Name(release.Newest()) // it needs no older name either
	}
	return o.Environ(base, values)
}
