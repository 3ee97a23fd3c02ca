package failure

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// cures returns those of a message that the job's release has, in its names, but for those that the log shows to be done.
func (g log) cures(m fact.Message) []string {
	var all, open []string
	releases := g.releases(m).List()
	for _, cure := range rowOf(m).Cures {
		if worded, has := inNamesOf(releases, cure); has {
			all = append(all, worded)
			if !g.isDone(cure, m) {
				open = append(open, worded)
			}
		}
	}
	switch {
	case len(all) == 0: // the release that was named does not print this message
		return rowOf(m).Cures
	case len(open) == 0: // the rank that failed may have had other settings than the one that printed them
		return all
	}
	return open
}

// releases returns those that the job may have run. A line's own form tells more than a hint does.
func (g log) releases(m fact.Message) release.Set {
	possible := rowOf(m).In
	switch {
	case m.Evidence == fact.Tagged && possible&release.Tagging() != 0:
		possible &= release.Tagging()
	case (m.Evidence == fact.Untagged || m.Evidence == fact.Ambiguous) && possible&^release.Tagging() != 0:
		possible &^= release.Tagging()
	}
	if g.Release != release.None && (g.Certain() || g.Release.IsFork() || possible.Has(g.Release)) {
		return release.Set(0).With(g.Release)
	}
	return possible
}

// inNamesOf words a cure for the latest of some releases, and says which of them it suits if that is not all.
func inNamesOf(releases []release.Release, cure string) (worded string, has bool) {
	latest, suited := releases[len(releases)-1], slices.Clone(releases)
	worded = settingName().ReplaceAllStringFunc(cure, func(name string) string {
		if rows := latest.Setting(name); len(rows) > 0 {
			name = rows[0].Name
		}
		suited = slices.DeleteFunc(suited, func(r release.Release) bool { return r.Row(name) == nil })
		return name
	})
	if len(suited) > 0 && suited[0] != releases[0] {
		worded += " (from " + suited[0].Title() + ")"
	}
	return worded, len(suited) > 0
}

var settingValue = compileLater(`(ROCSHMEM_\w+)=(\w+)`)

// isDone reports whether the log shows all the values that a cure sets, or shows that what it would mend is not set.
func (g log) isDone(cure string, m fact.Message) bool {
	if verb, _, _ := strings.Cut(cure, " "); verb == "unset" || verb == "correct" {
		name := release.Current(settingName().FindString(cure))
		return len(g.Launches) > 0 && !g.Main().IsOpen() && !slices.ContainsFunc(g.Assignments, func(a fact.Assignment) bool {
			return release.Current(a.Name) == name
		})
	}
	sets := settingValue().FindAllStringSubmatch(cure, -1)
	return strings.HasPrefix(cure, "set ") && len(sets) > 0 && !slices.ContainsFunc(sets, func(set []string) bool {
		s, known := g.setting(set[1], m)
		return !known || !strings.EqualFold(s.Text, set[2])
	})
}

// setting returns the value that the job had, if the log shows just one: in its printouts or
// environments, or else on the last line before the message that sets it.
func (g log) setting(name string, m fact.Message) (s rules.Subject, known bool) {
	isIt := func(v fact.Variable) bool { return release.Current(v.Name) == release.Current(name) }
	var vars []fact.Variable
	for _, launch := range g.Launches {
		if i := slices.IndexFunc(launch.Env, isIt); i >= 0 {
			vars = append(vars, launch.Env[i])
		}
	}
	if len(vars) < len(g.Launches) {
		return s, false
	}
	for _, a := range g.Assignments {
		if len(g.Launches) == 0 && isIt(a.Variable) && a.Path != fact.Doubtful && a.At.Line < m.At.Line {
			vars = []fact.Variable{a.Variable}
		}
	}
	all := rocshmem.Subjects(vars)
	if len(all) == 0 || slices.ContainsFunc(all, func(other rules.Subject) bool { return other.Unresolved || other.Text != all[0].Text }) {
		return s, false
	}
	return all[0], true
}
