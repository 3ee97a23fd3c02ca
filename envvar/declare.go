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
	tags    tagReader
	items   map[itemKey]*group // those that are being declared, for a type that holds itself
	made    []*variable
	errs    []*Error
}

type itemKey struct {
	typ reflect.Type
	inherited
}

// declare reads the tags of the struct type typ.
func declare(typ reflect.Type, options Options) (*declarations, []*Error) {
	b := &builder{options: &options, tags: newTagReader(&options), items: map[itemKey]*group{}}
	if typ.Kind() != reflect.Struct {
		b.refuse(typeName(typ), errors.New("must be a struct type"))
		return nil, b.errs
	}
	in := scope{inherited: inherited{category: "core", byFieldName: options.UseFieldNameByDefault}}
	if options.Prefix != "" {
		in.prefixes = []string{options.Prefix}
	}
	d := &declarations{options: options, root: b.group(typ, in)}
	for _, v := range b.made { // not within the recursion, where parsing would make the stack grow
		if err := v.checkSpec(); err != nil {
			b.errs = append(b.errs, err)
		}
	}
	d.variables = d.root.documented(make([]slot, 0, len(b.made)), "")
	if len(d.variables) == 0 && len(b.errs) == 0 {
		b.refuse(typeName(typ), fmt.Errorf(
			`has no variable: a variable is an exported field with a tag such as %s:"NAME"`, b.tags.env))
	}
	d.byName = b.index(d.variables)
	addFileNames(d.variables)
	return d, b.errs
}

func (b *builder) refuse(name string, why error) {
	b.errs = append(b.errs, &Error{Name: name, Err: because(ErrDeclaration, "%v", why)})
}

func (b *builder) group(typ reflect.Type, in scope) *group {
	g := &group{
		typ:       typ,
		goName:    cmp.Or(strings.TrimSuffix(in.goPath, "."), typeName(typ)),
		members:   make([]member, 0, typ.NumField()),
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
		if field.Tag.Get(b.tags.prefix) != "" {
			return m, fmt.Errorf("has the tag %s, but is not exported, so nothing in it is read", b.tags.prefix)
		}
		return m, nil
	}
	t, err := b.tags.appendTags(make(tags, 0, 12), field.Tag)
	if err != nil || t.isSkipped() {
		return m, err
	}
	if in, err = in.inherit(t); err != nil {
		return m, err
	}
	m.init = t.hasOption("init") && field.Type.Kind() == reflect.Pointer
	if err := checkOptions(t.options()); err != nil {
		return m, err
	}
	wanted := t.name() != "" || t.get("envDefault") != "" || t.hasOption("notEmpty")
	if wanted || fieldName != "" {
		if m.variable, err = b.variable(field, cmp.Or(t.name(), fieldName), t, &in); err != nil {
			return m, err
		}
	}
	refusals := len(b.errs)
	if err := b.addStructs(&m, field, t, &in); err != nil {
		return m, err
	}
	switch {
	case len(b.errs) > refusals:
	case t.get("envPrefix") != "" && !m.holdsNames():
		return m, fmt.Errorf("has the tag %s, but holds no variable that it could go before", b.tags.prefix)
	case wanted && m.variable == nil && m.group == nil:
		return m, fmt.Errorf(`has the unsupported type %s: give it a parser in Options.FuncMap, or the tag %s:"-"`,
			typeName(field.Type), b.tags.env)
	}
	return m, nil
}

// variable returns nil if the type of field cannot be read from text.
func (b *builder) variable(field *reflect.StructField, name string, t tags, in *scope) (*variable, error) {
	v := &variable{typ: field.Type, goName: in.goPath + field.Name, tag: field.Tag, defaultKey: b.tags.defaultKey}
	if err := v.readTags(name, t, in); err != nil {
		return nil, err
	}
	v.required = v.required || b.options.RequiredIfNoDef
	if name == "" && v.notEmpty && v.defaultText == "" {
		return nil, fmt.Errorf("needs a name in its %s tag", b.tags.env)
	}
	if v.codec, v.scalar = newCodec(v.typ, &v.spec, b.options.FuncMap); v.codec == nil {
		return nil, nil
	}
	b.made = append(b.made, v)
	if !in.hasSecretTag && v.looksSecret() {
		v.secret, v.onlyHidden = true, true
	}
	return v, nil
}

// index refuses a name that no environment can hold, or that two fields have.
func (b *builder) index(variables []slot) map[string]int {
	byName := make(map[string]int, len(variables))
	for i, s := range variables {
		for _, name := range s.names {
			name = s.prefix + name
			if other, taken := byName[name]; taken {
				b.refuse(name, fmt.Errorf(`is declared by both %s and %s: give one another name or prefix, or skip it with %s:"-"`,
					variables[other].goName, s.goName, b.tags.env))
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
