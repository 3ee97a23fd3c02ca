package rules

import (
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
	// CXX is nil for a variable that the C++ library does not have.
	CXX *release.Reading
}

// Settings returns the Config of what is known of a launch, and every setting.
func Settings(launch job.Launch, _ Options) (config.Config, []Setting) {
	source := known(launch.Vars)
	cfg, loaded, _ := config.Registry().Inspect(source) // each Setting has its error
	settings := make([]Setting, len(loaded))
	for i, s := range loaded {
		settings[i].Setting = s
		if release.Knows(s.Var, s.Name) {
			reading := release.Effective(s.Var, source)
			settings[i].CXX = &reading
		}
		for _, v := range launch.Vars {
			if v.Unresolved != "" && (v.Name == s.Name || slices.Contains(s.Also, v.Name)) {
				settings[i].Unresolved, settings[i].Set, settings[i].From = v.Unresolved, true, entry(v.Name, v.Value)
			}
		}
	}
	return cfg, settings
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
