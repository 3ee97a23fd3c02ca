package check

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// result judges the sources that have been read.
func (r *run) result(ctx context.Context) (*Result, error) {
	result := &Result{run: r, Files: r.passed + len(where(r.sources, func(s *source) bool { return s.Name != "" && !s.Binary }))}
	notice := func(text string) {
		if text != "" && !slices.Contains(result.Notices, text) {
			result.Notices = append(result.Notices, text)
		}
	}
	for _, folder := range r.folders {
		notice(r.learnRelease(ctx, folder))
	}
	markCalls(where(r.sources, (*source).isRead))
	each(ctx, where(r.sources, (*source).isRead), (*source).judge)
	for _, s := range r.sources {
		// A caller that cannot be read, such as an installer with a payload, has no setting of its own to miss.
		if s.err != nil && (!s.leads || s.isRead()) {
			result.Unreadable = append(result.Unreadable, s.err)
		} else if s.named {
			notice(s.options.Notice())
		}
	}
	if r.folders != nil && result.Files == 0 {
		notice("no text file was found to check")
	}
	read := where(r.sources, (*source).isRead)
	for _, text := range r.chooser.Unused(namesIn(read), r.folders != nil) {
		notice(text)
	}
	all, failed := r.merge(read)
	result.Failed = failed || result.Unreadable != nil
	result.Settings, result.defaults = r.count(read)
	for _, f := range all {
		out := Finding{
			Severity: Severity(f.Severity), Code: string(f.Code), Name: f.Name, Message: f.Text(), Fix: f.Fix,
			File: f.File, Line: f.Line, Column: f.Column, EndLine: f.EndLine, EndColumn: f.EndColumn, details: f,
		}
		for _, e := range f.Edits {
			out.Edits = append(out.Edits, Edit{e.Start, e.End, e.Text})
		}
		if f.Unlisted {
			result.unlisted = append(result.unlisted, out)
		} else {
			result.Findings = append(result.Findings, out)
		}
	}
	if err := cmp.Or(ctx.Err(), r.verifyAllowed()); err != nil {
		return nil, err
	}
	return result, nil
}

