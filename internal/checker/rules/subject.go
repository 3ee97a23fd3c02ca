package rules

import (
	"cmp"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
)

// Subject is a variable as rules and output see it. Its name and text are cut to what may be shown.
type Subject struct {
	Name string
	At   value.Span // of the name
	Is   catalog.Name
	// Declared is zero unless the name is a setting's.
	Declared envvar.Var

	// Text means nothing if the value is Unresolved.
	Text string
	// Whole is all the text, if Text was cut. It is parsed and compared, and never shown.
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
	s := Subject{Name: v.Name, At: v.At, Is: j.Catalog.Identify(v.Name)}
	s.Declared, _ = j.Catalog.Lookup(v.Name)
	if !s.Is.Slip {
		s.Name = shownName(v.Name)
	}
	if t, resolved := v.Value.Resolved(); resolved {
		return s.withText(t)
	}
	var possible []Subject
	for _, t := range v.Value.Texts {
		if t.Known() {
			possible = append(possible, s.withText(t))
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

// Full returns all the text of s, to be parsed or compared. It is never shown.
func (s Subject) Full() string { return cmp.Or(s.Whole, s.Text) }

// IsPlain reports whether Text is all of the value, so that a rule may both judge and quote it.
func (s Subject) IsPlain() bool { return !s.Unresolved && s.Whole == "" }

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

// Entry returns s as it may be shown.
func (s Subject) Entry() envvar.Entry {
	return envvar.Entry{Name: s.Name, Raw: s.Text, Origin: finding.PosOf(s.ValueAt()).String()}
}

// Source returns variables for a load, with all of their text. One that is unresolved
// has some text too, so that its section or item is there.
func Source(vars []Subject) envvar.Source {
	entries := make([]envvar.Entry, len(vars))
	for i, s := range vars {
		entries[i] = s.Entry()
		if entries[i].Raw = s.Full(); s.Unresolved {
			entries[i].Raw = "?"
		}
	}
	return envvar.Entries(entries...)
}
