package rocshmem

import (
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/hint"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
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
		if hinted := fromHints(f); hinted.Reason != "" {
			o.Choice = hinted
		}
	}
	return o
}

func fromHints(f *fact.Facts) release.Choice {
	return release.FromHints(func(yield func(release.Hint) bool) {
		for _, h := range f.OldHints {
			if !yield(h) {
				return
			}
		}
		for _, f := range f.Files {
			inCode := mention.InCode(f.Name, f.Text)
			for h := range hint.In(f.Text) {
				line, code := inCode(h.Offset)
				if h.Where = (finding.Pos{File: f.Name, Line: line}).String(); code && !yield(h) {
					return
				}
			}
		}
	})
}
