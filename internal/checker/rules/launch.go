package rules

import (
	"errors"
	"slices"
	"strconv"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// neighbours are the variables that one process gets.
type neighbours struct {
	vars   []job.Var
	byName map[string]job.Var
	// partial means that it may have others, or that some values are not known.
	partial bool
	// elsewhere holds the names that the file sets, if it is not known which of them are neighbours.
	elsewhere map[string]bool
	// warnings are those of package config, for the values that are known.
	warnings []config.Warning
}

func newNeighbours(vars []job.Var, open bool) neighbours {
	n := neighbours{vars: vars, byName: make(map[string]job.Var, len(vars)), partial: open}
	for _, v := range vars {
		n.byName[v.Name] = v
		n.partial = n.partial || v.Unresolved != ""
	}
	if len(vars) > 0 {
		n.warnings = config.Warnings(known(vars))
	}
	return n
}

func (c *judge) conflicts(n neighbours) []finding.Finding {
	source := known(n.vars)
	_, settings, _ := config.Registry().Inspect(source) // each Setting has its error
	var found []finding.Finding
	for _, s := range settings {
		e := s.Err
		if e == nil || !errors.Is(e, envvar.ErrConflict) {
			continue
		}
		message := e.Name + "=" + strconv.Quote(e.Raw) + " " + e.Err.Error()
		if reading, has := c.Release.Effective(s.Name, source); has && c.Target != Go {
			message = sentences(message, capital(c.Release.Title())+" "+Outcome(s.Var, reading))
		}
		found = append(found, subject{Var: n.byName[e.Name]}.finding(finding.Error, finding.Conflict, c.reconciled(n, s.Var, e.Name), "%s", message)...)
	}
	return found
}

// reconciled advises how to end a conflict, if one change does so and leaves the
// setting as it is in each release that the job may run.
func (c *judge) reconciled(n neighbours, v envvar.Var, name string) finding.Advice {
	others := slices.DeleteFunc(slices.Clone(n.vars), func(other job.Var) bool { return other.Name == name })
	_, settings, _ := config.Registry().Inspect(known(others))
	rest := settings[slices.IndexFunc(settings, func(s envvar.Setting) bool { return s.Name == v.Name })]
	if rest.Err != nil {
		return finding.Advice{}
	}
	if c.Target == Go || !c.MayRead(name) {
		return remove
	}
	before, after := known(n.vars), known(append(others, job.Var{Name: name, Value: job.Value{Text: rest.Value}}))
	for _, r := range c.Possible() {
		was, _ := r.Effective(name, before)
		if is, _ := r.Effective(name, after); is.Meaning != was.Meaning {
			return finding.Advice{}
		}
	}
	return c.settled(finding.Advice{Action: finding.Set, Name: name, Value: rest.Value})
}

// noEffect finds the names that the library does not read, and the settings that
// another one overrides.
func (c *judge) noEffect(n neighbours) []finding.Finding {
	found, warnings := c.wrongNames(n, finding.NoEffect), n.warnings
	if c.Target != Go && c.Release != release.None && len(warnings) > 0 { // what it does not read overrides nothing
		warnings = config.Warnings(known(slices.DeleteFunc(slices.Clone(n.vars), func(v job.Var) bool {
			return release.Readers(v.Name) != 0 && !c.reads(v.Name)
		})))
	}
	for _, w := range warnings {
		if finding.Code(w.Code) != finding.NoEffect || !isOurs(w.Entry.Name) {
			continue
		}
		// A setting that draws the warning when it is alone lacks another, which may be among the unknown.
		if !n.partial || !slices.Contains(config.Warnings(envvar.Entries(w.Entry)), w) {
			found = append(found, subject{Var: n.byName[w.Entry.Name]}.finding(finding.Warning, finding.NoEffect, c.removal(w.Entry.Name), "%s", w.Message)...)
		}
	}
	return found
}
