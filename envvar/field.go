package envvar

import (
	"reflect"
	"strings"
	"sync"

	"github.com/caarlos0/env/v11"
)

// A field is a place in the user's struct that a load fills. Most are variables.
// One with no name only gets its default, or is only allocated.
type field struct {
	names []string // the main name first
	path  []int    // indexes of struct fields and slice items, from the root
	*declaration
}

// A declaration is what the tags of a struct field say. The items of a slice of
// structs share theirs.
type declaration struct {
	*env.FieldParams
	goName   string
	typ      reflect.Type
	tag      reflect.StructTag
	category string // unless the tag has one
	secret   bool
	codec    codec
	scalar   *scalar // the innermost codec: that of the items of a list
	preset   bool    // the template of the schema has all that f needs when it is not set

	// A slice of structs has these in place of a codec.
	item       *item
	itemPrefix string

	described sync.Once
	about     *Var
}

// newAllocation returns a field that only makes sure that its place exists.
func newAllocation(typ reflect.Type, path []int) field {
	return field{path: path, declaration: &declaration{typ: typ, FieldParams: &env.FieldParams{Init: true}}}
}

func (f *field) name() string {
	if len(f.names) == 0 {
		return f.goName
	}
	return f.names[0]
}

// required reports whether a load fails when no source has the variable.
func (f *field) required() bool {
	return len(f.names) > 0 && (f.Required && !f.HasDefaultValue || f.NotEmpty && f.DefaultValue == "")
}

// indirect reports whether the text only leads to the value.
func (f *field) indirect() bool { return f.Expand || f.LoadFile }

// prepareDefault checks the default, if it can be known before a load. If results
// can share it, it goes into template, unless that is the invalid Value.
func (f *field) prepareDefault(template reflect.Value) error {
	switch {
	case f.DefaultValue == "":
		f.preset = !f.required() && !f.Init
		return nil
	case f.indirect():
		return nil
	case template.IsValid() && isPlain(f.typ):
		f.preset = true
		return f.parse(f.place(template), f.DefaultValue)
	}
	_, err := f.parsed(f.DefaultValue)
	return err
}

// parse may leave anything in dst when it fails.
func (f *field) parse(dst reflect.Value, text string) error {
	if err := f.checkText(text); err != nil {
		return err
	}
	if err := f.codec.parse(dst, text); err != nil {
		return err
	}
	if f.NotEmpty && f.codec.format(dst) == "" && f.scalar.name != "text" {
		return ErrEmpty // a list of nothing but separators
	}
	return nil
}

func (f *field) parsed(text string) (reflect.Value, error) {
	value := reflect.New(f.typ).Elem()
	return value, f.parse(value, text)
}

func (f *field) checkText(text string) error {
	switch {
	case f.NotEmpty && f.scalar.trim(text) == "":
		return ErrEmpty
	case strings.IndexByte(text, 0) < 0, f.LoadFile && f.secret:
		return nil
	case f.LoadFile:
		return because(ErrSyntax, "has a NUL byte: only a secret may be other than UTF-8 text")
	}
	return because(ErrSyntax, "has a NUL byte, which no environment can hold")
}

// validate accepts a value made in code if a load could have returned it.
func (f *field) validate(value reflect.Value) error {
	if value.IsZero() && f.DefaultValue == "" && !f.required() {
		return nil
	}
	if f.required() && f.typ.Kind() == reflect.Pointer && value.IsNil() {
		return ErrRequired
	}
	if err := f.checkText(f.codec.format(value)); err != nil {
		return err
	}
	return f.codec.validate(value)
}

// place returns the field within root, and makes the pointers and slice items on
// the way to it.
func (f *field) place(root reflect.Value) reflect.Value {
	v := root
	for _, i := range f.path {
		v = allocate(v)
		if v.Kind() == reflect.Struct {
			v = v.Field(i)
			continue
		}
		if i == v.Len() {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		}
		v = v.Index(i)
	}
	return v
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

// valueIn returns the field within root, which it does not change. Behind a nil
// pointer, that is the zero value.
func (f *field) valueIn(root reflect.Value) reflect.Value {
	v := root
	for _, i := range f.path {
		switch v = reflect.Indirect(v); v.Kind() {
		case reflect.Struct:
			v = v.Field(i)
		case reflect.Slice:
			v = v.Index(i)
		default:
			return reflect.New(f.typ).Elem()
		}
	}
	return v
}
