package rules

import (
	"errors"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// neighbours are the variables that one process gets.
type neighbours struct {
	vars   []job.Var
	byName map[string]job.Var
	// partial means that it may have others, or that some values are not known.
	partial bool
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
	_, settings, _ := config.Registry().Inspect(known(n.vars)) // each Setting has its error
	var found []finding.Finding
	for _, s := range settings {
		if e := s.Err; e != nil && errors.Is(e, envvar.ErrConflict) {
			found = append(found, subject{Var: n.byName[e.Name]}.finding(finding.Error, finding.Conflict, remove, "%s=%q %v", e.Name, e.Raw, e.Err)...)
		}
	}
	return found
}

// warned returns a rule that passes on the warnings of one code from package config.
func warned(code finding.Code) func(*judge, neighbours) []finding.Finding {
	return func(_ *judge, n neighbours) []finding.Finding {
		var found []finding.Finding
		for _, w := range n.warnings {
			if finding.Code(w.Code) == code && !n.isGuess(w) {
				found = append(found, fromWarning(w, n.byName[w.Entry.Name])...)
			}
		}
		for _, v := range n.vars {
			found = append(found, n.unresolvedName(v, code)...)
		}
		return found
	}
}

// isGuess reports whether a warning could go away if all neighbours were known.
func (n neighbours) isGuess(w config.Warning) bool {
	switch info := config.Identify(w.Entry.Name); {
	case info.Kind == config.NameUnknown || info.Kind == config.NameFork:
		return false
	case finding.Code(w.Code) == finding.Renamed:
		return n.byName[info.Current].Unresolved != ""
	}
	// A setting that draws the warning when it is alone lacks another.
	return n.partial && slices.Contains(config.Warnings(envvar.Entries(w.Entry)), w)
}

// unresolvedName judges the name of a variable whose value is unknown.
func (n neighbours) unresolvedName(v job.Var, code finding.Code) []finding.Finding {
	if v.Unresolved == "" || v.Checked && len(v.Maybe) == 0 {
		return nil
	}
	info := config.Identify(v.Name)
	if _, both := n.byName[info.Current]; both && info.Kind != config.NameUnknown {
		return nil
	}
	for _, w := range config.Warnings(envvar.Entries(envvar.Entry{Name: v.Name})) {
		if finding.Code(w.Code) == code {
			found := fromWarning(w, v)
			if w.Fix == info.Current+"=" { // any other value is the same whatever the old one was
				found[0].Advice = finding.Advice{Action: finding.Rename, Name: info.Current}
			}
			return found
		}
	}
	return nil
}

func fromWarning(w config.Warning, v job.Var) []finding.Finding {
	code, severity := finding.Code(w.Code), finding.Warning
	var advice finding.Advice
	if name, text, ok := strings.Cut(w.Fix, "="); ok {
		advice = finding.Advice{Action: finding.Set, Name: name, Value: text}
		if code == finding.Unknown {
			severity = finding.Error
		}
		if declared, ok := config.Registry().Lookup(name); ok {
			if _, err := declared.Canonical(text); err != nil {
				if advice.Value = repair(declared, text); advice.Value == "" {
					advice.Action = finding.Rename
				}
			}
		}
	} else if quote.Shell(v.Name) == v.Name && (code != finding.Suspicious || strings.TrimSpace(v.Text) == "") {
		advice = remove
	}
	return subject{Var: v}.finding(severity, code, advice, "%s", w.Message)
}
