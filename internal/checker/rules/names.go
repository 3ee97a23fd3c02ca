package rules

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// unknown finds a name that looks like a setting's, and is none.
func (j Judge) unknown(s Subject, env Environment) []finding.Finding {
	if s.Is.Kind != catalog.Unknown {
		return nil
	}
	more := ", so nothing reads it"
	if s.Is.Open {
		more = ""
	}
	if s.Is.Meant != "" {
		more += "; did you mean " + s.Is.Meant + "?"
	}
	f := s.Unknown("no such name", "%s is not a %s variable%s", quote.Word(s.Name), cmp.Or(s.Is.Owner, "known"), more)
	switch other, beside := env.Get(s.Is.Meant); {
	case s.Is.Open && beside && !s.Unresolved && !other.Unresolved && s.Full() == other.Full():
		f.Severity = finding.Note
		f = f.With("That has the same value, so nothing is lost")
	case s.Is.Slip:
		f.Advice = finding.Advice{Action: finding.Rename, Name: s.Is.Meant}
		if meant, _ := j.Catalog.Lookup(s.Is.Meant); s.IsPlain() && !meant.Secret {
			f.Written.Value = s.Pieces
		}
		if !s.Is.Open {
			f.Severity = finding.Error
		}
	case s.Is.Meant == "" && quote.Shell(s.Name) == s.Name:
		f.Advice.Action = finding.Remove
	}
	return []finding.Finding{f}
}

// deprecated finds a name that its list says should no longer be set.
func deprecated(s Subject, env Environment) []finding.Finding {
	switch current := s.Declared.Name; {
	case s.Is.Owner != "" || !slices.Contains(s.Declared.Deprecated, s.Name):
		return nil
	case slices.Contains(s.Declared.Deprecated, current):
		return []finding.Finding{s.Renamed("deprecated", "%s is deprecated", s.Name)}
	default:
		f := s.Renamed("deprecated", "%s is deprecated; use %s", s.Name, current)
		f.Advice = finding.Advice{Action: finding.Rename, Name: current}
		if _, beside := env.Get(current); beside {
			f.Advice = finding.Advice{Action: finding.Remove}
		}
		return []finding.Finding{f}
	}
}

// conflict finds that s disagrees with the name of its variable that takes precedence.
func (j Judge) conflict(s Subject, env Environment) []finding.Finding {
	if s.Unresolved || s.Declared.Name == "" || s.Name == s.Declared.Name {
		return nil
	}
	for _, name := range append([]string{s.Declared.Name}, s.Declared.Also...) {
		if first, set := env.Get(name); set && !first.Unresolved {
			if !j.disagree(first, s, env) {
				return nil
			}
			return []finding.Finding{s.aboutValue(finding.Conflict, "two names",
				"%s=%q disagrees with %s=%q, another name of the same variable", s.Name, s.Text, first.Name, first.Text)}
		}
	}
	return nil
}

// disagree leaves a list's names to a load, for which empty text may count as none.
// It is given the other variables too, since it reads an item only after those before it.
func (j Judge) disagree(a, b Subject, env Environment) bool {
	if c, ok := j.Catalog.(catalog.WithLists); ok && a.Is.Owner == "" {
		others := slices.DeleteFunc(slices.Clone(env.Vars), func(s Subject) bool { return s.Declared.Name == a.Declared.Name })
		return slices.ContainsFunc(c.Load(Source(append(others, a, b))), func(s envvar.Setting) bool {
			return s.Name == a.Declared.Name && s.Err != nil && errors.Is(s.Err, envvar.ErrConflict)
		})
	}
	first, errA := a.Declared.Canonical(a.Full())
	second, errB := a.Declared.Canonical(b.Full())
	return errA == nil && errB == nil && first != second
}

// newNames says what else a fix that brings in another name needs, or the job would still not get the value.
//
//	export OLD=1
//	mpirun -x OLD ./app
func (c *check) newNames() {
	passed := map[string]value.Span{}
	for _, file := range c.Files {
		for i, at := range file.Mentions {
			if file.Claims[i] == fact.PassesOn {
				passed[file.Text[at.Start:at.End]] = at
			}
		}
	}
	main, straight := c.Main(), map[value.Span]bool{}
	for _, a := range c.Assignments {
		straight[a.At] = a.Path == fact.Straight && len(c.Launches) > 0 && main.Role != fact.End && !main.IsOpen()
	}
	for i, f := range c.found {
		_, done := passed[f.Advice.Name]
		switch at, isPassed := passed[f.Name]; {
		case done || f.Advice.Name == "" || f.Advice.Name == f.Name:
		case f.Code == finding.Unknown && straight[f.Written.Name] && !c.launched[f.Name]:
			c.found[i] = f.With("No launch gets it either, so export it or pass it on too")
		case isPassed && at != f.Written.Name:
			f = f.With("The new name must be passed on too, as the old one is at " + words.Place(at, f.At))
			c.found[i] = f.RelatedTo(at)
		}
	}
}

// incomplete finds the required variables that a launch surely lacks, and the items that its load never
// gets to. A program that a script starts may get more from the script's caller, so only a sealed launch
// can be incomplete. doubts are the variables that it may have besides.
func (j Judge) incomplete(launch fact.Launch, doubts []fact.Variable) []finding.Finding {
	c, ok := j.Catalog.(catalog.WithLists)
	if !ok || !launch.Sealed || launch.IsOpen() || launch.Role == fact.Helper {
		return nil
	}
	// What may be set can stand in for a required variable, but only what is set can call for one.
	mayLack := func(v fact.Variable) bool { return v.Value.MayBeUnset || isDoubt(v) }
	sure := j.Subjects(slices.DeleteFunc(slices.Clone(launch.Env), mayLack))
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
			found = append(found, s.Unknown("after a gap",
				"nothing reads %s, since items count from 0 and an earlier one is not set", s.Name))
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
