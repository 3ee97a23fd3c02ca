package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// expert is the [rules.Expert] for the library that one source's job runs.
type expert struct {
	Options
	rccl bool // some launch may have RCCL take buffers from the heap
	// warnings remembers what package config says of a lone value, which is slow to find out.
	warnings map[envvar.Entry][]config.Warning
	doubts   doubts
}

// Judge returns the general rules for a catalog that holds this package's, with rocSHMEM's own beside them.
func (o Options) Judge(f *fact.Facts, c catalog.Catalog) rules.Judge {
	return rules.Judge{Catalog: c, Expert: &expert{Options: o, rccl: mayUseRCCL(f), doubts: doubtsOf(f), warnings: map[envvar.Entry][]config.Warning{}}}
}

// Subjects returns variables as rules and output see them.
func Subjects(env []fact.Variable) []rules.Subject {
	return rules.Judge{Catalog: Catalog{}, Expert: &expert{}}.Subjects(env)
}

var remove = finding.Advice{Action: finding.Remove}

func set(name, text string) finding.Advice {
	return finding.Advice{Action: finding.Set, Name: name, Value: text}
}

func one(f finding.Finding) []finding.Finding { return []finding.Finding{f} }

// given returns a value that no file has, to see what the rules would say of it.
func given(name, text string) rules.Subject {
	s := rules.Subject{Name: name, Text: text}
	s.Declared, _ = Declared(name)
	return s
}

// isJudged reports whether the values of a name matter to the job's library.
func (e *expert) isJudged(name string) bool {
	_, declared := Declared(name)
	return isOurs(name) || declared && e.Target != Go
}

// Value implements [rules.Expert].
func (e *expert) Value(s rules.Subject) []finding.Finding {
	if !e.isJudged(s.Name) {
		return nil
	}
	if s.Unresolved {
		return append(e.notActedOn(s), e.misreadUnit(s)...)
	}
	found := append(e.misread(s), e.unlikely(s)...)
	for i, f := range found {
		found[i] = s.Advise(f, e.settled(f.Advice))
	}
	return append(e.notActedOn(s), found...)
}

// Environment implements [rules.Expert].
func (e *expert) Environment(env rules.Environment) []finding.Finding {
	return slices.Concat(e.wrongNames(env), e.overridden(env), e.rcclHeap(env), loopback(env), e.limits(env))
}

// Review implements [rules.Expert].
func (e *expert) Review(f finding.Finding, s rules.Subject, env rules.Environment) []finding.Finding {
	if (Catalog{}).Identify(s.Name).Kind == catalog.Unrelated {
		return one(f)
	}
	switch f.Code {
	case finding.Invalid:
		found := e.reviewInvalid(f, s)
		for i, f := range found {
			found[i] = s.Advise(f, e.settled(f.Advice))
		}
		return found
	case finding.Conflict:
		return one(e.reviewConflict(f, s, env))
	case finding.Unknown:
		return one(e.reviewUnknown(f, s, env))
	case finding.Unresolved:
		if !isOurs(s.Name) && (s.Declared.Type == "string" || !e.reads(s.Name)) {
			return nil // no value of it would be checked
		}
	}
	return one(f)
}

// Understands implements [rules.Expert].
func (e *expert) Understands(s rules.Subject) bool {
	if _, err := s.Declared.Canonical(s.Text); err != nil {
		return rowWithWord(s.Declared, s.Name, s.Text) != nil
	}
	isText := s.Declared.Type == "string" || strings.HasSuffix(s.Declared.Type, " list")
	return !isText || !slices.ContainsFunc(e.warningsOf(s), func(w config.Warning) bool { return finding.Code(w.Code) == finding.Suspicious })
}

// maxWarned is how many distinct values of a source get the rules of package config, which only warn.
const maxWarned = 20_000

// warningsOf returns what package config says of a variable that stands alone.
func (e *expert) warningsOf(s rules.Subject) []config.Warning {
	entry := envvar.Entry{Name: s.Name, Raw: s.Text}
	found, known := e.warnings[entry]
	if !known && len(e.warnings) < maxWarned {
		found = configWarnings(envvar.Entries(entry))
		if e.warnings != nil {
			e.warnings[entry] = found
		}
	}
	return found
}

// settled returns advice whose value draws no finding itself. A guess may be mended as that finding
// would mend it. What the author surely meant is not, and then there is no advice.
func (e *expert) settled(advice finding.Advice) finding.Advice {
	if advice.Action != finding.Set {
		return advice
	}
	for range 3 {
		s := given(advice.Name, advice.Value)
		found := append(e.unlikely(s), e.unfitForRCCL(s)...)
		if !advice.Sure {
			found = slices.Concat(e.refusal(s), e.misread(s), found)
		}
		if len(found) == 0 {
			return advice
		}
		next := found[0].Advice
		if advice.Sure || next.Action != finding.Set || next.Name != advice.Name {
			break
		}
		advice.Value = next.Value
	}
	return finding.Advice{}
}
