// Package files finds the files that a script names, and remembers those that it writes.
package files

import (
	"path"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Place is where a path leads among our files. Its full name is never known, since the job runs on another
// machine, so in a Text it is a hole whose Reason holds the place. The zero Place is one that is not known.
type Place struct {
	// From is value.InTree or value.FromStart.
	From value.Cause
	Path string
}

// Start is the folder in which the script is started.
var Start = Place{value.FromStart, "."}

// InTree returns the place of a file that can be opened by this name.
func InTree(name string) Place { return Place{value.InTree, name} }

// Known reports whether p is a place.
func (p Place) Known() bool { return p.From != "" }

// Join returns the place that a relative path leads to from p.
func (p Place) Join(name string) Place {
	if !p.Known() {
		return p
	}
	return Place{p.From, path.Join(p.Path, name)}
}

// Text returns the word that stands for p.
func (p Place) Text(at value.Span) value.Text {
	if !p.Known() {
		return value.Unknown(value.ShellVariable.Of("PWD", at))
	}
	return value.Unknown(p.From.Of(p.Path, at))
}

// Locate returns where a path leads from the folder p.
func (p Place) Locate(t value.Text) Place {
	switch name := t.String(); {
	case name == "":
	case t[0].IsPlace() && t[1:].Known() && (len(name) == 1 || name[1] == '/'):
		return Place{t[0].Why.Cause, t[0].Why.Subject}.Join(name[1:])
	case !t.Known():
	case path.IsAbs(name):
		return InTree(name)
	default:
		return p.Join(name)
	}
	return Place{}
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
