package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Target is the library that will read the settings.
type Target string

// The targets.
const (
	CXX Target = "cxx"
	Go  Target = "go"
)

// Job returns the findings of every launch of j, and those of its reader.
func Job(j job.Job, target Target) []finding.Finding {
	c := checker{target: target, found: slices.Clone(j.Findings), seen: map[named]bool{}}
	for _, launch := range j.Launches {
		c.respelled = launch.Respelled
		for _, v := range launch.Vars {
			c.variable(v)
		}
		c.together(launch.Vars, false)
	}
	// Judge the name of a value that is aside only if no launch had it, since
	// there its neighbours are known.
	launched := map[string]bool{}
	for _, launch := range j.Launches {
		for _, v := range launch.Vars {
			launched[v.Name] = true
		}
	}
	c.respelled = c.respelled && len(j.Launches) == 1
	for _, v := range j.Aside {
		c.variable(v)
		if _, setting := config.Registry().Lookup(v.Name); setting || !launched[v.Name] {
			c.together([]job.Var{v}, true)
		}
	}
	return finding.Tidy(c.found)
}

type checker struct {
	target Target
	found  []finding.Finding
	seen   map[named]bool // launches mostly share their values
	// respelled is that of the launch in hand.
	respelled bool
}

type named struct {
	name string
	job.Value
}

func (c *checker) add(severity finding.Severity, code finding.Code, at named, fix, format string, args ...any) {
	c.found = append(c.found, finding.Finding{
		Severity: severity, Code: code, Name: at.name, Pos: at.Pos, Message: fmt.Sprintf(format, args...), Fix: fix,
	})
}

// variable makes the findings that need no other variable.
func (c *checker) variable(v job.Var) {
	at := named{v.Name, v.Value}
	declared, ok := config.Registry().Lookup(v.Name)
	if !ok {
		if c.target == Go && config.Identify(v.Name).Kind == config.NameUnreleased {
			c.add(finding.Warning, finding.NoEffect, at, "unset "+v.Name, "%s has no effect: only development versions of the C++ library read it", v.Name)
		}
		return
	}
	switch readBy := declared.Tag.Get("readBy"); {
	case readBy == "go" && c.target == CXX:
		c.add(finding.Warning, finding.NoEffect, at, "unset "+v.Name, "%s has no effect on the C++ library; only rocshmem-go acts on it (see --target)", v.Name)
	case readBy == "cxx" && c.target == Go:
		c.add(finding.Warning, finding.NoEffect, at, "unset "+v.Name, "%s has no effect on rocshmem-go; only the C++ library acts on it", v.Name)
	}
	if v.Unresolved == "" {
		c.value(declared, at)
		return
	}
	c.add(finding.Note, finding.Unresolved, at, "", "%s %s%s", v.Name, v.Unresolved, checkedValues(v.Maybe))
	for _, maybe := range v.Maybe {
		if at := (named{v.Name, maybe}); c.value(declared, at) {
			for _, w := range config.Warnings(envvar.Entries(entry(v.Name, maybe))) {
				if finding.Code(w.Code) == finding.Suspicious {
					c.warning(w, at)
				}
			}
		}
	}
}

