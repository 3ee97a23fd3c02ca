package rocshmem

import (
	"cmp"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// reviewInvalid adds what the C++ library makes of a refused value.
func (e *expert) reviewInvalid(f finding.Finding, s rules.Subject) []finding.Finding {
	row := e.rowFor(s.Name)
	if _, err := canonical(s.Declared, s.Text, row); err == nil || !isOurs(s.Name) && (e.Target == Go || row == nil || row.Parser.Presence) {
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
		if _, err := s.Declared.Canonical(r.Meaning); f.Advice == remove && err == nil && !r.Fatal && r.Meaning != "0" && r.Meaning != other.Unset().Meaning {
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
	if reading, has := e.Release.Effective(s.Declared.Name, plain(env.Vars)); has && e.Target != Go {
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
	if w := config.Warnings(envvar.Entries(s.Entry())); len(w) > 0 && w[0].FixName != "" {
		s.Text = w[0].FixValue
		f.Advice = e.moveTo(env, s, use)
	}
	return f
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
