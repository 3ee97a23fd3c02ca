package rules

import (
	"errors"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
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
	// Whole is [job.Value.Whole] of the variable that sets it.
	Whole string
}

// Settings returns the Config of what is known of a launch, and every setting.
// With a release, those that it has and Config lacks come last. All is for output:
// values are cut as by [Own].
func Settings(launch job.Launch, o Options) (config.Config, []Setting) {
	launch.Vars = Own(launch.Vars)
	source, found := known(launch.Vars), received(launch)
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
		if o.Certain() && o.Target != Go {
			settings[i].Ending = new(o.Release.Ending(s.Name, found))
		}
		for _, v := range launch.Vars {
			if v.Name == s.From.Name {
				settings[i].Whole = v.Whole
			}
			if v.Unresolved != "" && (v.Name == s.Name || slices.Contains(s.Also, v.Name) || release.Current(v.Name) == s.Name && o.Release.Row(v.Name) != nil) {
				settings[i].Unresolved, settings[i].Set, settings[i].From = v.Unresolved, true, entry(v.Name, v.Value)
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
func known(vars []job.Var) envvar.Source {
	entries := make([]envvar.Entry, 0, len(vars))
	for _, v := range vars {
		if v.Unresolved == "" {
			entries = append(entries, entry(v.Name, v.Value))
		}
	}
	return envvar.Entries(entries...)
}

func entry(name string, v job.Value) envvar.Entry {
	return envvar.Entry{Name: name, Raw: v.Text, Origin: v.Pos.String()}
}
