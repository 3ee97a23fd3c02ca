package check

import (
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// holds is what the whole run knows against making an edit. Package place knows only one job.
type holds struct {
	*run
	used  map[string]finding.Pos // the first of the outside uses of each setting
	named map[string]bool        // by the full path of a file
}

func newHolds(r *run) holds {
	h := holds{r, map[string]finding.Pos{}, map[string]bool{}}
	for _, s := range r.sources {
		if s.named {
			h.named[r.walker.Full(s.name)] = true
		}
		for _, u := range s.uses {
			if _, known := h.used[u.name]; !known {
				h.used[u.name] = u.at
			}
		}
	}
	return h
}

// apply takes away the edits of f if they may do harm, and says why.
func (h holds) apply(f *finding.Finding) {
	if len(f.Edits) == 0 {
		return
	}
	var why string
	named := h.named[h.walker.Full(f.File)]
	switch at, used := h.used[f.Name]; {
	case !named && h.isTest(f.File):
		why = "a test may have this value on purpose, so it is fixed only if you name the file"
	case !named && mention.IsDocument(f.File):
		why = "a document may show this value on purpose, so it is fixed only if you name the file"
	case used:
		why = at.String() + " may use this value too, so look there before you change it"
		f.Related = append(slices.Clip(f.Related), at)
	default:
		return
	}
	f.Edits, f.Message = nil, strings.TrimSuffix(f.Message, ".")+"; "+why
}

var (
	testProgram = lazy.Compile(`(?i:(^|[-_/])(tests?|unittests?|_tests__)/|(^|/)(tests?[-_.]|conftest\.)[^/]*$|[-_.](tests?|spec)\.\w+$)|[a-z]Tests?\.\w+$`)
	testData    = lazy.Compile(`(?i)(^|/)(test[-_]?data|fixtures)/|\.bats$`)
)

// isTest goes by the usual names. A job that is called a test, such as rccl-tests/test.sbatch, is
// still a job. The folders above a repository say nothing of its files.
func (r *run) isTest(name string) bool {
	fits := func(name string) bool {
		return testData().MatchString(name) || mention.IsProgram(name, "") && testProgram().MatchString(name)
	}
	full := r.walker.Full(name)
	if !fits(full) {
		return false
	}
	if root, ok := textfile.NewTree(r.fsys).Root(path.Dir(full)); ok {
		name, _ = textfile.Within(root, full)
	}
	return fits(path.Clean(name))
}
