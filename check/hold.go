package check

import (
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// survey gathers the files that bear on the safety of an edit, which are all that were read.
func (r *run) survey() *safety.Survey {
	var survey safety.Survey
	for _, s := range r.sources {
		for _, f := range s.files {
			full := r.walker.Full(f.Name)
			f.Path = r.inRepository(full, f.Name)
			survey.Add(full, f)
		}
	}
	return &survey
}

// inRepository returns a file's path from the top of its repository, since the folders above say nothing of it.
func (r *run) inRepository(full, name string) string {
	if root, ok := textfile.NewTree(r.fsys).Root(path.Dir(full)); ok {
		name, _ = textfile.Within(root, full)
	}
	return path.Clean(name)
}

var holds = map[safety.Reason]string{
	safety.Document: "a document may show this value on purpose, so it is fixed only if you name the file",
	safety.Test:     "a test may have this value on purpose, so it is fixed only if you name the file",
	safety.Indirect: "this text may serve more than the setting, so only --unsafe-fixes changes it",
}

// holdBack takes from f the edits that may not be made, and says why.
func (r *run) holdBack(f *finding.Finding, survey *safety.Survey) {
	var held safety.Verdict
	f.Edits = slices.DeleteFunc(slices.Clone(f.Edits), func(e finding.Edit) bool {
		verdict := survey.Judge(r.walker.Full(f.File), f.Name, e.Name, e.Traits)
		if verdict.Allows(r.UnsafeFixes) {
			return false
		}
		held = verdict
		return true
	})
	f.Held = holds[held.Reason]
	if use := finding.PosOf(held.Use); held.Reason == safety.Used {
		f.Held = use.String() + " may use this value too, so only --unsafe-fixes changes it"
		f.Related = append(slices.Clip(f.Related), use)
	}
}
