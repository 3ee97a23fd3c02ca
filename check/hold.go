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
	var why string
	switch at, used := h.used[f.Name]; {
	case len(f.Edits) == 0:
		return
	case h.isTest(f.File):
		why = "a test may have this value on purpose, so look before you change it"
	case mention.IsDocument(f.File) && !h.named[h.walker.Full(f.File)]:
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
	testFile   = lazy.Compile(`^(?i:tests?[-_.]|conftest\.py$)|[-_.](?i:tests?)(\.|$)|[a-z]Tests?\.|[_.]spec\.(rb|lua|sh|[jt]sx?)$|\.bats$`)
	testFolder = lazy.Compile(`(?i)(^|[-_/])(tests?|unittests?|testdata|test[-_]data|fixtures|_tests__)/`)
)

// isTest goes by the usual names. The folders above a repository say nothing of its files.
func (r *run) isTest(name string) bool {
	full := r.walker.Full(name)
	if testFile().MatchString(path.Base(name)) {
		return true
	}
	if !testFolder().MatchString(full) {
		return false
	}
	if root, ok := textfile.NewTree(r.fsys).Root(path.Dir(full)); ok {
		name, _ = textfile.Within(root, full)
	}
	return testFolder().MatchString(path.Clean(name))
}
