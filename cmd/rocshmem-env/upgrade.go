package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/upgrade"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// upgrading holds the choices of diff for two releases.
type upgrading struct {
	library
	form string
	json bool
	// strict means that any change fails.
	strict bool

	unreadable []error
}

func (c *upgrading) run(ctx context.Context, paths []string) error {
	switch {
	case len(c.rocm.all) != 2:
		return errors.New("diff compares two releases, as in 'rocshmem-env diff --rocm OLD --rocm NEW job.sh'")
	case c.flags().Target == string(rocshmem.Go):
		return errors.New("releases are those of the C++ library, so two of them cannot be compared with --target go")
	}
	inputs, err := c.read(ctx, paths)
	if err != nil {
		return err
	}
	var sources []diff.Source
	for _, in := range inputs {
		if in.Followed() != nil { // releases can be compared on the literals alone
			in.Launches = nil
		}
		sources = append(sources, diff.Source{Name: in.Name, Facts: in.Facts})
	}
	u := upgrade.Compare(sources, c.rocm.all[0], c.rocm.all[1])
	doc := output.NewDocument(nil, u.Findings, release.Choice{})
	changes := append([]upgrade.Change{}, u.Changes...)
	doc.Upgrade = output.Object{"from": u.From.String(), "to": u.To.String(), "changes": changes}
	for _, err := range c.unreadable {
		complain(err.Error())
		doc.Unreadable = append(doc.Unreadable, err.Error())
	}
	switch err := report(c.json, doc, output.StyleFor(os.Stdout).Findings(u.Findings)+u.Summary()+"\n"); {
	case err != nil && !errors.Is(err, errFindings):
		return err
	case len(c.unreadable) > 0:
		return exitCode(2)
	case c.strict && len(u.Changes) > 0:
		return errFindings
	}
	return verdict(u.Findings)
}

// read returns the files that are named, and the jobs of the folders. A release changes only its own variables, so no other list counts.
func (c *upgrading) read(ctx context.Context, paths []string) ([]audit.Source, error) {
	var named []audit.Source
	var met []*walk.File
	scanner, walker := scan.New(rocshmem.Catalog{}), walk.New(files{})
	search := func(f walk.File) error {
		f.Scanner = scanner
		if f.Err == nil {
			f.Err = f.Search(files{})
		}
		c.skip(f.Err)
		met = append(met, &f)
		return nil
	}
	for _, name := range paths {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			if err := walker.Walk(ctx, filepath.ToSlash(name), search); err != nil {
				return nil, err
			}
			continue
		}
		in, err := readInput(name, c.form, rocshmem.Catalog{})
		if err != nil {
			return nil, err
		}
		named = append(named, in)
	}
	var jobs []audit.Source
	walk.MarkLeads(met, files{})
	for _, f := range met {
		if !f.Matters() {
			continue
		}
		in, err := readInput(f.Name, c.form, rocshmem.Catalog{})
		c.skip(err)
		if err == nil && hasSetting(in) {
			jobs = append(jobs, in)
		}
	}
	return append(named, withoutParts(jobs, walker)...), nil
}

func (c *upgrading) skip(err error) {
	if err != nil {
		c.unreadable = append(c.unreadable, err)
	}
}

func hasSetting(in audit.Source) bool {
	return slices.ContainsFunc(in.Assignments, func(a fact.Assignment) bool { return in.Catalog.Identify(a.Name).Kind >= catalog.Unknown })
}

// withoutParts drops the files that launch nothing and that a job reads. What such a file lacks, the job may set.
func withoutParts(all []audit.Source, w *walk.Walker) []audit.Source {
	isEnd, read := func(in audit.Source) bool { return in.Main().Role == fact.End }, map[string]bool{}
	for _, in := range all {
		for i, f := range in.Files {
			read[w.Full(f.Name)] = read[w.Full(f.Name)] || i > 0 && !isEnd(in)
		}
	}
	return slices.DeleteFunc(all, func(in audit.Source) bool { return isEnd(in) && read[w.Full(in.Name)] })
}
