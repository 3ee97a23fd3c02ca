package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// OS is this machine's files. Unlike os.DirFS it takes any path, an absolute one or one that leads upward too.
type OS struct{}

func (OS) isOS() {}

// IsOS reports whether fsys is OS, or embeds it.
func IsOS(fsys fs.FS) bool {
	_, is := fsys.(interface{ isOS() })
	return is
}

// Open implements [fs.FS].
func (OS) Open(name string) (fs.File, error) { return os.Open(name) }

// Stat implements [fs.StatFS], so that a pipe is not opened to be looked at.
func (OS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Abs returns the full path of a name, or else the name.
func (OS) Abs(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return filepath.ToSlash(full)
	}
	return name
}

// HasContent reports whether a file is safe to open, and worth it. A pipe or a device could block, or lose
// data by being read. So could a file of /proc, whose size is 0.
func HasContent(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// Within returns the path of name from a folder that holds it. Both must be clean.
func Within(dir, name string) (string, bool) {
	if dir == "." {
		return name, !path.IsAbs(name) && name != ".." && !strings.HasPrefix(name, "../")
	}
	return strings.CutPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// Tree is the files that one file may name, such as those that a script sources. Paths have slashes.
// A nil Tree has none. It is not safe for concurrent use.
type Tree struct {
	fsys  fs.FS
	files map[string]File // that were read
	size  int             // of them all
}

// NewTree returns the tree of fsys.
func NewTree(fsys fs.FS) *Tree { return &Tree{fsys: fsys, files: map[string]File{}} }

// ErrBinary is the error for a file that is not text.
var ErrBinary = errors.New("a binary file")

// Open reads a regular text file, once. The error does not repeat the name.
func (t *Tree) Open(name string) (File, error) {
	name = path.Clean(name)
	if t != nil && t.files[name].Tree != nil {
		return t.files[name], nil
	}
	f, err := t.read(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return File{}, err
	}
	f.Tree = t
	t.files[name], t.size = f, t.size+len(f.Text)
	return f, nil
}

func (t *Tree) read(name string) (File, error) {
	switch info, err := t.stat(name); {
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{}, errors.New("not a regular file")
	case info.Size() == 0: // see HasContent
		return File{Name: name}, nil
	case info.Size() > 1<<20 && strings.Contains(t.Head(name), "\x00"): // which spares reading a large program
		return File{}, ErrBinary
	case info.Size()+int64(t.size) > 2*MaxSize:
		return File{}, errors.New("too large, with the other files that are read")
	}
	opened, err := t.fsys.Open(name)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	f, err := Decode(opened).File(name)
	if f.IsBinary() {
		return File{}, ErrBinary
	}
	return f, err
}

func (t *Tree) stat(name string) (fs.FileInfo, error) {
	if t == nil {
		return nil, fs.ErrNotExist
	}
	return fs.Stat(t.fsys, path.Clean(name))
}

// Head returns the start of a regular file, or "".
func (t *Tree) Head(name string) string {
	if t == nil || !HasContent(t.fsys, path.Clean(name)) {
		return ""
	}
	opened, err := t.fsys.Open(path.Clean(name))
	if err != nil {
		return ""
	}
	defer opened.Close()
	head, _ := Decode(opened).Peek(256) // a shorter file gives what it has
	return string(head)
}

// Exists reports whether there is a file or folder of that name.
func (t *Tree) Exists(name string) bool {
	_, err := t.stat(name)
	return err == nil
}

// Root returns the nearest folder, from dir upward, that is the top of a git repository.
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

// List returns the sorted names in a folder, or nothing if it is none.
func (t *Tree) List(dir string) []string {
	if info, err := t.stat(dir); err != nil || !info.IsDir() { // opening a pipe could block
		return nil
	}
	entries, _ := fs.ReadDir(t.fsys, path.Clean(dir)) // what was read before an error serves
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