// learnRelease lets the hints of a folder decide for its files that have none, and returns a notice of that.
func (r *run) learnRelease(ctx context.Context, folder string) string {
	open := where(r.sources, func(s *source) bool {
		named := r.opts.choices(s.policy)
		return s.folder == folder && named.ROCm == "" && named.Target != string(rocshmem.Go) && !s.Binary
	})
	if !slices.ContainsFunc(open, setsRocSHMEM) {
		return ""
	}
	read, others := where(open, (*source).isRead), where(open, mayOnlyHint)
	each(ctx, others, func(s *source) error {
		text, _ := textfile.NewTree(r.FS).Open(s.Name) // its search has told any error
		facts := &fact.Facts{Files: []*fact.File{{File: text, Language: language.Named(s.Name)}}}
		s.options = rocshmem.Choose(rocshmem.Options{}, facts, nil)
		return nil
	})
	var tree rocshmem.Tree
	for _, s := range slices.Concat(read, others) {
		tree.Add(s.options, setsRocSHMEM(s))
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
	return s.isRead() && slices.ContainsFunc(s.variables(), isSetting)
}

// mayOnlyHint accepts a script, a .env file, a Dockerfile or a manifest with no setting. It often names the image.
func mayOnlyHint(s *source) bool {
	l := language.Named(s.Name)
	return !s.isRead() && l.Kind == language.Definition && l.Form != language.Text && l.Form != language.Python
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
			s.in.Gaps[i].Incomplete = g.Incomplete || s.leads && takesValue[path.Base(g.Why.Subject)]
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
	if s.leads && !mentions { // it leads to no setting after all, so its own flaws are not our business
		s.findings = slices.DeleteFunc(s.findings, func(f finding.Finding) bool { return f.Code != finding.Unresolved })
	}
	return nil
}

// merge returns what sources have to say, but for what is allowed, and whether that fails the check.
// Each source is held to its own policy, whoever else reads the same files.
func (r *run) merge(sources []*source) (all []finding.Finding, failed bool) {
	comments, included := policy.Comments{}, map[string]bool{}
	for _, s := range sources {
		for i, f := range s.in.Files {
			comments.Add(f, s.in.Assignments)
			included[r.Full(f.Name)] = included[r.Full(f.Name)] || i > 0
		}
	}
	survey := sync.OnceValue(func() *safety.Survey { return r.survey(sources) })
	said := merged{index: map[identity]int{}}
	add := func(f finding.Finding, s *source) {
		if !policy.Allowed(r.opts.Allow).Silences(f) && !s.policy.Allow.Silences(f) {
			r.holdBack(&f, survey)
			said.add(f, r.Full(f.File), s)
			failed = failed || f.Severity.Reaches(finding.Severity(r.opts.choices(s.policy).FailOn))
		}
	}
	for _, s := range sources {
		idle := s.in.IdleGaps()
		for _, f := range s.findings {
			r.found = append(r.found, f.Name)
			isIdle := !s.named && f.Code == finding.Unresolved && f.Kind == finding.Kind(idle[f.At])
			if !comments.Silences(f) && !isIdle && !s.leavesToCallers(f, included[r.Full(s.Name)]) &&
				(f.File == s.Name || s.named || !r.Excluded(f.File)) {
				add(f, s)
			}
		}
	}
	for _, s := range where(sources, func(*source) bool { return r.opts.Launch == "" }) {
		for _, f := range comments.Unused(s.Name) {
			add(f, s)
		}
	}
	finding.Sort(said.all)
	return said.all, failed
}

// leavesToCallers reports whether s launches nothing, and f is about what it is given, or about what
// becomes of its values. shared means that a caller is being checked too.
func (s *source) leavesToCallers(f finding.Finding, shared bool) bool {
	unexported, runsNothing := f.Code == finding.NotForwarded && len(f.Related) == 0, len(s.in.Launches) == 1
	given := f.Code == finding.Unresolved && f.Name != ""
	return (shared && (given || unexported) || unexported && runsNothing && !s.named) && s.in.Main().Role == fact.End
}

// merged keeps once what several sources say of one place.
type merged struct {
	all   []finding.Finding
	from  []*source
	index map[identity]int
}

type identity struct {
	finding.Pos
	finding.Cause
}

func (m *merged) add(f finding.Finding, fullPath string, s *source) {
	id := identity{finding.Pos{File: fullPath, Line: f.Line}, f.Cause()}
	if f.Name != "" && (f.Code == finding.NotForwarded || f.Code == finding.Unresolved) {
		id.Kind, id.Value = "", "" // each job may have a reason of its own
	}
	switch i, known := m.index[id]; {
	case !known || m.from[i] == s:
		m.index[id], m.all, m.from = len(m.all), append(m.all, f), append(m.from, s)
	case !m.all[i].Severity.Reaches(f.Severity):
		m.all[i], m.from[i] = f, s
	case len(f.Related) > 0 && !slices.Contains(m.all[i].Related, f.Related[0]):
		m.all[i].Related = append(slices.Clip(m.all[i].Related), f.Related[0])
		m.all[i].Likewise++
	}
}

// verifyAllowed refuses what the options or a policy allow, if it can match no name of any catalog in use.
func (r *run) verifyAllowed() error {
	var prefixes []string
	for _, p := range append([]*policy.Policy{{}}, r.Policies...) {
		c, err := r.chooser.For(p)
		if err != nil {
			return err
		} else if with, ok := c.(catalog.WithLists); ok {
			prefixes = append(prefixes, with.Exact()...)
		}
	}
	for _, p := range r.Policies {
		if err := p.Allow.Verify(prefixes, r.found); err != nil {
			return fmt.Errorf("%s: %w", p.File, err)
		}
	}
	return policy.Allowed(r.opts.Allow).Verify(prefixes, r.found)
}

// count returns how many places give a setting a value that was checked, and how many of
// those have only a default there. A file that several jobs source counts once.
func (r *run) count(sources []*source) (settings, defaults int) {
	checked, fixed := map[fact.Origin]bool{}, map[fact.Origin]bool{}
	for _, s := range sources {
		isOutput := len(s.in.Files) == 0 // whose defaults no caller can replace any more
		for _, v := range s.variables() {
			at := fact.Origin{Name: v.Name, At: v.At}
			at.At.File = r.Full(v.At.File)
			for _, t := range v.Value.Texts {
				if t.Known() && s.catalog.Identify(v.Name).Kind >= catalog.Unknown {
					checked[at] = true
					if isOutput || !isDefault(t) {
						fixed[at] = true
					}
				}
			}
		}
	}
	return len(checked), len(checked) - len(fixed)
}

// namesIn returns the names that sources set.
func namesIn(sources []*source) (names []string) {
	for _, s := range sources {
		for _, v := range s.variables() {
			names = append(names, v.Name)
		}
	}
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
