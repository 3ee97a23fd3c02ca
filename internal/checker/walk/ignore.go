package walk

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// ignores is the .gitignore files that apply in a folder. They share one matcher, since an inner
// file may take back a folder that an outer one ignores, and with it all that the folder holds.
type ignores struct {
	top     string      // the full path of the outermost one's folder
	files   [][2]string // the text of each, and its folder's path from the top
	matcher *gitignore.Matcher
}

func (all ignores) with(fsys fs.FS, dir, name string) ignores {
	f, err := textfile.NewTree(fsys).Open(path.Join(dir, name))
	if err != nil { // git too passes over one that it cannot read
		return all
	}
	scope := ""
	if all.matcher == nil {
		all.top = dir
	} else if dir != all.top {
		scope, _ = textfile.Within(all.top, dir)
	}
	all.files, all.matcher = append(slices.Clip(all.files), [2]string{f.Unix(), scope}), gitignore.New("")
	for _, file := range all.files {
		all.matcher.AddPatterns([]byte(file[0]), file[1])
	}
	return all
}

func (all ignores) match(name string, isDir bool) bool {
	if all.matcher == nil {
		return false
	}
	inside, _ := textfile.Within(all.top, name)
	return all.matcher.MatchPath(inside, isDir)
}

// above returns the ignore files from the top of its repository down to the folder that holds a full path.
// Outside a repository, another folder stands for the top.
func (w *Walker) above(name, top string) (all ignores) {
	if root, found := textfile.NewTree(w.FS).Root(name); found {
		top = root
	}
	if inside, ok := textfile.Within(top, name); ok && name != top {
		all = all.with(w.FS, top, ".git/info/exclude")
		for part := range strings.SplitSeq(inside, "/") {
			all, top = all.with(w.FS, top, ".gitignore"), child(top, part)
		}
	}
	return all
}

// Ignored reports whether git ignores a file.
func (w *Walker) Ignored(name string) bool {
	return w.above(w.Full(name), w.Full(".")).match(w.Full(name), false)
}
