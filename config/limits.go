package config

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/release"
)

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
		from := all.get(b.Name).From
		w := Warning{Code: "suspicious", Entry: from, Limit: b.Limit, Message: fmt.Sprintf("%s=%q %s", from.Name, from.Raw, b.Why)}
		if b.Harm == release.Useless {
			w.Code = "no-effect"
		}
		warnings = append(warnings, w)
	}
	return warnings
}
