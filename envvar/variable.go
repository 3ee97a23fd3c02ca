package envvar

import (
	"errors"
	"reflect"
	"strings"
	"sync"
)

// A variable is a spec with the means to read its type: newCodec makes those, and
// checkSpec completes them.
type variable struct {
	spec
	typ    reflect.Type
	codec  codec
	scalar *scalar // the innermost codec: that of the items of a list

	plainDefault reflect.Value // the default of a number, boolean or string, if it is known before a load

	// These tell of the struct field that declares it.
	goName     string
	tag        reflect.StructTag
	defaultKey string // the key of the default in tag

	described sync.Once
	about     *Var
}

// checkSpec reads the limits, and checks the default if that can be known before a load.
func (v *variable) checkSpec() *Error {
	if raw, err := v.scalar.restrict(&v.spec); err != nil {
		return &Error{Name: v.name(), Raw: raw, Err: err}
	}
	if v.defaultText == "" || v.isIndirect() {
		return nil
	}
	r := v.parsed(v.name(), v.defaultText)
	if r.err == nil {
		if isPlain(v.typ) {
			v.plainDefault = r.value
		}
		return nil
	}
	e := v.refusal(&r)
	e.Err = because(errors.Join(ErrDeclaration, e.Err), "bad default: %v", e.Err)
	return e
}

// name lacks the prefix of an item.
func (v *variable) name() string {
	if len(v.names) == 0 {
		return v.goName
	}
	return v.names[0]
}

// parsed reads raw as the text of the value itself, with no expansion and no file.
func (v *variable) parsed(name, raw string) reading {
	r := reading{Entry: Entry{Name: name, Raw: raw}, text: raw, value: newValue(v.typ)}
	r.err = v.parse(&r)
	return r
}

// parse reads the text of r into its value, where it may leave anything when it fails.
func (v *variable) parse(r *reading) error {
	if err := v.checkText(r.text, r.isFromFile()); err != nil {
		return err
	}
	if err := v.codec.parse(r.value, r.text); err != nil {
		return err
	}
	if v.notEmpty && !v.scalar.isCustom() && v.format(r.value) == "" {
		return ErrEmpty // a list of nothing but separators
	}
	return nil
}

func (v *variable) checkText(text string, fromFile bool) error {
	switch {
	case v.notEmpty && v.scalar.trim(text) == "":
		return ErrEmpty
	case !fromFile && strings.IndexByte(text, 0) >= 0:
		return because(ErrSyntax, "has a NUL byte, which no environment can hold")
	case isJSON(v.codec, text):
		return advice("is JSON, but must be written " + form(v.codec))
	}
	return nil
}

// format returns the canonical text of value, secret or not.
func (v *variable) format(value reflect.Value) string {
	return v.codec.format(value, (*scalar).canonical)
}

// exact is format, but lets no string mask itself.
func (v *variable) exact(value reflect.Value) string { return v.codec.format(value, (*scalar).exact) }

// equal reports whether two values mean the same. Two that mask themselves may look alike.
func (v *variable) equal(a, b reflect.Value) bool {
	if is[unchecked](v.scalar.typ) { // only the program can tell that they differ
		return true
	}
	return reflect.DeepEqual(a.Interface(), b.Interface()) || v.exact(a) == v.exact(b) && !v.isMasked(a)
}

// defaultValue is the zero value for a default that cannot be known before a load.
func (v *variable) defaultValue() reflect.Value {
	if v.plainDefault.IsValid() {
		return v.plainDefault
	}
	if v.defaultText == "" || v.isIndirect() {
		return newValue(v.typ)
	}
	return v.parsed("", v.defaultText).value // checkSpec has seen no error
}
