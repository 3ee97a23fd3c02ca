// Package audit takes one source through the checker: from bytes to facts, and from facts to
// findings that are ready to print. Package check and each command go through it.
package audit

import (
	"fmt"
	"io"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/place"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/failure"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/printout"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Source is a file, a stream or an environment, with the catalog that it was read by.
type Source struct {
	Name string
	*fact.Facts
	Catalog catalog.Catalog
}

// Read reads a stream, whose other files are in tree. An empty form is detected.
func Read(name string, r io.Reader, tree *textfile.Tree, form string, c catalog.Catalog) (Source, error) {
	facts, err := reader.Open(name, r, tree, reader.Options{Catalog: c, Form: language.Form(form), Output: printout.Read})
	if err == nil && lists.IsSchema(facts, c) {
		facts = &fact.Facts{Files: facts.Files[:1]}
	}
	if err == nil {
		lists.MarkSecrets(facts, c)
	}
	return Source{Name: name, Facts: facts, Catalog: c}, err
}

// Environ returns the source for a process with these NAME=value pairs.
func Environ(pairs []string, c catalog.Catalog) Source {
	facts := fact.FromEnviron(pairs, c)
	lists.MarkSecrets(facts, c)
	return Source{Facts: facts, Catalog: c}
}

// Followed returns an error if the source's launches could not be worked out.
func (s Source) Followed() error {
	if len(s.Launches) > 0 {
		return nil
	}
	hint := ""
	if len(s.Files) > 0 {
		hint = "(read as " + string(s.Files[0].Language.Form) + "; --form picks another)"
	}
	named := len(s.Assignments) > 0
	for _, g := range s.Gaps {
		switch {
		case g.Kind == fact.WholeFile:
			return fmt.Errorf("%v: %s %s", finding.PosOf(g.At), words.Reason(g.Why, g.At), hint)
		case g.Kind == fact.NoPrintout && !g.Incomplete:
			return fmt.Errorf("%s: %s", s.Name, g.Why.Subject)
		}
		named = named || g.Kind == fact.BareName
	}
	if named {
		return fmt.Errorf("%s: no launch can be worked out from this kind of file, so only 'rocshmem-env check' reads it %s", s.Name, hint)
	}
	return nil
}

// Formless reports whether the source is text of no known form that sets nothing, and so tells of no job.
func (s Source) Formless() bool {
	if len(s.Files) == 0 || len(s.Assignments) > 0 {
		return false
	}
	l := s.Files[0].Language
	return l.Open && l.Form == language.Text && l.Kind != language.Record
}

// Single returns the source as the commands that are about one launch take it: with that launch
// alone, and with whatever may set its variables in doubt.
func (s Source) Single(launch fact.Launch) Source {
	s.Facts = s.Only(s.WithDoubts(launch))
	s.Assignments = slices.DeleteFunc(s.Assignments, func(a fact.Assignment) bool { return !a.Path.IsFollowed() })
	s.Losses = slices.DeleteFunc(s.Losses, func(l fact.Loss) bool { return l.Barrier.Kind == fact.Unfollowed })
	return s
}

// Findings returns what the rules find in the source, for a job that runs this library.
func (s Source) Findings(o rocshmem.Options) []finding.Finding {
	return listed(s.WithAllEdits(o))
}

// WithAllEdits is Findings, with those that are past the limit and are kept for their edits.
func (s Source) WithAllEdits(o rocshmem.Options) []finding.Finding {
	return s.judge(o.Judge(s.Facts, s.Catalog), o)
}

// WithFailures adds to the findings of a log what its messages say of the job, or else that it has none which we know.
func (s Source) WithFailures(found []finding.Finding, o rocshmem.Options) []finding.Finding {
	if !s.Log {
		return found
	}
	found = slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Kind == finding.Kind(fact.NoPrintout) })
	return append(failure.Explain(s.Name, s.Facts, o.Choice), found...)
}

func (s Source) judge(j rules.Judge, o rocshmem.Options) []finding.Finding {
	found := append(j.Check(s.Facts), o.Comparator(s.Catalog).Parts(s.Facts)...)
	place.Edits(found, s.Files)
	found = rules.Limit(finding.Tidy(found))
	place.Findings(found, s.Files)
	return found
}

func listed(all []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(all, func(f finding.Finding) bool { return f.Unlisted })
}

// Lenient returns the findings as commands other than check count them: only a value
// that cannot be used is an error.
func (s Source) Lenient(o rocshmem.Options) []finding.Finding { return lenient(s.Findings(o)) }

func lenient(all []finding.Finding) []finding.Finding {
	for i, f := range all {
		if f.Severity == finding.Error && f.Code != finding.Invalid && f.Code != finding.Conflict && f.Code != finding.Missing {
			all[i].Severity = finding.Warning
		}
	}
	return all
}
