package rocshmem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// expert is the [rules.Expert] for the library that one source's job runs.
type expert struct {
	Options
	rccl bool // some launch may have RCCL take buffers from the heap
	// varies holds the names on which the launches differ, as in a script that tries each backend.
	varies map[string]bool
}

// Judge returns the general rules for a catalog that holds this package's, with rocSHMEM's own beside them.
func (o Options) Judge(f *fact.Facts, c catalog.Catalog) rules.Judge {
	e := &expert{Options: o, varies: varying(f.Launches)}
	for _, v := range f.Variables() {
		e.rccl = e.rccl || turnsOnRCCL(*v)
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

// reviewInvalid adds what the C++ library makes of a refused value.
func (e *expert) reviewInvalid(f finding.Finding, s rules.Subject) []finding.Finding {
	row := e.rowFor(s.Name)
	_, err := canonical(s.Declared, s.Text, row)
	if err == nil || !isOurs(s.Name) && (e.Target == Go || row == nil || row.Parser.Presence) {
		return nil
	}
	for _, other := range e.mayReadBy(s.Name) {
		if _, err := canonical(s.Declared, s.Text, other); err == nil {
			f = s.Invalid("word of another release", "%s=%q is a value of %s alone. If the job runs that, say --rocm %s",
				s.Name, s.Text, other.In, other.In.List()[0])
			f.Severity = finding.Warning
			return one(f)
		}
		// To remove the text would change a job whose release makes a usable value of it.
		r := other.Read(s.Text)
		_, err := s.Declared.Canonical(r.Meaning)
		if f.Advice == remove && err == nil && !r.Fatal && r.Meaning != "0" && r.Meaning != other.Unset().Meaning {
			f.Advice = finding.Advice{}
		}
	}
	if row != nil && row.Parser.Takes != "" {
		f = f.With(capital(e.reader(row)) + " " + Outcome(s.Declared, row.Read(s.Text)))
	}
	return one(e.weighed(f, false))
}

// reviewConflict adds which of the two values the C++ library takes. Only a name that nothing reads is told to go.
func (e *expert) reviewConflict(f finding.Finding, s rules.Subject, env rules.Environment) finding.Finding {
	if e.Target == Go || !e.MayRead(s.Name) {
		f.Advice = remove
	}
	reading, has := e.Release.Effective(s.Declared.Name, rules.Source(where(env.Vars, rules.Subject.IsPlain)))
	if has && e.Target != Go {
		return f.With(capital(e.Release.Title()) + " " + Outcome(s.Declared, reading))
	}
	return f
}

// reviewUnknown advises the near name only if package config is sure of it, and the job gains by it.
func (e *expert) reviewUnknown(f finding.Finding, s rules.Subject, env rules.Environment) finding.Finding {
	near, use := s.Is.Meant, e.nameFor(s.Is.Meant)
	if s.Is.Slip && e.Target != Go && e.Reason == "" && forkOf(near) != release.None {
		use = near // which is then a hint at the fork
	}
	switch {
	case e.Target != Go && e.Release.IsFork() && !s.Is.Slip:
		return s.Unknown("not known of a fork", "%s is not known as a variable of %s, though copies of it differ",
			quote.Word(s.Name), e.Release.Title())
	case near == "":
		return f
	case use == "" && !s.Is.Slip: // to guess at a name that has no effect either helps nobody
		return s.Unknown(f.Kind, "%s is not a rocSHMEM variable, so nothing reads it", quote.Word(s.Name))
	case use == "":
		f.Advice = finding.Advice{}
		return f.With("That is read only by " + cmp.Or(release.Readers(near).String(), "rocshmem-go"))
	case use != near:
		f = f.With(capital(e.library()) + " reads that as " + use)
	}
	if config.Identify(s.Name).Guess {
		return f
	}
	f.Severity, f.Advice = finding.Error, finding.Advice{}
	// HEAP_SIZE_MB=4 has its unit in its name. With $N for 4 it is as wrong, but its value cannot move.
	if w := config.Warnings(envvar.Entries(s.Entry())); len(w) > 0 && w[0].Fix != "" {
		_, s.Text, _ = strings.Cut(w[0].Fix, "=")
		f.Advice = e.moveTo(env, s, use)
	}
	return f
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
