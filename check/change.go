package check

import (
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Change is a file as it was read, and as its findings' edits leave it.
type Change struct {
	File     string
	Old, New []byte
}

// Changes applies the edits in memory. It leaves out a file that was only sourced,
// and is not among the paths that were checked.
func (r *Result) Changes() []Change {
	if r.run == nil {
		return nil
	}
	texts, edits := map[string]textfile.File{}, map[string][]finding.Edit{}
	for _, s := range r.run.sources {
		for _, f := range s.texts {
			texts[path.Clean(f.Name)] = f
		}
	}
	// Where two findings edit one span, a respelling also has the quotes that the other adds.
	for _, respelling := range []bool{true, false} {
		for _, f := range r.found {
			if name := path.Clean(f.File); f.Code == finding.Misread == respelling {
				edits[name] = append(edits[name], f.Edits...)
			}
		}
	}
	var changes []Change
	for _, s := range r.run.sources {
		if name := path.Clean(s.name); len(edits[name]) > 0 {
			changes = append(changes, apply(s.name, texts[name], edits[name]))
			delete(edits, name)
		}
	}
	return changes
}

func apply(name string, f textfile.File, edits []finding.Edit) Change {
	c := Change{File: name, Old: append([]byte(f.Mark), f.Encode(f.Text)...)}
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return a.Start - b.Start })
	done := 0
	for _, e := range edits {
		if e.Start >= done && e.End <= len(c.Old) {
			c.New, done = append(append(c.New, c.Old[done:e.Start]...), f.Encode(e.Text)...), e.End
		}
	}
	c.New = append(c.New, c.Old[done:]...)
	return c
}
