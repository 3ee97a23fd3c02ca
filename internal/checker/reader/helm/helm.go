// Package helm finds the numbers that Helm changes on their way from a chart's values to a container.
//
// Helm reads every unquoted number as a float, and Go's templates print a float of a million or
// more with an exponent. So 8589934592 arrives as 8.589934592e+09, which a C++ stream reads as 8.
package helm

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read records the flaws of a file that belongs to a chart, once its assignments are known. The chart is in tree.
func Read(r *fact.Recorder, f *fact.File, tree *textfile.Tree) {
	isTemplate := strings.Contains(f.Text, ".Values.")
	settings := slices.DeleteFunc(slices.Clone(r.Assignments), func(a fact.Assignment) bool {
		return a.At.File != f.Name || r.Catalog.Identify(a.Name).Kind != catalog.Setting
	})
	if len(settings) == 0 || f.Language.Form != language.YAML && !isTemplate {
		return
	}
	dir := path.Dir(f.Name)
	for depth := range 4 {
		if tree.Exists(path.Join(dir, "Chart.yaml")) {
			if len(r.Launches) == 0 && (depth == 0 || depth == 1 && strings.Contains(path.Base(f.Name), "values")) {
				inValues(r, f, settings)
			}
			if values, err := tree.Open(path.Join(dir, "values.yaml")); err == nil && isTemplate {
				inTemplate(r, f, settings, values)
			}
			return
		}
		dir = path.Join(dir, "..")
	}
}

// getsExponent reports whether a template prints a value in another way than it was written.
func getsExponent(n *yaml.Node) bool {
	var number float64
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!int" && n.Decode(&number) == nil && math.Abs(number) >= 1e6
}

// inValues looks at the settings that a file of values has under their own names.
func inValues(r *fact.Recorder, f *fact.File, settings []fact.Assignment) {
	type scalar struct {
		line int
		text string
	}
	large := map[scalar]bool{}
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		if getsExponent(n) {
			large[scalar{n.Line, n.Value}] = true
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(parse(f.File))
	for _, a := range settings {
		if t, resolved := a.Value.Resolved(); resolved && large[scalar{t.At().Line, t.String()}] {
			r.Flaws = append(r.Flaws, fact.Flaw{Kind: fact.HelmNumber, At: t.At(), Name: a.Name, Value: t})
		}
	}
}

// printed matches an action that prints a value with no conversion, such as int64, that would keep its digits.
var printed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{-? *(?:quote +)?\$?\.Values\.([\w.]+) *(?:\| *(?:s?quote|toString|default [^|{}]*) *)*-?\}\}`)
})

// inTemplate looks at the settings that a template takes from a key of the chart's values.
func inTemplate(r *fact.Recorder, f *fact.File, settings []fact.Assignment, values textfile.File) {
	root, actions := parse(values), printed().FindAllStringSubmatchIndex(f.Text, -1)
	for _, a := range settings {
		for _, p := range slices.Concat(a.Value.Texts...) {
			i, _ := slices.BinarySearchFunc(actions, p.At.Start+1, func(action []int, at int) int { return cmp.Compare(action[1], at) })
			if i == len(actions) || p.At.Start < actions[i][0] || p.At.File != f.Name {
				continue
			}
			keys := strings.Split(f.Text[actions[i][2]:actions[i][3]], ".")
			if n := lookup(root, keys); getsExponent(n) {
				r.Flaws = append(r.Flaws, fact.Flaw{
					Kind: fact.HelmValue, At: p.At, Name: a.Name, Subject: keys[len(keys)-1],
					Value: value.Computed(n.Value, p.At), Related: value.Span{File: values.Name, Line: n.Line},
				})
			}
		}
	}
}

// parse returns an empty node for a file that Helm would refuse too.
func parse(f textfile.File) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal([]byte(f.Text), &document) != nil || len(document.Content) == 0 {
		return new(yaml.Node)
	}
	return document.Content[0]
}

// lookup returns an empty node if a key is missing.
func lookup(n *yaml.Node, keys []string) *yaml.Node {
	n = cmp.Or(n.Alias, n)
	if len(keys) == 0 {
		return n
	}
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == keys[0] {
			return lookup(n.Content[i+1], keys[1:])
		}
	}
	return new(yaml.Node)
}
