package check

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Change is a file as it was read, and as its findings' edits leave it.
type Change struct {
	File     string
	Old, New []byte
	// SecretLines are those that hold the text of a variable which is declared a secret, or is named
	// like one, as HF_TOKEN is. A diff should not show them.
	SecretLines []int
}

// Changes applies the edits of r.Findings in memory. It leaves out a file that was only sourced,
// and is not among the paths that were checked.
func (r *Result) Changes() (changes []Change) {
	if r.run == nil {
		return nil
	}
	full := r.run.Full
	texts, edits, secrets := map[string]textfile.File{}, map[string][]Edit{}, map[string][]int{}
	for _, f := range slices.Concat(r.Findings, r.unlisted) {
		edits[full(f.File)] = append(edits[full(f.File)], f.Edits...)
	}
	for _, s := range r.run.jobs() {
		for _, f := range s.in.Files {
			texts[full(f.Name)] = f.File
		}
		if slices.ContainsFunc(s.in.Files, func(f *fact.File) bool { return edits[full(f.Name)] != nil }) {
			for _, at := range lists.SecretLines(s.in.Facts, s.in.Catalog) {
				secrets[full(at.File)] = append(secrets[full(at.File)], at.Line)
			}
		}
	}
	for _, s := range where(r.run.sources, (*source).Matters) {
		if name := full(s.Name); edits[name] != nil {
			old, edited := apply(texts[name], edits[name])
			changes = append(changes, Change{s.Name, old, edited, slices.Compact(slices.Sorted(slices.Values(secrets[name])))})
			delete(edits, name)
		}
	}
	return changes
}

func apply(f textfile.File, edits []Edit) (old, edited []byte) {
	old, done := append([]byte(f.Mark), f.Encode(f.Text)...), 0
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	for _, e := range edits {
		if done <= e.Start && e.Start <= e.End && e.End <= len(old) {
			edited, done = append(append(edited, old[done:e.Start]...), f.Encode(e.Text)...), e.End
		}
	}
	return old, append(edited, old[done:]...)
}

// survey gathers the files that bear on the safety of an edit, which are all that were read.
func (r *run) survey() *safety.Survey {
	survey := safety.New(r.opts.UnsafeFixes)
	for _, s := range r.jobs() {
		for i, f := range s.in.Files {
			survey.Add(r.Full(f.Name), safety.File{
				File: f, Path: r.inRepository(f.Name), Assignments: s.in.Assignments, Named: i == 0 && s.named, Sourced: i > 0,
				Disguised: r.isDisguised(f),
			})
		}
	}
	return survey
}

// isDisguised reports whether a file of this machine has another kind under the name that its links lead to.
func (r *run) isDisguised(f *fact.File) bool {
	if !textfile.IsOS(r.FS) {
		return false
	}
	kind := func(name string) language.Kind { return language.Of(name, f.Text).KindAt(r.inRepository(name)) }
	target, err := filepath.EvalSymlinks(f.Name)
	return err == nil && kind(filepath.ToSlash(target)) != kind(f.Name)
}

// inRepository returns a file's path from the top of its repository, since the folders above say nothing of it.
func (r *run) inRepository(name string) string {
	if top, ok := textfile.NewTree(r.FS).Root(path.Dir(r.Full(name))); ok {
		name, _ = textfile.Within(top, r.Full(name))
	}
	return path.Clean(name)
}
