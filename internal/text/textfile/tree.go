package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// Tree is the files that one file may name, such as those that a script sources.
// It remembers which were read. Paths have slashes. It is not safe for
// concurrent use.
type Tree struct {
	fsys  fs.FS
	files []File
	index map[string]int
	size  int // of all files
}

// NewTree returns the tree of fsys.
func NewTree(fsys fs.FS) *Tree { return &Tree{fsys: fsys, index: map[string]int{}} }

// OS is this machine's files. Unlike os.DirFS it takes any path, an absolute one
// or one that leads upward too.
type OS struct{}

func (OS) isOS() {}

// IsOS reports whether fsys is OS, or embeds it.
func IsOS(fsys fs.FS) bool {
	_, is := fsys.(interface{ isOS() })
	return is
}

// Open implements [fs.FS].
func (OS) Open(name string) (fs.File, error) { return os.Open(name) }

// OpenRegular opens a file that is known to be regular, for which fsys may have a quicker way.
func OpenRegular(fsys fs.FS, name string) (fs.File, error) {
	if quick, ok := fsys.(interface {
		OpenRegular(name string) (fs.File, error)
	}); ok {
		return quick.OpenRegular(name)
	}
	return fsys.Open(name)
}

// Stat implements [fs.StatFS], so that a pipe is not opened to be looked at.
func (OS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Abs returns the full path of a name, or else the name.
func (OS) Abs(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return filepath.ToSlash(full)
	}
	return name
}

// ErrBinary is the error for a file that is not text.
var ErrBinary = errors.New("a binary file")

// Open reads a file, once. It must be a regular text file: a pipe or a device
// could block, or lose data by being read. The error does not repeat the name.
func (t *Tree) Open(name string) (File, error) {
	if t == nil {
		return File{}, fs.ErrNotExist
	}
	name = path.Clean(name)
	if i, ok := t.index[name]; ok {
		return t.files[i], nil
	}
	f, err := t.read(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return File{}, err
	}
	f.Tree = t
	t.index[name], t.files, t.size = len(t.files), append(t.files, f), t.size+len(f.Text)
	return f, nil
}

func (t *Tree) read(name string) (File, error) {
	info, err := fs.Stat(t.fsys, name)
	switch {
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{}, errors.New("not a regular file")
	case info.Size() == 0: // as are the files of /proc, whose reading may block
		return File{Name: name}, nil
	}
	opened, err := t.fsys.Open(name)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	text := Decode(opened)
	if head, _ := text.Peek(1024); bytes.IndexByte(head, 0) >= 0 { // an error comes back below
		return File{}, ErrBinary
	}
	if info.Size()+int64(t.size) > 2*MaxSize {
		return File{}, errors.New("too large, with the other files that are read")
	}
	f, err := text.File(name)
	if f.IsBinary() {
		return File{}, ErrBinary
	}
	return f, err
}

// Head returns the start of a regular file, or "". The file does not count as read.
func (t *Tree) Head(name string) string {
	if t == nil {
		return ""
	}
	name = path.Clean(name)
	if info, err := fs.Stat(t.fsys, name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return ""
	}
	opened, err := t.fsys.Open(name)
	if err != nil {
		return ""
	}
	defer opened.Close()
	head, _ := Decode(opened).Peek(256) // a shorter file gives what it has
	return string(head)
}

// Opened returns the files that Open has read, in that order.
func (t *Tree) Opened() []File {
	if t == nil {
		return nil
	}
	return t.files
}

// Exists reports whether there is a file or folder of that name.
func (t *Tree) Exists(name string) bool {
	if t == nil {
		return false
	}
	_, err := fs.Stat(t.fsys, path.Clean(name))
	return err == nil
}

// Root returns the nearest folder, from dir upward, that is the top of a git
// repository.
func (t *Tree) Root(dir string) (string, bool) {
	levels := strings.Count(dir, "/") + 2
	if !path.IsAbs(dir) { // above it there is always another ".."
		here, _ := syscall.Getwd() // unlike that of os, it goes through no link
		levels += strings.Count(filepath.ToSlash(here), "/")
	}
	for range levels {
		if t.Exists(path.Join(dir, ".git")) {
			return dir, true
		}
		dir = path.Join(dir, "..")
	}
	return "", false
}

// Within returns the path of name from a folder that holds it. Both must be clean.
func Within(dir, name string) (string, bool) {
	if dir == "." {
		return name, !path.IsAbs(name) && name != ".." && !strings.HasPrefix(name, "../")
	}
	return strings.CutPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// List returns the sorted names in a folder, or nothing if it is none.
func (t *Tree) List(dir string) []string {
	if t == nil {
		return nil
	}
	dir = path.Clean(dir)
	if info, err := fs.Stat(t.fsys, dir); err != nil || !info.IsDir() { // opening a pipe could block
		return nil
	}
	entries, _ := fs.ReadDir(t.fsys, dir) // what was read before an error serves
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
