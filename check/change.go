package check

import (
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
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
	texts, edits, secrets := map[string]textfile.File{}, map[string][]Edit{}, map[string][]int{}
	for _, f := range slices.Concat(r.Findings, r.unlisted) {
		edits[r.run.Full(f.File)] = append(edits[r.run.Full(f.File)], f.Edits...)
	}
	isEdited := func(f *fact.File) bool { return len(edits[r.run.Full(f.Name)]) > 0 }
	for _, s := range where(r.run.sources, func(s *source) bool { return s.isRead() && slices.ContainsFunc(s.in.Files, isEdited) }) {
		for _, at := range lists.SecretLines(s.in.Facts, s.catalog) {
			secrets[r.run.Full(at.File)] = append(secrets[r.run.Full(at.File)], at.Line)
		}
		for _, f := range s.in.Files {
			texts[r.run.Full(f.Name)] = f.File
		}
	}
	for _, s := range where(r.run.sources, (*source).matters) {
		if name := r.run.Full(s.Name); len(edits[name]) > 0 {
			c := apply(s.Name, texts[name], edits[name])
			c.SecretLines = slices.Compact(slices.Sorted(slices.Values(secrets[name])))
			changes, edits[name] = append(changes, c), nil
		}
	}
	return changes
}

func apply(name string, f textfile.File, edits []Edit) Change {
	c := Change{File: name, Old: append([]byte(f.Mark), f.Encode(f.Text)...)}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	done := 0
	for _, e := range edits {
		if done <= e.Start && e.Start <= e.End && e.End <= len(c.Old) {
			c.New, done = append(append(c.New, c.Old[done:e.Start]...), f.Encode(e.Text)...), e.End
		}
	}
	c.New = append(c.New, c.Old[done:]...)
	return c
}

// survey gathers the files that bear on the safety of an edit, which are all that were read.
func (r *run) survey(sources []*source) *safety.Survey {
	var survey safety.Survey
	for _, s := range sources {
		for i, f := range s.in.Files {
			file := safety.File{File: f, Path: r.inRepository(f.Name), Assignments: s.in.Assignments}
			file.Named, file.Sourced = i == 0 && s.named, i > 0
			survey.Add(r.Full(f.Name), file)
		}
	}
	return &survey
}

// inRepository returns a file's path from the top of its repository, since the folders above say nothing of it.
func (r *run) inRepository(name string) string {
	if top, ok := textfile.NewTree(r.FS).Root(path.Dir(r.Full(name))); ok {
		name, _ = textfile.Within(top, r.Full(name))
	}
	return path.Clean(name)
}

var holds = map[safety.Reason]string{
	safety.Document: "a document may show this value on purpose, so it is fixed only if you name the file",
	safety.Test:     "a test may have this value on purpose, so it is fixed only if you name the file",
	safety.Indirect: "this text may serve more than the setting, so only --unsafe-fixes changes it",
	safety.Used:     " may use this value too, so only --unsafe-fixes changes it",
}

// holdBack takes the edits from f if any of them may not be made, and says why.
func (r *run) holdBack(f *finding.Finding, survey func() *safety.Survey) {
	for _, e := range f.Edits {
		if held := survey().Judge(r.Full(f.File), f.Name, e.Name, e.Traits); !held.Allows(r.opts.UnsafeFixes) {
			f.Edits, f.Held = nil, holds[held.Reason]
			if use := finding.PosOf(held.Use); held.Reason == safety.Used {
				f.Held, f.Related = use.String()+f.Held, append(slices.Clip(f.Related), use)
			}
			return
		}
	}
}
