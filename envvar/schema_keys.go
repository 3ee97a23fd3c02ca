package envvar

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
)

// keywords is an object of a schema that is being read. It notes which keys were asked for, so that
// none is passed over in silence. Only the first fault is kept; reading goes on with zero values.
type keywords struct {
	*node
	path  string // with a dot at its end, unless it is empty
	asked []string
	err   *error
}

// annotations are the keys that change no verdict.
var annotations = []string{
	"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "examples", "readOnly",
	"x-type", "x-unset", "x-unchecked",
}

func (k *keywords) refuse(key, format string, args ...any) {
	if *k.err == nil {
		*k.err = badKey(strings.TrimSuffix(k.path+key, "."), format, args...)
	}
}

// take returns the value of a key, or nil if it is absent or has none of the shapes.
func (k *keywords) take(key string, shapes ...shape) *node {
	k.asked = append(k.asked, key)
	n := k.get(key)
	if n != nil && !slices.Contains(shapes, n.shape) {
		k.refuse(key, "must be %s, and is %s", shapes[0], n.shape)
		return nil
	}
	return n
}

func (k *keywords) flag(key string) bool {
	n := k.take(key, jsonBoolean)
	return n != nil && n.text == "true"
}

// word returns a string.
func (k *keywords) word(key string) string { return textOf(k.take(key, jsonString)) }

// value returns the text of a value of any scalar type, under the key or x-KEY.
func (k *keywords) value(key string) string {
	if n := k.take(key, jsonNumber, jsonString, jsonBoolean); n != nil {
		return n.text
	}
	return k.word("x-" + key)
}

func textOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.text
}

// words returns an array of strings. One string stands for an array that holds it.
func (k *keywords) words(key string) []string {
	n := k.take(key, jsonArray, jsonString)
	if n.is(jsonString) {
		return []string{n.text}
	}
	return k.texts(key, n)
}

func (k *keywords) texts(key string, array *node) (texts []string) {
	if array == nil {
		return nil
	}
	for _, item := range array.items {
		if !item.isScalar() {
			k.refuse(key, "must not hold %s", item.shape)
		}
		texts = append(texts, item.text)
	}
	return texts
}

// object returns an empty one for a key that is absent.
func (k *keywords) object(key string) *keywords { return k.within(key, k.take(key, jsonObject)) }

// within takes true and null for the schema that allows anything.
func (k *keywords) within(key string, n *node) *keywords {
	if n != nil && !n.is(jsonObject) && !n.is(jsonNull) && (!n.is(jsonBoolean) || n.text != "true") {
		k.refuse(key, "must be an object")
	}
	if !n.is(jsonObject) {
		n = newObject()
	}
	return &keywords{node: n, path: k.path + key + ".", err: k.err, asked: make([]string, 0, 32)}
}

// done refuses each key that was not asked for. An x- key is another tool's, unless it is nearly one of ours.
func (k *keywords) done() {
	for _, key := range k.keys {
		if slices.Contains(k.asked, key) || slices.Contains(annotations, key) {
			continue
		}
		slip := slices.IndexFunc(k.asked, func(known string) bool { return nearest.OneSlip(key, known) })
		switch {
		case slip >= 0:
			k.refuse(key, "is not a keyword; did you mean %s?", k.asked[slip])
		case !strings.HasPrefix(key, "x-"):
			k.refuse(key, "is not supported here, and could change a verdict")
		}
	}
}
