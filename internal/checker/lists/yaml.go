package lists

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A few aliases can stand for any amount of text, and one can hold itself.
const (
	maxConverted = 16 << 20
	maxDepth     = 100
)

// fromYAML converts a document to JSON, with its keys in order. A number that JSON
// cannot spell, such as 0644, stays text for the variable's own parser.
func fromYAML(text string) ([]byte, error) {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if err != nil {
		return nil, err
	}
	var more yaml.Node
	if err := decoder.Decode(&more); !errors.Is(err, io.EOF) && (err != nil || more.Content[0].Tag != "!!null") {
		return nil, errors.New("it has more than one YAML document")
	}
	var b bytes.Buffer
	err := writeJSON(&b, document.Content[0], 0)
	return b.Bytes(), err
}

func writeJSON(b *bytes.Buffer, n *yaml.Node, depth int) error {
	if depth > maxDepth || b.Len() > maxConverted {
		return errors.New("it is too deep or too large, once its aliases are replaced")
	}
	switch n.Kind {
	case yaml.AliasNode:
		return writeJSON(b, n.Alias, depth+1)
	case yaml.ScalarNode:
		b.WriteString(scalarJSON(n))
		return nil
	}
	isMapping, brackets := n.Kind == yaml.MappingNode, "[]"
	if isMapping {
		brackets = "{}"
	}
	b.WriteByte(brackets[0])
	for i, item := range n.Content {
		if i > 0 && (!isMapping || i%2 == 0) {
			b.WriteByte(',')
		}
		if isMapping && i%2 == 0 {
			b.WriteString(stringJSON(item.Value) + ":")
		} else if err := writeJSON(b, item, depth+1); err != nil {
			return err
		}
	}
	b.WriteByte(brackets[1])
	return nil
}

func scalarJSON(n *yaml.Node) string {
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return "null"
	case tag == "!!bool":
		return strconv.FormatBool(strings.EqualFold(n.Value, "true"))
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(n.Value)):
		return n.Value
	}
	return stringJSON(n.Value)
}

func stringJSON(text string) string {
	data, _ := json.Marshal(text) // cannot fail for a string
	return string(data)
}
