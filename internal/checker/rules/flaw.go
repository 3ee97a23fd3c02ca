package rules

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

var verdicts = map[fact.Effect]Verdict{
	fact.Fails:    {Severity: finding.Error, Code: finding.Invalid},
	fact.Ignored:  {Severity: finding.Warning, Code: finding.NoEffect},
	fact.Alters:   {Severity: finding.Warning, Code: finding.Suspicious},
	fact.Misnamed: {Severity: finding.Warning, Code: finding.Unknown},
}

// flaws reports the lines that do not do what they say.
func (c *check) flaws() {
	for _, flaw := range c.facts.Flaws {
		s := c.Subject(fact.Variable{Name: flaw.Name, At: flaw.At, Value: value.Of(flaw.Value)})
		if at, ok := c.assigned[fact.OriginOf(flaw.Name, flaw.Value)]; ok {
			s.At = at
		}
		shown := quote.Word(s.Text)
		if s.Unresolved {
			shown = value.Elision
		}
		flaw.Name = s.Name
		row := words.OfFlaw(flaw, shown)
		v := verdicts[flaw.Kind.Effect]
		v.Kind = finding.Kind(flaw.Kind.Name)
		if row.Quote {
			v.Advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: s.Text, Sure: true}
		}
		f := s.AboutName(v, "%s", row.Text)
		f.At, f.Pos, f.Value, f.Fix = flaw.At, finding.PosOf(flaw.At), flaw.Subject+s.Text, row.Cure
		if flaw.Related != (value.Span{}) {
			f.Related = []finding.Pos{finding.PosOf(flaw.Related)}
		}
		c.found = append(c.found, f)
	}
}
