package envvar

import (
	"cmp"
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
	format(v reflect.Value) string
	// validate accepts a value that parse could have made.
	validate(v reflect.Value) error
	typeName() string
}

// newCodec returns the codec of f and the scalar at its core, or nil if the type
// is not supported. A type is a scalar, or a slice or map of scalars, and each of
// these may be behind a pointer.
func newCodec(f *field, parsers map[reflect.Type]env.ParserFunc) (codec, *scalar) {
	single := func(t reflect.Type) (codec, *scalar) {
		if s := newScalar(t, parsers[t], f.secret); s != nil {
			return s, s
		}
		if t.Kind() == reflect.Pointer {
			if s := newScalar(t.Elem(), parsers[t.Elem()], f.secret); s != nil {
				return pointer{s, s.emptyIsNil}, s
			}
		}
		return nil, nil
	}
	if c, s := single(f.typ); c != nil {
		return c, s
	}

	t := f.typ
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Slice && t.Kind() != reflect.Map {
		return nil, nil
	}
	elem, s := single(t.Elem())
	if elem == nil {
		return nil, nil
	}
	items := list{elem, s, cmp.Or(f.tag.Get("envSeparator"), ",")}
	c := codec(items)
	if t.Kind() == reflect.Map {
		key := newScalar(t.Key(), parsers[t.Key()], f.secret)
		if key == nil {
			return nil, nil
		}
		c = mapping{items, key, cmp.Or(f.tag.Get("envKeyValSeparator"), ":")}
	}
	if t != f.typ {
		c = pointer{target: c}
	}
	return c, s
}

type pointer struct {
	target     codec
	emptyIsNil bool
}

func (p pointer) parse(dst reflect.Value, text string) error {
	dst.SetZero()
	if p.emptyIsNil && strings.TrimSpace(text) == "" {
		return nil
	}
	return p.target.parse(allocate(dst), text)
}

func (p pointer) format(v reflect.Value) string {
	if v.IsNil() {
		return ""
	}
	return p.target.format(v.Elem())
}

func (p pointer) validate(v reflect.Value) error {
	if v.IsNil() {
		return nil
	}
	return p.target.validate(v.Elem())
}

func (p pointer) typeName() string { return p.target.typeName() }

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

func (l list) parse(dst reflect.Value, text string) error {
	dst.SetZero()
	for _, item := range l.split(text) {
		if l.scalar.trim(item) == "" && !l.scalar.refusesEmpty {
			continue
		}
		value := reflect.New(dst.Type().Elem()).Elem()
		if err := l.elem.parse(value, item); err != nil {
			return fmt.Errorf("item %q: %w", item, err)
		}
		dst.Set(reflect.Append(dst, value))
	}
	return nil
}

func (l list) format(v reflect.Value) string {
	items := make([]string, v.Len())
	for i := range items {
		items[i] = l.elem.format(v.Index(i))
	}
	return strings.Join(items, l.separator)
}

func (l list) validate(v reflect.Value) error {
	for i := range v.Len() {
		text := l.elem.format(v.Index(i))
		if l.scalar.readsBack() && (text == "" || strings.Contains(text, l.separator)) {
			return because(ErrSyntax, "has an item that is empty or holds %s", nameSeparator(l.separator))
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

// A mapping is a list of pairs. The last pair of a key wins.
type mapping struct {
	list
	key           *scalar
	pairSeparator string
}

func (m mapping) parse(dst reflect.Value, text string) error {
	dst.SetZero()
	for _, pair := range m.split(text) {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		keyText, valueText, found := strings.Cut(pair, m.pairSeparator)
		if !found {
			return because(ErrSyntax, "item %q must be written key%svalue", pair, m.pairSeparator)
		}
		key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		if err := m.key.parse(key, keyText); err != nil {
			return fmt.Errorf("key %q: %w", keyText, err)
		}
		if err := m.elem.parse(value, valueText); err != nil {
			return fmt.Errorf("item %q: %w", pair, err)
		}
		if dst.IsNil() {
			dst.Set(reflect.MakeMap(dst.Type()))
		}
		dst.SetMapIndex(key, value)
	}
	return nil
}

func (m mapping) format(v reflect.Value) string {
	var pairs []string
	for key, value := range v.Seq2() {
		pairs = append(pairs, m.key.format(addressable(key))+m.pairSeparator+m.elem.format(addressable(value)))
	}
	slices.Sort(pairs)
	return strings.Join(pairs, m.separator)
}

func (m mapping) validate(v reflect.Value) error {
	for key, value := range v.Seq2() {
		key, value := addressable(key), addressable(value)
		keyText := m.key.format(key)
		if m.key.readsBack() && (strings.Contains(keyText, m.separator) || strings.Contains(keyText, m.pairSeparator)) ||
			m.scalar.readsBack() && strings.Contains(m.elem.format(value), m.separator) {
			return because(ErrSyntax, "the pair with the key %q holds a separator", keyText)
		}
		if err := m.key.validate(key); err != nil {
			return fmt.Errorf("key %q: %w", keyText, err)
		}
		if err := m.elem.validate(value); err != nil {
			return fmt.Errorf("value of %q: %w", keyText, err)
		}
	}
	return nil
}

func (mapping) typeName() string { return "map" }

func addressable(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}
