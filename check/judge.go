package check

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// result judges the sources that have been read.
func (r *run) result(ctx context.Context) (*Result, error) {
	result := &Result{run: r, Files: r.passed + len(where(r.sources, func(s *source) bool { return s.Name != "" && !s.Binary }))}
	var notices []string
	for _, folder := range r.folders {
		notices = append(notices, r.learnRelease(ctx, folder))
	}
	markCalls(r.jobs())
	each(ctx, r.jobs(), (*source).judge)
	for _, s := range r.sources {
		// A caller that cannot be read, such as an installer with a payload, has no setting of its own to miss.
		if s.Err != nil && (!s.Leads || s.isRead()) {
			result.Unreadable = append(result.Unreadable, s.Err)
		} else if s.named {
			notices = append(notices, s.options.Notice())
		}
	}
	if r.folders != nil && result.Files == 0 {
		notices = append(notices, "no text file was found to check")
	}
	names := result.count()
	for _, text := range append(notices, r.chooser.Unused(names, r.folders != nil)...) {
		if text != "" && !slices.Contains(result.Notices, text) {
			result.Notices = append(result.Notices, text)
		}
	}
	result.merge()
	if err := cmp.Or(ctx.Err(), r.verifyAllowed(names)); err != nil {
		return nil, err
	}
	return result, nil
}

// learnRelease lets the hints of a folder decide for its files that have none, and returns a notice of that.
func (r *run) learnRelease(ctx context.Context, folder string) string {
	isOpen := func(s *source) bool {
		named := r.opts.choices(s.Policy)
		return s.folder == folder && named.ROCm == "" && named.Target != string(rocshmem.Go) && !s.Binary
	}
	read := where(r.jobs(), isOpen)
	if !slices.ContainsFunc(read, setsRocSHMEM) {
		return ""
	}
	others := where(r.sources, func(s *source) bool { return s.Hints && !s.isRead() && isOpen(s) })
	each(ctx, others, func(s *source) error {
		text, _ := textfile.NewTree(r.FS).Open(s.Name) // its search has told any error
		facts := &fact.Facts{Files: []*fact.File{{File: text, Language: language.Named(s.Name)}}}
		s.options = rocshmem.Choose(rocshmem.Options{}, facts, nil)
		return nil
	})
	var tree rocshmem.Tree
	for _, s := range slices.Concat(read, others) {
		tree.Add(s.options, s.isRead() && setsRocSHMEM(s))
	}
	for _, s := range read {
		s.options = tree.Choose(s.options)
	}
	switch c := tree.Choice(); {
	case c.Release != release.None:
		return fmt.Sprintf("judging the folder %s by %s, because %s; if that is right, put this line in %s: rocm: %q",
			folder, c.Release.Title(), c.Reason, policy.FileName, c.Release)
	case c.Reason != "":
		return fmt.Sprintf("judging each file of the folder %s by its own hint, or else by the newest release, "+
			"because %s; to name the release, give --rocm, or set rocm in %s", folder, c.Reason, policy.FileName)
	}
	return ""
}

func setsRocSHMEM(s *source) bool {
	isSetting := func(v fact.Variable) bool { return rocshmem.Catalog{}.Identify(v.Name).Kind >= catalog.Unknown }
	return slices.ContainsFunc(s.variables(), isSetting)
}

// markCalls asks for a note where a script sets nothing itself, but may give a value to a file that it was not followed into:
//
//	HEAP=8G bash $SOMEWHERE/job.sh
func markCalls(sources []*source) {
	takesValue := map[string]bool{} // by base name
	for _, s := range sources {
		for _, v := range s.variables() {
			if slices.ContainsFunc(v.Value.Texts, isDefault) || !v.Value.Checkable() {
				takesValue[path.Base(s.Name)] = true
			}
		}
	}
	for _, s := range sources {
		for i, g := range s.in.Gaps {
			s.in.Gaps[i].AlwaysNoted = g.AlwaysNoted || s.Leads && takesValue[path.Base(g.Why.Subject)]
		}
	}
}

func isDefault(t value.Text) bool {
	return slices.ContainsFunc(t, func(p value.Piece) bool { return p.Has(value.Default) })
}

func (s *source) judge() error {
	s.findings = s.in.WithAllEdits(s.options)
	if s.named { // an old log in a folder must not fail the check of the files beside it
		s.findings = s.in.WithFailures(s.findings, s.options)
	}
	mentions := slices.ContainsFunc(s.in.Files, func(f *fact.File) bool { return len(f.Mentions) > 0 })
	if s.Leads && !mentions { // it leads to no setting after all, so its own flaws are not our business
		s.findings = slices.DeleteFunc(s.findings, func(f finding.Finding) bool { return f.Code != finding.Unresolved })
	}
	return nil
}

// verifyAllowed refuses what the options or a policy allow, if it can match no name that is set, or that a catalog in use has.
func (r *run) verifyAllowed(names []string) error {
	var prefixes []string
	for _, p := range append([]*policy.Policy{{}}, r.Policies...) {
		c, err := r.chooser.For(p)
		if err != nil {
			return err
		}
		prefixes = append(prefixes, c.Prefixes()...)
	}
	for _, p := range r.Policies {
		if err := p.Allow.Verify(prefixes, names); err != nil {
			return fmt.Errorf("%s: %w", p.File, err)
		}
	}
	return policy.List(r.opts.Allow).Verify(prefixes, names)
}

// count counts the places that give a setting a value that was checked, and those that have only a default there.
// A file that several jobs source counts once. It returns the names that are set.
func (r *Result) count() (names []string) {
	checked, fixed := map[fact.Origin]bool{}, map[fact.Origin]bool{}
	for _, s := range r.run.jobs() {
		for _, v := range s.variables() {
			names, v.At.File = append(names, v.Name), r.run.Full(v.At.File)
			for _, t := range v.Value.Texts {
				if at := (fact.Origin{Name: v.Name, At: v.At}); t.Known() && s.in.Catalog.Identify(v.Name).Kind >= catalog.Unknown {
					checked[at] = true
					if len(s.in.Files) == 0 || !isDefault(t) { // no caller can replace the defaults in a job's output
						fixed[at] = true
					}
				}
			}
		}
	}
	r.Settings, r.defaults = len(checked), len(checked)-len(fixed)
	return names
}

// variables returns what a source assigns, or what an environment holds.
func (s *source) variables() (all []fact.Variable) {
	if len(s.in.Assignments) == 0 {
		return s.in.Main().Env
	}
	for _, a := range s.in.Assignments {
		if a.Path != fact.Transient {
			all = append(all, a.Variable)
		}
	}
	return all
}
