// Package walk lists the files of a tree that are to be checked, and searches them.
package walk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Walker goes through folders. It is not safe for concurrent use.
type Walker struct {
	FS fs.FS
	// Policies holds each that has been read.
	Policies []*policy.Policy
	nearest  map[string]*policy.Policy // by the full path of a folder
	working  string
}

// New returns a walker of some files, which may be nil if no path is asked for.
func New(fsys fs.FS) *Walker {
	w := &Walker{FS: fsys, nearest: map[string]*policy.Policy{}}
	if textfile.IsOS(fsys) {
		w.working = textfile.OS{}.Abs(".")
	}
	return w
}

// Full returns a path from which the folders above can be told. Those of this
// machine's files may be relative to the working folder.
func (w *Walker) Full(name string) string {
	if filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(w.working, name)
}

// Policy returns the nearest policy, from a folder upward.
func (w *Walker) Policy(dir string) (*policy.Policy, error) {
	dir = w.Full(dir)
	if p := w.nearest[dir]; p != nil {
		return p, nil
	}
	p, err := policy.Read(w.FS, dir)
	switch {
	case err == nil:
		w.Policies = append(w.Policies, p)
	case !errors.Is(err, fs.ErrNotExist):
	case path.Dir(dir) == dir:
		p, err = &policy.Policy{}, nil
	default:
		p, err = w.Policy(path.Dir(dir))
	}
	w.nearest[dir] = p
	return p, err
}

// Excluded reports whether its policy leaves out a file.
func (w *Walker) Excluded(name string) bool {
	p, err := w.Policy(path.Dir(name))
	return err == nil && p.Excludes(w.Full(name), false)
}

// Walk calls visit for each regular file of a folder that is not left out, in order, and for each folder that cannot be
// listed. It follows no link: what one leads to is outside the tree, or is met in its own place. It fails for a
// wrong policy, if visit does, or when ctx ends.
func (w *Walker) Walk(ctx context.Context, root string, visit func(File) error) error {
	full := w.Full(root)
	outer, err := w.Policy(full)
	if err != nil {
		return err
	}
	// What was asked for by name is not left out by the files above it.
	ignored, isExempt := w.above(full, full), outer.Excludes(full, true)
	if ignored.match(full, true) {
		ignored = ignores{}
	}
	var walk func(dir string, ignored ignores, p *policy.Policy) error
	walk = func(dir string, ignored ignores, p *policy.Policy) error {
		full := w.Full(dir)
		entries, err := fs.ReadDir(w.FS, dir)
		if err != nil {
			err = visit(File{Policy: p, Err: err})
		}
		for _, e := range entries {
			switch e.Name() {
			case ".git": // a repository of its own, to which the rules of an outer one do not apply
				ignored = ignores{}.with(w.FS, full, ".git/info/exclude")
			case ".gitignore":
				ignored = ignored.with(w.FS, full, e.Name())
			case policy.FileName, policy.WrongFileName:
				if p, err = w.Policy(full); err != nil {
					return err
				}
			}
		}
		for _, e := range entries {
			switch name := e.Name(); {
			case err != nil:
			case name == ".git", name == policy.FileName, ignored.match(child(full, name), e.IsDir()):
			case (p != outer || !isExempt) && p.Excludes(child(full, name), e.IsDir()):
			case e.IsDir():
				err = walk(child(dir, name), ignored, p)
			case e.Type().IsRegular():
				err = visit(File{Name: child(dir, name), Policy: p})
			}
		}
		return cmp.Or(err, ctx.Err())
	}
	return walk(path.Clean(root), ignored, outer)
}

// child is path.Join for a folder that is clean already, and one of its entries.
func child(dir, name string) string {
	if dir == "." {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}
