package rules

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// missing finds the required variables that a launch surely lacks. A program that a script starts
// may get them from the script's caller, so only a sealed launch can.
func (c *check) missing() {
	required, ok := c.Catalog.(catalog.WithRequired)
	if !ok {
		return
	}
	doubts := c.facts.WithDoubts(fact.Launch{}).Env
	for _, launch := range c.facts.Launches {
		if !launch.Sealed || launch.IsOpen() || launch.Role == fact.Helper {
			continue
		}
		// What may be set can stand in for a required variable, but only what is set can call for one.
		var sure, possible []envvar.Entry
		for i, v := range slices.Concat(doubts, launch.Env) {
			entry := envvar.Entry{Name: v.Name, Raw: "?"}
			if t, resolved := v.Value.Resolved(); resolved {
				entry.Raw = t.String()
			}
			if possible = append(possible, entry); i >= len(doubts) && !v.Value.MayBeUnset && !isDoubt(v) {
				sure = append(sure, entry)
			}
		}
		called := required.Missing(envvar.Entries(sure...))
		if len(called) == 0 {
			continue
		}
		for _, name := range required.Missing(envvar.Entries(possible...)) {
			if slices.Contains(called, name) {
				c.found = append(c.found, lacking(name, launch))
			}
		}
	}
}

func lacking(name string, launch fact.Launch) finding.Finding {
	message := name + " is required, but not set"
	if launch.At.File != "" {
		message += " for " + launch.Label()
	}
	return finding.Finding{
		Severity: finding.Error, Code: finding.Missing, Kind: "required", Name: name,
		Pos: finding.PosOf(launch.At), At: launch.At, Message: message,
	}
}
