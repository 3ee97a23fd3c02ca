package manifest

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// node is YAML with its aliases and merge keys resolved. Aliases share nodes.
type node struct {
	*yaml.Node
	source   string     // the file's text, from the node's start
	at       value.Span // the empty span there
	items    []*node
	fields   []field
	byKey    map[string]*node
	replaced []field // merged ones that lost to another
	size     int     // in nodes, with aliases written out; 32 bytes of text count as one
	lent     bool    // it stands in another place than an environment, too
}

type field struct{ key, value *node }

// absent stands for each key that a mapping lacks.
var absent = &node{Node: &yaml.Node{Tag: "!!null"}}

func (n *node) null() bool { return n.Tag == "!!null" }

// get follows a path of keys.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		n = cmp.Or(n.byKey[key], absent)
	}
	return n
}

func (n *node) has(key string) bool { return n.get(key) != absent }

// list returns the items of a sequence, or else a value that stands alone.
func (n *node) list() []*node {
	if n.null() || n.Kind == yaml.SequenceNode {
		return n.items
	}
	return []*node{n}
}

// scalars returns all the values within n. GitLab's reference to another job's counts as one.
func (n *node) scalars() (all []*node) {
	if n.Kind == yaml.ScalarNode || n.Tag == "!reference" {
		return []*node{n}
	}
	for _, item := range n.items {
		all = append(all, item.scalars()...)
	}
	for _, f := range n.fields {
		all = append(all, f.value.scalars()...)
	}
	return all
}

// path is that of a value in an environment. An alias may give it to something else too, as in "memory: *size".
func (n *node) path() fact.Path {
	if n.Anchor != "" || n.lent {
		return fact.Indirect
	}
	return fact.Straight
}

// opening matches what precedes the text of a scalar: its anchor and tag, and a quote or the header of a block.
var opening = lazy.Regexp(`^([&!]\S*\s+(#.*\s+)*)*(["']|[|>].*\n)?`)

// text returns a scalar with its spans, or else nil.
func (n *node) text() value.Text {
	if n.null() || n.Kind != yaml.ScalarNode {
		return nil
	}
	head, align := opening().FindString(n.source), value.Align
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		align = value.AlignEscaped
	}
	return align(n.Value, n.source[len(head):], past(n.at, head))
}

// entry returns the variable of a mapping's field.
func (f field) entry() interpolate.Entry { return interpolate.Named(f.key.text(), f.value.text()) }

// past returns the empty span after a text that starts at another.
func past(at value.Span, text string) value.Span {
	end := at.Start + len(text)
	return value.Span{File: at.File, Line: at.Line + strings.Count(text, "\n"), Start: end, End: end}
}

// tree builds the nodes of one file.
type tree struct {
	*interpolate.Expander
	text    string
	anchors map[*yaml.Node]*node
	// at is where the last node was found, and line and column are that place as the YAML library counts.
	at           value.Span
	line, column int
}

// parse returns the documents of a file.
func parse(f *fact.File) (documents []*node, err error) {
	t := &tree{interpolate.New(nil), f.Text, map[*yaml.Node]*node{}, f.Start(), 1, 1}
	// Without a line end, a last block scalar would differ.
	decoder := yaml.NewDecoder(strings.NewReader(strings.TrimSuffix(f.Text, "\n") + "\n"))
	for t.Err() == nil {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			t.refuse(f.Start(), err)
		}
		for _, root := range document.Content {
			documents = append(documents, t.build(root))
		}
	}
	return nil, t.Err()
}

// refuse says why the library cannot parse a file, which starts at a place.
func (t *tree) refuse(at value.Span, err error) {
	if action := regexp.MustCompile(`(?m)^([ \t-]*\{[{%]|[^#\n]*: \{\{)`).FindStringIndex(t.text); action != nil {
		t.Fail(value.Unrendered, "", past(at, t.text[:action[0]]))
	}
	// The name of an unknown anchor is left out, since it may be a secret that lacks its quotes.
	parts := regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?(unknown anchor|.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // the library leaves out the first
	lines := strings.SplitAfterN(strings.TrimSuffix(t.text, "\n"), "\n", max(line, 1))
	t.Fail(value.Syntax, "not valid YAML: "+parts[2], past(at, strings.Join(lines[:len(lines)-1], "")))
}

// locate moves on to a node. Nodes come in the order of the file.
func (t *tree) locate(n *yaml.Node) {
	text := t.text[t.at.Start:]
	for i, c := range text {
		if t.line > n.Line || t.line == n.Line && t.column >= n.Column {
			text = text[:i]
			break
		}
		t.column++
		if strings.ContainsRune("\r\n\u0085\u2028\u2029", c) && !strings.HasPrefix(text[i:], "\r\n") {
			t.line, t.column = t.line+1, 1
		}
	}
	t.at = past(t.at, text)
}

func (t *tree) build(from *yaml.Node) *node {
	t.locate(from)
	if from.Kind == yaml.AliasNode {
		target := t.anchors[from.Alias]
		if target == nil {
			t.Fail(value.Syntax, "an alias is within its own anchor", t.at)
		} else if t.Spend(interpolate.ItemSize*target.size, t.at) {
			return target
		}
		return absent
	}
	n := &node{Node: from, source: t.text[t.at.Start:], at: t.at, size: 1 + len(from.Value)/32}
	if n.null() {
		n.Value = ""
	}
	for _, content := range from.Content {
		child := t.build(content)
		n.items, n.size = append(n.items, child), n.size+child.size
	}
	if from.Anchor != "" {
		t.anchors[from] = n
	}
	if from.Kind == yaml.MappingNode {
		t.pair(n)
	}
	return n
}

// pair turns a mapping's items into fields. Its own keys win over merged ones, and an earlier merge over a later.
func (t *tree) pair(n *node) {
	var merged []field
	n.byKey = map[string]*node{}
	for pair := range slices.Chunk(n.items, 2) {
		switch key, content := pair[0], pair[1]; {
		case key.Kind == yaml.MappingNode: // as {{ .Values.x }} parses
			t.Fail(value.Unrendered, "", key.at)
		case key.Tag == "!!merge":
			for _, other := range content.list() {
				merged = append(append(merged, other.fields...), other.replaced...)
			}
		default:
			n.fields, n.byKey[key.Value] = append(n.fields, field{key, content}), content
		}
	}
	n.items = nil
	for _, f := range merged {
		if n.has(f.key.Value) {
			n.replaced = append(n.replaced, f)
		} else {
			n.fields, n.byKey[f.key.Value] = append(n.fields, f), f.value
		}
	}
}
