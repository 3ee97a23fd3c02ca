package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func ineffective(kind finding.Kind, advice finding.Advice) rules.Verdict {
	return rules.Verdict{Severity: finding.Warning, Code: finding.NoEffect, Kind: kind, Advice: advice}
}

// notActedOn finds a variable that belongs to the other library, or to another build.
func (e *expert) notActedOn(s rules.Subject) []finding.Finding {
	switch readBy, row := s.Declared.Tag.Get("readBy"), e.Release.Row(s.Name); {
	case readBy == "go" && e.Target != Go:
		return one(s.AboutName(ineffective("other library", remove),
			"%s has no effect on the C++ library; only rocshmem-go acts on it (see --target)", s.Name))
	case readBy == "cxx" && e.Target == Go:
		return one(s.AboutName(ineffective("other library", remove),
			"%s has no effect on rocshmem-go; only the C++ library acts on it", s.Name))
	case row != nil && e.Target != Go && e.Basis == release.Installed && e.Switches != nil:
		lacking := slices.DeleteFunc(row.Needs(), func(name string) bool { return slices.Contains(e.Switches, name) })
		if len(lacking) > 0 {
			return one(s.AboutName(ineffective("other build", finding.Advice{}),
				"%s has no effect: the installed library was built without %s", s.Name, strings.Join(lacking, " and ")))
		}
	}
	return nil
}

// notYetRead reports a name of a later release, or of a fork. use is the one to write instead, or "".
func (e *expert) notYetRead(s rules.Subject, use string, advice finding.Advice) finding.Finding {
	var instead, hint string
	if use != "" {
		instead = " The name to use is " + use + "."
	}
	if other := release.Readers(s.Name).List()[0]; e.Target != Go && e.Release == release.None {
		hint = " If the job runs " + other.Title() + ", say --rocm " + other.String() + "."
	}
	return s.AboutName(ineffective("other release", advice), "%s has no effect: %s does not read it. %s%s%s",
		s.Name, e.library(), release.History(s.Name), instead, hint)
}

// overridden finds the settings that another one overrides, or that lack one which they need.
func (e *expert) overridden(env rules.Environment) []finding.Finding {
	// What the release does not read overrides nothing.
	read := slices.DeleteFunc(slices.Clone(env.Vars), func(s rules.Subject) bool {
		return !isOurs(s.Name) || e.Target != Go && e.Release != release.None && release.Readers(s.Name) != 0 && !e.reads(s.Name)
	})
	if len(read) == 0 || len(read) == 1 && env.Partial {
		return nil
	}
	var found []finding.Finding
	for _, w := range configWarnings(known(read)) {
		if finding.Code(w.Code) != finding.NoEffect {
			continue
		}
		// A setting that draws such a warning when it is alone lacks another, which may be among the unknown.
		s, _ := env.Get(w.Entry.Name)
		lacks := slices.ContainsFunc(e.warningsOf(s), func(alone config.Warning) bool { return alone.Code == w.Code })
		if !env.Partial || !lacks {
			found = append(found, s.AboutName(ineffective("overridden", e.removal(s.Name)), "%s", w.Message))
		}
	}
	return found
}
