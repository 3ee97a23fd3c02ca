package walk

import (
	"io/fs"
	"path"
	"slices"

	"github.com/git-pkgs/gitignore"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// ignores is the .gitignore files that apply in a folder. They share one matcher, since an inner
// file may take back a folder that an outer one ignores, and with it all that the folder holds.
type ignores struct {
	files   []ignoreFile // the innermost last
	matcher *gitignore.Matcher
}

type ignoreFile struct {
	dir  string // its full path
	text []byte
}

func (all ignores) with(fsys fs.FS, dir, name string) ignores {
	f, err := textfile.NewTree(fsys).Open(path.Join(dir, name))
	if err != nil { // git too passes over one that it cannot read
		return all
	}
	all = ignores{append(slices.Clip(all.files), ignoreFile{dir, []byte(f.Unix())}), gitignore.New("")}
	for _, file := range all.files {
		scope := ""
		if file.dir != all.files[0].dir {
			scope, _ = textfile.Within(all.files[0].dir, file.dir)
		}
		all.matcher.AddPatterns(file.text, scope)
	}
	return all
}

func (all ignores) match(name string, isDir bool) bool {
	if all.matcher == nil {
		return false
	}
	inside, _ := textfile.Within(all.files[0].dir, name)
	return all.matcher.MatchPath(inside, isDir)
}

// within returns the ignore files from a top folder down to dir, that one's included.
func (w *Walker) within(top, dir string) ignores {
	all, known := w.ignoring[dir]
	switch {
	case known:
		return all
	case dir == top:
		all = all.with(w.FS, dir, ".git/info/exclude")
	default:
		all = w.within(top, path.Dir(dir))
	}
	if w.ignoring == nil {
		w.ignoring = map[string]ignores{}
	}
	w.ignoring[dir] = all.with(w.FS, dir, ".gitignore")
	return w.ignoring[dir]
}

// above returns the ignore files between a folder and the top of its repository.
// A folder that they ignore was asked for by name, so then they do not apply.
func (w *Walker) above(dir string) ignores {
	top, found := textfile.NewTree(w.FS).Root(dir)
	if !found || top == dir {
		return ignores{}
	}
	if all := w.within(top, path.Dir(dir)); !all.match(dir, true) {
		return all
	}
	return ignores{}
}

// Ignored reports whether git ignores a file. Outside a repository, the working folder stands for the top.
func (w *Walker) Ignored(name string) bool {
	full := w.Full(name)
	top, found := textfile.NewTree(w.FS).Root(path.Dir(full))
	if !found {
		top = w.Full(".")
	}
	_, inside := textfile.Within(top, full)
	return inside && w.within(top, path.Dir(full)).match(full, false)
}
