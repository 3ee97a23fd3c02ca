// Package files finds the files that a script names, and remembers those that it writes.
//
// A place is where a path leads among our files. Its full name is never known, since the job runs on another
// machine, so it is one hole: [value.InTree] or [value.FromStart], with the path for its Subject. Nil is no known place.
package files

import (
	"path"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// InTree returns the place of a file that can be opened by this name.
func InTree(name string, at value.Span) value.Text { return value.Unknown(value.InTree.Of(name, at)) }

// Start returns the place in which the script is started.
func Start(at value.Span) value.Text { return value.Unknown(value.FromStart.Of(".", at)) }

// Root returns the top of the script's repository.
func (f *Files) Root(at value.Span) value.Text {
	if root, found := f.root(); found {
		return InTree(root, at)
	}
	return Start(at)
}

// Enter is cd or pushd with a place, or else popd.
func (f *Files) Enter(builtin string, place value.Text) {
	const maxSaved = 16
	stack := f.working.Pick().Items
	switch {
	case builtin == "pushd":
		stack = append([]value.Text{place}, stack[:min(len(stack), maxSaved)]...)
	case builtin == "popd" && len(stack) > 1:
		stack = stack[1:]
	default:
		stack = append([]value.Text{place}, stack[1:]...)
	}
	f.working.Set(state.Binding{Items: stack, Attributes: state.Defined})
}

// Working returns the place of the working folder.
func (f *Files) Working(at value.Span) value.Text { return f.Locate(value.Computed(".", at), "") }

// Locate returns the place to which a path leads, and then a relative one.
func (f *Files) Locate(t value.Text, then string) value.Text {
	from, name := InTree("", t.At()), t.String()
	switch {
	case strings.HasPrefix(name+"/", value.Hole+"/"):
		from, name = t, "."+name[1:]
	case !path.IsAbs(name):
		from = f.working.Pick().Text()
	}
	if name == "" || strings.Contains(name, value.Hole) || from == nil || !from[0].IsPlace() {
		return nil
	}
	why := from.Reason()
	return value.Unknown(why.Cause.Of(path.Join(why.Subject, name, then), t.At()))
}

// Base returns what follows the last slash of a word.
func Base(t value.Text) string {
	s := t.String()
	return s[strings.LastIndexByte(s, '/')+1:]
}

// Shown returns a path as a Subject may have it. A variable that the script does not set keeps its name.
func Shown(t value.Text) string {
	var b strings.Builder
	for _, p := range t {
		if p.Is(value.Outside) {
			p.S = "$" + p.Why.Subject
		}
		b.WriteString(p.S)
	}
	return value.Shown(b.String())
}
