// Package shelltest holds what the tests of the shell's reader share. They use the toy catalog.
package shelltest

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// In a test's text, HEAP and NICS stand for two settings, and R_ for their prefix.
var (
	// Long spells them out, and Short undoes that.
	Long  = strings.NewReplacer("R_A", "CAR_A", "R_B", "CAR_B", "R_@", "CAR_@", "R_*", "CAR_*", "HEAP", "CAR_FUEL", "NICS", "CAR_NAME").Replace
	Short = strings.NewReplacer("CAR_FUEL", "HEAP", "CAR_NAME", "NICS", "CAR_", "R_").Replace
)

// Read returns the record of a script called job.sh, among some files, which may be nil.
func Read(script string, others fs.FS) (*fact.Recorder, error) {
	var tree *textfile.Tree
	if others != nil {
		tree = textfile.NewTree(others)
	}
	r := toy.Recorder(tree)
	err := shell.Read(r, r.Add(textfile.File{Name: "job.sh", Text: script, Tree: tree}))
	return r, err
}

// Variable writes "HEAP=1", or "HEAP=?1|2" for one that is unresolved and may have those values.
func Variable(v fact.Variable) string {
	if t, known := v.Value.Resolved(); known {
		return Short(v.Name) + "=" + Short(t.String())
	}
	var maybe []string
	for _, t := range v.Value.Texts {
		if t.Known() {
			maybe = append(maybe, t.String())
		}
	}
	slices.Sort(maybe)
	return Short(v.Name) + "=?" + strings.Join(slices.Compact(maybe), "|")
}

// Values writes those of a launch, by name.
func Values(l fact.Launch) string {
	var all []string
	for _, v := range l.Env {
		all = append(all, Variable(v))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// Environ returns the launch of a process with these NAME=value pairs.
func Environ(pairs []string) fact.Launch {
	var l fact.Launch
	for _, pair := range pairs {
		if name, text, set := strings.Cut(pair, "="); set && (toy.Catalog{}).Identify(name).Kind.Followed() {
			l.Set(fact.Variable{Name: name, Value: value.Of(value.Computed(text, value.Span{}))})
		}
	}
	return l
}

// Troubles writes "lost:HEAP@1" for each place whose value is surely lost, "perhaps:HEAP@1" for one that may be, then
// the flaws, and then the gaps.
func Troubles(f *fact.Recorder) []string {
	var all []string
	add := func(format string, args ...any) {
		if s := Short(fmt.Sprintf(format, args...)); !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	for _, l := range f.Losses {
		if l.Perhaps == (value.Reason{}) {
			add("lost:%s@%d", l.Name, l.At.Line)
		} else {
			add("perhaps:%s@%d", l.Name, l.At.Line)
		}
	}
	for _, flaw := range f.Flaws {
		add("[%s]%s@%d", flaw.Kind.Name, flaw.Name, flaw.At.Line)
	}
	for _, gap := range f.Gaps {
		add("gap@%d", gap.At.Line)
	}
	return all
}
