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
	endless := func(_ string, holdsItself bool) bool { return holdsItself }
	if name := b.findField([]reflect.Type{typ}, endless); name != "" {
		b.refuse(s.goPath+name, "cannot have the option init, because its struct would hold itself without end")
		return nil, false
	}
	params, err := fieldParams(typ, s.prefix, b.options)
	if bad, ok := errors.AsType[env.NoSupportedTagOptionError](err); ok {
		name := b.findField([]reflect.Type{typ}, func(options string, _ bool) bool { return hasOption(options, bad.Tag) })
		hint := "the options are required, notEmpty, file, expand, unset, init and -"
		if bad.Tag == "secret" {
			hint = `write the tag secret:"true"`
		}
		b.refuse(s.goPath+name, "has the unknown option %q: %s", bad.Tag, hint)
	} else if err != nil {
		b.refuse(typeName(typ), "%v", err)
	}
	return params, err == nil
}

// findField returns the Go name of the first field that matches, within the last of
// structs, or "". The other structs stand around that one.
func (b *builder) findField(structs []reflect.Type, matches func(options string, holdsItself bool) bool) string {
	typ := structs[len(structs)-1]
	for i := range typ.NumField() {
		sf := typ.Field(i)
		if !sf.IsExported() {
			continue
		}
		key, options, _ := strings.Cut(sf.Tag.Get(b.options.TagName), ",")
		inner := sf.Type
		if isIgnored(key, options) && !isUnnamedStruct(inner) {
			inner = reflect.TypeFor[struct{}]()
		} else if inner.Kind() == reflect.Pointer && hasOption(options, "init") {
			inner = inner.Elem()
		}
		holdsItself := slices.Contains(structs, inner)
		if matches(options, holdsItself) {
			return sf.Name
		}
		if inner.Kind() == reflect.Struct && !holdsItself {
			if name := b.findField(append(structs, inner), matches); name != "" {
				return sf.Name + "." + name
			}
		}
	}
	return ""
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
