package envvar

import (
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// kind is one supported type. A numeric kind has read, and any other has parse,
// which leaves dst alone when it fails.
type kind struct {
	name    string
	matches func(reflect.Type) bool
	read    magnitude
	parse   func(dst reflect.Value, text string) error
	format  func(reflect.Value) string
}

// kinds lists each type once. The first that matches a field is used.
var kinds = []kind{
	{name: "size", matches: is[Size], read: readSize, format: formatNumber},
	{name: "seconds", matches: is[Seconds], read: readSeconds, format: formatNumber},
	{name: "microseconds", matches: is[Microseconds], read: readMicroseconds, format: formatNumber},
	{name: "duration", matches: is[time.Duration], read: readDuration, format: formatText},
	{name: "enum", matches: isEnum, parse: parseEnum, format: reflect.Value.String},
	{name: "text", matches: has[encoding.TextUnmarshaler], parse: parseText, format: formatText},
	{name: "bool", matches: isBool, parse: parseBool, format: formatBool},
	{name: "signed", matches: isSigned, read: readInteger, format: formatNumber},
	{name: "unsigned", matches: isUnsigned, read: readInteger, format: formatNumber},
	{name: "string", matches: isString, parse: parseString, format: reflect.Value.String},
	{name: "list", matches: isList, parse: parseList, format: formatList},
}

func is[T any](t reflect.Type) bool { return t == reflect.TypeFor[T]() }

// has reports whether *t implements I.
func has[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func isBool(t reflect.Type) bool     { return t.Kind() == reflect.Bool }
func isSigned(t reflect.Type) bool   { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Int64 }
func isUnsigned(t reflect.Type) bool { return reflect.Uint <= t.Kind() && t.Kind() <= reflect.Uintptr }
func isString(t reflect.Type) bool   { return t.Kind() == reflect.String }
func isEnum(t reflect.Type) bool     { return isString(t) && has[Enum](t) }
func isList(t reflect.Type) bool     { return t.Kind() == reflect.Slice && is[string](t.Elem()) }

func choicesOf(v reflect.Value) []string {
	enum, _ := reflect.TypeAssert[Enum](v.Addr())
	return enum.Choices()
}

func parseEnum(dst reflect.Value, text string) error {
	value, err := choose(text, choicesOf(dst))
	if err == nil {
		dst.SetString(value)
	}
	return err
}

func parseText(dst reflect.Value, text string) error {
	fresh := reflect.New(dst.Type())
	unmarshaler, _ := reflect.TypeAssert[encoding.TextUnmarshaler](fresh)
	err := unmarshaler.UnmarshalText([]byte(text))
	if err == nil {
		dst.Set(fresh.Elem())
	}
	return err
}

func parseBool(dst reflect.Value, text string) error {
	value, err := readBool(text)
	if err == nil {
		dst.SetBool(value)
	}
	return err
}

func parseString(dst reflect.Value, text string) error {
	dst.SetString(text)
	return nil
}

func parseList(dst reflect.Value, text string) error {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	dst.Set(reflect.ValueOf(items))
	return nil
}

func formatNumber(v reflect.Value) string {
	if v.CanInt() {
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Uint(), 10)
}

func formatBool(v reflect.Value) string {
	if v.Bool() {
		return "1"
	}
	return "0"
}

func formatList(v reflect.Value) string {
	items, _ := reflect.TypeAssert[[]string](v.Convert(reflect.TypeFor[[]string]()))
	return strings.Join(items, ",")
}

func formatText(v reflect.Value) string {
	if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](v.Addr()); ok {
		if text, err := marshaler.MarshalText(); err == nil {
			return string(text)
		}
	}
	if stringer, ok := reflect.TypeAssert[fmt.Stringer](v.Addr()); ok {
		return stringer.String()
	}
	return fmt.Sprint(v)
}
