package rules

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
)

// newNames says what else a fix that brings in another name needs, or the job would still not get the value.
//
//	export OLD=1
//	mpirun -x OLD ./app
func (c *check) newNames() {
	brings := func(f finding.Finding) bool { return f.Advice.Name != "" && f.Advice.Name != f.Name }
	if !slices.ContainsFunc(c.found, brings) {
		return
	}
	passed, launched, followed := map[string]value.Span{}, map[string]bool{}, map[value.Span]bool{}
	for _, file := range c.facts.Files {
		for i, at := range file.Mentions {
			if file.Claims[i] == fact.PassesOn {
				passed[file.Text[at.Start:at.End]] = at
			}
		}
	}
	for _, launch := range c.facts.Launches {
		for _, v := range launch.Env {
			launched[v.Name] = true
		}
	}
	main := c.facts.Main()
	for _, a := range c.facts.Assignments {
		followed[a.At] = a.Path == fact.Straight && len(c.facts.Launches) > 0 && main.Role != fact.End && !main.IsOpen()
	}
	for i, f := range c.found {
		if _, done := passed[f.Advice.Name]; done || !brings(f) {
			continue
		}
		switch at, isPassed := passed[f.Name]; {
		case f.Code == finding.Unknown && followed[f.Written.Name] && !launched[f.Name]: // a setting has not-forwarded for this
			c.found[i] = c.found[i].With("No launch gets it either, so export it or pass it on too")
		case isPassed && at != f.Written.Name:
			c.found[i] = c.found[i].With("The new name must be passed on too, as the old one is at " + words.Place(at, f.At))
			c.found[i].Related = append(slices.Clip(f.Related), finding.PosOf(at))
		}
	}
}
