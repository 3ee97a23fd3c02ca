package manifest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// node is YAML with its aliases and merge keys resolved. Aliases share nodes.
type node struct {
	*yaml.Node
	source   string     // the file's text, from the node's start
	at       value.Span // the empty span there
	items    []*node
	fields   []field
	replaced []field // merged ones that lost to another
	size     int     // in nodes, with aliases written out; 32 bytes of text count as one
	merges   bool    // it has a merge key
	lent     bool    // an alias may take its parent to another place than an environment
}

type field struct{ key, value *node }

// absent stands for each key that a mapping lacks.
var absent = &node{Node: &yaml.Node{Tag: "!!null"}}

func (n *node) null() bool { return n.Tag == "!!null" }

// String is empty for all but a scalar.
func (n *node) String() string {
	if n.null() {
		return ""
	}
	return n.Value
}

// get follows a path of keys.
func (n *node) get(keys ...string) *node {
	if len(keys) == 0 {
		return n
	}
	for _, f := range slices.Backward(n.fields) {
		if f.key.Value == keys[0] {
			return f.value.get(keys[1:]...)
		}
	}
	return absent
}

func (n *node) has(key string) bool { return n.get(key) != absent }

// list returns the items of a sequence, or else a value that stands alone.
func (n *node) list() []*node {
	if n.null() || n.Kind == yaml.SequenceNode {
		return n.items
	}
	return []*node{n}
}

// scalars returns all the values within n.
func (n *node) scalars() (all []*node) {
	if n.Kind == yaml.ScalarNode {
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

// properties matches the anchor and the tag before a scalar.
var properties = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([&!]\S*\s+(#.*\s+)*)*`) })

// text returns a scalar with its spans, or else nil.
func (n *node) text() value.Text {
	if n.null() || n.Kind != yaml.ScalarNode {
		return nil
	}
	skip := 0
	if n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
		skip = len(properties().FindString(n.source))
	}
	switch {
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		skip += strings.IndexByte(n.source[skip:], '\n') + 1
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		skip = min(skip+1, len(n.source))
	}
	at := past(n.at, n.source[:skip])
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		return value.AlignEscaped(n.Value, n.source[skip:], at)
	}
	return value.Align(n.Value, n.source[skip:], at)
}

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
	aliased int // the nodes that aliases add
	// at is where the last node was found, and line and column are that place as the YAML library counts.
	at           value.Span
	line, column int
}

// parse returns the documents of a file.
func parse(f *fact.File) (documents []*node, err error) {
	t := &tree{
		Expander: interpolate.New(nil), text: f.Text, anchors: map[*yaml.Node]*node{},
		at: interpolate.Start(f), line: 1, column: 1,
	}
	// Without a line end, a last block scalar would differ.
	decoder := yaml.NewDecoder(strings.NewReader(strings.TrimSuffix(f.Text, "\n") + "\n"))
	for t.Err() == nil {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, refusal(f, err)
		}
		for _, root := range document.Content {
			documents = append(documents, t.build(root))
		}
	}
	return nil, t.Err()
}

// refusal says why the library cannot parse a file.
func refusal(f *fact.File, err error) error {
	why := value.Reason{Cause: value.Unrendered, At: interpolate.Start(f)}
	if i := max(strings.Index(f.Text, " {{"), strings.Index("\n"+f.Text, "\n{{"), strings.Index(f.Text, "{%")); i >= 0 {
		why.At = past(why.At, f.Text[:i])
		return &fact.Error{Reason: why}
	}
	line, reason := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if n, _ := fmt.Sscanf(reason, "line %d:", &line); n == 1 { // the library leaves out the first
		_, reason, _ = strings.Cut(reason, ": ")
	}
	reason, _, _ = strings.Cut(reason, "anchor '") // what follows is the file's own text
	for text := range strings.Lines(f.Text) {
		if why.At.Line < line {
			why.At = past(why.At, text)
		}
	}
	why.Cause, why.Subject = value.Syntax, "not valid YAML: "+reason
	return &fact.Error{Reason: why}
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
		switch target := t.anchors[from.Alias]; {
		case target == nil:
			t.Fail(value.Syntax, "an alias is within its own anchor", t.at)
		case t.aliased+target.size > 1_000_000:
			t.Fail(value.Limit, "1,000,000 nodes that aliases add", t.at)
		default:
			t.aliased += target.size
			return target
		}
		return absent
	}
	n := &node{Node: from, source: t.text[t.at.Start:], at: t.at, size: 1 + len(from.Value)/32}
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

func (n *node) lend() {
	for _, item := range n.items {
		item.lent = true
	}
	for _, f := range n.fields {
		f.value.lent = true
	}
}

// pair turns a mapping's items into fields. Its own keys win over merged ones, and an earlier merge over a later.
func (t *tree) pair(n *node) {
	var merged []field
	for pair := range slices.Chunk(n.items, 2) {
		switch key, content := pair[0], pair[1]; {
		case key.Kind == yaml.MappingNode: // as {{ .Values.x }} parses
			t.Fail(value.Unrendered, "", key.at)
		case key.Tag == "!!merge":
			for _, other := range content.list() {
				merged = append(append(merged, other.fields...), other.replaced...)
			}
		default:
			n.fields = append(n.fields, field{key, content})
			// Compose ignores the keys that start with "x-".
			isEnv := key.Value == "env" || key.Value == "environment" || strings.HasPrefix(key.Value, "x-")
			if !isEnv && (content.Anchor != "" || content.merges) {
				content.lend()
			}
		}
	}
	n.items, n.merges = nil, merged != nil
	if !n.merges {
		return
	}
	seen := map[string]bool{}
	for _, f := range n.fields {
		seen[f.key.Value] = true
	}
	for _, f := range merged {
		if seen[f.key.Value] {
			n.replaced = append(n.replaced, f)
		} else {
			n.fields, seen[f.key.Value] = append(n.fields, f), true
		}
	}
}
