package files

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Files is the file system as one script sees it. A method that fails returns a Reason that is not zero.
type Files struct {
	// Tree is nil if the script runs among other files than ours.
	Tree *textfile.Tree

	recorder *fact.Recorder
	machine  *state.Machine
	folder   string // of the script
	root     func() (string, bool)
	// written is keyed by base names, since two paths may well lead to one file.
	written map[string]*state.Cell
}

// New returns the files of a script.
func New(r *fact.Recorder, tree *textfile.Tree, m *state.Machine, script string) *Files {
	return &Files{
		Tree: tree, recorder: r, machine: m, folder: path.Dir(script), written: map[string]*state.Cell{},
		root: sync.OnceValues(func() (string, bool) { return tree.Root(path.Dir(script)) }),
	}
}

// Root returns the top of the script's repository.
func (f *Files) Root() Place {
	if root, found := f.root(); found {
		return InTree(root)
	}
	return Start
}

// Failure returns the reason that a file was not read. It quotes nothing of the file.
func Failure(cause value.Cause, name value.Text) value.Reason {
	return cause.Of(Shown(name), name.At())
}

// Find returns the name in the tree of the file or folder that a path leads to from a folder. A script may be
// started in its own folder, in ours, or in any up to the top of its repository.
func (f *Files) Find(from Place, name value.Text) (string, value.Reason) {
	place := from.Locate(name)
	if !place.Known() || f.Tree == nil {
		return "", Failure(value.UnknownPath, name)
	}
	candidates := []string{place.Path}
	if place.From == value.FromStart {
		candidates = []string{path.Join(f.folder, place.Path), place.Path}
		root, found := f.root()
		for dir := f.folder; found && dir != root && len(candidates) < 64; {
			dir = path.Join(dir, "..")
			candidates = append(candidates, path.Join(dir, place.Path))
		}
	}
	for _, candidate := range candidates {
		if f.machine.Spend(state.Parse / 4); f.Tree.Exists(candidate) {
			return candidate, value.Reason{}
		}
	}
	return "", Failure(value.NoSuchFile, name)
}

// Exists reports whether Find succeeds.
func (f *Files) Exists(from Place, name value.Text) bool {
	found, _ := f.Find(from, name)
	return found != ""
}

// Form returns that of the file which a path leads to, by its first line or its name.
func (f *Files) Form(from Place, name value.Text) (none language.Form) {
	if t, _ := f.Written(from, name); t != nil {
		return language.Of(Base(name), t.String()).Form
	}
	if found, _ := f.Find(from, name); found != "" {
		return language.Of(found, f.Tree.Head(found)).Form
	}
	return none
}

// Open adds a file of the tree to those that are checked, whether or not the script writes to it.
func (f *Files) Open(from Place, name value.Text) (*fact.File, value.Reason) {
	found, why := f.Find(from, name)
	if found == "" {
		return nil, why
	}
	file, err := f.recorder.Open(found)
	if err != nil {
		return nil, Failure(value.NotText, name)
	}
	f.machine.Spend(len(file.Text) / 16)
	return file, why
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

// Empty is a file, a pipe or a substitution that holds nothing.
var Empty = state.Only(state.Holding(nil, state.Complete))

// Opaque is one in which an unknown command has had a part.
var Opaque = state.Only(state.Binding{})

// Written returns what the script has written to a file, or a reason if that is not known.
// Both are zero if it has not written to it.
func (f *Files) Written(from Place, name value.Text) (t value.Text, why value.Reason) {
	if cell, _ := f.cell(from, name); cell.Changed() {
		if b := f.machine.Pick(f.Before(from, name)); b.Has(state.Complete) {
			return b.Text().With(value.Borrowed), why
		}
		why = Failure(value.WrittenFile, name)
	}
	return nil, why
}

// Before returns what a command that appends to a file starts from.
func (f *Files) Before(from Place, name value.Text) *state.Set {
	cell, file := f.cell(from, name)
	if cell.Get().Any(func(b state.Binding) bool { return b.Exact != file || !b.Has(state.Complete) }) {
		return Opaque
	}
	return cell.Get()
}

// Write replaces what a file holds.
func (f *Files) Write(from Place, name value.Text, content *state.Set) {
	cell, file := f.cell(from, name)
	cell.Put(content.Map(func(b *state.Binding) { b.Exact = file }))
}

// cell returns that of a base name, and what tells the file from others of that name.
// An unknown part of a path, such as the output of mktemp, is told by where it was made.
func (f *Files) cell(from Place, name value.Text) (cell *state.Cell, file string) {
	if place := from.Locate(name); place.Known() {
		name = value.Computed(string(place.From)+"/"+place.Path, name.At())
	}
	for _, p := range name {
		if p.Why != nil && !p.Is(value.Outside) && !p.IsPlace() {
			p.S = fmt.Sprint("$", p.Why.At.Start)
		}
		file += p.S + strings.ReplaceAll(p.Reason().Subject, "/", " ")
	}
	base := path.Base(file)
	if f.written[base] == nil {
		f.written[base] = f.machine.Cell(Opaque)
		f.written[base].Shared = true
	}
	return f.written[base], path.Clean(file)
}
