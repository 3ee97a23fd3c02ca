package diff

import (
	"cmp"
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Readings say what a library makes of its variables.
type Readings interface {
	// Setting returns the one that a name stands for.
	Setting(name string) Setting
	// Subjects cuts variables to what may be shown.
	Subjects(vars []fact.Variable) []rules.Subject
	// Effect returns what some variables, none of which is unresolved, come to.
	Effect(Given) Effect
	// Review may lower a mismatch between these sides, or give it a remark.
	Review(f finding.Finding, sides []Given) finding.Finding
}

// Setting is what several names may stand for.
type Setting struct {
	// Name is empty for a variable that is never compared.
	Name string
	// Severity is that of a difference. It is a note for a setting that may differ, and empty
	// for one that only a strict comparison takes.
	Severity finding.Severity
	// Clue means that it has no default, so that a process which lacks it is not compared.
	Clue bool
}

// Given is the variables that a process gets for one setting. With none, it has the default.
type Given struct {
	Setting string
	Vars    []rules.Subject
	// Respelled means that they come through "rocshmem-env exec" or "export".
	Respelled bool
}

// Effect is all that a process can tell of how a setting was written.
type Effect struct {
	// Key is equal for processes that agree. It is never shown.
	Key string
	// Words are such as "4 GiB".
	Words string
}

// Declared is the Readings of a library that takes each variable as its catalog declares it.
type Declared struct{ rules.Judge }

// Setting implements [Readings].
func (d Declared) Setting(name string) Setting {
	v, declared := d.Catalog.Lookup(name)
	switch {
	case declared && v.Tag.Get("pes") == "any":
		return Setting{Name: v.Name, Severity: finding.Note}
	case declared:
		return Setting{Name: v.Name, Severity: finding.Error}
	case d.Catalog.Identify(name).Kind == catalog.Clue:
		return Setting{}
	}
	return Setting{Name: d.Subject(fact.Variable{Name: name}).Name}
}

// Effect implements [Readings].
func (d Declared) Effect(g Given) Effect {
	v, declared := d.Catalog.Lookup(g.Setting)
	if !declared {
		return AsText(g, value.Elision) // it may be a secret of the user's
	}
	s := rules.Subject{Text: v.Default}
	for i, given := range g.Vars {
		if i == 0 || given.Name == v.Name {
			s = given
		}
	}
	canonical, err := v.Canonical(s.Text)
	switch {
	case s.Text == "":
		return AsText(Given{}, "")
	case v.Secret:
		return Effect{Key: cmp.Or(s.Whole, s.Text), Words: "[secret]"}
	case s.Whole != "":
		return Effect{Key: s.Whole, Words: quote.Word(s.Text)}
	case err != nil:
		return Effect{Key: "refused\x00" + s.Text, Words: "the refused " + strconv.Quote(s.Text)}
	}
	return Effect{Key: canonical, Words: quote.Word(canonical)}
}

// Review implements [Readings].
func (Declared) Review(f finding.Finding, _ []Given) finding.Finding { return f }

// AsText returns the effect of a variable of which only the text is known. If instead is not
// empty, it is shown in the place of that text.
func AsText(g Given, instead string) Effect {
	if len(g.Vars) == 0 || g.Vars[0].Text == "" {
		return Effect{Words: "no value"}
	}
	s := g.Vars[0]
	return Effect{Key: cmp.Or(s.Whole, s.Text), Words: quote.Word(cmp.Or(instead, s.Text))}
}
