package files

import (
	"cmp"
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
	working  *state.Cell // the working folder, and then those that pushd has saved
	folder   string      // of the script
	root     func() (string, bool)
	// written is keyed by base names, since two paths may well lead to one file.
	written map[string]*state.Cell
	numbers map[string]int // of the paths, from 1
}

// New returns the files of a script.
func New(r *fact.Recorder, tree *textfile.Tree, m *state.Machine, script string) *Files {
	return &Files{
		Tree: tree, recorder: r, machine: m, folder: path.Dir(script),
		written: map[string]*state.Cell{}, numbers: map[string]int{},
		working: m.Cell(state.Only(state.Holding(Start(value.Span{}), state.Defined))),
		root:    sync.OnceValues(func() (string, bool) { return tree.Root(path.Dir(script)) }),
	}
}

// Failure returns the reason that a file was not read. It quotes nothing of the file.
func Failure(cause value.Cause, name value.Text) value.Reason {
	return cause.Of(Shown(name), name.At())
}

// Find returns the name in the tree of the file or folder that a path leads to. A script may be
// started in its own folder, in ours, or in any up to the top of its repository.
func (f *Files) Find(name value.Text) (string, value.Reason) {
	place := f.Locate(name, "").Reason()
	if place.Cause == "" || f.Tree == nil {
		return "", Failure(value.UnknownPath, name)
	}
	candidates := []string{place.Subject}
	if place.Cause == value.FromStart {
		candidates = []string{path.Join(f.folder, place.Subject), place.Subject}
		root, found := f.root()
		for dir := f.folder; found && dir != root && len(candidates) < 64; {
			dir = path.Join(dir, "..")
			candidates = append(candidates, path.Join(dir, place.Subject))
		}
	}
	for _, candidate := range candidates {
		f.machine.Spend(state.Parse / 4)
		if f.Tree.Exists(candidate) {
			return candidate, value.Reason{}
		}
	}
	return "", Failure(value.NoSuchFile, name)
}

// Exists reports whether Find succeeds.
func (f *Files) Exists(name value.Text) bool {
	found, _ := f.Find(name)
	return found != ""
}

// Form returns that of the file which a path leads to, by its first line or its name.
func (f *Files) Form(name value.Text) (none language.Form) {
	if t, _ := f.Written(name); t != nil {
		return language.Of(Base(name), t.String()).Form
	}
	if found, _ := f.Find(name); found != "" {
		return language.Of(found, f.Tree.Head(found)).Form
	}
	return none
}

// Open adds a file of the tree to those that are checked, whether or not the script writes to it.
func (f *Files) Open(name value.Text) (*fact.File, value.Reason) {
	found, why := f.Find(name)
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

// Read returns what a file holds at this point of the script.
func (f *Files) Read(name value.Text) (value.Text, value.Reason) {
	if t, why := f.Written(name); t != nil || why != (value.Reason{}) {
		return t, why
	}
	file, why := f.Open(name)
	if file == nil {
		return nil, why
	}
	return file.Whole(), why
}

// Empty is a file, a pipe or a substitution that holds nothing.
var Empty = state.Only(state.Holding(nil, state.Complete))

// Opaque is one in which an unknown command has had a part.
var Opaque = state.Only(state.Binding{})

// Written returns what the script has written to a file, or a reason if that is not known.
// Both are zero if it has not written to it.
func (f *Files) Written(name value.Text) (t value.Text, why value.Reason) {
	if file := f.Target(name); file.cell.Changed() {
		if b := f.machine.Pick(file.Content()); b.Has(state.Complete) {
			return b.Text().With(value.Borrowed), why
		}
		why = Failure(value.WrittenFile, name)
	}
	return nil, why
}

// Target is a file that the script may write to.
type Target struct {
	cell   *state.Cell // of its base name
	number int         // tells it from others of that name
}

// Target returns that of a path. An unknown part of it, such as the output of mktemp, is told by where it was made.
func (f *Files) Target(name value.Text) *Target {
	var file string
	for _, p := range name {
		if p.Why != nil && !p.Is(value.Outside) && !p.IsPlace() {
			p.S = fmt.Sprint("$", p.Why.At.Start)
		}
		file += p.S + strings.ReplaceAll(p.Reason().Subject, "/", " ")
	}
	if place := f.Locate(name, "").Reason(); place.Cause != "" {
		file = string(place.Cause) + "/" + place.Subject
	}
	base := path.Base(file)
	if f.written[base] == nil {
		f.written[base] = f.machine.Cell(Opaque)
		f.written[base].Shared = true
	}
	file = path.Clean(file)
	f.numbers[file] = cmp.Or(f.numbers[file], len(f.numbers)+1)
	return &Target{f.written[base], f.numbers[file]}
}

// Content returns what a command that appends to the file starts from.
func (t *Target) Content() *state.Set {
	if t.cell.Get().Any(func(b state.Binding) bool { return b.Number != t.number }) {
		return Opaque
	}
	return t.cell.Get()
}

// Write replaces what the file holds.
func (t *Target) Write(content *state.Set) {
	t.cell.Put(content.Map(func(b *state.Binding) { b.Number = t.number }))
}
