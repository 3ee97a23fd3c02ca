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
	return diff.Comparator{Judge: rules.Judge{Catalog: c}, Own: func(name string) (diff.Setting, bool) {
		if id := c.Identify(name); id.Owner != Owner || id.Kind == catalog.Unknown {
			return diff.Setting{}, false
		}
		return o.compared(name), true
	}}
}

// Compare compares sources for jobs that run this library. If it is strict, no setting may differ.
func (o Options) Compare(sources []diff.Source, c catalog.Catalog, strict bool) (diff.Result, error) {
	comparator := o.Comparator(c)
	comparator.Strict = strict
	r, err := comparator.Sources(sources)
	if err != nil {
		return r, fmt.Errorf("%w; in a log, only PE 0 prints its settings", err)
	}
	told := slices.ContainsFunc(r.Differences, func(d diff.Difference) bool { return d.Name == rocmPath })
	if o.Release == release.None && o.Reason != "" && !told {
		r.Findings = append(r.Findings, rules.Unchecked("releases", "", value.Span{File: sources[0].Name, Line: 1},
			"the releases are not compared, though "+o.Reason+"; give --rocm twice for that"))
	}
	return r, nil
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
	s := diff.Setting{Name: v.Name, Severity: diff.SeverityOf(v), Effect: o.effect(v)}
	if !isOurs(v.Name) && o.Release == release.None { // nothing says that it may differ
		s.Severity = finding.Error
	}
	// Sides that would agree if no release were known rest on the release.
	s.Review = func(f finding.Finding, sides []diff.Given) finding.Finding {
		anyRelease := Options{Target: o.Target}.effect(v)
		if slices.ContainsFunc(sides, func(g diff.Given) bool { return anyRelease(g).Key != anyRelease(sides[0]).Key }) {
			return f
		}
		return o.Doubted(f)
	}
	return s
}

// effect is both the value that is meant and the C++ library's reading, which it names only where that is another.
func (o Options) effect(v envvar.Var) func(diff.Given) diff.Effect {
	parse := func(text string) (string, error) { return canonical(v, text, o.Release.Row(v.Name)) }
	return func(g diff.Given) diff.Effect {
		if g.Respelled {
			g.Vars = Respelled(g.Vars, o.Release)
		}
		reading, cxx := o.Release.Effective(v.Name, few(g.Vars))
		cxx = cxx && o.Target != Go
		byDefault := v.Default
		if cxx && (o.Release != release.None || !isOurs(v.Name)) && reading.Value != release.Unknown {
			byDefault = reading.Value
		}
		e, parsed := diff.Parsed(g, byDefault, parse)
		if parsed && e.Key != "" {
			e.Words = Describe(v, e.Key)
		}
		if !cxx {
			return e
		}
		misread := reading.Meaning != e.Key && reading.Meaning != reading.Row.Means(e.Key)
		if parsed && len(g.Vars) > 0 && (reading.Fatal || misread) {
			written := strings.TrimPrefix(g.Vars[0].Name+"=", v.Name+"=") + strconv.Quote(g.Vars[0].Text)
			e.Words += fmt.Sprintf(" (written %s: %s %s)", written, o.Release.Title(), Outcome(v, reading))
		}
		e.Key += value.Hole + reading.Meaning + strconv.FormatBool(reading.Fatal)
		return e
	}
}

// few is an [envvar.Source] that needs no index, since each of many ranks may have its own.
type few []rules.Subject

func (f few) All() iter.Seq[envvar.Entry] { return rules.Source(f).All() }

func (f few) Lookup(name string) (raw, origin string, ok bool) {
	if i := slices.IndexFunc(f, func(s rules.Subject) bool { return s.Name == name }); i >= 0 {
		return f[i].Full(), "", true
	}
	return "", "", false
}

// Respelled returns variables as "rocshmem-env exec" passes them on to a release.
func Respelled(written []rules.Subject, r release.Release) []rules.Subject {
	vars := slices.Clone(written)
	for i, v := range vars {
		canonical, err := v.Declared.Canonical(v.Text)
		if !isOurs(v.Name) || v.Unresolved || v.Whole != "" || err != nil {
			continue
		}
		name := v.Declared.Name
		if rows := r.Setting(name); len(rows) > 0 && slices.Contains(v.Declared.Also, rows[0].Name) {
			name = rows[0].Name
		}
		vars[i].Text = canonical
		if !slices.ContainsFunc(vars, func(other rules.Subject) bool { return other.Name == name }) {
			vars[i].Name = name
		}
	}
	return vars
}

// rocmOf returns the version that the folder of a process's ROCm shows, or "".
func rocmOf(g diff.Given) string {
	for h := range release.Hints(diff.AsText(g).Key) {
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
	if len(slices.DeleteFunc(sides, func(g diff.Given) bool { return rocmOf(g) == "" })) > 1 {
		return f
	}
	f.Severity = finding.Note
	return f.With("The folders may hold the same ROCm")
}