func checkedValues(maybe []job.Value) string {
	var texts []string
	for _, m := range maybe {
		if text := quote.Word(m.Text); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	const most = 4
	switch {
	case len(texts) == 0:
		return ", so its value is not checked"
	case len(texts) > most:
		texts = append(texts[:most], fmt.Sprintf("and %d more", len(texts)-most))
	}
	return "; of its possible values, these are checked: " + strings.Join(texts, ", ")
}

// value checks one text, and reports whether it is new.
func (c *checker) value(v envvar.Var, at named) bool {
	if c.seen[at] {
		return false
	}
	c.seen[at] = !c.respelled
	canonical, err := v.Canonical(at.Text)
	var refusal *envvar.Error
	if v.Name == "ROCSHMEM_SYNCLOG_EVENTS" { // whose kinds package config does not know
		if _, err := synclog.Select(config.NameList(canonical)); err != nil {
			c.add(finding.Error, finding.Invalid, at, "", "%s=%q %v", at.name, at.Text, err)
		}
	}
	switch {
	case errors.As(err, &refusal):
		message := fmt.Sprintf("%s=%q %v", at.name, at.Text, refusal.Err)
		if release.Knows(v, at.name) {
			message = sentences(message, "The "+library(at.name)+" "+Outcome(v, release.Read(v, at.Text)))
		}
		c.add(finding.Error, finding.Invalid, at, cmp.Or(repair(v, at.Text), "unset "+at.name), "%s", message)
	case c.respelled && !release.Misreads(v, canonical, canonical):
	case release.Knows(v, at.name) && release.Misreads(v, at.Text, canonical):
		severity, fix := finding.Error, v.Name+"="+canonical
		if c.target == Go {
			severity = finding.Note
		}
		switch {
		case canonical == "":
			fix = "unset " + at.name
		case release.Misreads(v, canonical, canonical):
			fix = ""
		case at.name != v.Name:
			fix = at.name + "=" + canonical
		}
		c.add(severity, finding.Misread, at, fix, "%s=%q means %s, but the %s %s",
			at.name, at.Text, Describe(v, canonical), library(at.name), Outcome(v, release.Read(v, at.Text)))
	}
	return true
}

func library(name string) string {
	if name == oldSQSize {
		return "C++ library before March 2026"
	}
	return "C++ library"
}

const oldSQSize = "ROCSHMEM_SQ_SIZE"

func sentences(first, second string) string {
	if strings.HasSuffix(first, "?") {
		return first + " " + second
	}
	return first + ". " + second
}

// together makes the findings about names, and those between variables.
// A variable that is alone has neighbours, but they are not known.
func (c *checker) together(vars []job.Var, alone bool) {
	if len(vars) == 0 {
		return
	}
	byName := make(map[string]job.Var, len(vars))
	var open []string
	for _, v := range vars {
		if byName[v.Name] = v; v.Unresolved != "" {
			open = append(open, v.Name)
		}
	}
	source := known(vars)
	_, err := config.Load(source)
	for _, e := range refusals(err) {
		if errors.Is(e, envvar.ErrConflict) {
			message := fmt.Sprintf("%s=%q %v", e.Name, e.Raw, e.Err)
			if e.Name == oldSQSize {
				message += " (rocshmem-env export writes both)"
			}
			c.add(finding.Error, finding.Conflict, named{e.Name, byName[e.Name].Value}, "unset "+e.Name, "%s", message)
		}
	}
	for _, w := range config.Warnings(source) {
		// What an unresolved variable overrides or repeats is unknown too.
		guess := w.Code != string(finding.Unknown) && w.Code != string(finding.Suspicious) &&
			slices.ContainsFunc(open, func(name string) bool { return strings.Contains(w.Message, " "+name) })
		if !guess && (!alone || !strings.Contains(w.Message, " has no effect without ")) {
			c.warning(w, named{w.Entry.Name, byName[w.Entry.Name].Value})
		}
	}
	for _, name := range open {
		c.unresolvedName(byName[name], byName)
	}
}

// unresolvedName checks a name whose value is unknown.
func (c *checker) unresolvedName(v job.Var, byName map[string]job.Var) {
	n := config.Identify(v.Name)
	if _, both := byName[n.Current]; both && n.Kind != config.NameUnknown {
		return
	}
	for _, w := range config.Warnings(envvar.Entries(envvar.Entry{Name: v.Name})) {
		if w.Fix != "" && v.Name != "RO_NET_CPU_QUEUE" {
			w.Fix = n.Current + "=" + sameValue
		}
		c.warning(w, named{v.Name, v.Value})
	}
}

// sameValue stands, in a fix, for an unresolved value that can stay.
const sameValue = "..."

func (c *checker) warning(w config.Warning, at named) {
	code, severity, fix := finding.Code(w.Code), finding.Warning, w.Fix
	if code == finding.Unknown && fix != "" {
		severity = finding.Error
	}
	name, text, _ := strings.Cut(fix, "=")
	if v, ok := config.Registry().Lookup(name); ok && text != sameValue {
		if _, err := v.Canonical(text); err != nil {
			fix = repair(v, text)
		}
	}
	if fix == "" && quote.Shell(at.name) == at.name && (code != finding.Suspicious || strings.TrimSpace(at.Text) == "") {
		fix = "unset " + at.name
	}
	c.add(severity, code, at, fix, "%s", w.Message)
}

func refusals(err error) []*envvar.Error {
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) {
		return nil
	}
	var all []*envvar.Error
	for _, one := range joined.Unwrap() {
		if e, ok := errors.AsType[*envvar.Error](one); ok {
			all = append(all, e)
		}
	}
	return all
}
