package check

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Change is a file as it was read, and as its findings' edits leave it.
type Change struct {
	File     string
	Old, New []byte
	// SecretLines are those that hold the text of a variable which is declared a secret. A diff should not show them.
	SecretLines []int
}

// Changes applies the edits of r.Findings in memory. It leaves out a file that was only sourced,
// and is not among the paths that were checked.
func (r *Result) Changes() []Change {
	if r.run == nil {
		return nil
	}
	texts, edits := map[string]textfile.File{}, map[string][]Edit{}
	secrets := map[string][]int{}
	for _, s := range r.run.sources {
		for _, at := range s.secrets {
			name := r.run.walker.Full(at.File)
			secrets[name] = append(secrets[name], at.Line)
		}
		for _, f := range s.files {
			texts[r.run.walker.Full(f.Name)] = f.File.File
		}
	}
	for _, f := range slices.Concat(r.Findings, r.unlisted) {
		name := r.run.walker.Full(f.File)
		edits[name] = append(edits[name], f.Edits...)
	}
	var changes []Change
	for _, s := range r.run.sources {
		if name := r.run.walker.Full(s.name); len(edits[name]) > 0 {
			c := apply(s.name, texts[name], edits[name])
			c.SecretLines = slices.Compact(slices.Sorted(slices.Values(secrets[name])))
			changes = append(changes, c)
			delete(edits, name)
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
