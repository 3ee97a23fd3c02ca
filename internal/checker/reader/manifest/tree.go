package manifest

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

const (
	maxDepth   = 200
	maxAliased = 1_000_000 // nodes that aliases may add; 32 bytes of text count as one
)

// node is YAML with its aliases and merge keys resolved. Aliases share nodes.
type node struct {
	source *yaml.Node // nil in a node that is absent
	pos    finding.Pos
	items  []*node
	fields []field
	// overridden holds the merged fields that lost to another.
	overridden  []field
	size, depth int // with aliases written out
}

type field struct{ key, value *node }

func (n *node) is(kind yaml.Kind) bool { return n.source != nil && n.source.Kind == kind }

func (n *node) absent() bool { return n.source == nil }

func (n *node) null() bool { return n.absent() || n.source.ShortTag() == "!!null" }

// tag is empty for a node that is absent.
func (n *node) tag() string {
	if n.absent() {
		return ""
	}
	return n.source.Tag
}

// text is empty for all but a scalar.
func (n *node) text() string {
	if n.null() {
		return ""
	}
	return n.source.Value
}

// value returns the text, and the line on which it starts.
func (n *node) value() job.Value {
	v := job.Value{Text: n.text(), Pos: n.pos}
	if !n.absent() && n.source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && v.Text != "" {
		v.Pos.Line++
	}
	return v
}

// get never returns nil, so that calls can be chained.
func (n *node) get(key string) *node {
	for _, f := range slices.Backward(n.fields) {
		if f.key.text() == key {
			return f.value
		}
	}
	return &node{pos: n.pos}
}

// tree is a parsed file.
type tree struct {
	name      string
	documents []*node
	anchors   map[*yaml.Node]*node
	aliased   int
}

func parse(f textfile.File) (*tree, error) {
	t, text := &tree{name: f.Name, anchors: map[*yaml.Node]*node{}}, f.Unix()
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // or a last block scalar would differ
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return t, nil
		} else if err != nil {
			return nil, syntaxError(f.Name, text, err)
		}
		for _, root := range document.Content {
			n, err := t.build(root, 0)
			if err != nil {
				return nil, err
			}
			t.documents = append(t.documents, n)
		}
	}
}

const templateAdvice = `this is a template, not YAML: check what it renders, as in "helm template CHART | rocshmem-env check -"`

func syntaxError(name, text string, err error) error {
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimLeft(line, " \t-")
		if line != "" && line[0] != '#' && (strings.HasPrefix(line, "{{") || strings.HasPrefix(line, "{%") || strings.Contains(line, ": {{")) {
			return job.Errorf(finding.Pos{File: name, Line: i + 1}, templateAdvice)
		}
	}
	line, reason := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if where, rest, ok := strings.Cut(reason, ": "); ok {
		if n, err := strconv.Atoi(strings.TrimPrefix(where, "line ")); err == nil {
			line, reason = n, rest
		}
	}
	return job.Errorf(finding.Pos{File: name, Line: line}, "not valid YAML: %s", word.Unquoted(reason))
}

func (t *tree) build(source *yaml.Node, depth int) (*node, error) {
	n := &node{source: source, pos: finding.Pos{File: t.name, Line: source.Line}, size: 1 + len(source.Value)/32}
	if source.Kind == yaml.AliasNode {
		target := t.anchors[source.Alias]
		if target == nil {
			return nil, job.Errorf(n.pos, "the alias *%s is within its own anchor", source.Value)
		}
		if t.aliased += target.size; t.aliased > maxAliased {
			return nil, job.Errorf(n.pos, "aliases expand to more than the limit of %d nodes", maxAliased)
		}
		return target, tooDeep(n.pos, depth+target.depth)
	}
	if err := tooDeep(n.pos, depth); err != nil {
		return nil, err
	}
	for _, content := range source.Content {
		child, err := t.build(content, depth+1)
		if err != nil {
			return nil, err
		}
		n.items, n.size, n.depth = append(n.items, child), n.size+child.size, max(n.depth, child.depth+1)
	}
	if source.Anchor != "" {
		t.anchors[source] = n
	}
	if source.Kind == yaml.MappingNode {
		return n, n.pair()
	}
	return n, nil
}

func tooDeep(pos finding.Pos, depth int) error {
	if depth > maxDepth {
		return job.Errorf(pos, "is nested deeper than the limit of %d", maxDepth)
	}
	return nil
}

// pair turns a mapping's items into fields. Its own keys win over merged ones,
// and an earlier merge over a later.
func (n *node) pair() error {
	var merged []*node
	for pair := range slices.Chunk(n.items, 2) {
		switch key, value := pair[0], pair[1]; {
		case key.is(yaml.MappingNode): // as {{ .Values.x }} parses
			return job.Errorf(key.pos, templateAdvice)
		case key.source.ShortTag() == "!!merge":
			merged = append(append(merged, value), value.items...)
		default:
			n.fields = append(n.fields, field{key, value})
		}
	}
	if n.items = nil; merged == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, f := range n.fields {
		seen[f.key.text()] = f.value.tag() != resetTag // Compose drops it before the merge
	}
	for _, other := range merged {
		n.overridden = append(n.overridden, other.overridden...)
		for _, f := range other.fields {
			if seen[f.key.text()] {
				n.overridden = append(n.overridden, f)
			} else {
				n.fields = append(n.fields, f)
			}
		}
		for _, f := range other.fields {
			seen[f.key.text()] = true
		}
	}
	return nil
}
