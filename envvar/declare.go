package envvar

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// builder turns the tags of a struct into variables.
type builder struct {
	defaults reflect.Value
	params   []env.FieldParams // those not yet paired with a field
	fields   []field
	errs     []*Error
}

// declare fills the struct that defaults points to, and returns its variables.
func declare(defaults reflect.Value, prefix string) ([]field, []*Error) {
	typ := defaults.Type().Elem()
	params, err := env.GetFieldParamsWithOptions(defaults.Interface(), env.Options{
		Prefix:      prefix,
		Environment: map[string]string{},
	})
	if err != nil {
		return nil, []*Error{{Name: typ.String(), Err: because(ErrDeclaration, "%v", err)}}
	}
	b := builder{defaults: defaults.Elem(), params: params, fields: make([]field, 0, len(params))}
	b.walk(typ, nil, "core", true)
	if len(b.errs) == 0 && len(b.params) > 0 {
		b.refuse(b.params[0].Key, "", "is declared inside another variable")
	}
	return b.fields, b.errs
}

func (b *builder) refuse(name, raw, format string, args ...any) {
	b.errs = append(b.errs, &Error{Name: name, Raw: raw, Err: because(ErrDeclaration, format, args...)})
}

// walk visits fields in the order of caarlos0/env, which resolved their names.
func (b *builder) walk(typ reflect.Type, index []int, category string, exported bool) {
	for i := range typ.NumField() {
		sf := typ.Field(i)
		sf.Index = append(slices.Clip(index), i)
		key, _, _ := strings.Cut(sf.Tag.Get("env"), ",")
		switch {
		case key == "-":
		case key == "" && sf.Type.Kind() == reflect.Struct:
			inner := category
			if !sf.Anonymous {
				inner = strings.ToLower(sf.Name)
			}
			b.walk(sf.Type, sf.Index, cmp.Or(sf.Tag.Get("category"), inner), exported && sf.IsExported())
		case key == "" && (strings.Contains(string(sf.Tag), `env:"`) || sf.Tag.Get("envDefault") != "" || holdsVariables(sf.Type)):
			b.refuse(sf.Name, "", "needs a name in its env tag, or a struct type that is not a pointer or slice")
		case key == "":
		case !exported || !sf.IsExported():
			b.refuse(key, "", "field %s is not exported", sf.Name)
		case len(b.params) == 0 || b.params[0].OwnKey != key:
			b.refuse(key, "", "field %s has the unsupported type %v, or follows a variable that holds others", sf.Name, sf.Type)
		default:
			b.add(sf, b.params[0], cmp.Or(sf.Tag.Get("category"), category))
			b.params = b.params[1:]
		}
	}
}

// holdsVariables reports whether t points to, or lists, structs with env tags.
func holdsVariables(t reflect.Type) bool {
	if kind := t.Kind(); kind != reflect.Pointer && kind != reflect.Slice || t.Elem().Kind() != reflect.Struct {
		return false
	}
	for sf := range t.Elem().Fields() {
		if sf.Tag.Get("env")+sf.Tag.Get("envPrefix") != "" {
			return true
		}
	}
	return false
}

func (b *builder) add(sf reflect.StructField, p env.FieldParams, category string) {
	b.fields = append(b.fields, field{names: []string{p.Key}, index: sf.Index, typ: sf.Type, tag: sf.Tag, category: category})
	f := &b.fields[len(b.fields)-1]
	f.names = append(f.names, strings.Fields(sf.Tag.Get("also"))...)
	for _, name := range f.names {
		for i := range len(b.fields) - 1 {
			if other := &b.fields[i]; slices.Contains(other.names, name) {
				b.refuse(name, "", "is declared by both %s and %s", b.defaults.Type().FieldByIndex(other.index).Name, sf.Name)
			}
		}
		if strings.ContainsAny(name, "=\x00 ") {
			b.refuse(name, "", "cannot be the name of a variable")
		}
	}
	if p.Required || p.NotEmpty || p.LoadFile || p.Unset || p.Expand || p.Init || sf.Tag.Get("envSeparator") != "" {
		b.refuse(p.Key, "", "options of the env tag, and envSeparator, are not supported")
	}
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.matches(sf.Type) })
	if i < 0 {
		b.refuse(p.Key, "", "field %s has the unsupported type %v", sf.Name, sf.Type)
		return
	}
	f.kind = &kinds[i]
	b.bound(f)
	b.setDefault(f, b.defaults.FieldByIndex(f.index), p.DefaultValue)
}

func (b *builder) setDefault(f *field, value reflect.Value, text string) {
	var err error
	if text != "" {
		err = f.parse(value, text)
	} else if f.kind.name != "bool" && f.kind.name != "string" {
		err = f.validate(value)
	}
	if err != nil {
		why := errors.Join(ErrDeclaration, err)
		b.errs = append(b.errs, &Error{Name: f.names[0], Raw: text, Err: because(why, "bad default: %v", err)})
		return
	}
	if f.kind.read == nil && !isString(f.typ) && !isBool(f.typ) {
		f.ownDefault = text
	}
}

// bound sets the field's limits from its width and tags.
func (b *builder) bound(f *field) {
	if f.kind.read == nil {
		if f.tag.Get("min")+f.tag.Get("max")+f.tag.Get("not") != "" {
			b.refuse(f.names[0], "", "min, max and not need a numeric type")
		}
		return
	}
	f.limits = unsignedSpan(f.typ.Bits())
	if isSigned(f.typ) {
		f.limits = signedSpan(f.typ.Bits())
	}
	read := func(key string) *number {
		text := f.tag.Get(key)
		if text == "" {
			return nil
		}
		n, err := f.number(text)
		if err != nil {
			b.refuse(f.names[0], text, "bad %s: %v", key, err)
			return nil
		}
		return &n
	}
	if low := read("min"); low != nil {
		f.limits.min = *low
	}
	if high := read("max"); high != nil {
		f.limits.max = *high
	}
	f.excluded = read("not")
}
