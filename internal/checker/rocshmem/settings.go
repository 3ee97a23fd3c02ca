package rocshmem

import (
	"errors"
	"slices"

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
	cfg, _, _ := config.Registry().Inspect(plain(vars)) // each Setting has its error
	settings := SettingsOf(vars, o)
	if o.Certain() && o.Target != Go {
		found := received(launch, vars)
		for i, s := range settings {
			end := o.Release.Ending(s.Name, found)
			if s.Whole != "" && end.From.Name != "" {
				end = release.Ending{Reading: *s.CXX, From: s.From}
				if s.Err != nil {
					end.Meaning = release.Unknown
				}
			}
			settings[i].Ending = &end
		}
	}
	return cfg, settings
}

// SettingsOf is [Settings] with no Config and no Ending.
func SettingsOf(vars []rules.Subject, o Options) []Setting {
	source := rules.Source(vars)
	_, loaded, _ := config.Registry().Inspect(source) // each Setting has its error
	var settings []Setting
	for _, l := range append(loaded, ownSettings(o.Release, source)...) {
		if l.Err != nil && !errors.Is(l.Err, envvar.ErrConflict) {
			if word, err := canonical(l.Var, l.Err.Raw, o.Release.Row(l.Name)); err == nil {
				l.Value, l.Err = word, nil
			}
		}
		var formerly []string
		for _, row := range o.Release.Setting(l.Name) {
			formerly = append(formerly, row.Name)
		}
		s := Shown(l, vars, formerly...)
		s.Release = o.Release
		if reading, has := o.Release.Effective(s.Name, source); has {
			if s.Whole != "" { // that it is misread is for a finding to say
				reading = release.Reading{Value: release.Unknown, Meaning: reading.Row.Means(s.Value), Row: reading.Row}
			}
			s.CXX = &reading
		}
		settings = append(settings, s)
	}
	return settings
}

// Shown returns what may be shown of a setting that was loaded from the [rules.Source] of vars. It may have more names.
func Shown(loaded envvar.Setting, vars []rules.Subject, more ...string) Setting {
	s := Setting{Setting: loaded}
	for _, v := range vars {
		isName := v.Name == s.Name || v.Name == s.From.Name || slices.Contains(s.Also, v.Name) || slices.Contains(more, v.Name)
		switch {
		case !isName || v.IsPlain():
			continue
		case v.Unresolved:
			s.Unresolved, s.Err = v.Reason(), nil
		case s.Err != nil:
			s.Whole, s.Err = v.Whole, &envvar.Error{Name: v.Name, Raw: v.Text, Origin: v.Entry().Origin, Err: errors.New("is refused")}
		default:
			s.Whole, s.Value = v.Whole, v.Text
		}
		s.Set, s.From = true, v.Entry()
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

// plain returns the variables whose text is known, and may be shown.
func plain(vars []rules.Subject) envvar.Source {
	return rules.Source(slices.DeleteFunc(slices.Clone(vars), func(s rules.Subject) bool { return !s.IsPlain() }))
}

// known returns the variables whose text is known, with all of it.
func known(vars []rules.Subject) envvar.Source {
	return rules.Source(slices.DeleteFunc(slices.Clone(vars), func(s rules.Subject) bool { return s.Unresolved }))
}
