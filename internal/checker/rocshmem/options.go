package rocshmem

import (
	"iter"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/hint"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Target is the library that will read the settings.
type Target string

// The targets.
const (
	CXX Target = "cxx"
	Go  Target = "go"
)

// Options says which library a job runs. The zero value is the C++ library, of a
// release that is not known.
type Options struct {
	Target Target
	release.Choice
	// weak means that the release rests on one name alone. Those who guess at a name may hit on a fork's,
	// so any other hint counts for more.
	weak bool
	// distant means that the hint is from files that set nothing. An image's ROCm says little of a job
	// elsewhere in the tree, whose authors often build a later library on it.
	distant bool
}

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
	if !o.Certain() {
		if hinted := release.FromHints(hints(f)); hinted.Reason != "" {
			o.Choice = hinted
		}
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
	take := func(v fact.Variable) {
		if seen[v.Name] || release.Rows(v.Name) == nil {
			return
		}
		seen[v.Name] = true
		if reader := forkOf(v.Name); reader != release.None {
			if names++; names == 1 {
				reason := finding.PosOf(v.At).String() + " has " + v.Name + ", which no other release reads"
				fork = release.Choice{Release: reader, Basis: release.Hinted, Reason: reason}
			}
		}
	}
	for _, a := range f.Assignments {
		if a.Path != fact.Doubtful {
			take(a.Variable)
		}
	}
	for _, v := range f.Main().Env {
		take(v)
	}
	return fork, names
}

// forkOf returns the fork that alone reads a name, if there is one.
func forkOf(name string) release.Release {
	if readers := release.Readers(name).List(); len(readers) == 1 && readers[0].IsFork() {
		return readers[0]
	}
	return release.None
}

// hints yields those in the code of a source's files, or in the environments of a job's output.
func hints(f *fact.Facts) iter.Seq[release.Hint] {
	var all []release.Hint
	files := f.Files
	if f.Output != nil {
		files = []*fact.File{f.Output}
	}
	for _, file := range files {
		var inCode func(int) bool
		line, counted := 1, 0
		for h := range hint.In(file.Text) {
			if inCode == nil {
				inCode = scan.InCode(file.File, file.Language)
			}
			line, counted = line+strings.Count(file.Text[counted:h.Offset], "\n"), h.Offset
			h.Where = finding.Pos{File: file.Name, Line: line}.String()
			if inCode(h.Offset) {
				all = append(all, h)
			}
		}
	}
	for _, a := range f.Assignments {
		if folder, resolved := a.Value.Resolved(); resolved && a.Name == rocmPath {
			for h := range hint.In(folder.String()) {
				h.Where = finding.PosOf(a.At).String()
				all = append(all, h)
			}
		}
	}
	return slices.Values(all)
}
