// Package audit takes one source through the checker: from bytes to facts, and from facts to
// findings that are ready to print. Package check and each command go through it.
package audit

import (
	"io"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/legacy"
	"github.com/rocshmem-go/rocshmem/internal/checker/place"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Source is a file, a stream or an environment, with the catalog that it was read by.
type Source struct {
	Name string
	*fact.Facts
	Catalog catalog.Catalog

	Lost     error
	Formless bool
}

// Read reads a stream, whose other files are in tree. An empty form is detected.
func Read(name string, r io.Reader, tree *textfile.Tree, form string, c catalog.Catalog) (Source, error) {
	in, err := reader.Open(name, r, tree, form)
	if err != nil {
		return Source{}, err
	}
	j := in.Job()
	facts := legacy.Facts(j)
	for i := 0; in.Dump != nil && in.Dump.Noun != "" && i < len(facts.Launches); i++ {
		l := &facts.Launches[i]
		for _, g := range in.Dump.Groups {
			if g.Pos.Line == l.At.Line {
				l.Ranks = fact.Ranks{Noun: fact.Noun(in.Dump.Noun), Numbers: g.Ranks, Names: in.Dump.Names}
			}
		}
		if !in.Dump.Printed() {
			l.Job = 1
		}
	}
	return Source{Name: name, Facts: facts, Catalog: c, Lost: j.Lost, Formless: in.Formless}, nil
}

// Environ returns the source for a process with these NAME=value pairs.
func Environ(pairs []string, c catalog.Catalog) Source {
	return Source{Facts: fact.FromEnviron(pairs, c), Catalog: c}
}

// Followed returns an error if the source's launches could not be worked out.
func (s Source) Followed() error { return s.Lost }

// Single returns the source as the commands that are about one launch take it: with that launch
// alone, and with whatever may set its variables in doubt.
func (s Source) Single(launch fact.Launch) Source {
	s.Facts = s.Only(s.WithDoubts(launch))
	s.Assignments = slices.DeleteFunc(s.Assignments, func(a fact.Assignment) bool { return !a.Path.IsFollowed() })
	return s
}

// Findings returns what the rules find in the source, for a job that runs this library.
func (s Source) Findings(o rocshmem.Options) []finding.Finding {
	return listed(s.WithAllEdits(o))
}

// WithAllEdits is Findings, with those that are past the limit and are kept for their edits.
func (s Source) WithAllEdits(o rocshmem.Options) []finding.Finding {
	return s.judge(o.Judge(s.Facts, s.Catalog))
}

func (s Source) judge(j rules.Judge) []finding.Finding {
	found := j.Check(s.Facts)
	place.Findings(found, s.Files, s.Catalog)
	return rules.Limit(finding.Tidy(found))
}

func listed(all []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(all, func(f finding.Finding) bool { return f.Unlisted })
}

// Lenient returns the findings as commands other than check count them: only a value
// that cannot be used is an error.
func (s Source) Lenient(o rocshmem.Options) []finding.Finding { return lenient(s.Findings(o)) }

func lenient(all []finding.Finding) []finding.Finding {
	for i, f := range all {
		if f.Severity == finding.Error && f.Code != finding.Invalid && f.Code != finding.Conflict {
			all[i].Severity = finding.Warning
		}
	}
	return all
}
