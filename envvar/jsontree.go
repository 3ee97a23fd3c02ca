package envvar

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A node is a JSON value. Unlike a map, it keeps the order of keys and the digits of numbers.
// A nil node stands for a key that is absent.
type node struct {
	shape shape
	text  string   // of a string, a number or a boolean
	keys  []string // of an object, one for each item
	items []*node
}

// A shape is one of JSON's types, as an error names it.
type shape string

const (
	jsonNull    shape = "null"
	jsonBoolean shape = "true or false"
	jsonNumber  shape = "a number"
	jsonString  shape = "a string"
	jsonArray   shape = "an array"
	jsonObject  shape = "an object"
)

func newObject() *node             { return &node{shape: jsonObject} }
func stringNode(text string) *node { return &node{shape: jsonString, text: text} }
func boolNode(b bool) *node        { return &node{shape: jsonBoolean, text: strconv.FormatBool(b)} }

func stringsNode(texts []string) *node {
	n := &node{shape: jsonArray}
	for _, text := range texts {
		n.items = append(n.items, stringNode(text))
	}
	return n
}

func (n *node) is(s shape) bool { return n != nil && n.shape == s }

func (n *node) isScalar() bool { return n.is(jsonString) || n.is(jsonNumber) || n.is(jsonBoolean) }

func (n *node) get(key string) *node {
	if i := slices.Index(n.keys, key); i >= 0 {
		return n.items[i]
	}
	return nil
}

func (n *node) set(key string, value *node) {
	n.keys, n.items = append(n.keys, key), append(n.items, value)
}

// setText, setTexts and setFlag leave out a zero value.
func (n *node) setText(key, text string) {
	if text != "" {
		n.set(key, stringNode(text))
	}
}

func (n *node) setTexts(key string, texts []string) {
	if len(texts) > 0 {
		n.set(key, stringsNode(texts))
	}
}

func (n *node) setFlag(key string, on bool) {
	if on {
		n.set(key, boolNode(true))
	}
}

// write puts each key of an object on a line of its own, and an array on one line.
func (n *node) write(b *bytes.Buffer, indent string) {
	switch n.shape {
	case jsonString:
		encoder := json.NewEncoder(b)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(n.text) // a string always can be
		b.Truncate(b.Len() - len("\n"))
	case jsonArray:
		b.WriteByte('[')
		for i, item := range n.items {
			if i > 0 {
				b.WriteString(", ")
			}
			item.write(b, indent)
		}
		b.WriteByte(']')
	case jsonObject:
		b.WriteByte('{')
		for i, key := range n.keys {
			if i > 0 {
				b.WriteByte(',')
			}
			b.WriteString("\n  " + indent)
			stringNode(key).write(b, "")
			b.WriteString(": ")
			n.items[i].write(b, indent+"  ")
		}
		if len(n.keys) > 0 {
			b.WriteString("\n" + indent)
		}
		b.WriteByte('}')
	default:
		b.WriteString(n.text)
	}
}

// readJSON refuses a key that is given twice, since readers differ on which one counts.
func readJSON(data []byte) (*node, error) {
	if !json.Valid(data) { // which also bounds the depth
		err := json.Unmarshal(data, new(json.RawMessage))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
		}
		return nil, because(ErrDeclaration, "%v", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return readNode(decoder, nil)
}

func readNode(decoder *json.Decoder, path []string) (*node, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		return stringNode(token), nil
	case json.Number:
		return &node{shape: jsonNumber, text: token.String()}, nil
	case bool:
		return boolNode(token), nil
	case json.Delim:
		if token == '[' {
			return readMembers(decoder, &node{shape: jsonArray}, path)
		}
		return readMembers(decoder, newObject(), path)
	}
	return &node{shape: jsonNull}, err
}

func readMembers(decoder *json.Decoder, n *node, path []string) (*node, error) {
	seen := map[string]bool{}
	for decoder.More() {
		inner := path
		if n.is(jsonObject) {
			key, err := readNode(decoder, path)
			if err != nil {
				return nil, err
			}
			inner = append(inner, key.text)
			if seen[key.text] {
				return nil, badKey(strings.Join(inner, "."), "is given twice")
			}
			n.keys, seen[key.text] = append(n.keys, key.text), true
		}
		item, err := readNode(decoder, inner)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	_, err := decoder.Token() // the closing bracket
	return n, err
}

func badKey(key, format string, args ...any) error {
	return &Error{Name: key, Err: because(ErrDeclaration, format, args...)}
}
