package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/hint"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Choose returns o with the release to judge a source by: the one that o has, else that
// of the installed library, else the one that its files hint at.
//
// host is this host's environment if the job is to run in it, and otherwise nil. With
// nil, no file is opened.
func Choose(o Options, f *fact.Facts, host envvar.Source) Options {
	if o.Release != release.None || o.Target == Go {
		return o
	}
	if host != nil {
		if in := release.FindInstalled(host); in.Reason != "" {
			o.Choice = in.Choice
		}
	}
	if hinted := release.FromHints(slices.Values(hints(f))); hinted.Reason != "" && !o.Certain() {
		o.Choice = hinted
	}
	if o.Release == release.None {
		if fork, names := byForkNames(f); names > 1 || names == 1 && o.Reason == "" {
			o.Choice, o.weak = fork, names == 1
		}
	}
	return o
}

// byForkNames returns the fork that alone reads some of a source's names, and how many those are.
func byForkNames(f *fact.Facts) (fork release.Choice, names int) {
	seen := map[string]bool{}
	for _, v := range f.Variables() {
		if reader := forkOf(v.Name); reader != release.None {
			seen[v.Name] = true
			if fork.Reason == "" {
				reason := finding.PosOf(v.At).String() + " has " + v.Name + ", which no other release reads"
				fork = release.Choice{Release: reader, Basis: release.Hinted, Reason: reason}
			}
		}
	}
	return fork, len(seen)
}

// forkOf returns the fork that alone reads a name, if there is one.
func forkOf(name string) release.Release {
	if rows := release.Rows(name); len(rows) == 1 && rows[0].In.List()[0].IsFork() {
		return rows[0].In.List()[0]
	}
	return release.None
}

// hints returns those in the code of a source's files, or in the environments of a job's output.
func hints(f *fact.Facts) []release.Hint {
	var all []release.Hint
	files := f.Files
	if f.Output != nil {
		files = []*fact.File{f.Output}
	}
	for _, file := range files {
		used := hint.In(file.Text)
		if used == nil {
			continue
		}
		inCode, line, counted := scan.InCode(file.File, file.Language), 1, 0
		for _, h := range used {
			line, counted = line+strings.Count(file.Text[counted:h.Offset], "\n"), h.Offset
			h.Where = (finding.Pos{File: file.Name, Line: line}).String()
			if inCode(h.Offset) {
				all = append(all, h)
			}
		}
	}
	for _, a := range f.Assignments {
		if folder, resolved := a.Value.Resolved(); resolved && a.Name == rocmPath {
			for h := range release.Hints(folder.String()) {
				h.Where = finding.PosOf(a.At).String()
				all = append(all, h)
			}
		}
	}
	return all
}

// Tree gathers the hints of a folder's files. The zero Tree has none.
type Tree struct {
	firm, weak release.Choice
	fork       bool // a firm hint is at a fork
	near       bool // a file with settings has a hint
}

// Add takes what [Choose] has made of one file, for which no release was named.
func (t *Tree) Add(o Options, hasSettings bool) {
	t.near = t.near || hasSettings && o.Reason != ""
	t.fork = t.fork || !o.weak && o.Release.IsFork()
	switch {
	case o.weak && t.weak.Reason == "":
		t.weak = o.Choice
	case o.weak || o.Reason == "" || t.disagrees():
	case t.firm.Reason == "" || o.Release == release.None:
		t.firm = o.Choice
	case o.Release != t.firm.Release:
		t.firm = release.Choice{Reason: t.firm.Reason + ", but " + o.Reason}
	}
}

// disagrees reports whether the hints so far rule out one release for all files.
func (t *Tree) disagrees() bool { return t.firm.Release == release.None && t.firm.Reason != "" }

// Choice returns the release on which the hints agree, or else why there is none.
func (t *Tree) Choice() release.Choice {
	if t.firm.Reason != "" {
		return t.firm
	}
	return t.weak
}

// Choose returns the options for a file of the tree, given its own.
func (t *Tree) Choose(o Options) Options {
	if o.Reason == "" || o.weak && !t.fork {
		o.Choice, o.distant = t.Choice(), !t.near && !t.disagrees()
	}
	return o
}
