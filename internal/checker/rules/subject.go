package rules

import (
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
)

// Subject is a variable as rules and output see it. Its name and text are cut to what may be shown.
type Subject struct {
	Name string
	At   value.Span // of the name
	// Declared is zero unless the name is a setting's.
	Declared envvar.Var

	// Text means nothing if the value is Unresolved.
	Text string
	// Whole is all the text, if Text was cut. It is compared, and never shown.
	Whole string
	// Pieces is the value as it was written, if it has one alternative.
	Pieces value.Text

	Unresolved bool
	Why        value.Reason
	// Possible holds the known alternatives of an unresolved value.
	Possible []Subject

	// Respelled means that each launch gets it through "rocshmem-env exec" or "export".
	Respelled bool
}

// Subject returns v as rules see it.
func (j Judge) Subject(v fact.Variable) Subject {
	s := Subject{Name: j.shownName(v.Name), At: v.At}
	s.Declared, _ = j.Catalog.Lookup(s.Name)
	if t, resolved := v.Value.Resolved(); resolved {
		return j.withText(s, t)
	}
	var possible []Subject
	for _, t := range v.Value.Texts {
		if t.Known() {
			possible = append(possible, j.withText(s, t))
		}
	}
	s.Unresolved, s.Why, s.Possible = true, v.Value.Reason(), possible
	if len(v.Value.Texts) == 1 {
		s.Pieces = v.Value.Texts[0]
	}
	return s
}

// Subjects returns the variables of a launch as rules see them.
func (j Judge) Subjects(env []fact.Variable) []Subject {
	all := make([]Subject, len(env))
	for i, v := range env {
		all[i] = j.Subject(v)
	}
	return all
}

func (j Judge) withText(s Subject, t value.Text) Subject {
	s.Text, s.Pieces = t.String(), t
	if s, isSecret := hidden(s); isSecret {
		return s
	}
	if end := j.shownLength(s); end < len(s.Text) {
		s.Text, s.Whole = s.Text[:end]+value.Elision, s.Text
	}
	return s
}

// Known returns s, or else its known alternatives.
func (s Subject) Known() []Subject {
	if s.Unresolved {
		return s.Possible
	}
	return []Subject{s}
}

// Reason says why s is unresolved, in words that follow its name.
func (s Subject) Reason() string { return words.Reason(s.Why, s.At) }

// ValueAt returns where the value is to be changed: in its own text, or at the name if all of it is borrowed.
func (s Subject) ValueAt() value.Span {
	if at, own := ownSpan(s.Pieces); own {
		return at
	}
	return s.At
}

// ownSpan returns the span of a text from its first piece that is known, and is no other variable's.
func ownSpan(t value.Text) (value.Span, bool) {
	for i, p := range t {
		if p.S != value.Hole && !p.Has(value.Borrowed) && p.At.Line > 0 {
			return t[i:].At(), true
		}
	}
	return value.Span{}, false
}

// Verdict is what a rule says of a subject.
type Verdict struct {
	Severity finding.Severity
	Code     finding.Code
	Kind     finding.Kind
	Advice   finding.Advice
}

// AboutValue returns a finding that marks the value of s.
func (s Subject) AboutValue(v Verdict, format string, args ...any) finding.Finding {
	f := s.AboutName(v, format, args...)
	f.At, f.Pos, f.Value = s.ValueAt(), finding.PosOf(s.ValueAt()), s.Text
	return f
}

// AboutName returns a finding that marks the name of s.
func (s Subject) AboutName(v Verdict, format string, args ...any) finding.Finding {
	f := finding.Finding{
		Severity: v.Severity, Code: v.Code, Kind: v.Kind, Name: s.Name, Message: fmt.Sprintf(format, args...),
		Pos: finding.PosOf(s.At), At: s.At, Written: finding.Written{Name: s.At},
	}
	if s.Declared.Name != "" && s.Whole != "" && !s.Declared.Secret { // no more of it may be shown
		f.Written.Value = append(s.Pieces.Slice(0, len(s.Text)-len(value.Elision)), value.Piece{S: value.Hole})
	} else if s.Whole == "" {
		f.Written.Value = s.Pieces
	}
	return s.Advise(f, v.Advice)
}

// Advise returns f, which is about s, with advice. A value that was cut gets none that would lose the rest.
func (s Subject) Advise(f finding.Finding, advice finding.Advice) finding.Finding {
	f.Advice = advice
	if s.Whole != "" && (strings.Contains(advice.Value, value.Elision) || advice.Value == SecretText) {
		f.Advice = finding.Advice{}
	}
	return f
}
