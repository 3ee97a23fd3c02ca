package rules

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// values judges each alternative of each variable, once for each place that it was written in.
func (c *check) values() {
	asWritten := map[fact.Origin]bool{} // for each value that a launch gets: whether one gets it with no respelling
	for _, launch := range c.facts.Launches {
		for _, v := range launch.Env {
			for _, t := range v.Value.Texts {
				origin := fact.OriginOf(v.Name, t)
				asWritten[origin] = asWritten[origin] || launch.Respelled == fact.AsWritten
			}
		}
	}
	allRespelled := len(c.facts.Launches) == 1 && c.facts.Launches[0].Respelled != fact.AsWritten
	judge := func(v fact.Variable, t value.Text, path fact.Path) {
		s := c.Subject(fact.Variable{Name: v.Name, At: v.At, Value: value.Of(t)})
		plain, launched := asWritten[fact.OriginOf(v.Name, t)]
		s.Respelled = launched && !plain || !launched && allRespelled
		c.add(path, c.value(s))
	}
	judged := map[fact.Origin]bool{}
	for _, a := range c.facts.Assignments {
		for _, t := range a.Value.Texts {
			// N=${N:-1} only hands on what an earlier line gave to N. But N=$size is judged wherever it stands.
			origin := fact.OriginOf(a.Name, t)
			if _, own := ownSpan(t); a.Path != fact.Transient && (!judged[origin] || !own) {
				judged[origin] = true
				judge(a.Variable, t, a.Path)
			}
		}
	}
	for _, launch := range c.facts.Launches {
		for _, v := range launch.Env {
			for _, t := range v.Value.Texts {
				if origin := fact.OriginOf(v.Name, t); !judged[origin] && t.Reason().Cause != value.NotFollowed {
					judged[origin] = true
					judge(v, t, fact.Straight)
				}
			}
		}
	}
}

func (j Judge) value(s Subject) []finding.Finding {
	if s.Whole != "" && s.Declared.Name != "" && !s.Declared.Secret && (isFreeText(s.Declared) || holdsSecret(s) || cutHidesVerdict(s)) {
		return j.cutShort(s)
	}
	found := j.review(Invalid(s), s, Environment{})
	if j.Expert != nil {
		found = append(found, j.Expert.Value(s)...)
	}
	return found
}
