package diff

import (
	"cmp"
	"strconv"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Setting is what several names may stand for.
type Setting struct {
	Name string
	// Severity is that of a difference. It is a note for a setting that may differ, and empty
	// for one that only a strict comparison takes.
	Severity finding.Severity
	// Clue means that it has no default, so that a process which lacks it is not compared.
	Clue   bool
	Effect func(Given) Effect
	// Review may lower a mismatch between some groups, or give it a remark. It may be nil.
	Review func(f finding.Finding, sides []Given) finding.Finding
}

// Given is the variables that a process gets for one setting. None is unresolved. With none, it has the default.
type Given struct {
	rules.Vars
	Respelled fact.Respelling
}

// Effect is all that a process can tell of how a setting was written.
type Effect struct {
	// Key is equal for processes that agree. It is never shown.
	Key string
	// Words are such as "4 GiB".
	Words string
}

// setting returns the one that a name stands for.
func (c Comparator) setting(name string) Setting {
	v, declared := c.Catalog.Lookup(name)
	switch is := c.Catalog.Identify(name); {
	case is.Owner != "" && is.Kind != catalog.Unknown && c.Own != nil:
		return c.Own(name)
	case !declared && is.Kind == catalog.Setting: // it is only tracked
		return Setting{Name: name, Severity: finding.Warning, Effect: AsText}
	case !declared:
		return Setting{Name: c.Subject(fact.Variable{Name: name}).Name, Effect: unshown}
	case v.Secret:
		return Setting{Name: v.Name, Severity: SeverityOf(v), Effect: unshown}
	}
	return Setting{Name: v.Name, Severity: SeverityOf(v), Effect: func(g Given) Effect {
		e, _ := Parsed(g, v.Default, v.Canonical)
		return e
	}}
}

// SeverityOf returns that of a difference in a declared variable.
func SeverityOf(v envvar.Var) finding.Severity {
	if v.Tag.Get("pes") == "any" {
		return finding.Note
	}
	return cmp.Or(finding.Severity(v.Tag.Get("mismatch")), finding.Error)
}

// AsText returns the effect of a variable of which only the text is known.
func AsText(g Given) Effect {
	if len(g.Vars) == 0 || g.Vars[0].Text == "" {
		return Effect{Words: "no value"}
	}
	return Effect{Key: g.Vars[0].Full(), Words: quote.Word(g.Vars[0].Text)}
}

// unshown is AsText for a variable that may be a secret.
func unshown(g Given) Effect {
	e := AsText(g)
	if e.Key != "" {
		e.Words = value.Elision
	}
	return e
}

// Parsed returns the effect of variables that have a parser, and whether its key is a canonical value.
// Names of one setting that disagree are refused.
func Parsed(g Given, byDefault string, parse func(string) (string, error)) (e Effect, ok bool) {
	if len(g.Vars) == 0 {
		canonical, _ := parse(byDefault)
		e.Key = cmp.Or(canonical, byDefault)
	}
	for i, s := range g.Vars {
		canonical, err := parse(s.Text)
		if s.Whole != "" {
			return AsText(Given{Vars: g.Vars[i:]}), false
		} else if err != nil || i > 0 && canonical != e.Key {
			return Effect{Key: e.Key + value.Hole + s.Text, Words: "the refused " + strconv.Quote(s.Text)}, false
		}
		e.Key = canonical
	}
	if e.Key == "" {
		return AsText(Given{}), true
	}
	return Effect{e.Key, quote.Word(e.Key)}, true
}
