package envvar

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// A codec reads and writes the text of one type. The values that it is given are
// addressable.
type codec interface {
	// parse may leave anything in dst when it fails.
	parse(dst reflect.Value, text string) error
	// format puts together what write makes of each scalar in v.
	format(v reflect.Value, write writer) string
	// validate accepts a value that parse could have made.
	validate(v reflect.Value) error
	typeName() string
}

// A writer gives the text of one value: scalar.canonical for a parser, or scalar.shown for people.
type writer func(*scalar, reflect.Value) string

type parsers = map[reflect.Type]env.ParserFunc

// newCodec returns the codec of t and the scalar at its core, or nil if t is not
// supported. A type is a scalar, a slice or map of scalars, or a map of such slices.
// A scalar, and the whole, may be behind a pointer.
func newCodec(t reflect.Type, sp *spec, own parsers) (codec, *scalar) {
	if c, s := newSingle(t, sp, own); c != nil {
		return c, s
	}
	if t.Kind() == reflect.Pointer && t.Elem().Kind() != reflect.Pointer {
		if c, s := newCodec(t.Elem(), sp, own); c != nil {
			return pointer{c}, s
		}
	}
	if t.Kind() != reflect.Slice && t.Kind() != reflect.Map {
		return nil, nil
	}
	elem, s := newSingle(t.Elem(), sp, own)
	ofLists := elem == nil && t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Slice
	if ofLists {
		elem, s = newSingle(t.Elem().Elem(), sp, own)
	}
	if elem == nil {
		return nil, nil
	}
	items := list{elem, s, cmp.Or(sp.separator, ",")}
	if t.Kind() == reflect.Slice {
		return items, s
	}
	key := newScalar(t.Key(), own[t.Key()], sp.trim)
	if key == nil {
		return nil, nil
	}
	return mapping{items, key, cmp.Or(sp.pairSeparator, ":"), ofLists}, s
}

// newSingle is newCodec for a scalar, or a pointer to one.
func newSingle(t reflect.Type, sp *spec, own parsers) (codec, *scalar) {
	trim := sp.trim || len(sp.oneOf) > 0 // no such word has space in it
	if s := newScalar(t, own[t], trim); s != nil {
		return s, s
	}
	if t.Kind() == reflect.Pointer {
		if s := newScalar(t.Elem(), own[t.Elem()], trim); s != nil {
			return pointer{s}, s
		}
	}
	return nil, nil
}

type pointer struct{ target codec }

func (p pointer) parse(dst reflect.Value, text string) error {
	dst.SetZero()
	return p.target.parse(allocate(dst), text)
}

func (p pointer) format(v reflect.Value, write writer) string {
	if v.IsNil() {
		return ""
	}
	return p.target.format(v.Elem(), write)
}

func (p pointer) validate(v reflect.Value) error {
	if v.IsNil() {
		return nil
	}
	return p.target.validate(v.Elem())
}

func (p pointer) typeName() string { return p.target.typeName() }

func withoutPointer(c codec) codec {
	if p, ok := c.(pointer); ok {
		return p.target
	}
	return c
}

type list struct {
	elem      codec
	scalar    *scalar // elem, or what it points to
	separator string
}

// split returns no item for empty text.
func (l list) split(text string) []string {
	if text = l.scalar.trim(text); text == "" {
		return nil
	}
	return strings.Split(text, l.separator)
}

// trimItem drops the space around an item, unless the item is nothing else.
func trimItem(item string) string { return cmp.Or(strings.TrimSpace(item), item) }

func (l list) parse(dst reflect.Value, text string) error {
	dst.SetZero()
	items := l.split(text)
	dst.Grow(len(items))
	for _, item := range items {
		if err := l.add(dst, item); err != nil {
			return fmt.Errorf("item %q: %w", item, err)
		}
	}
	if dst.Len() == 0 {
		dst.SetZero()
	}
	return nil
}

// add appends an item to the slice dst, unless the item is empty.
func (l list) add(dst reflect.Value, item string) error {
	if l.scalar.trim(item) == "" && !l.scalar.positional {
		return nil
	}
	n := dst.Len()
	dst.Grow(1)
	dst.SetLen(n + 1)
	return l.elem.parse(dst.Index(n), trimItem(item))
}

func (l list) format(v reflect.Value, write writer) string {
	return strings.Join(l.formatItems(v, write), l.separator)
}

func (l list) formatItems(v reflect.Value, write writer) []string {
	items := make([]string, v.Len())
	for i := range items {
		items[i] = l.elem.format(v.Index(i), write)
	}
	return items
}

