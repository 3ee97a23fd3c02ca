package envvar

import (
	"encoding"
	"reflect"
	"strings"
	"time"
)

// field is how a variable's text gets into its struct field.
type field struct {
	names    []string // the main name first
	index    []int
	typ      reflect.Type
	tag      reflect.StructTag
	category string
	kind     *kind
	limits   span
	excluded *number
	// A default that may hold a pointer is parsed anew for each load, so that
	// no two results share memory.
	ownDefault string
}

// parse leaves dst alone when it fails.
func (f *field) parse(dst reflect.Value, raw string) error {
	text := strings.TrimSpace(raw)
	if strings.IndexByte(text, 0) >= 0 {
		return because(ErrSyntax, "has a NUL byte, which no environment can hold")
	}
	if f.kind.read == nil {
		return f.kind.parse(dst, text)
	}
	n, err := f.number(text)
	switch {
	case err != nil:
		return err
	case dst.CanInt():
		dst.SetInt(n.int64())
	default:
		dst.SetUint(n.abs)
	}
	return nil
}

func (f *field) number(text string) (number, error) {
	n, err := readNumber(text, isSigned(f.typ), f.kind.read)
	switch {
	case err != nil:
		return n, err
	case f.excluded != nil && n == *f.excluded:
		return n, because(ErrRange, "must not be %s", f.spell(n))
	}
	return n, f.limits.check(n, f.spell)
}

// spell writes a bound in the field's own terms.
func (f *field) spell(n number) string {
	if is[time.Duration](f.typ) {
		return time.Duration(n.int64()).String()
	}
	return n.String()
}

func (f *field) parsed(raw string) (reflect.Value, error) {
	value := reflect.New(f.typ).Elem()
	return value, f.parse(value, raw)
}

// validate accepts a value made in code if its text reads back as itself.
func (f *field) validate(value reflect.Value) error {
	text := f.kind.format(value)
	if f.kind.name == "text" && !isString(f.typ) {
		// Only a marshaler promises text that can be read, and a zero value
		// stands for "not set".
		if !has[encoding.TextMarshaler](f.typ) || value.IsZero() {
			return nil
		}
	}
	again, err := f.parsed(text)
	if err != nil {
		return err
	}
	if canonical := f.kind.format(again); canonical != text {
		return because(ErrSyntax, "must be written %q", canonical)
	}
	if isList(f.typ) && again.Len() != value.Len() {
		return because(ErrSyntax, "has an item that is empty or holds a comma")
	}
	return nil
}
