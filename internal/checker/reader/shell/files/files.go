package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/budget"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Files is the file system as one script sees it. A method that fails returns a Reason that is not zero.
type Files struct {
	recorder *fact.Recorder
	tree     *textfile.Tree
	machine  *state.Machine
	folder   string // of the script
	root     func() (string, bool)
	found    map[string]string // the file for each path from Start, or ""
	// written is keyed by base names, since two paths may well lead to one file.
	written map[string]*state.Cell[Content]
}

// New returns the files of a script. The tree may be nil.
func New(r *fact.Recorder, tree *textfile.Tree, m *state.Machine, script string) *Files {
	folder := path.Dir(script)
	return &Files{
		recorder: r, tree: tree, machine: m, folder: folder, found: map[string]string{}, written: map[string]*state.Cell[Content]{},
		root: sync.OnceValues(func() (string, bool) { return tree.Root(folder) }),
	}
}

// Reachable reports whether the script runs among our files.
func (f *Files) Reachable() bool { return f.tree != nil }

// Root returns the top of the script's repository.
func (f *Files) Root() Place {
	if root, found := f.root(); found {
		return InTree(root)
	}
	return Start
}

func failure(cause value.Cause, name value.Text) value.Reason {
	return value.Reason{Cause: cause, Subject: Shown(name), At: name.At()}
}

// Find returns the name in the tree of what a path leads to from a folder.
func (f *Files) Find(from Place, name value.Text) (string, value.Reason) {
	place := from.Locate(name)
	if !place.Known() || f.tree == nil {
		return "", failure(value.UnknownPath, name)
	}
	if place.From == value.InTree {
		return place.Path, value.Reason{}
	}
	found, known := f.found[place.Path]
	if !known {
		found = f.search(place.Path)
		f.found[place.Path] = found
	}
	if found == "" {
		return "", failure(value.NoSuchFile, name)
	}
	return found, value.Reason{}
}

// search tries each folder in which a script may be started: its own, ours, and those up to the top of its repository.
func (f *Files) search(relative string) string {
	f.machine.Spend(budget.Parse)
	dir := f.folder
	starts := []string{dir, "."}
	if root, found := f.root(); found {
		for n := 0; dir != root && n < 64; n++ {
			dir = path.Join(dir, "..")
			starts = append(starts, dir)
		}
	}
	for _, start := range starts {
		if name := path.Join(start, relative); f.tree.Exists(name) {
			return name
		}
	}
	return ""
}

// Exists reports whether a path leads to a file or a folder of the tree.
func (f *Files) Exists(from Place, name value.Text) bool {
	found, _ := f.Find(from, name)
	f.machine.Spend(budget.Parse / 4)
	return found != "" && f.tree.Exists(found)
}

// List returns the names in a folder of the tree.
func (f *Files) List(folder string) []string { return f.tree.List(folder) }

// IsScript reports whether a path leads to a shell script, by its first line or its name.
func (f *Files) IsScript(from Place, name value.Text) bool {
	if t, _ := f.Written(from, name); t != nil {
		return language.Of(Base(name), t.String()).Form == language.Shell
	}
	found, _ := f.Find(from, name)
	if found == "" {
		return false
	}
	f.machine.Spend(budget.Parse)
	return language.Of(found, f.tree.Head(found)).Form == language.Shell
}

// Open adds a file of the tree to those that are checked, whether or not the script writes to it.
func (f *Files) Open(from Place, name value.Text) (*fact.File, value.Reason) {
	found, why := f.Find(from, name)
	if found == "" {
		return nil, why
	}
	file, err := f.recorder.Open(found)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, failure(value.NoSuchFile, name)
	case err != nil:
		return nil, failure(value.NotText, name)
	}
	f.machine.Spend(budget.Parse/4 + len(file.Text)/16)
	return file, value.Reason{}
}

// Whole returns the text of a file, with its span.
func Whole(file *fact.File) value.Text {
	return value.Literal(file.Text, value.Span{File: file.Name, Line: 1, End: len(file.Text)})
}

// Read returns what a file holds at this point of the script.
func (f *Files) Read(from Place, name value.Text) (value.Text, value.Reason) {
	if t, why := f.Written(from, name); t != nil || why != (value.Reason{}) {
		return t, why
	}
	file, why := f.Open(from, name)
	if file == nil {
		return nil, why
	}
	return Whole(file), why
}

// Written returns what the script has written to a file, or a reason if that is not known.
// Both are zero if it has not written to it.
func (f *Files) Written(from Place, name value.Text) (value.Text, value.Reason) {
	if len(f.written) == 0 {
		return nil, value.Reason{}
	}
	base, file := identify(from, name)
	cell := f.written[base]
	if cell == nil || !cell.Get().Any(func(c Content) bool { return c.Opaque || c.file != "" }) {
		return nil, value.Reason{}
	}
	if cell.Get().Any(func(c Content) bool { return c.Opaque || c.file != file }) {
		return nil, failure(value.WrittenFile, name)
	}
	if c := cell.Pick(); !c.Opaque {
		return append(value.Text{}, c.Text.With(value.Borrowed)...), value.Reason{}
	}
	return nil, failure(value.WrittenFile, name)
}

// Write replaces what a file holds.
func (f *Files) Write(from Place, name value.Text, content *state.Set[Content]) {
	base, file := identify(from, name)
	if f.written[base] == nil {
		f.written[base] = state.NewSharedCell(f.machine, state.Only(Content{}))
	}
	f.written[base].Put(content.Map(func(c Content) Content {
		c.file = file
		return c
	}))
}

// Before returns what a command that appends to a file starts from.
func (f *Files) Before(from Place, name value.Text) *state.Set[Content] {
	base, file := identify(from, name)
	if cell := f.written[base]; cell != nil && !cell.Get().Any(func(c Content) bool { return c.file != file }) {
		return cell.Get()
	}
	return state.Only(Content{Opaque: true})
}

// Spoil records that a file now holds something which is not known.
func (f *Files) Spoil(from Place, name value.Text) {
	f.Write(from, name, state.Only(Content{Opaque: true}))
}

// identify tells an unknown part of a path, such as the output of mktemp, by where it was made.
func identify(from Place, name value.Text) (base, file string) {
	if place := from.Locate(name); place.Known() {
		return path.Base(place.Path), fmt.Sprint(place)
	}
	for _, p := range name {
		switch {
		case p.Why.Cause == value.Outside || IsPlace(p):
			file += "$" + path.Base(p.Why.Subject)
		case p.S == value.Hole:
			file += fmt.Sprint("$", p.Why.At.Start)
		default:
			file += p.S
		}
	}
	return path.Base(file), path.Clean(file)
}
