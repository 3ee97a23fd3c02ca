package rocshmem

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Comparator returns the one for jobs that run this library.
func (o Options) Comparator(c catalog.Catalog) diff.Comparator {
	return diff.Comparator{Judge: rules.Judge{Catalog: c}, Own: o.compared}
}

// Compare compares sources for jobs that run this library. If it is strict, no setting may differ.
func (o Options) Compare(sources []diff.Source, c catalog.Catalog, strict bool) (diff.Result, error) {
	comparator := o.Comparator(c)
	comparator.Strict = strict
	r, err := comparator.Sources(sources)
	told := slices.ContainsFunc(r.Differences, func(d diff.Difference) bool { return d.Name == rocmPath })
	if o.Release == release.None && o.Reason != "" && !told {
		r.Findings = append(r.Findings, rules.Unchecked("releases", "", value.Span{File: sources[0].Name, Line: 1},
			"the releases are not compared, though "+o.Reason+"; give --rocm twice for that"))
	}
	return r, err
}

// compared returns the setting that one of rocSHMEM's names stands for.
func (o Options) compared(name string) diff.Setting {
	switch {
	case name == rocmPath:
		return diff.Setting{Name: name, Severity: finding.Error, Clue: true, Effect: folderEffect, Review: reviewFolders}
	case isOurs(name), o.reads(name):
	case o.MayRead(name): // only another release does
		return diff.Setting{Name: name, Severity: finding.Warning, Effect: diff.AsText}
	default:
		return diff.Setting{Name: name, Effect: diff.AsText}
	}
	v, _ := Declared(release.Current(name))
	s := diff.Setting{Name: v.Name, Severity: diff.SeverityOf(v)}
	if !isOurs(v.Name) && o.Release == release.None { // nothing says that it may differ
		s.Severity = finding.Error
	}
	s.Effect = func(g diff.Given) diff.Effect { return o.effect(v, g) }
	// Sides that would agree if no release were known rest on the release.
	s.Review = func(f finding.Finding, sides []diff.Given) finding.Finding {
		unknown := Options{Target: o.Target}
		if slices.ContainsFunc(sides, func(g diff.Given) bool { return unknown.effect(v, g).Key != unknown.effect(v, sides[0]).Key }) {
			return f
		}
		return o.Doubted(f)
	}
	return s
}

// effect is both the value that is meant and the C++ library's reading, which it names only where that is another.
func (o Options) effect(v envvar.Var, g diff.Given) diff.Effect {
	g.Vars = Received(g, o.Release)
	reading, cxx := o.Release.Effective(v.Name, few(g.Vars))
	cxx = cxx && o.Target != Go
	if cxx && (o.Release != release.None || !isOurs(v.Name)) && reading.Value != release.Unknown {
		v.Default = reading.Value
	}
	e, parsed := diff.Parsed(g, v.Default, func(text string) (string, error) { return canonical(v, text, o.Release.Row(v.Name)) })
	if parsed && e.Key != "" {
		e.Words = Describe(v, e.Key)
	}
	if !cxx {
		return e
	}
	if parsed && len(g.Vars) > 0 && (reading.Fatal || reading.Meaning != e.Key && reading.Meaning != reading.Row.Means(e.Key)) {
		written := strings.TrimPrefix(g.Vars[0].String(), v.Name+"=")
		e.Words += fmt.Sprintf(" (written %s: %s %s)", written, o.Release.Title(), Outcome(v, reading))
	}
	e.Key += value.Hole + reading.Meaning + strconv.FormatBool(reading.Fatal)
	return e
}

// few is an [envvar.Source] that needs no index, since each of many ranks may have its own.
type few rules.Vars

func (f few) All() iter.Seq[envvar.Entry] { return rules.Vars(f).Source().All() }

func (f few) Lookup(name string) (raw, origin string, ok bool) {
	for i := range f {
		if f[i].Name == name {
			raw, ok = f[i].Full(), true
		}
	}
	return raw, "", ok
}

// rocmOf returns the version that the folder of a process's ROCm shows, or "".
func rocmOf(g diff.Given) string {
	for h := range release.Hints(g.Vars[0].Full()) {
		return strings.TrimSuffix(h.Version(), ".0")
	}
	return ""
}

func folderEffect(g diff.Given) diff.Effect {
	e := diff.AsText(g)
	e.Key = cmp.Or(rocmOf(g), e.Key)
	return e
}

func reviewFolders(f finding.Finding, sides []diff.Given) finding.Finding {
	if len(where(sides, func(g diff.Given) bool { return rocmOf(g) != "" })) > 1 {
		return f
	}
	f.Severity = finding.Note
	return f.With("The folders may hold the same ROCm")
}
