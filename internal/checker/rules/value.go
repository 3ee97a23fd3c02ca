package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

var remove = finding.Advice{Action: finding.Remove}

func (c *judge) invalid(s subject) []finding.Finding {
	_, err := s.declared.Canonical(s.Text)
	refusal, ok := errors.AsType[*envvar.Error](err)
	if !ok {
		return nil
	}
	message := fmt.Sprintf("%s=%q %v", s.Name, s.Text, refusal.Err)
	if release.Knows(s.declared, s.Name) {
		message = sentences(message, "The "+library(s.Name)+" "+Outcome(s.declared, release.Read(s.declared, s.Text)))
	}
	advice := remove
	if value := repair(s.declared, s.Text); value != "" {
		advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: value}
	}
	return s.finding(finding.Error, finding.Invalid, advice, "%s", message)
}

func (c *judge) misread(s subject) []finding.Finding {
	v := s.declared
	canonical, err := v.Canonical(s.Text)
	if err != nil || !release.Knows(v, s.Name) || !release.Misreads(v, s.Text, canonical) {
		return nil
	}
	advice := finding.Advice{Action: finding.Set, Name: s.Name, Value: canonical, Sure: true}
	switch hopeless := release.Misreads(v, canonical, canonical); {
	case c.respelled && !hopeless:
		return nil
	case canonical == "":
		advice = remove
	case hopeless:
		advice = finding.Advice{}
	}
	return s.finding(c.misreadSeverity(), finding.Misread, advice, "%s=%q means %s, but the %s %s",
		s.Name, s.Text, Describe(v, canonical), library(s.Name), Outcome(v, release.Read(v, s.Text)))
}

// misreadUnit finds a unit after a number that is not known, as in ${N}G.
func (c *judge) misreadUnit(s subject) []finding.Finding {
	if s.Tail == "" || s.declared.Name == "" || len(s.Maybe) > 0 || strings.IndexAny(s.Tail, "0123456789") == 0 {
		return nil
	}
	example := s
	example.Text = "2" + s.Tail
	if s.declared.Type != "size" && s.declared.Type != "seconds" && s.declared.Type != "microseconds" || c.misread(example) == nil {
		return nil
	}
	return s.finding(c.misreadSeverity(), finding.Misread, finding.Advice{},
		"%s ends in the unit %s, which the %s ignores; multiply the number instead", s.Name, quote.Word(s.Tail), library(s.Name))
}

func (c *judge) misreadSeverity() finding.Severity {
	if c.Target == Go {
		return finding.Note
	}
	return finding.Error
}

// unlikely passes on what package config finds suspicious in one value.
func (c *judge) unlikely(s subject) []finding.Finding {
	if !c.thorough() {
		return nil
	}
	var found []finding.Finding
	for _, w := range config.Warnings(known([]job.Var{s.Var})) {
		if finding.Code(w.Code) == finding.Suspicious {
			found = append(found, fromWarning(w, s.Var)...)
		}
	}
	return found
}

// notActedOn finds a variable that belongs to the other library.
func (c *judge) notActedOn(s subject) []finding.Finding {
	why := ""
	switch readBy := s.declared.Tag.Get("readBy"); {
	case s.Checked && len(s.Maybe) == 0: // it stands for a value that is judged elsewhere
	case readBy == "go" && c.Target != Go:
		why = " on the C++ library; only rocshmem-go acts on it (see --target)"
	case readBy == "cxx" && c.Target == Go:
		why = " on rocshmem-go; only the C++ library acts on it"
	case readBy == "" && c.Target == Go && config.Identify(s.Name).Kind == config.NameUnreleased:
		why = ": only development versions of the C++ library read it"
	}
	if why == "" {
		return nil
	}
	return s.finding(finding.Warning, finding.NoEffect, remove, "%s has no effect%s", s.Name, why)
}

func (c *judge) unresolved(s subject) []finding.Finding {
	if s.Unresolved == "" || s.Checked || s.declared.Name == "" {
		return nil
	}
	return s.finding(finding.Note, finding.Unresolved, finding.Advice{}, "%s %s%s", s.Name, s.Unresolved, checkedValues(s.Maybe))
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
