package rocshmem

import (
	"errors"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Setting is one effective setting of a launch.
type Setting struct {
	envvar.Setting
	// Unresolved says why the value cannot be known, or is empty. If it is not,
	// Value and CXX mean nothing.
	Unresolved string
	// CXX is the reading of Release, or nil if that does not have the setting.
	CXX     *release.Reading
	Release release.Release
	// Ending is nil unless the job is sure to run the C++ library of Release.
	Ending *release.Ending
	// Whole is [rules.Subject.Whole] of the variable that sets it.
	Whole string
	// Listed means that it is no variable of rocSHMEM's. An empty Default then means that none is known.
	Listed bool
}

// Settings returns the Config of what is known of a launch, and every setting.
// With a release, those that it has and Config lacks come last. All is for output:
// values are cut to what may be shown.
func Settings(launch fact.Launch, o Options) (config.Config, []Setting) {
	vars := Subjects(launch.Env)
	cfg, settings := SettingsOf(vars, o)
	if o.Certain() && o.Target != Go {
		found := received(launch, vars)
		for i, s := range settings {
			settings[i].Ending = new(o.Release.Ending(s.Name, found))
		}
	}
	return cfg, settings
}

// SettingsOf is [Settings] for variables that are cut already. It gives no Ending.
func SettingsOf(vars []rules.Subject, o Options) (config.Config, []Setting) {
	source := known(vars)
	cfg, loaded, _ := config.Registry().Inspect(source) // each Setting has its error
	loaded = append(loaded, ownSettings(o.Release, source)...)
	settings := make([]Setting, len(loaded))
	for i, s := range loaded {
		if s.Err != nil {
			if word, err := canonical(s.Var, o.Release.Row(s.Name), s.Err.Raw); err == nil && rowWithWord(s.Var, s.Name, word) != nil {
				s.Value, s.Err = word, nil
			}
		}
		settings[i] = Setting{Setting: s, Release: o.Release}
		if reading, has := o.Release.Effective(s.Name, source); has {
			settings[i].CXX = &reading
		}
		for _, v := range vars {
			if v.Name == s.From.Name {
				settings[i].Whole = v.Whole
			}
			if v.Unresolved && (v.Name == s.Name || slices.Contains(s.Also, v.Name) || release.Current(v.Name) == s.Name && o.Release.Row(v.Name) != nil) {
				settings[i].Unresolved, settings[i].Set, settings[i].From = v.Reason(), true, entry(v)
			}
		}
	}
	return cfg, settings
}

func ownSettings(r release.Release, source envvar.Source) []envvar.Setting {
	if r == release.None {
		return nil
	}
	var settings []envvar.Setting
	for _, name := range release.Recorded() {
		v, own := ownVars()[name]
		if !own || r.Row(name) == nil || release.Current(name) != name {
			continue
		}
		if initial := r.Row(name).Default; initial != release.Unknown {
			v.Default = initial
		}
		s := envvar.Setting{Var: v, Value: v.Default}
		if raw, origin, set := source.Lookup(name); set {
			s.Set, s.From = true, envvar.Entry{Name: name, Raw: raw, Origin: origin}
			value, err := v.Canonical(raw)
			if refusal, refused := errors.AsType[*envvar.Error](err); refused {
				s.Err = &envvar.Error{Name: name, Raw: raw, Origin: origin, Err: refusal.Err}
			} else {
				s.Value = value
			}
		}
		settings = append(settings, s)
	}
	return settings
}

// known returns the variables whose text is known.
func known(vars []rules.Subject) envvar.Source {
	entries := make([]envvar.Entry, 0, len(vars))
	for _, v := range vars {
		if !v.Unresolved {
			entries = append(entries, entry(v))
		}
	}
	return envvar.Entries(entries...)
}

func entry(s rules.Subject) envvar.Entry {
	return envvar.Entry{Name: s.Name, Raw: s.Text, Origin: finding.PosOf(s.ValueAt()).String()}
}
