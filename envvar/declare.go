package envvar

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// declarations is what a struct type declares.
type declarations struct {
	options   Options
	root      *group
	variables []slot         // as help lists them
	byName    map[string]int // indexes in variables
}

// A builder turns the tags of a struct type into groups and variables.
type builder struct {
	options *Options
	keys    []string           // as keysOf returns them
	items   map[itemKey]*group // those that are being declared, for a type that holds itself
	errs    []*Error
}

type itemKey struct {
	typ reflect.Type
	inherited
}

// declare reads the tags of the struct type typ.
func declare(typ reflect.Type, options Options) (*declarations, []*Error) {
	b := &builder{options: &options, keys: keysOf(&options), items: map[itemKey]*group{}}
	if typ.Kind() != reflect.Struct {
		b.refuse(typeName(typ), errors.New("must be a struct type"))
		return nil, b.errs
	}
	in := scope{inherited: inherited{category: "core", byFieldName: options.UseFieldNameByDefault}}
	if options.Prefix != "" {
		in.prefixes = []string{options.Prefix}
	}
	d := &declarations{options: options, root: b.group(typ, in)}
	d.variables = d.root.documented(nil, "")
	if len(d.variables) == 0 && len(b.errs) == 0 {
		b.refuse(typeName(typ), fmt.Errorf(
			`has no variable: a variable is an exported field with a tag such as %s:"NAME"`, b.keys[0]))
	}
	d.byName = b.index(d.variables)
	d.root.addFileNames(d.variables)
	return d, b.errs
}

func (b *builder) refuse(name string, why error) {
	b.errs = append(b.errs, &Error{Name: name, Err: because(ErrDeclaration, "%v", why)})
}

func (b *builder) group(typ reflect.Type, in scope) *group {
	g := &group{
		typ:       typ,
		goName:    cmp.Or(strings.TrimSuffix(in.goPath, "."), typeName(typ)),
		validates: !b.options.SkipValidate && has[validator](typ),
	}
	in.structs = append(slices.Clip(in.structs), typ)
	var fieldNames map[string]string
	if in.byFieldName {
		fieldNames = namesOfFields(typ)
	}
	for i := range typ.NumField() {
		field := typ.Field(i)
		m, err := b.member(&field, fieldNames[field.Name], in)
		if err != nil {
			b.refuse(in.goPath+field.Name, err)
		}
		if m.group != nil && field.Anonymous && g.validates && !m.hasItems() {
			m.group.validates = false // the method of g is that one, or replaces it
		}
		if m.variable != nil || m.group != nil || m.init {
			m.index = i
			g.members = append(g.members, m)
		}
	}
	return g
}

// member declares one field. It goes by fieldName if its tag has no name.
func (b *builder) member(field *reflect.StructField, fieldName string, in scope) (m member, err error) {
	if !field.IsExported() {
		if field.Tag.Get(b.keys[1]) != "" {
			return m, fmt.Errorf("has the tag %s, but is not exported, so nothing in it is read", b.keys[1])
		}
		return m, nil
	}
	t, err := readTags(field.Tag, b.keys)
	if err != nil || t.isSkipped() {
		return m, err
	}
	if in, err = in.inherit(t); err != nil {
		return m, err
	}
	sp, err := newSpec(cmp.Or(t.name(), fieldName), t, &in)
	if err != nil {
		return m, err
	}
	sp.required = sp.required || b.options.RequiredIfNoDef
	m.init = t.hasOption("init") && field.Type.Kind() == reflect.Pointer

	wanted := t.name() != "" || sp.defaultText != "" || sp.notEmpty
	if wanted || fieldName != "" {
		m.variable = b.variable(sp, field, in.goPath+field.Name)
	}
	refusals := len(b.errs)
	if err := b.addStructs(&m, field, t, in); err != nil {
		return m, err
	}
	switch {
	case len(b.errs) > refusals:
	case t["envPrefix"] != "" && !m.holdsNames():
		return m, fmt.Errorf("has the tag %s, but holds no variable that it could go before", b.keys[1])
	case wanted && m.variable == nil && m.group == nil:
		return m, fmt.Errorf(`has the unsupported type %s: give it a parser in Options.FuncMap, or the tag %s:"-"`,
			typeName(field.Type), b.keys[0])
	}
	return m, nil
}

// variable returns nil if the type of field cannot be read from text.
func (b *builder) variable(sp spec, field *reflect.StructField, goName string) *variable {
	v := newVariable(sp, field.Type, b.options.FuncMap)
	if v == nil {
		return nil
	}
	v.goName, v.tag, v.defaultKey = goName, field.Tag, b.keys[2]
	if len(v.names) == 0 && v.notEmpty && v.defaultText == "" {
		b.refuse(goName, fmt.Errorf("needs a name in its %s tag", b.keys[0]))
	}
	if err := v.checkSpec(); err != nil {
		b.errs = append(b.errs, err)
	}
	return v
}

// addStructs declares the structs that field holds, if they have variables.
func (b *builder) addStructs(m *member, field *reflect.StructField, t tags, in scope) error {
	typ, hasPrefix := pointee(field.Type), t["envPrefix"] != ""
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

func (b *builder) addStruct(m *member, field *reflect.StructField, t tags, in scope) error {
	typ, holds := pointee(field.Type), holdsOne
	if m.variable != nil {
		in.byFieldName = false // the fields of a URL or a time are no variables
	}
	if field.Type.Kind() == reflect.Pointer {
		asked, endless := m.init || t["envPrefix"] != "", slices.Contains(in.structs, typ)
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
		g.addFileNames(g.documented(nil, ""))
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
				if f.IsExported() && (f.Tag.Get(b.keys[0])+f.Tag.Get(b.keys[2]) != "" || search(f.Type)) {
					return true
				}
			}
		}
		return false
	}
	return search(typ)
}

// index refuses a name that no environment can hold, or that two fields have.
func (b *builder) index(variables []slot) map[string]int {
	byName := make(map[string]int, len(variables))
	for i, s := range variables {
		for _, name := range s.names {
			name = s.prefix + name
			if other, taken := byName[name]; taken {
				b.refuse(name, fmt.Errorf(`is declared by both %s and %s: give one another name or prefix, or skip it with %s:"-"`,
					variables[other].goName, s.goName, b.keys[0]))
			}
			if name == "" || strings.ContainsAny(name, "=\x00 ") {
				b.refuse(name, errors.New("cannot be the name of a variable"))
			}
			byName[name] = i
		}
	}
	return byName
}

// namesOfFields asks caarlos0/env what it calls each exported field of typ that has no tag.
func namesOfFields(typ reflect.Type) map[string]string {
	var bare []reflect.StructField
	for f := range typ.Fields() {
		if f.IsExported() {
			bare = append(bare, reflect.StructField{Name: f.Name, Type: reflect.TypeFor[bool]()})
		}
	}
	holder := reflect.New(reflect.StructOf(bare)).Interface()
	params, _ := env.GetFieldParamsWithOptions(holder, env.Options{UseFieldNameByDefault: true}) // only a tag can fail
	names := make(map[string]string, len(params))
	for i, p := range params {
		names[bare[i].Name] = p.Key
	}
	return names
}

// typeName leaves out the fields of an unnamed struct, whose tags may hold the
// default of a secret.
func typeName(t reflect.Type) string {
	if before, _, found := strings.Cut(t.String(), "struct { "); found {
		return before + "struct{...}"
	}
	return t.String()
}
