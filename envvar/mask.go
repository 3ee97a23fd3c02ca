package envvar

import (
	"encoding"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// A type can mask itself: its LogValue, MarshalText or String gives "***", or a part of
// the value. People are then shown that form, and never the text that it was read from.

// hasOwnForm reports whether t is a user's type that says how it is shown.
func hasOwnForm(t reflect.Type) bool {
	t = pointee(t)
	root, _, _ := strings.Cut(t.PkgPath(), "/")
	isStandard := slices.Contains([]string{"io", "log", "math", "net", "regexp", "time"}, root)
	if isStandard || t.PkgPath() == reflect.TypeFor[Size]().PkgPath() || isEnum(t) {
		return false
	}
	// The String of a number names it, as for a level.
	return has[slog.LogValuer](t) || has[encoding.TextMarshaler](t) || has[fmt.Stringer](t) && !isNumber(t) && !isBool(t)
}

// ownForm is empty if the type's method panics, as it may for a value that it never accepted.
func ownForm(v reflect.Value) string {
	defer func() { _ = recover() }()
	if v = reflect.Indirect(v); !v.IsValid() {
		return ""
	}
	if valuer, ok := reflect.TypeAssert[slog.LogValuer](v.Addr()); ok {
		return valuer.LogValue().Resolve().String()
	}
	if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](v.Addr()); ok {
		text, _ := marshaler.MarshalText() // a type that refuses to be written is not shown
		return string(text)
	}
	return formatText(v)
}

// shown is the writer of text for people.
func (s *scalar) shown(v reflect.Value) string {
	if hasOwnForm(s.typ) {
		return secret.Redact(ownForm(v))
	}
	return s.withoutPasswords(s.canonical(v))
}

// mayMask reports whether the type might hide text that it has refused. With no value
// to ask, only a type whose form is seen to be its text is trusted.
func (s *scalar) mayMask(text string) bool {
	if !hasOwnForm(s.typ) {
		return false
	}
	sample := newValue(s.typ)
	switch {
	case isString(s.typ):
		sample.SetString(text)
		return ownForm(sample) != text
	case has[slog.LogValuer](s.typ), !isNumber(s.typ) && s.typ.Kind() != reflect.Array:
		return true
	}
	again, form := newValue(s.typ), ownForm(sample)
	return form == "" || s.read(s, again, form) != nil || !again.IsZero()
}

// isListWithForm reports whether v is a slice or map type that has its own form as a whole.
func (v *variable) isListWithForm() bool {
	return v.typ != v.scalar.typ && pointee(v.typ) != v.scalar.typ && hasOwnForm(v.typ)
}

// scalars returns the codecs of the items of v and, for a map, of its keys.
func (v *variable) scalars() []*scalar {
	if m, ok := withoutPointer(v.codec).(mapping); ok {
		return []*scalar{v.scalar, m.key}
	}
	return []*scalar{v.scalar}
}

func (v *variable) shown(value reflect.Value) string {
	if v.isListWithForm() {
		return secret.Redact(ownForm(value))
	}
	// A password that holds the separator is spread over two items.
	return secret.Redact(v.codec.format(value, (*scalar).shown))
}

func (v *variable) mayMask(text string) bool {
	return v.isListWithForm() || slices.ContainsFunc(v.scalars(), func(s *scalar) bool { return s.mayMask(text) })
}

func (v *variable) hasOwnForm() bool {
	return v.isListWithForm() || slices.ContainsFunc(v.scalars(), func(s *scalar) bool { return hasOwnForm(s.typ) })
}

// isMasked reports whether the type's own form of value leaves something out.
func (v *variable) isMasked(value reflect.Value) bool {
	if !v.hasOwnForm() {
		return false
	}
	again := v.parsed("", v.shown(value))
	return again.err != nil || !reflect.DeepEqual(again.value.Interface(), value.Interface())
}
