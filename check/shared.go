package check

import (
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// uses holds the places that compute with a setting, by the names of the files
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
			u.within[fileSetting{knownAs(s.name), name}] = at
			for _, file := range s.unfollowed {
				u.sourcing[fileSetting{file, name}] = at
			}
		}
	}
	return u
}

// find returns a place that uses the value of f. Jobs are the sources that have that value.
func (u uses) find(f finding.Finding, jobs []*source) (finding.Pos, bool) {
	for _, s := range jobs {
		if at, found := s.read[f.Name]; found {
			return at, true
		}
		for _, file := range s.unfollowed {
			if at, found := u.within[fileSetting{file, f.Name}]; found {
				return at, true
			}
		}
	}
	at, found := u.sourcing[fileSetting{path.Base(f.File), f.Name}]
	return at, found
}

// knownAs returns the name by which a job reaches a file. Any Python file may be
// imported, and any Makefile included, so those go by the name of their tool.
func knownAs(file string) string {
	switch name := path.Base(file); {
	case path.Ext(name) == ".py" || strings.HasPrefix(name, "python") || slices.Contains([]string{"torchrun", "accelerate", "deepspeed", "pytest"}, name):
		return "python"
	case mention.IsMakefile(name) || name == "gmake":
		return "make"
	default:
		return name
	}
}

// unfollowedNames returns what knownAs says of the programs and scripts that files name, but
// for themselves. One that is only there to be sourced may serve any tool.
func unfollowedNames(files []job.File, sourced bool) []string {
	if mention.IsDocument(files[0].Name) {
		return nil
	}
	names := []string{knownAs(files[0].Name)}
	if sourced || strings.Contains(path.Base(files[0].Name), ".env") {
		names = append(names, "python", "make")
	}
	for _, f := range files {
		previous := ""
		for word := range strings.FieldsFuncSeq(f.Text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',:;=()[]{}&|<>", r) }) {
			name := knownAs(strings.TrimLeft(word, "-"))
			if name == "python" || name == "make" || previous == "source" || previous == "." || strings.HasPrefix(word, "./") ||
				mention.IsProgram(name, "") || mention.IsShell(name, "") || path.Ext(name) == ".env" {
				names = append(names, strings.Clone(name))
			}
			previous = word
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.ContainsFunc(files, func(f job.File) bool { return path.Base(f.Name) == name })
	})
}
