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
	typ      reflect.Type
	parser   env.ParserFunc // the user's own, or nil
	verbatim bool           // white space is part of the value
	*limits
}

// newScalar returns nil if t is of no kind.
func newScalar(t reflect.Type, parser env.ParserFunc, secret bool) *scalar {
	k := &customKind
	if parser == nil {
		k = kindOf(t)
	}
	if k == nil {
		return nil
	}
	return &scalar{kind: k, typ: t, parser: parser, limits: &noLimits, verbatim: secret && !k.refusesEmpty}
}

func (s *scalar) trim(text string) string {
	if s.verbatim {
		return text
	}
	return strings.TrimSpace(text)
}

func (s *scalar) parse(dst reflect.Value, text string) error {
	if err := s.read(s, dst, s.trim(text)); err != nil {
		return err
	}
	return s.check(dst)
}

func (s *scalar) format(v reflect.Value) string { return s.write(v) }

func (s *scalar) typeName() string { return s.name }

// readsBack reports whether parse can read what format writes. Of the user's own
// types, only strings and marshalers promise that.
func (s *scalar) readsBack() bool {
	return s.parser == nil && (s.name != "text" || isString(s.typ) || has[encoding.TextMarshaler](s.typ))
}

func (s *scalar) validate(v reflect.Value) error {
	if s.name == "text" && !isString(s.typ) && !isNumber(s.typ) && v.IsZero() {
		return nil // it stands for "not set"
	}
	if !s.readsBack() || s.name == "text" && isNumber(s.typ) && v.IsZero() {
		return s.check(v)
	}
	text, again := s.format(v), reflect.New(s.typ).Elem()
	if err := s.parse(again, text); err != nil {
		return err
	}
	if canonical := s.format(again); canonical != text {
		return because(ErrSyntax, "must be written %q", canonical)
	}
	return nil
}
