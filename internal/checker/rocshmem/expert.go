package rocshmem

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// expert is the [rules.Expert] for the library that one source's job runs.
type expert struct {
	Options
	rccl bool // some launch may have RCCL take buffers from the heap
	// unfollowed holds the names that something which was not followed may set.
	unfollowed map[string]bool
	// varies holds those on which the launches differ, as in a script that tries each backend.
	varies map[string]bool
}

// Judge returns the general rules for a catalog that holds this package's, with rocSHMEM's own beside them.
func (o Options) Judge(f *fact.Facts, c catalog.Catalog) rules.Judge {
	e := &expert{Options: o, unfollowed: map[string]bool{}, varies: varying(f.Launches)}
	for v := range f.Variables() {
		e.rccl = e.rccl || turnsOnRCCL(*v)
	}
	for _, v := range f.WithDoubts(fact.Launch{}).Env {
		e.unfollowed[v.Name] = true
	}
	return rules.Judge{Catalog: c, Expert: e}
}

// Value implements [rules.Expert].
func (e *expert) Value(s rules.Subject) []finding.Finding {
	switch {
	case s.Declared.Name == "" || e.Target == Go && !isOurs(s.Name):
		return nil
	case s.Unresolved:
		return e.misreadUnit(s)
	}
	return e.vetted(append(e.misread(s), e.unlikely(s)...))
}

// Environment implements [rules.Expert].
func (e *expert) Environment(env rules.Environment) []finding.Finding {
	var found []finding.Finding
	for _, s := range env.Vars {
		found = append(append(found, e.notActedOn(s)...), e.wrongName(s, env)...)
	}
	found = append(found, e.rcclHeap(env)...)
	if env.Launch.Role != fact.Helper {
		found = slices.Concat(found, loopback(env), e.overridden(env), e.limits(env))
	}
	return e.vetted(found)
}

// Review implements [rules.Expert].
func (e *expert) Review(f finding.Finding, s rules.Subject, env rules.Environment) []finding.Finding {
	switch f.Code {
	case finding.Invalid:
		return e.vetted(e.reviewInvalid(f, s))
	case finding.Conflict:
		return one(e.reviewConflict(f, s, env))
	case finding.Unknown:
		return e.vetted(one(e.reviewUnknown(f, s, env)))
	}
	if !isOurs(s.Name) && (s.Declared.Type == "string" || !e.reads(s.Name)) {
		return nil // that it is unresolved does not matter, since no value of it would be checked
	}
	return one(f)
}

// vetted drops the advice to write a value that would draw a finding itself.
func (e *expert) vetted(found []finding.Finding) []finding.Finding {
	for i, f := range found {
		if f.Advice.Value == "" {
			continue
		}
		s := given(f.Advice.Name, f.Advice.Value)
		_, err := canonical(s.Declared, s.Text, e.rowFor(s.Name))
		if err != nil || e.Target != Go && e.misread(s) != nil || e.unlikely(s) != nil || e.unfitForRCCL(s) != nil {
			found[i].Advice = finding.Advice{}
		}
	}
	return found
}

// given returns a value that no file has, to see what the rules would say of it.
func given(name, text string) rules.Subject {
	s := rules.Subject{Name: name, Text: text}
	s.Declared, _ = Declared(name)
	return s
}

var remove = finding.Advice{Action: finding.Remove}

func set(name, text string) finding.Advice {
	return finding.Advice{Action: finding.Set, Name: name, Value: text}
}

func one(f finding.Finding) []finding.Finding { return []finding.Finding{f} }

func advised(f finding.Finding, advice finding.Advice) []finding.Finding {
	f.Advice = advice
	return one(f)
}
