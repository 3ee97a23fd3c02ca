package rocshmem

import (
	"cmp"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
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
		e.rccl = e.rccl || v.Name == release.RCCLSwitch && mayBeOn(v.Value)
	}
	return rules.Judge{Catalog: c, Expert: e}
}

// Value implements [rules.Expert].
func (e *expert) Value(s rules.Subject) []finding.Finding {
	switch {
	case s.Declared.Name == "" || e.Target == Go && !isOurs(s.Name):
		return nil
	case s.Unresolved:
		return e.vetted(e.misreadUnit(s))
	}
	return e.vetted(rules.Append(nil, e.misread(s), e.unlikely(s))...)
}

// Environment implements [rules.Expert].
func (e *expert) Environment(env rules.Environment) []finding.Finding {
	var found []finding.Finding
	for _, s := range env.Vars {
		found = rules.Append(found, e.notActedOn(s), e.wrongName(s, env))
	}
	if heap := env.Get(heapSize); mayBeOn(env.Get(release.RCCLSwitch).Value) {
		for _, t := range heap.Value.Texts {
			found = append(found, e.unfitForRCCL(judge.Subject(fact.Variable{Name: heapSize, At: heap.At, Value: value.Of(t)})))
		}
	}
	if env.Launch.Role != fact.Helper {
		found = append(rules.Append(found, loopback(env)), e.limits(env)...)
	}
	return e.vetted(found...)
}

// Review implements [rules.Expert].
func (e *expert) Review(f finding.Finding, s rules.Subject, env rules.Environment) finding.Finding {
	switch {
	case f.Code == finding.Invalid:
		f = e.reviewInvalid(f, s)
	case f.Code == finding.Conflict:
		f = e.reviewConflict(f, s, env)
	case f.Code == finding.Unknown:
		f = e.reviewUnknown(f, s, env)
	case !isOurs(s.Name) && (s.Declared.Type == "string" || !e.reads(s.Name)):
		return rules.None // that it is unresolved does not matter, since no value of it would be checked
	}
	return e.vetted(f)[0]
}

// vetted drops the advice to write a value that would draw a finding itself.
func (e *expert) vetted(found ...finding.Finding) []finding.Finding {
	for i, f := range found {
		if f.Advice.Value == "" {
			continue
		}
		s := rules.Subject{Name: f.Advice.Name, Text: f.Advice.Value}
		s.Declared, _ = Declared(s.Name)
		_, err := canonical(s.Declared, s.Text, e.rowFor(s.Name))
		if err != nil || e.Target != Go && e.misread(s).Code != "" || e.unlikely(s).Code != "" || e.unfitForRCCL(s).Code != "" {
			found[i].Advice = keep
		}
	}
	return found
}

var keep, remove = finding.Advice{}, finding.Advice{Action: finding.Remove}

func set(name, text string) finding.Advice {
	return finding.Advice{Action: finding.Set, Name: name, Value: text}
}

// reviewInvalid adds what the C++ library makes of a refused value.
func (e *expert) reviewInvalid(f finding.Finding, s rules.Subject) finding.Finding {
	takes := func(row *release.Row) bool {
		_, err := canonical(s.Declared, s.Text, row)
		return err == nil
	}
	row := e.rowFor(s.Name)
	switch others := where(e.mayReadBy(s.Name), takes); {
	case takes(row) || !isOurs(s.Name) && (e.Target == Go || row == nil || row.Parser.Presence):
		return rules.None
	case len(others) > 0:
		f = rules.Invalid(s, "word of another release", "%v is a value of %s alone. If the job runs that, say so with --rocm", s, others[0].In)
		f.Severity = finding.Warning
		return f
	case row != nil && row.Parser.Takes != "":
		f = f.With(capital(e.reader(row)) + " " + Outcome(s.Declared, row.Read(s.Text)))
	}
	for _, other := range e.mayReadBy(s.Name) { // to remove the text would change a job whose release makes a usable value of it
		r := other.Read(s.Text)
		_, err := s.Declared.Canonical(r.Meaning)
		if f.Advice == remove && err == nil && !r.Fatal && r.Meaning != "0" && r.Meaning != other.Unset().Meaning {
			f.Advice = keep
		}
	}
	return e.weighed(f, false)
}

// reviewConflict adds which of the two values the C++ library takes. Only a name that nothing reads is told to go.
func (e *expert) reviewConflict(f finding.Finding, s rules.Subject, env rules.Environment) finding.Finding {
	if e.Target == Go || !e.MayRead(s.Name) {
		f.Advice = remove
	}
	if reading, has := e.Release.Effective(s.Name, env.Where(rules.Subject.IsPlain).Source()); has && e.Target != Go {
		return f.With(capital(e.Release.Title()) + " " + Outcome(s.Declared, reading))
	}
	return f
}

// reviewUnknown advises the near name only if package config is sure of it, and the job gains by it.
func (e *expert) reviewUnknown(f finding.Finding, s rules.Subject, env rules.Environment) finding.Finding {
	use := e.nameFor(s.Is.Meant)
	switch {
	case e.Target != Go && e.Release.IsFork() && !s.Is.Slip:
		return rules.Unknown(s, "not known of a fork", "%s is not known as a variable of %s, though copies of it differ",
			quote.Word(s.Name), e.Release.Title())
	case s.Is.Meant == "":
		return f
	case use == "" && !s.Is.Slip: // to guess at a name that has no effect either helps nobody
		return rules.Unknown(s, f.Kind, "%s is not a rocSHMEM variable, so nothing reads it", quote.Word(s.Name))
	case use == "":
		return f.Advised(keep).With("That is read only by " + cmp.Or(release.Readers(s.Is.Meant).String(), "rocshmem-go"))
	case use != s.Is.Meant:
		f = f.With(capital(e.library()) + " reads that as " + use)
	}
	if config.Identify(s.Name).Guess {
		return f
	}
	f.Severity, f.Advice = finding.Error, keep
	// HEAP_SIZE_MB=4 has its unit in its name. With $N for 4 it is as wrong, but its value cannot move.
	if w := config.Warnings(envvar.Entries(s.Entry())); len(w) > 0 && w[0].Fix != "" {
		_, s.Text, _ = strings.Cut(w[0].Fix, "=")
		f.Advice = e.moveTo(env, s, use)
	}
	return f
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
