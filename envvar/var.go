package envvar

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Var describes one declared variable.
type Var struct {
	Name        string
	Also        []string // other names that work like Name
	Category    string
	Type        string   // "bool", "unsigned", "size", "enum" and so on
	Default     string   // in canonical spelling
	Allowed     string   // the range or the choices, in words; empty for any value
	Choices     []string // of an enum: every spelling that is not empty
	Description string
	Tag         reflect.StructTag // all of the field's tags, the program's own too

	field *field
}

// Canonical returns the one spelling of the value that raw stands for: decimal
// numbers in the variable's unit, 0 or 1, an enum's first spelling, a list
// without spaces. Its error is an [*Error].
func (v Var) Canonical(raw string) (string, error) {
	if v.field == nil {
		return "", blame([]*Error{{Name: v.Name, Err: because(ErrDeclaration, "is in no registry")}}, 0)
	}
	value, err := v.field.parsed(raw)
	if err != nil {
		return "", blame([]*Error{{Name: v.Name, Raw: raw, Err: err}}, 0)
	}
	return v.field.kind.format(value), nil
}

// clone keeps callers from changing a registry through the slices.
func (v Var) clone() Var {
	v.Also, v.Choices = slices.Clone(v.Also), slices.Clone(v.Choices)
	return v
}

// field is how a variable's text gets into its struct field.
type field struct {
	names    []string // the main name first
	index    []int
	typ      reflect.Type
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
