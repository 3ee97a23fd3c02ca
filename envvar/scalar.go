package envvar

import (
	"encoding"
	"reflect"
	"strings"

	"github.com/caarlos0/env/v11"
)

// A scalar is the codec of one value: a kind, and what the tags allow of it.
type scalar struct {
	*kind
	typ    reflect.Type
	parser env.ParserFunc // the user's own, or nil
	trims  bool
	limits
}

// newScalar returns nil if t is of no kind.
func newScalar(t reflect.Type, parser env.ParserFunc, trim bool) *scalar {
	k := &customKind
	if parser == nil {
		k = kindOf(t)
	}
	if k == nil {
		return nil
	}
	return &scalar{kind: k, typ: t, parser: parser, trims: trim || !k.keepsSpace}
}

// isCustom reports whether code outside this package parses the type.
func (s *scalar) isCustom() bool { return s.name == "text" }

func (s *scalar) trim(text string) string {
	if s.trims {
		return strings.TrimSpace(text)
	}
	return text
}

// takesEmpty reports whether the type is a string, a list or a map. For a pattern or a
// net.IP, the value of empty text would match or mean anything.
func (s *scalar) takesEmpty() bool {
	if s.typ.Kind() == reflect.Slice {
		return !isBytes(s.typ) || s.typ.Name() == ""
	}
	return isString(s.typ) || s.typ.Kind() == reflect.Map
}

func (s *scalar) parse(dst reflect.Value, text string) error {
	text = s.trim(text)
	err := s.parseExactly(dst, text)
	if err != nil && s.isCustom() && strings.TrimSpace(text) != text {
		// Only the type knows whether space is a part of it: of a pattern it is, of an address it is not.
		return s.parseExactly(dst, strings.TrimSpace(text))
	}
	return err
}

func (s *scalar) parseExactly(dst reflect.Value, text string) error {
	if text == "" && !s.takesEmpty() {
		return ErrEmpty
	}
	if err := s.read(s, dst, text); err != nil {
		return err
	}
	return s.check(dst)
}

func (s *scalar) format(v reflect.Value, write writer) string { return write(s, v) }

// canonical is the writer of the text that a load would read.
func (s *scalar) canonical(v reflect.Value) string { return s.write(v) }

// exact is canonical, but gives a string as it is, whatever its type would make of it.
func (s *scalar) exact(v reflect.Value) string {
	if isString(s.typ) {
		return v.String()
	}
	return s.canonical(v)
}

func (s *scalar) typeName() string { return s.name }

// readsBack reports whether parse can read the canonical text. Of the user's own
// types, only strings and marshalers promise that.
func (s *scalar) readsBack() bool {
	return s.parser == nil && (!s.isCustom() || isString(s.typ) || has[encoding.TextMarshaler](s.typ))
}

func (s *scalar) validate(v reflect.Value) error {
	if !isPlain(s.typ) && v.IsZero() {
		return nil // it stands for "not set"
	}
	if !s.readsBack() || s.isCustom() && (isNumber(s.typ) && v.IsZero() || s.mayMask(v.String())) {
		return s.check(v)
	}
	text, again := s.canonical(v), newValue(s.typ)
	if err := s.parse(again, text); err != nil {
		return err
	}
	if canonical := s.canonical(again); canonical != text {
		return because(ErrSyntax, "must be written %q", canonical)
	}
	return nil
}
