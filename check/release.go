package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// learnReleases lets the hints of each folder decide for its files that have none, and says so once.
func (r *run) learnReleases(ctx context.Context, all []*source) {
	var folders []string
	open := map[string][]*source{} // the files whose release nobody has named
	for _, s := range all {
		if o := r.choices().Or(s.policy.Choices); s.folder == "" || o.ROCm != "" || o.Target == string(rocshmem.Go) || s.found.Binary {
			continue
		}
		if open[s.folder] == nil {
			folders = append(folders, s.folder)
		}
		open[s.folder] = append(open[s.folder], s)
	}
	for _, folder := range folders {
		if slices.ContainsFunc(open[folder], (*source).setsRocSHMEM) {
			r.learnRelease(ctx, folder, open[folder])
		}
	}
}

func (r *run) learnRelease(ctx context.Context, folder string, files []*source) {
	var tree rocshmem.Tree
	for _, s := range files {
		if s.verdict != nil {
			tree.Add(s.options, s.setsRocSHMEM())
		}
	}
	// The image or the module is often named in a file that has no setting.
	for _, s := range files {
		if s.verdict != nil || tree.Disagrees() || ctx.Err() != nil || !mayHint(s.name) {
			continue
		}
		if text, err := textfile.NewTree(r.fsys).Open(s.name); err == nil { // its search has told any error
			f := &fact.File{File: text, Language: language.Named(s.name)}
			tree.Add(rocshmem.Choose(rocshmem.Options{}, &fact.Facts{Files: []*fact.File{f}}, nil), false)
		}
	}
	for _, s := range files {
		if s.verdict != nil {
			s.options = tree.Choose(s.options)
		}
	}
	switch c := tree.Choice(); {
	case c.Release != release.None:
		r.notices = append(r.notices, fmt.Sprintf("judging the folder %s by %s, because %s; if that is right, put this line in %s: rocm: %q",
			folder, c.Release.Title(), c.Reason, policy.FileName, c.Release))
	case c.Reason != "":
		r.notices = append(r.notices, fmt.Sprintf("judging each file of the folder %s by its own hint, or else by the newest release, "+
			"because %s; the key rocm of %s names one", folder, c.Reason, policy.FileName))
	}
}

func (s *source) setsRocSHMEM() bool {
	return slices.ContainsFunc(s.variables(), func(v fact.Variable) bool { return rocshmem.Catalog{}.Identify(v.Name).Kind >= catalog.Unknown })
}

// mayHint reports whether a file's name shows a script, a .env file, a Dockerfile or a manifest.
func mayHint(name string) bool {
	l := language.Named(name)
	return l.Kind == language.Definition && l.Form != language.Text && l.Form != language.Python
}
