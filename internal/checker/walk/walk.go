// Package walk lists the files of a tree that are to be checked, and searches them.
package walk

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Walker goes through folders. It is not safe for concurrent use.
type Walker struct {
	FS fs.FS
	// File is called for each regular file that is not left out, in order.
	File func(name string, p *policy.Policy)
	// Unreadable is called for each folder that cannot be listed.
	Unreadable func(error)

	// Policies holds each that has been read.
	Policies []*policy.Policy
	nearest  map[string]*policy.Policy // by the full path of a folder
	working  string
	once     sync.Once
}

// Full returns a path from which the folders above can be told. Those of this
// machine's files may be relative to the working folder.
func (w *Walker) Full(name string) string {
	if !textfile.IsOS(w.FS) || filepath.IsAbs(name) {
		return path.Clean(name)
	}
	w.once.Do(func() { w.working = textfile.OS{}.Abs(".") })
	return path.Join(w.working, name)
}

// Policy returns the nearest policy, from a folder upward.
func (w *Walker) Policy(dir string) (*policy.Policy, error) { return w.policyAt(w.Full(dir)) }

func (w *Walker) policyAt(dir string) (*policy.Policy, error) {
	if p := w.nearest[dir]; p != nil {
		return p, nil
	}
	p, err := policy.Read(w.FS, dir)
	switch {
	case err == nil:
		w.Policies = append(w.Policies, p)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case path.Dir(dir) == dir:
		p = &policy.Policy{}
	default:
		if p, err = w.policyAt(path.Dir(dir)); err != nil {
			return nil, err
		}
	}
	if w.nearest == nil {
		w.nearest = map[string]*policy.Policy{}
	}
	w.nearest[dir] = p
	return p, nil
}

// Excluded reports whether its policy leaves out a file.
func (w *Walker) Excluded(name string) bool {
	p, err := w.Policy(path.Dir(name))
	return err == nil && p.Excludes(w.Full(name), false)
}

// Walk goes through a folder. It follows no link: what one leads to is outside the
// tree, or is met in its own place. It fails for a wrong policy, or when ctx ends.
func (w *Walker) Walk(ctx context.Context, dir string) error {
	full := w.Full(dir)
	p, err := w.policyAt(full)
	if err != nil {
		return err
	}
	var ignored ignores
	if top, found := textfile.NewTree(w.FS).Root(full); found {
		ignored = w.above(top, full)
	}
	if ignored.match(full, true) { // it was asked for by name, so the files above it do not apply
		ignored = ignores{}
	}
	return w.walk(ctx, dir, full, ignored, p, !p.Excludes(full, true))
}

func (w *Walker) walk(ctx context.Context, dir, full string, ignored ignores, p *policy.Policy, excludes bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := fs.ReadDir(w.FS, dir)
	if err != nil {
		w.Unreadable(err)
	}
	for _, e := range entries {
		switch e.Name() {
		case ".git": // a repository of its own, to which the rules of an outer one do not apply
			ignored = ignores{}.with(w.FS, full, ".git/info/exclude")
		case ".gitignore":
			ignored = ignored.with(w.FS, full, e.Name())
		case policy.FileName, policy.WrongFileName:
			own, err := w.policyAt(full)
			if err != nil {
				return err
			}
			p, excludes = own, excludes || own != p
		}
	}
	for _, e := range entries {
		fullName := child(full, e.Name())
		switch {
		case e.Name() == ".git", e.Name() == policy.FileName:
		case ignored.match(fullName, e.IsDir()), excludes && p.Excludes(fullName, e.IsDir()):
		case e.IsDir():
			if err := w.walk(ctx, child(dir, e.Name()), fullName, ignored, p, excludes); err != nil {
				return err
			}
		case e.Type().IsRegular():
			w.File(child(dir, e.Name()), p)
		}
	}
	return nil
}

// child is path.Join for a folder that is clean already, and one of its entries.
func child(dir, name string) string {
	if dir == "." {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}
