package rules

import (
	"cmp"
	"slices"
	"strconv"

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

	// Value is all that it may be, uncut.
	Value      value.Value
	Unresolved bool
	// Respelled means that each launch gets it through "rocshmem-env exec" or "export".
	Respelled bool
}

// Subject returns v as rules see it.
func (j Judge) Subject(v fact.Variable) Subject {
	s := Subject{Name: v.Name, At: v.At, Is: j.Catalog.Identify(v.Name), Value: v.Value}
	s.Declared, _ = j.Catalog.Lookup(v.Name)
	if !s.Is.Slip {
		s.Name = shownName(v.Name)
	}
	if t, resolved := v.Value.Resolved(); resolved {
		return s.withText(t)
	}
	s.Unresolved = true
	if len(v.Value.Texts) == 1 {
		s.Pieces = v.Value.Texts[0]
	}
	return s
}

// Subjects returns the variables of a launch as rules see them.
func (j Judge) Subjects(env []fact.Variable) (all Vars) {
	for _, v := range env {
		all = append(all, j.Subject(v))
	}
	return all
}

func (s Subject) String() string { return s.Name + "=" + strconv.Quote(s.Text) }

// Full returns all the text of s, to be parsed or compared. It is never shown.
func (s Subject) Full() string { return cmp.Or(s.Whole, s.Text) }

// IsPlain reports whether Text is all of the value, so that a rule may both judge and quote it.
func (s Subject) IsPlain() bool { return !s.Unresolved && s.Whole == "" }

// IsResolved reports whether s has one value, which is known.
func (s Subject) IsResolved() bool { return !s.Unresolved }

// Reason says why s is unresolved, in words that follow its name.
func (s Subject) Reason() string { return s.worded(s.Value.Reason()) }

// worded names no variable or command within a secret. It may be the rest of a password, as in N=ab$cd.
func (s Subject) worded(why value.Reason) string {
	isSecret := s.Declared.Secret || slices.ContainsFunc(s.Value.Texts, holdsSecret)
	if isSecret && why.Subject != s.Name && (why.Cause == value.Outside || why.Cause == value.Command) {
		why.Subject = value.Elision
	}
	return words.Reason(why, s.At)
}

func holdsSecret(t value.Text) bool {
	return slices.ContainsFunc(t, func(p value.Piece) bool { return p.Has(value.Secret) })
}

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

// Vars is some variables of one process. Of two with one name, the later counts.
type Vars []Subject

// Get returns the variable of the first of some names that has one, or else the zero Subject.
func (vars Vars) Get(names ...string) Subject {
	for _, name := range names {
		for _, s := range slices.Backward(vars) {
			if s.Name == name {
				return s
			}
		}
	}
	return Subject{}
}

// Has reports whether a variable has that name.
func (vars Vars) Has(name string) bool { return vars.Get(name).Name != "" }

// Where returns those that keep accepts.
func (vars Vars) Where(keep func(Subject) bool) Vars {
	return slices.DeleteFunc(slices.Clone(vars), func(s Subject) bool { return !keep(s) })
}

// Source returns them for a load, with all of their text. One that is unresolved
// has some text too, so that its section or item is there.
func (vars Vars) Source() envvar.Source {
	var entries []envvar.Entry
	for _, s := range vars {
		s.Text = s.Full()
		if s.Unresolved {
			s.Text = "?"
		}
		entries = append(entries, s.Entry())
	}
	return envvar.Entries(entries...)
}
