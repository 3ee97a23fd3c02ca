package envvar

import (
	"encoding"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"reflect"
	"strconv"
	"time"
)

// A kind is a family of types that are read and written alike.
type kind struct {
	name       string
	matches    func(reflect.Type) bool
	read       func(s *scalar, dst reflect.Value, text string) error
	write      func(reflect.Value) string
	magnitude  magnitude // of an integer kind
	keepsSpace bool      // white space around the text may be a part of the value
	positional bool      // an empty item of a list is refused, since dropping it would move the others
}

// kinds lists each type once. The first that matches a field is used.
var kinds = []kind{
	integerKind("size", is[Size], readSize, formatNumber),
	integerKind("seconds", is[Seconds], readSeconds, formatNumber),
	integerKind("microseconds", is[Microseconds], readMicroseconds, formatNumber),
	integerKind("duration", is[time.Duration], readDuration, formatText),
	{name: "mode", matches: is[fs.FileMode], read: parseMode, write: formatMode, positional: true},
	{name: "enum", matches: isEnum, read: parseEnum, write: reflect.Value.String},
	{name: "text", matches: has[encoding.TextUnmarshaler], read: parseText, write: formatText, keepsSpace: true},
	{name: "bool", matches: isBool, read: parseBool, write: formatBool, positional: true},
	integerKind("signed", isSigned, readInteger, formatNumber),
	integerKind("unsigned", isUnsigned, readInteger, formatNumber),
	{name: "float", matches: isFloat, read: parseFloat, write: formatFloat, positional: true},
	{name: "string", matches: isString, read: parseString, write: reflect.Value.String, keepsSpace: true},
	{name: "url", matches: is[url.URL], read: parseURL, write: formatText},
	{name: "location", matches: is[time.Location], read: parseLocation, write: formatText},
}

// customKind is that of a type for which the user gave a parser.
var customKind = kind{name: "text", read: parseCustom, write: formatText, keepsSpace: true}

func integerKind(name string, matches func(reflect.Type) bool, m magnitude, write func(reflect.Value) string) kind {
	return kind{name: name, matches: matches, read: parseInteger, write: write, magnitude: m, positional: true}
}

func kindOf(t reflect.Type) *kind {
	for i := range kinds {
		if kinds[i].matches(t) {
			return &kinds[i]
		}
	}
	return nil
}

func is[T any](t reflect.Type) bool { return t == reflect.TypeFor[T]() }

// has reports whether *t implements I.
func has[I any](t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[I]()) }

func isBool(t reflect.Type) bool     { return t.Kind() == reflect.Bool }
func isSigned(t reflect.Type) bool   { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Int64 }
func isUnsigned(t reflect.Type) bool { return reflect.Uint <= t.Kind() && t.Kind() <= reflect.Uintptr }
func isFloat(t reflect.Type) bool    { return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 }
func isNumber(t reflect.Type) bool   { return isSigned(t) || isUnsigned(t) || isFloat(t) }
func isString(t reflect.Type) bool   { return t.Kind() == reflect.String }
func isStruct(t reflect.Type) bool   { return t.Kind() == reflect.Struct }
func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}
func isPlain(t reflect.Type) bool { return isBool(t) || isString(t) || isNumber(t) }
func isEnum(t reflect.Type) bool  { return isString(t) && has[Enum](t) }

// pointee returns what t points to, or t if that is no pointer.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func choicesOf(v reflect.Value) []string {
	enum, _ := reflect.TypeAssert[Enum](v.Addr())
	return enum.Choices()
}

func parseEnum(s *scalar, dst reflect.Value, text string) error {
	choices := s.listed
	if choices == nil {
		choices = choicesOf(dst)
	}
	value, err := choose(text, choices)
	dst.SetString(value)
	return err
}

func parseText(_ *scalar, dst reflect.Value, text string) error {
	dst.SetZero()
	unmarshaler, _ := reflect.TypeAssert[encoding.TextUnmarshaler](dst.Addr())
	err := unmarshaler.UnmarshalText([]byte(text))
	if err != nil && is[slog.Level](dst.Type()) { // its own error names no level
		return because(ErrSyntax, "must be debug, info, warn or error")
	}
	return err
}

func parseCustom(s *scalar, dst reflect.Value, text string) error {
	result, err := s.parser(text)
	switch v := reflect.ValueOf(result); {
	case err != nil:
		return err
	case result == nil:
		dst.SetZero()
	case v.Type().AssignableTo(s.typ), v.Kind() == s.typ.Kind() && v.CanConvert(s.typ):
		dst.Set(v.Convert(s.typ))
	default:
		return because(ErrDeclaration, "the parser of %v returned a %T", s.typ, result)
	}
	return nil
}

func parseBool(_ *scalar, dst reflect.Value, text string) error {
	value, err := readBool(text)
	dst.SetBool(value)
	return err
}

func parseString(_ *scalar, dst reflect.Value, text string) error {
	dst.SetString(text)
	return nil
}

func parseURL(_ *scalar, dst reflect.Value, text string) error {
	u, err := url.Parse(text)
	if err != nil {
		return because(ErrSyntax, "is not a URL: %v", errors.Unwrap(err))
	}
	dst.Set(reflect.ValueOf(u).Elem())
	return nil
}

func parseLocation(_ *scalar, dst reflect.Value, text string) error {
	location, err := time.LoadLocation(text)
	if err != nil {
		return because(ErrSyntax, "is not a time zone that this machine knows, such as UTC or Europe/Oslo")
	}
	_ = location.String() // time.Local is loaded on first use, and a copy made before that acts as UTC
	dst.Set(reflect.ValueOf(location).Elem())
	return nil
}

func parseInteger(s *scalar, dst reflect.Value, text string) error {
	n, err := readNumber(text, dst.CanInt(), s.magnitude)
	if err != nil {
		return err
	}
	if dst.CanInt() {
		dst.SetInt(n.int64())
	} else {
		dst.SetUint(n.abs)
	}
	return s.span().check(n, s.spell)
}

// spell writes an integer in the terms of its type.
func (s *scalar) spell(n number) string {
	if is[time.Duration](s.typ) {
		return time.Duration(n.int64()).String()
	}
	return n.String()
}

func parseFloat(s *scalar, dst reflect.Value, text string) error {
	value, err := strconv.ParseFloat(text, s.typ.Bits())
	switch {
	case errors.Is(err, strconv.ErrRange):
		return because(ErrRange, "does not fit in a float%d", s.typ.Bits())
	case err != nil:
		return errNotNumber
	}
	dst.SetFloat(value)
	return nil
}

func formatNumber(v reflect.Value) string { return numberOf(v).String() }

func formatFloat(v reflect.Value) string {
	return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
}

func formatBool(v reflect.Value) string {
	if v.Bool() {
		return "1"
	}
	return "0"
}

func formatText(v reflect.Value) string {
	if v.IsZero() {
		// The methods of a type such as struct{ *url.URL } panic until it is set.
		// Its text is then empty.
		defer func() { _ = recover() }()
	}
	if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](v.Addr()); ok {
		if text, err := marshaler.MarshalText(); err == nil {
			return string(text)
		}
	}
	if stringer, ok := reflect.TypeAssert[fmt.Stringer](v.Addr()); ok {
		return stringer.String()
	}
	if v.IsZero() && !isNumber(v.Type()) && !isBool(v.Type()) {
		return ""
	}
	return fmt.Sprint(v)
}
