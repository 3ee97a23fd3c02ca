package envvar

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// resolve returns what caarlos0/env makes of the tags of typ. It refuses what that
// library cannot survive, and names the field for what it only calls an error.
func (b *builder) resolve(typ reflect.Type, s *scope) ([]env.FieldParams, bool) {
	if typ.Kind() != reflect.Struct {
		b.refuse(typeName(typ), "must be a struct type")
		return nil, false
	}
	if name := b.endlessField(typ); name != "" {
		b.refuse(s.goPath+name, "cannot have the option init, because its struct would hold itself without end")
		return nil, false
	}
	params, err := fieldParams(typ, s.prefix, b.options)
	if bad, ok := errors.AsType[env.NoSupportedTagOptionError](err); ok {
		hint := "the options are required, notEmpty, file, expand, unset, init and -"
		if bad.Tag == "secret" {
			hint = `write the tag secret:"true"`
		}
		b.refuse(s.goPath+b.fieldWithOption(typ, bad.Tag), "has the unknown option %q: %s", bad.Tag, hint)
	} else if err != nil {
		b.refuse(typeName(typ), "%v", err)
	}
	return params, err == nil
}

// endlessField returns the Go name of a field through which one of structs would
// hold itself, or "". Each of structs stands inside the one before it.
func (b *builder) endlessField(structs ...reflect.Type) string {
	for sf := range structs[len(structs)-1].Fields() {
		inner := b.entered(&sf)
		if inner == nil {
			continue
		}
		if slices.Contains(structs, inner) {
			return sf.Name
		}
		if name := b.endlessField(append(structs, inner)...); name != "" {
			return sf.Name + "." + name
		}
	}
	return ""
}

// fieldWithOption returns the Go name of the first field within typ that has the
// option, or "".
func (b *builder) fieldWithOption(typ reflect.Type, option string) string {
	for sf := range typ.Fields() {
		if _, options, _ := strings.Cut(sf.Tag.Get(b.options.TagName), ","); hasOption(options, option) {
			return sf.Name
		}
		if inner := b.entered(&sf); inner != nil {
			if name := b.fieldWithOption(inner, option); name != "" {
				return sf.Name + "." + name
			}
		}
	}
	return ""
}

// entered returns the struct type that caarlos0/env enters at sf, or nil.
func (b *builder) entered(sf *reflect.StructField) reflect.Type {
	inner := sf.Type
	if inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	if inner.Kind() != reflect.Struct || !sf.IsExported() {
		return nil
	}
	key, options, _ := strings.Cut(sf.Tag.Get(b.options.TagName), ",")
	if isIgnored(key, options) && !isUnnamedStruct(sf.Type) || inner != sf.Type && !hasOption(options, "init") {
		return nil
	}
	return inner
}

func hasOption(options, wanted string) bool {
	return options != "" && slices.Contains(strings.Split(options, ","), wanted)
}

func isIgnored(key, options string) bool { return key == "-" || hasOption(options, "-") }

// isUnnamedStruct reports whether caarlos0/env enters t whatever its field's tag says.
func isUnnamedStruct(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.Name() == "" }

// typeName leaves out the fields of an unnamed struct, whose tags may hold the
// default of a secret.
func typeName(t reflect.Type) string {
	if before, _, found := strings.Cut(t.String(), "struct { "); found {
		return before + "struct{...}"
	}
	return t.String()
}
