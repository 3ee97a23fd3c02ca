package manifest

import (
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
)

const (
	maxDepth   = 200
	maxAliased = 1_000_000 // nodes that aliases may add; 32 bytes of text count as one
)

// node is YAML with its aliases and merge keys resolved. Aliases share nodes.
type node struct {
	source *yaml.Node // nil in a node that is absent
	file   *fact.File
	at     value.Span // the empty span at its start
	items  []*node
	fields []field
	// overridden holds the merged fields that lost to another.
	overridden  []field
	size, depth int   // with aliases written out
	lacking     *node // stands for each key that it lacks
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

// String is empty for all but a scalar.
func (n *node) String() string {
	if n.null() {
		return ""
	}
	return n.source.Value
}

// get follows a path of keys. It never returns nil, so that calls can be chained.
func (n *node) get(keys ...string) *node {
	if len(keys) == 0 || n.absent() {
		return n
	}
	for _, f := range slices.Backward(n.fields) {
		if f.key.source.Value == keys[0] {
			return f.value.get(keys[1:]...)
		}
	}
	if n.lacking == nil {
		n.lacking = &node{at: n.at}
	}
	return n.lacking
}

// properties matches the anchor and the tag before a scalar.
var properties = regexp.MustCompile(`^([&!]\S*\s+(#.*\s+)*)*`)

// text returns a scalar with its spans.
func (n *node) text() value.Text {
	if n.null() || !n.is(yaml.ScalarNode) {
		return value.Computed("", n.at)
	}
	source, style := n.file.Text[n.at.Start:], n.source.Style
	skip := 0
	if n.source.Anchor != "" || style&yaml.TaggedStyle != 0 {
		skip = len(properties.FindString(source))
	}
	switch {
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		skip += strings.IndexByte(source[skip:], '\n') + 1
	case style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		skip = min(skip+1, len(source))
	}
	at := value.Span{File: n.at.File, Line: n.at.Line + strings.Count(source[:skip], "\n"), Start: n.at.Start + skip}
	if style&yaml.DoubleQuotedStyle != 0 {
		return value.AlignEscaped(n.source.Value, source[skip:], at)
	}
	return value.Align(n.source.Value, source[skip:], at)
}

// span returns that of a scalar's first line.
func (n *node) span() value.Span { return n.text().At() }

// tree builds the nodes of one file.
type tree struct {
	file    *fact.File
	anchors map[*yaml.Node]*node
	aliased int
	// at is where the last node was found, and line and column are that place as the YAML library counts.
	at           value.Span
	line, column int
}

// parse returns the documents of a file, and its scalars that have an anchor.
func parse(f *fact.File) (documents, anchored []*node, err error) {
	t := &tree{file: f, anchors: map[*yaml.Node]*node{}, at: interpolate.Start(f), line: 1, column: 1}
	// Without a line end, a last block scalar would differ.
	decoder := yaml.NewDecoder(strings.NewReader(strings.TrimSuffix(f.Text, "\n") + "\n"))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, syntaxError(f, err)
		}
		for _, root := range document.Content {
			n, err := t.build(root, 0)
			if err != nil {
				return nil, nil, err
			}
			documents = append(documents, n)
		}
	}
	for _, n := range t.anchors {
		if n.is(yaml.ScalarNode) {
			anchored = append(anchored, n)
		}
	}
	return documents, anchored, nil
}

func refuse(cause value.Cause, subject string, at value.Span) error {
	return &fact.Error{Reason: value.Reason{Cause: cause, Subject: subject, At: at}}
}

var (
	// templateLine matches a line of Helm or Jinja.
	templateLine = regexp.MustCompile(`^[ \t-]*(\{\{|\{%|[^#\s].*: \{\{)`)
	// libraryError parts the line from the reason, and leaves out what that quotes of the file.
	libraryError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(unknown anchor|.*)`)
)

func syntaxError(f *fact.File, err error) error {
	line, reason := 1, "it is not valid YAML"
	if m := libraryError.FindStringSubmatch(err.Error()); m != nil {
		line, _ = strconv.Atoi(m[1]) // the library leaves out the first
		reason = "not valid YAML: " + m[2]
	}
	at := interpolate.Start(f)
	wrong := at
	for text := range strings.Lines(f.Text) {
		if templateLine.MatchString(text) {
			return refuse(value.Unrendered, "", at)
		}
		if at.Line <= line {
			wrong = at
		}
		at.Line, at.Start, at.End = at.Line+1, at.Start+len(text), at.End+len(text)
	}
	return refuse(value.Syntax, reason, wrong)
}

// locate returns the place of a node. Nodes come in the order of the file.
func (t *tree) locate(n *yaml.Node) value.Span {
	text := t.file.Text[t.at.Start:]
	size := len(text)
	for i, c := range text {
		if t.line > n.Line || t.line == n.Line && t.column >= n.Column {
			size = i
			break
		}
		t.column++
		if c == '\n' || c == '\u0085' || c == '\u2028' || c == '\u2029' || c == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			t.line, t.column = t.line+1, 1
		}
	}
	t.at.Line += strings.Count(text[:size], "\n")
	t.at.Start, t.at.End = t.at.Start+size, t.at.Start+size
	return t.at
}

func (t *tree) build(source *yaml.Node, depth int) (*node, error) {
	n := &node{source: source, file: t.file, at: t.locate(source), size: 1 + len(source.Value)/32}
	if source.Kind == yaml.AliasNode {
		target := t.anchors[source.Alias]
		if target == nil {
			return nil, refuse(value.Syntax, "an alias is within its own anchor", n.at)
		}
		t.aliased += target.size
		if t.aliased > maxAliased {
			return nil, refuse(value.Limit, "1,000,000 nodes that aliases add", n.at)
		}
		return target, tooDeep(depth+target.depth, n.at)
	}
	if err := tooDeep(depth, n.at); err != nil {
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

func tooDeep(depth int, at value.Span) error {
	if depth > maxDepth {
		return refuse(value.Limit, "200 levels of nesting", at)
	}
	return nil
}

// pair turns a mapping's items into fields. Its own keys win over merged ones,
// and an earlier merge over a later.
func (n *node) pair() error {
	var merged []*node
	for pair := range slices.Chunk(n.items, 2) {
		switch key, content := pair[0], pair[1]; {
		case key.is(yaml.MappingNode): // as {{ .Values.x }} parses
			return refuse(value.Unrendered, "", key.at)
		case key.source.ShortTag() == "!!merge":
			merged = append(append(merged, content), content.items...)
		default:
			n.fields = append(n.fields, field{key, content})
		}
	}
	n.items = nil
	if merged == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, f := range n.fields {
		seen[f.key.String()] = f.value.tag() != resetTag // Compose drops it before the merge
	}
	for _, other := range merged {
		n.overridden = append(n.overridden, other.overridden...)
		for _, f := range other.fields {
			if seen[f.key.String()] {
				n.overridden = append(n.overridden, f)
			} else {
				n.fields = append(n.fields, f)
			}
		}
		for _, f := range other.fields {
			seen[f.key.String()] = true
		}
	}
	return nil
}
