package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// UnknownValue is the kind of the note on a variable whose value cannot be checked.
const UnknownValue finding.Kind = "unknown value"

// Unchecked returns the note that something was not checked or compared. The name may be empty.
func Unchecked(kind finding.Kind, name string, at value.Span, message string) finding.Finding {
	return finding.Finding{
		Severity: finding.Note, Code: finding.Unresolved, Kind: kind, Name: name, Pos: finding.PosOf(at), At: at, Message: message,
	}
}

// guarded turns an error into a note, for a value that a test or a conversion may stop on its way.
func guarded(f finding.Finding) finding.Finding {
	f.Severity, f.Code, f.Kind = finding.Note, finding.Unresolved, finding.Kind(f.Code)
	f.Message, f.Advice.Sure = "if this becomes a setting: "+f.Message, false
	return f
}

// unresolved notes each hole in the value of a setting, at the first line that gives it to
// that name, and each gap that could change a setting.
func (c *check) unresolved() {
	type hole struct {
		name string
		why  value.Reason
	}
	told, gaps := map[hole]bool{}, map[value.Span]bool{}
	note := func(v fact.Variable, why value.Reason) {
		if told[hole{v.Name, why}] {
			return
		}
		told[hole{v.Name, why}] = true
		if s := c.Subject(v); s.Declared.Name != "" {
			f := Unchecked(UnknownValue, s.Name, s.At, s.Name+" "+words.Reason(why, s.At)+checkedValues(s.Possible))
			f.Value = string(why.Cause) + " " + why.Subject
			c.found = append(c.found, c.review([]finding.Finding{f}, s, Environment{})...)
		}
	}
	for _, g := range c.gaps() {
		gaps[g.At] = true
		c.found = append(c.found, OfGap(g))
	}
	for _, a := range c.facts.Assignments {
		if why, found := firstHole(a.Variable); found && a.Path != fact.Transient && a.Path != fact.Doubtful && !c.NeedsValues {
			note(a.Variable, why)
		}
	}
	for _, launch := range c.facts.Launches {
		for _, v := range launch.Env {
			_, resolved := v.Value.Resolved()
			switch why, found := firstHole(v); {
			case c.NeedsValues && !resolved:
				note(v, v.Value.Reason())
			case found && !gaps[why.At] && !isDoubt(v):
				note(v, why)
			}
		}
	}
}

// firstHole passes over an alternative that is just what the caller gives to the same name: the file does not set that.
func firstHole(v fact.Variable) (why value.Reason, found bool) {
	for _, t := range v.Value.Texts {
		why = t.Reason()
		if inherited := t.String() == value.Hole && why.Cause == value.Outside && why.Subject == v.Name; !t.Known() && !inherited {
			return why, true
		}
	}
	return value.Reason{}, false
}

func checkedValues(possible []Subject) string {
	const most = 4
	var texts []string
	seen := map[string]bool{}
	for _, s := range possible {
		if !seen[s.Text] {
			seen[s.Text], texts = true, append(texts, quote.Word(s.Text))
		}
	}
	switch {
	case len(texts) == 0:
		return ", so its value is not checked"
	case len(texts) > most:
		texts = append(texts[:most], fmt.Sprintf("and %d more", len(texts)-most))
	}
	return "; of its possible values, these are checked: " + strings.Join(texts, ", ")
}

// gaps returns those that are worth a note.
func (c *check) gaps() []fact.Gap {
	isSetting := func(name string) bool { return c.Catalog.Identify(name).Kind >= catalog.Unknown }
	setsAny := c.NeedsValues ||
		slices.ContainsFunc(c.facts.Assignments, func(a fact.Assignment) bool { return isSetting(a.Name) }) ||
		slices.ContainsFunc(c.facts.Launches, func(l fact.Launch) bool {
			return slices.ContainsFunc(l.Env, func(v fact.Variable) bool { return isSetting(v.Name) })
		})
	assigned := map[string]bool{}
	for _, a := range c.facts.Assignments {
		assigned[a.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(c.facts.Gaps), func(g fact.Gap) bool {
		if g.Minor {
			return !assigned[g.Name] && !c.NeedsValues
		}
		return !g.Incomplete && !isSetting(g.Name) && (g.Name != "" || !setsAny)
	})
}

// OfGap returns the note for a gap.
func OfGap(g fact.Gap) finding.Finding {
	f := Unchecked(finding.Kind(g.Kind), g.Name, g.At, words.OfGap(g))
	f.Value = g.Why.Subject
	return f
}
