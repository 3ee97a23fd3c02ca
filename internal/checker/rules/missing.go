package rules

import (
	"errors"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// incomplete finds the required variables that a launch surely lacks, and the items that its load never
// gets to. A program that a script starts may get more from the script's caller, so only a sealed launch
// can be incomplete. doubts are the variables that it may have besides.
func (j Judge) incomplete(launch fact.Launch, doubts []fact.Variable) []finding.Finding {
	c, ok := j.Catalog.(catalog.WithLists)
	if !ok || !launch.Sealed || launch.IsOpen() || launch.Role == fact.Helper {
		return nil
	}
	// What may be set can stand in for a required variable, but only what is set can call for one.
	sure := j.Subjects(slices.DeleteFunc(slices.Clone(launch.Env), func(v fact.Variable) bool { return v.Value.MayBeUnset || isDoubt(v) }))
	called, read := map[string]bool{}, map[string]bool{}
	for _, s := range c.Load(Source(sure)) {
		called[s.Name] = isLacking(s)
	}
	var found []finding.Finding
	for _, s := range c.Load(Source(j.Subjects(slices.Concat(doubts, launch.Env)))) {
		if called[s.Name] && isLacking(s) {
			found = append(found, missing(s.Name, launch))
		}
		for _, name := range append(s.Also, s.Name) {
			read[name], read[name+"_FILE"] = true, true
		}
	}
	for _, s := range sure { // such as DB_2_HOST, where there is no DB_1_
		if s.Is.Owner == "" && s.Declared.Name != "" && !read[s.Name] && strings.TrimSpace(s.Full()) != "" {
			found = append(found, s.Unknown("after a gap", "nothing reads %s, since items count from 0 and an earlier one is not set", s.Name))
		}
	}
	return found
}

func isLacking(s envvar.Setting) bool { return s.Err != nil && errors.Is(s.Err, envvar.ErrRequired) }

func missing(name string, launch fact.Launch) finding.Finding {
	message := name + " is required, but not set"
	if launch.At.File != "" {
		message += " for " + launch.Label()
	}
	return finding.New(finding.Error, finding.Missing, "required", name, launch.At, message)
}
