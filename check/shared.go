package check

import (
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// uses holds the places that compute with a setting, by the base names of the files
// that they may get it from. No edit may change the spelling of such a value.
type uses struct {
	within   map[fileSetting]finding.Pos // the place is in that file
	sourcing map[fileSetting]finding.Pos // its file names that one, by a path that was not followed
}

type fileSetting struct{ file, name string }

func newUses(sources []*source) uses {
	u := uses{map[fileSetting]finding.Pos{}, map[fileSetting]finding.Pos{}}
	for _, s := range sources {
		for name, at := range s.read {
			u.within[fileSetting{path.Base(s.name), name}] = at
			for _, file := range s.unfollowed {
				u.sourcing[fileSetting{file, name}] = at
			}
		}
	}
	return u
}

// find returns a place that uses the value of f. Jobs are the sources that have that value.
func (u uses) find(f finding.Finding, jobs []*source) (finding.Pos, bool) {
	for _, job := range jobs {
		if at, found := job.read[f.Name]; found {
			return at, true
		}
		for _, file := range job.unfollowed {
			if at, found := u.within[fileSetting{file, f.Name}]; found {
				return at, true
			}
		}
	}
	at, found := u.sourcing[fileSetting{path.Base(f.File), f.Name}]
	return at, found
}

// unfollowedNames returns the base names of the programs, modules and scripts that a
// file names, but for those among followed.
func unfollowedNames(file, text string, followed []string) []string {
	if mention.IsDocument(file) {
		return nil
	}
	var names []string
	previous := ""
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',;=()[]", r) }) {
		name := path.Base(word)
		switch {
		case previous == "-m" || previous == "import" || previous == "from":
			names = append(names, name[strings.LastIndexByte(name, '.')+1:]+".py")
		case previous == "source" || previous == "." || strings.HasPrefix(word, "./") || mention.IsProgram(name, "") || mention.IsShell(name, "") || path.Ext(name) == ".env":
			names = append(names, strings.Clone(name))
		}
		previous = word
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name == path.Base(file) || slices.ContainsFunc(followed, func(other string) bool { return path.Base(other) == name })
	})
}
