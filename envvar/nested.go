package envvar

import (
	"errors"
	"reflect"
	"slices"
	"strings"
)

// addStructs declares the structs that field holds, if they have variables.
func (b *builder) addStructs(m *member, field *reflect.StructField, t tags, in *scope) error {
	typ, hasPrefix := pointee(field.Type), t.get("envPrefix") != ""
	isSlice, isMap := typ.Kind() == reflect.Slice, typ.Kind() == reflect.Map && isString(typ.Key())
	switch {
	case isStruct(typ):
		return b.addStruct(m, field, t, in)
	case m.variable != nil, !isSlice && !isMap, !isStruct(pointee(typ.Elem())):
	case isMap && hasPrefix:
		b.addItems(m, holdsMap, pointee(typ.Elem()), in.enter(field, t))
	case isSlice && (hasPrefix || isStruct(typ.Elem()) && (in.byFieldName || b.hasTags(typ))):
		b.addItems(m, holdsSlice, pointee(typ.Elem()), in.enter(field, t))
	}
	return nil
}

func (b *builder) addStruct(m *member, field *reflect.StructField, t tags, in *scope) error {
	typ, holds := pointee(field.Type), holdsOne
	if m.variable != nil {
		in.byFieldName = false // the fields of a URL or a time are no variables
	}
	if field.Type.Kind() == reflect.Pointer {
		asked, endless := m.init || t.get("envPrefix") != "", slices.Contains(in.structs, typ)
		switch {
		case m.variable != nil && m.init && b.hasTags(typ):
			return errors.New("is read from one variable, and also has variables inside: make it no pointer")
		case m.variable != nil:
			return nil
		case endless && asked:
			return errors.New("cannot be read, because its struct would hold itself without end")
		case endless, !asked && !b.hasTags(typ): // such as an *http.Client
			return nil
		case !m.init:
			holds, in.section = holdsSection, true
		}
	}
	g := b.group(typ, in.enter(field, t))
	if len(g.members) > 0 {
		m.group, m.holds = g, holds
	}
	return nil
}

// addItems declares the items of a slice or map. Their names start after the index or key.
func (b *builder) addItems(m *member, holds holding, typ reflect.Type, in scope) {
	prefix := in.prefix()
	if prefix != "" && !strings.HasSuffix(prefix, "_") {
		prefix += "_"
	}
	in.section = false
	key := itemKey{typ, in.inherited}
	g, holdsItself := b.items[key]
	if !holdsItself {
		g = new(group)
		b.items[key] = g
		*g = *b.group(typ, scope{goPath: in.goPath, inItem: true, inherited: in.inherited})
		delete(b.items, key)
		addFileNames(g.documented(nil, ""))
	}
	if holdsItself || len(g.members) > 0 {
		m.group, m.holds, m.itemPrefix = g, holds, prefix
	}
}

// hasTags reports whether any struct that typ leads to has a name or a default in a tag.
func (b *builder) hasTags(typ reflect.Type) bool {
	seen := map[reflect.Type]bool{}
	var search func(reflect.Type) bool
	search = func(typ reflect.Type) bool {
		if seen[typ] {
			return false
		}
		seen[typ] = true
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			return search(typ.Elem())
		case reflect.Struct:
			for f := range typ.Fields() {
				if f.IsExported() && (f.Tag.Get(b.tags.env)+f.Tag.Get(b.tags.defaultKey) != "" || search(f.Type)) {
					return true
				}
			}
		}
		return false
	}
	return search(typ)
}
