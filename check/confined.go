package check

import "io/fs"

// confined refuses the paths that lead out of an FS. Scripts name such paths, and not
// every FS refuses them itself.
type confined struct{ fsys fs.FS }

func (c confined) Open(name string) (fs.File, error) { return within(c, name, fs.FS.Open) }

func (c confined) Stat(name string) (fs.FileInfo, error) { return within(c, name, fs.Stat) }

func (c confined) ReadDir(name string) ([]fs.DirEntry, error) { return within(c, name, fs.ReadDir) }

func within[T any](c confined, name string, call func(fs.FS, string) (T, error)) (none T, _ error) {
	if !fs.ValidPath(name) {
		return none, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return call(c.fsys, name)
}
