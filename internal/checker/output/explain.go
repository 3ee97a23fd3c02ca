package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Index lists what explain takes: the settings by category, the other names that a release reads, and the codes.
func (s Style) Index(settings []rocshmem.Setting) string {
	var text, others, codes string
	for i, v := range settings {
		if i == 0 || v.Category != settings[i-1].Category {
			text += s.paint(layout.Bold, v.Category) + "\n"
		}
		text += Fact(fmt.Sprintf("%-43s", v.Name), v.Type)
	}
	for _, name := range release.Recorded() {
		if config.Identify(name).Kind != config.NameCurrent {
			others += Fact(fmt.Sprintf("%-43s", name), release.Readers(name).String())
		}
	}
	for _, r := range rules.Table {
		codes += Fact(string(r.Code), r.Summary)
	}
	return text + "\n" + s.Section("names that only some releases read", others) + s.Section("codes of findings", codes)
}

// ExplainRule writes what a finding's code means.
func (s Style) ExplainRule(r rules.Rule) string {
	return s.paint(layout.Bold, string(r.Code)) + " (" + string(r.Severity) + ")\n" + wrap("  ", r.Summary+" "+r.Help)
}

// ExplainSetting writes all that is known of a setting, and its present value.
func (s Style) ExplainSetting(v rocshmem.Setting) string {
	text := s.paint(layout.Bold, v.Name) + " (" + quote.Terminal(v.Category) + ")\n"
	if v.Description != "" {
		text += wrap("  ", v.Description) + "\n"
	}
	for _, f := range facts(v.Var) {
		text += Fact(f.Label, f.Text)
	}
	now := "not set"
	if v.Err != nil {
		now = "refused: " + quote.Word(v.Err.Raw) + " " + v.Err.Err.Error()
	} else if v.Set {
		now = display(v.Var, v.Value) + ", from " + v.From.Name + "=" + quote.Word(v.From.Raw)
	}
	reading := inRelease(v.Release, v.Name)
	if reading != "" && v.CXX.Row != nil && v.CXX.Value != release.Unknown {
		reading += ", and now " + rocshmem.Outcome(v.Var, v.CXX.Reading)
	}
	return text + Fact("now", now) + Fact("your release", reading) + s.byRelease(v.Name)
}

// inRelease says what a release does with a name, unless the release is not known.
func inRelease(r release.Release, name string) string {
	switch rows := r.Setting(name); {
	case r == release.None:
		return ""
	case len(rows) == 0:
		return r.Title() + " does not read it"
	case r.Row(name) == nil:
		name = rows[0].Name
	}
	return r.Title() + " reads " + name
}

var readers = map[string]string{
	"both": "AMD's C++ library and rocshmem-go", "cxx": "only AMD's C++ library", "go": "only rocshmem-go",
}

// facts serves both explain and the reference page. One that does not apply has no text.
func facts(v envvar.Var) []layout.Fact {
	initial, ranks, former := v.Default, "", slices.Clone(v.Deprecated)
	if v.Tag.Get("readBy") != "" { // it is one of rocSHMEM's
		initial, ranks = layout.Value(v.Type, v.Default), "may differ between PEs"
	}
	if v.Tag.Get("pes") == "same" {
		ranks = "must be the same on all PEs"
	}
	for _, n := range config.Names() {
		if n.Kind == config.NameFormer && n.Current == v.Name {
			former = append(former, n.Name)
		}
	}
	yes := map[bool]string{true: "yes"}
	return []layout.Fact{
		{Label: "type", Text: v.Type}, {Label: "default", Text: initial}, {Label: "allowed", Text: v.Allowed},
		{Label: "required", Text: yes[v.Required]}, {Label: "secret", Text: yes[v.Secret]},
		{Label: "also read as", Text: strings.Join(v.Also, ", ")}, {Label: "ranks", Text: ranks},
		{Label: "acted on by", Text: readers[v.Tag.Get("readBy")]},
		{Label: "former names", Text: strings.Join(former, ", ")}, {Label: "newest C++", Text: release.Note(v.Name)},
	}
}

var kindWords = map[config.NameKind]string{
	config.NameAlias:      "A former name.",
	config.NameFormer:     "A former name.",
	config.NameFork:       "A setting of a fork. Neither AMD's C++ library nor rocshmem-go reads it.",
	config.NameUnreleased: "A setting of the C++ library alone.",
	config.NameForeign:    "Not a setting.",
}

// ExplainName writes what is known of a name that is not a current one. The release may be none.
func (s Style) ExplainName(n config.NameInfo, r release.Release) string {
	text := kindWords[n.Kind] + " " + n.Note + " "
	switch {
	case r != release.None && n.Kind != config.NameForeign:
		text += sentence("", inRelease(r, n.Name))
	case n.Kind == config.NameFork:
		text += sentence("AMD's nearest is ", n.Current)
	default:
		text += sentence("The current name is ", n.Current)
	}
	return s.paint(layout.Bold, n.Name) + "\n" + wrap("  ", strings.TrimSpace(text)) + s.byRelease(n.Name)
}

func (s Style) byRelease(name string) (text string) {
	for i, f := range history(name) {
		if i == 0 {
			text = "\n" + s.paint(layout.Bold, "By release") + "\n"
		}
		text += wrap("  ", f.Label+":") + wrap("      ", f.Text)
	}
	return text
}

// history says how each range of releases reads a setting, under any of its names, oldest first.
// A former name has none of its own.
func history(name string) (all []layout.Fact) {
	var rows []*release.Row
	for _, other := range release.Recorded() {
		if release.Current(other) == name {
			rows = append(rows, release.Rows(other)...)
		}
	}
	slices.SortStableFunc(rows, func(a, b *release.Row) int { return cmp.Compare(a.In.List()[0], b.In.List()[0]) })
	for _, row := range rows {
		v, _ := rocshmem.Declared(row.Name)
		label, initial := row.In.String(), ""
		if row.Name != name {
			label += ", as " + row.Name
		}
		if row.Default != "" {
			initial = display(v, row.Default)
		}
		text := sentence("Takes ", row.Parser.Takes) + sentence("The default is ", initial) +
			sentence("It needs a build with ", strings.Join(row.Needs(), ", ")) + sentence("It ", row.Quirk) +
			sentence("", strings.TrimSuffix(row.Remark, ".")) + evidence(row)
		all = append(all, layout.Fact{Label: label, Text: text})
	}
	return all
}

// sentence is empty if it has no end.
func sentence(start, end string) string {
	if end == "" {
		return ""
	}
	return start + end + ". "
}

// evidence says how a row is known: "(Evidence: source.)", or "(Evidence: manual for ROCm 7.2; inferred for ...)".
func evidence(row *release.Row) string {
	by, parts := map[release.Firmness]release.Set{}, []string{}
	for _, r := range row.In.List() {
		by[row.Firmness(r)] = by[row.Firmness(r)].With(r)
	}
	for _, f := range []release.Firmness{release.Source, release.Manual, release.Inferred} {
		if by[f] == row.In {
			parts = append(parts, f.String())
		} else if by[f] != 0 {
			parts = append(parts, f.String()+" for "+by[f].String())
		}
	}
	return "(Evidence: " + strings.Join(parts, "; ") + ".)"
}
