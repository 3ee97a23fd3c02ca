package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// refusal is the general rule for an invalid value, as reviewed.
func (e *expert) refusal(s rules.Subject) []finding.Finding {
	if found := rules.Invalid(s); found != nil {
		return e.reviewInvalid(found[0], s)
	}
	return nil
}

// reviewInvalid adds what the C++ library makes of a refused value.
func (e *expert) reviewInvalid(f finding.Finding, s rules.Subject) []finding.Finding {
	row := e.rowFor(s.Name)
	_, err := canonical(s.Declared, row, s.Text)
	if err == nil || !e.isJudged(s.Name) || !isOurs(s.Name) && (row == nil || row.Parser.Presence) {
		return nil
	}
	if other := rowWithWord(s.Declared, s.Name, s.Text); other != nil && e.Target != Go && !e.Certain() {
		return one(s.AboutValue(rules.Verdict{Severity: finding.Warning, Code: f.Code, Kind: "word of another release"},
			"%s=%q is a value of %s alone. If the job runs that, say --rocm %s", s.Name, s.Text, other.In, other.In.List()[0]))
	}
	f.Severity = e.severityFor(s.Name)
	if row != nil && row.Parser.Takes != "" {
		f = f.With(capital(e.reader(row)) + " " + Outcome(s.Declared, row.Read(s.Text)))
	}
	switch taken := e.takenAs(s); {
	case f.Advice.Action != finding.Remove || len(taken) == 0:
	case len(taken) == 1 && s.Declared.Type == "bool":
		f.Advice = set(s.Name, taken[0])
	default:
		f.Advice = finding.Advice{}
	}
	if !isOurs(s.Name) && e.reads(s.Name) {
		f = e.Doubted(f)
	}
	return one(f)
}

// takenAs returns the usable values, other than their defaults, that releases which
// the job may run make of a refused text. To remove the text would change those jobs.
func (e *expert) takenAs(s rules.Subject) []string {
	var values []string
	for _, row := range e.mayReadBy(s.Name) {
		r := row.Read(s.Text)
		_, err := s.Declared.Canonical(r.Meaning)
		if err == nil && !r.Fatal && r.Meaning != "0" && r.Meaning != row.Unset().Meaning && !slices.Contains(values, r.Meaning) {
			values = append(values, r.Meaning)
		}
	}
	return values
}

// reviewConflict adds which of the two values the C++ library takes.
func (e *expert) reviewConflict(f finding.Finding, s rules.Subject, env rules.Environment) finding.Finding {
	if reading, has := e.Release.Effective(s.Declared.Name, known(env.Vars)); has && e.Target != Go {
		f = f.With(capital(e.Release.Title()) + " " + Outcome(s.Declared, reading))
	}
	return s.Advise(f, e.reconciled(s, env))
}

// reconciled advises how to end a conflict, if one change does so and leaves the
// setting as it is in each release that the job may run.
func (e *expert) reconciled(s rules.Subject, env rules.Environment) finding.Advice {
	others := slices.DeleteFunc(slices.Clone(env.Vars), func(other rules.Subject) bool { return other.Name == s.Name })
	_, settings, _ := config.Registry().Inspect(known(others)) // each Setting has its error
	rest := settings[slices.IndexFunc(settings, func(other envvar.Setting) bool { return other.Name == s.Declared.Name })]
	if rest.Err != nil {
		return finding.Advice{}
	}
	if e.Target == Go || !e.MayRead(s.Name) {
		return remove
	}
	before, after := known(env.Vars), known(append(others, given(s.Name, rest.Value)))
	for _, r := range e.Possible() {
		was, _ := r.Effective(s.Name, before)
		is, _ := r.Effective(s.Name, after)
		if is.Meaning != was.Meaning {
			return finding.Advice{}
		}
	}
	return e.settled(set(s.Name, rest.Value))
}

// reviewUnknown advises the near name only if package config is sure of it, and the job gains by it.
func (e *expert) reviewUnknown(f finding.Finding, s rules.Subject, env rules.Environment) finding.Finding {
	name := identify(s.Name)
	if e.Target != Go && e.Release.IsFork() && !name.Slip {
		return s.AboutName(rules.Verdict{Severity: finding.Warning, Code: f.Code, Kind: "not known of a fork"},
			"%s is not known as a variable of %s, though copies of it differ", quote.Word(s.Name), e.Release.Title())
	}
	if name.Current == "" {
		return f
	}
	var w config.Warning
	if all := e.warningsOf(s); len(all) > 0 {
		w = all[0]
	}
	use := e.nameFor(name.Current)
	if name.Slip && e.Target != Go && e.Choice.Reason == "" && forkOf(name.Current) != release.None {
		use = name.Current // which is then a hint at the fork
	}
	if use != "" && use != name.Current {
		f = f.With(capital(e.library()) + " reads that as " + use)
	}
	f.Advice = finding.Advice{}
	switch readers := release.Readers(name.Current); {
	case use == "" && !name.Slip: // to guess at a name that has no effect either helps nobody
		return s.AboutName(rules.Verdict{Severity: f.Severity, Code: f.Code, Kind: f.Kind},
			"%s is not a rocSHMEM variable, so nothing reads it", quote.Word(s.Name))
	case use == "" && readers == 0:
		f = f.With("That is read only by rocshmem-go")
	case use == "":
		f = f.With("That is read only by " + readers.String())
	case w.FixName != "":
		meant := s
		meant.Text = w.FixValue // HEAP_SIZE_MB=4 has its unit in its name
		f.Severity = finding.Error
		return s.Advise(f, e.moveTo(env, meant, use))
	case !name.Guess: // HEAP_SIZE_MB=$N is surely a mistake, but its value cannot move
		f.Severity = finding.Error
	}
	return f
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
