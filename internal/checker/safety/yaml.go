package safety

import (
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Paths join the keys that lead to a node, each after a slash.
var (
	// environments matches those of Kubernetes, Compose, GitHub and GitLab.
	environments = regexp.MustCompile(`(?i:containers?)/env$|^/services/[^/]+/environment$|^/ConfigMap/data$|^/workflow/(.+/)?env$|^/gitlab/([^/]+/)?variables$`)
	scripts      = regexp.MustCompile(`/(run|script|before_script|command|args|entrypoint)$`)
)

// tree explains the nodes of one file in YAML or JSON.
type tree struct {
	text
	lines []int // where each starts
	seen  map[visit]bool
	// last is where a node was last found, from which the next one on its line is counted.
	last struct{ line, column, offset int }
}

type visit struct {
	node        *yaml.Node
	environment bool
}

func newTree(t text) *tree {
	y := &tree{text: t, lines: []int{0}, seen: map[visit]bool{}}
	for line := range strings.Lines(t.code) {
		y.lines = append(y.lines, y.lines[len(y.lines)-1]+len(line))
	}
	return y
}

// documents returns the top node of each, up to the first that is wrong.
func (y *tree) documents() []*yaml.Node {
	var all []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(y.code)); ; {
		var doc yaml.Node
		if decoder.Decode(&doc) != nil {
			return all
		}
		all = append(all, doc.Content...)
	}
}

func (y *tree) offset(n *yaml.Node) int {
	if y.last.line != n.Line || y.last.column > n.Column {
		y.last.line, y.last.column, y.last.offset = n.Line, 1, y.lines[min(n.Line, len(y.lines))-1]
	}
	for ; y.last.column < n.Column; y.last.column++ {
		_, size := utf8.DecodeRuneInString(y.code[y.last.offset:])
		y.last.offset += size
	}
	return y.last.offset
}

func child(n *yaml.Node, key string) *yaml.Node {
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return n.Content[i+1]
		}
	}
	return &yaml.Node{}
}

func explainYAML(t text, f File) {
	t.explainNames()
	y := newTree(t)
	for _, top := range y.documents() {
		switch {
		case child(top, "kind").Value == "ConfigMap":
			y.walk(top, "/ConfigMap")
		case child(top, "jobs").Kind == yaml.MappingNode:
			y.walk(top, "/workflow")
		case strings.HasSuffix(path.Base(f.Name), "gitlab-ci.yml"):
			y.walk(top, "/gitlab")
		default:
			y.walk(top, "")
		}
	}
}

func (y *tree) walk(n *yaml.Node, at string) {
	// Other schemas that have a list of names and values under "env" took it from Kubernetes.
	environment := environments.MatchString(at) || strings.HasSuffix(at, "/env") && child(n, "value").Kind != 0
	if y.seen[visit{n, environment}] {
		return
	}
	y.seen[visit{n, environment}] = true
	switch {
	case n.Kind == yaml.AliasNode:
		y.walk(n.Alias, at)
	case n.Kind == yaml.ScalarNode && environment && n.Anchor == "": // N=v
		y.embed(y.offset(n), "export "+n.Value, explainAssignments)
	case n.Kind == yaml.ScalarNode && scripts.MatchString(at) && strings.Contains(n.Value, " "):
		y.embed(y.offset(n), n.Value, explainShell)
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			y.walk(item, at)
		}
	case environment && child(n, "name").Value != "":
		y.entry(child(n, "name"), child(n, "value"))
		if key := child(child(child(n, "valueFrom"), "configMapKeyRef"), "key"); key.Value == child(n, "name").Value {
			y.entry(key, &yaml.Node{})
		}
	case n.Kind == yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			switch key, value := n.Content[i], n.Content[i+1]; {
			case key.Value == "<<":
				y.walk(value, at)
			case environment:
				y.entry(key, value)
			case key.Value == y.name && value.Kind == yaml.ScalarNode: // a value for something that we do not know
				y.entry(key, &yaml.Node{})
			default:
				y.walk(value, at+"/"+key.Value)
			}
		}
	}
}

// entry explains a name of an environment. A value with an anchor may serve elsewhere too.
func (y *tree) entry(name, value *yaml.Node) {
	if name.Value != y.name {
		return
	}
	start := y.offset(name)
	y.embed(start, name.Value, func(t text) { t.mark(0, len(t.code), harmless) })
	switch {
	case value.Kind != yaml.ScalarNode || value.Anchor != "":
	case strings.Contains(value.Value, "$"):
		y.embed(start, "export "+name.Value+"="+value.Value, explainAssignments)
	default:
		y.embed(start, name.Value, func(t text) { t.mark(0, len(t.code), straight) })
	}
}

// explainNotebook leaves all but the source of code cells inert.
func explainNotebook(t text, f File) {
	t.mark(0, len(t.code), inert)
	y := newTree(t)
	for _, top := range y.documents() {
		for _, cell := range child(top, "cells").Content {
			source := child(cell, "source")
			if child(cell, "cell_type").Value != "code" || source.Kind == 0 {
				continue
			}
			code := source.Value
			for _, line := range source.Content {
				code += line.Value
			}
			inner, outer := newText(code, t.name), t.between(y.offset(source), len(t.code))
			inner.explainComments("")
			explainDocument(inner, f)
			for i := range min(len(inner.found), len(outer)) {
				outer[i].use = inner.found[i].use
			}
		}
	}
}
