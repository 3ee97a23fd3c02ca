package config

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func warning(code string, from envvar.Entry, why string) Warning {
	return Warning{Code: code, Entry: from, Message: fmt.Sprintf("%s=%q %s", from.Name, from.Raw, why)}
}

// suspicious finds values that are legal, but nearly surely mistakes.
func (all settings) suspicious() []Warning {
	var warnings []Warning
	for _, s := range all {
		if !s.Set || s.Err != nil {
			continue
		}
		if m := release.Unlikely(s.Name, s.Value, s.From.Raw); m.FixName != "" {
			warnings = append(warnings, warning("suspicious", s.From, m.Why).withFix(m.FixName, m.FixValue))
		} else if m.Why != "" {
			warnings = append(warnings, warning("suspicious", s.From, m.Why))
		}
	}
	return warnings
}

// overridden finds settings that another one makes pointless.
func (all settings) overridden() []Warning {
	changed := func(name string) (is, known bool) {
		s := all.get(name)
		return s.Err == nil && s.Value != s.Default, s.Err == nil
	}
	var warnings []Warning
	for _, b := range release.Overridden(changed) {
		warnings = append(warnings, warning("no-effect", all.get(b.Name).From, b.Why))
	}
	return warnings
}

// beyondLimits finds the settings that cannot go together. A value that is refused, or that
// has one of the unlikely warnings, is a mistake already and takes no part.
func (all settings) beyondLimits(unlikely []Warning) []Warning {
	job := release.Job{Given: func(r release.Release, name string) release.Given {
		s := all.get(name)
		if !s.Set || len(r.Setting(name)) == 0 {
			return release.Given{}
		}
		mistaken := s.Err != nil || slices.ContainsFunc(unlikely, func(w Warning) bool { return w.Entry == s.From })
		return release.Given{Set: true, Value: s.Value, Unknown: mistaken}
	}}
	var warnings []Warning
	for _, b := range release.None.Breaches(job) {
		w := warning("suspicious", all.get(b.Name).From, b.Why)
		if b.Harm == release.Useless {
			w.Code = "no-effect"
		}
		warnings = append(warnings, w)
	}
	return warnings
}
