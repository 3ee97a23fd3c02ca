package rules

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// unknown finds a name that looks like a setting's, and is none.
func (j Judge) unknown(s Subject, env Environment) finding.Finding {
	if s.Is.Kind != catalog.Unknown {
		return None
	}
	more := ", so nothing reads it"
	if s.Is.Open {
		more = ""
	}
	if s.Is.Meant != "" {
		more += "; did you mean " + s.Is.Meant + "?"
	}
	f := Unknown(s, "no such name", "%s is not a %s variable%s", quote.Word(s.Name), cmp.Or(s.Is.Owner, "known"), more)
	switch other := env.Get(s.Is.Meant); {
	case s.Is.Open && other.Name != "" && !s.Unresolved && !other.Unresolved && s.Full() == other.Full():
		f.Severity = finding.Note
		return f.With("That has the same value, so nothing is lost")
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
	return f
}

// deprecated finds a name that its list says should no longer be set.
func deprecated(s Subject, env Environment) finding.Finding {
	current := s.Declared.Name
	advice := finding.Advice{Action: finding.Rename, Name: current}
	switch {
	case s.Is.Owner != "" || !slices.Contains(s.Declared.Deprecated, s.Name):
		return None
	case slices.Contains(s.Declared.Deprecated, current):
		return Renamed(s, "deprecated", "%s is deprecated", s.Name)
	case env.Has(current):
		advice = finding.Advice{Action: finding.Remove}
	}
	return Renamed(s, "deprecated", "%s is deprecated; use %s", s.Name, current).Advised(advice)
}

// conflict finds that s disagrees with the name of its variable that takes precedence.
func (j Judge) conflict(s Subject, env Environment) finding.Finding {
	if s.Unresolved || s.Declared.Name == "" || s.Name == s.Declared.Name {
		return None
	}
	first := env.Where(Subject.IsResolved).Get(append([]string{s.Declared.Name}, s.Declared.Also...)...)
	if first.Name == "" || !j.disagree(first, s, env) {
		return None
	}
	return Conflict(s, "two names", "%v disagrees with %v, another name of the same variable", s, first)
}

// disagree leaves a list's names to a load, for which empty text may count as none.
// It is given the other variables too, since it reads an item only after those before it.
func (j Judge) disagree(a, b Subject, env Environment) bool {
	if c, ok := j.Catalog.(catalog.WithLists); ok && a.Is.Owner == "" {
		others := env.Where(func(s Subject) bool { return s.Declared.Name != a.Declared.Name })
		return refusals(c, append(others, a, b), envvar.ErrConflict)[a.Declared.Name]
	}
	first, errA := a.Declared.Canonical(a.Full())
	second, errB := a.Declared.Canonical(b.Full())
	return errA == nil && errB == nil && first != second
}

// refusals has each name that a load of some variables reads, and whether it fails at that for a reason.
func refusals(c catalog.WithLists, vars Vars, reason error) map[string]bool {
	all := map[string]bool{}
	for _, s := range c.Load(vars.Source()) {
		for _, name := range append(s.Also, s.Name) {
			all[name], all[name+"_FILE"] = false, false
		}
		all[s.Name] = s.Err != nil && errors.Is(s.Err, reason)
	}
	return all
}

// incomplete finds the required variables that a launch surely lacks, and the items that its load never
// gets to. A program that a script starts may get more from the script's caller, so only a sealed launch
// can be incomplete. doubts are the variables that it may have besides.
func (c *check) incomplete(launch fact.Launch, doubts []fact.Variable) {
	lists, ok := c.Catalog.(catalog.WithLists)
	if !ok || !launch.Sealed || launch.IsOpen() || launch.Role == fact.Helper {
		return
	}
	// The variables that are surely set must require it, and it must still be absent with all that may be set.
	sure := c.Subjects(launch.Env).Where(func(s Subject) bool { return !s.Value.MayBeUnset && !isDoubt(s.Value) })
	called := refusals(lists, sure, envvar.ErrRequired)
	lacking := refusals(lists, c.Subjects(slices.Concat(doubts, launch.Env)), envvar.ErrRequired)
	for _, name := range slices.Sorted(maps.Keys(called)) {
		if called[name] && lacking[name] {
			message := name + " is required, but not set"
			if launch.At.File != "" {
				message += " for " + launch.Label()
			}
			c.add(finding.New(finding.Error, finding.Missing, "required", name, launch.At, message))
		}
	}
	for _, s := range sure { // such as DB_2_HOST, where there is no DB_1_
		if _, read := lacking[s.Name]; !read && s.Is.Owner == "" && s.Declared.Name != "" && strings.TrimSpace(s.Full()) != "" {
			c.add(Unknown(s, "after a gap", "nothing reads %s, since items count from 0 and an earlier one is not set", s.Name))
		}
	}
}

// newNames says what else a fix that brings in another name needs, or the job would still not get the value.
// It also takes back the advice to remove a name that the source reads.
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
	unexported, read := map[value.Span]bool{}, sync.OnceValue(c.references)
	for _, loss := range c.Losses {
		unexported[loss.At] = loss.Barrier.Kind == fact.NotExported && loss.Perhaps.Cause == ""
	}
	for i, f := range c.found {
		switch at := passed[f.Name]; {
		case f.Code == finding.Unknown && f.Advice.Action == finding.Remove && read()[f.Name]:
			c.found[i] = f.Advised(finding.Advice{}).With("If it is your own, give it another prefix")
		case f.Advice.Name == "" || passed[f.Advice.Name].Line > 0:
		case f.Code == finding.Unknown && unexported[f.Written.Name]:
			c.found[i] = f.With("No launch gets it either, so export it too")
		case at.Line > 0 && at != f.Written.Name:
			c.found[i] = f.With("The new name must be passed on too, as the old one is at " + words.Place(at, f.At)).RelatedTo(at)
		}
	}
}

var reference = lazy.Regexp(`\$[{(]?(\w+)`)

// references returns each $name of the source. The scanner passes over those that are like no setting.
func (c *check) references() map[string]bool {
	names := map[string]bool{}
	for _, file := range c.Files {
		for _, match := range reference().FindAllStringSubmatch(file.Text, -1) {
			names[match[1]] = true
		}
	}
	return names
}
