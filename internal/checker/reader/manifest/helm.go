package manifest

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Finish looks at a source once all of its assignments are known. Its chart, if it has one, is in tree.
//
// A chart's values and the saved configuration of a run look alike. So YAML is of no known kind, and is
// never edited, unless a reader has followed a value in it, or a chart has it for its values or as a template.
func Finish(r *fact.Recorder, f *fact.File, tree *textfile.Tree) {
	isYAML, isTemplate := f.Language.Form == language.YAML, strings.Contains(f.Text, ".Values.")
	own := slices.DeleteFunc(slices.Clone(r.Assignments), func(a fact.Assignment) bool { return a.At.File != f.Name })
	if len(own) == 0 || !isYAML && !isTemplate {
		return
	}
	chart, folders := chartOf(f.Name, tree)
	isValues := chart != "" && len(folders) <= 1 && strings.Contains(path.Base(f.Name), "values")
	isFollowed := slices.ContainsFunc(own, func(a fact.Assignment) bool { return a.Path.IsFollowed() })
	isKnown := isFollowed || isValues || slices.Contains(folders, "templates")
	if isYAML && !isKnown && f.Language.Kind == language.Definition {
		f.Language.Kind = language.Unknown
	}
	own = slices.DeleteFunc(own, func(a fact.Assignment) bool { return !r.IsSetting(a.Name) })
	if chart != "" && isTemplate {
		values, _ := tree.Open(path.Join(chart, "values.yaml")) // a chart need not have one
		inTemplate(r, own, f.Text, root(values))
	}
	if chart != "" && len(r.Launches) == 0 && (isValues || folders == nil) {
		inValues(r, own, root(f.File))
	}
}

// chartOf returns the folder of a file's chart or "", and the folders between them.
func chartOf(file string, tree *textfile.Tree) (chart string, folders []string) {
	for dir := path.Dir(file); len(folders) < 4; dir = path.Join(dir, "..") {
		if tree.Exists(path.Join(dir, "Chart.yaml")) {
			return dir, folders
		}
		folders = append(folders, path.Base(dir))
	}
	return "", nil
}

// root is absent for a file that Helm would refuse too.
func root(f textfile.File) *node {
	documents, _ := parse(&fact.File{File: f})
	return append(documents, absent)[0]
}

// getsExponent reports whether Helm changes a number. It reads every unquoted one as a float, and Go's templates
// print a million or more with an exponent. So 8589934592 arrives as 8.589934592e+09, which a C++ stream reads as 8.
func getsExponent(n *node) bool {
	var number float64
	return n.Tag == "!!int" && n.Decode(&number) == nil && math.Abs(number) >= 1e6
}

// inValues looks at the settings that a file of values has under their own names.
func inValues(r *fact.Recorder, settings []fact.Assignment, values *node) {
	large := map[value.Span]bool{}
	for _, n := range values.scalars() {
		if getsExponent(n) {
			large[n.text().At()] = true
		}
	}
	for _, a := range settings {
		if t, resolved := a.Value.Resolved(); resolved && large[t.At()] {
			r.Flaws = append(r.Flaws, fact.Flaw{Kind: fact.HelmNumber, At: t.At(), Name: a.Name, Value: t})
		}
	}
}

// printed matches, from the end of a name, an action that gives it a value with no conversion, such as int64.
var printed = lazy.Regexp(`^[\s"':=,]*(?:value"?: *["']?)?\{\{-? *(?:quote +)?\$?\.Values\.((?:\w+\.)*(\w+)) *` +
	`(?:\| *(?:s?quote|toString|default [^|{}]*) *)*-?\}\}`)

// inTemplate looks at the settings that a template takes from a key of the chart's values.
func inTemplate(r *fact.Recorder, settings []fact.Assignment, text string, values *node) {
	for _, a := range settings {
		action := printed().FindStringSubmatch(text[a.At.End:])
		if action == nil {
			continue
		}
		if n := values.get(strings.Split(action[1], ".")...); getsExponent(n) {
			at := past(a.At, text[a.At.Start:a.At.End]+action[0])
			r.Flaws = append(r.Flaws, fact.Flaw{
				Kind: fact.HelmValue, At: at, Name: a.Name, Subject: action[2],
				Value: value.Computed(n.Value, at), Related: n.at,
			})
		}
	}
}