func (l list) validate(v reflect.Value) error {
	for i, text := range l.formatItems(v, (*scalar).canonical) {
		switch {
		case !l.scalar.readsBack():
		case text == "" || strings.Contains(text, l.separator):
			return because(ErrSyntax, "has an item that is empty or holds %s", nameSeparator(l.separator))
		case trimItem(text) != text:
			return because(ErrSyntax, "has an item with white space around it")
		}
		if err := l.elem.validate(v.Index(i)); err != nil {
			return fmt.Errorf("item %q: %w", text, err)
		}
	}
	return nil
}

func (list) typeName() string { return "list" }

func nameSeparator(separator string) string {
	if separator == "," {
		return "a comma"
	}
	return fmt.Sprintf("%q", separator)
}

// isJSON reports whether the text of a list or map is one array or object, which would be cut apart
// or keep its marks. Uncut, it may be an item: an object, the pattern [1], or what a parser takes.
func isJSON(c codec, text string) bool {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
		return false
	}
	switch c := withoutPointer(c).(type) {
	case list:
		ofStrings := text == "[]" || strings.HasPrefix(text, `["`)
		return (strings.Contains(text, c.separator) || ofStrings && !c.scalar.isCustom()) && json.Valid([]byte(text))
	case mapping:
		return json.Valid([]byte(text))
	}
	return false
}

// A mapping is a list of pairs. The pairs of one key must agree, but in a map of lists
// each pair adds an item.
type mapping struct {
	list
	key           *scalar
	pairSeparator string
	ofLists       bool
}

func (m mapping) parse(dst reflect.Value, text string) error {
	dst.SetZero()
	key, value := newValue(dst.Type().Key()), newValue(dst.Type().Elem())
	for pair := range strings.SplitSeq(text, m.separator) {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		if dst.IsNil() {
			dst.Set(reflect.MakeMap(dst.Type()))
		}
		if err := m.addPair(dst, key, value, pair); err != nil {
			return err
		}
	}
	return nil
}

// addPair parses into key and value, which it overwrites, and copies them to dst.
func (m mapping) addPair(dst, key, value reflect.Value, pair string) error {
	keyText, valueText, found := strings.Cut(pair, m.pairSeparator)
	if !found {
		return because(ErrSyntax, "item %q must be written key%svalue", pair, m.pairSeparator)
	}
	value.SetZero()
	err := m.key.parse(key, trimItem(keyText))
	if err != nil {
		return fmt.Errorf("key %q: %w", keyText, err)
	}
	earlier := dst.MapIndex(key)
	if m.ofLists {
		if earlier.IsValid() {
			value.Set(earlier)
		}
		err = m.add(value, valueText)
	} else {
		err = m.elem.parse(value, trimItem(valueText))
	}
	if err != nil {
		return fmt.Errorf("item %q: %w", pair, err)
	}
	if !m.ofLists && earlier.IsValid() && !reflect.DeepEqual(earlier.Interface(), value.Interface()) {
		return fmt.Errorf("key %q: %w", keyText, advice("has two values for one key; keep one"))
	}
	dst.SetMapIndex(key, value)
	return nil
}

func (m mapping) format(v reflect.Value, write writer) string {
	var groups []string // the pairs of each key
	for key, value := range v.Seq2() {
		start := write(m.key, addressable(key)) + m.pairSeparator
		if m.ofLists {
			groups = append(groups, start+strings.Join(m.formatItems(value, write), m.separator+start))
		} else {
			groups = append(groups, start+m.elem.format(addressable(value), write))
		}
	}
	slices.Sort(groups)
	return strings.Join(groups, m.separator)
}

func (m mapping) validate(v reflect.Value) error {
	for key, value := range v.Seq2() {
		key, value := addressable(key), addressable(value)
		keyText := m.key.canonical(key)
		if m.holdsSeparator(keyText, value) {
			return because(ErrSyntax, "the pair with the key %q holds a separator", keyText)
		}
		if err := m.key.validate(key); err != nil {
			return fmt.Errorf("key %q: %w", keyText, err)
		}
		values := m.elem
		if m.ofLists {
			values = m.list
		}
		if err := values.validate(value); err != nil {
			return fmt.Errorf("value of %q: %w", keyText, err)
		}
	}
	return nil
}

func (m mapping) holdsSeparator(key string, value reflect.Value) bool {
	if m.key.readsBack() && (strings.Contains(key, m.separator) || strings.Contains(key, m.pairSeparator)) {
		return true
	}
	return !m.ofLists && m.scalar.readsBack() && strings.Contains(m.elem.format(value, (*scalar).canonical), m.separator)
}

func (mapping) typeName() string { return "map" }

// newValue returns an addressable zero value.
func newValue(t reflect.Type) reflect.Value { return reflect.New(t).Elem() }

// addressable returns a shallow copy of v.
func addressable(v reflect.Value) reflect.Value {
	duplicate := newValue(v.Type())
	duplicate.Set(v)
	return duplicate
}

// allocate follows v if it is a pointer, which it makes if it is nil.
func allocate(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	if v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return v.Elem()
}
