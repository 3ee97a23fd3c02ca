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
	vars     []Var
	owners   map[string]string // name to Go field
	errs     []*Error
}

// declare fills the struct that defaults points to, and returns its variables.
func declare(defaults reflect.Value, prefix string) ([]Var, []*Error) {
	typ := defaults.Type().Elem()
	params, err := env.GetFieldParamsWithOptions(defaults.Interface(), env.Options{
		Prefix:      prefix,
		Environment: map[string]string{},
	})
	if err != nil {
		return nil, []*Error{{Name: typ.String(), Err: because(ErrDeclaration, "%v", err)}}
	}
	b := builder{
		defaults: defaults.Elem(),
		params:   params,
		vars:     make([]Var, 0, len(params)),
		owners:   make(map[string]string, len(params)),
	}
	b.walk(typ, nil, "core", true)
	if len(b.errs) == 0 && len(b.params) > 0 {
		b.refuse(b.params[0].Key, "", "is declared inside another variable")
	}
	return b.vars, b.errs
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
		case key == "" && (sf.Tag.Get("envPrefix") != "" || sf.Tag.Get("envDefault") != ""):
			b.refuse(sf.Name, "", "needs an env tag, or a struct type that is not a pointer")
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

func (b *builder) add(sf reflect.StructField, p env.FieldParams, category string) {
	f := &field{names: append([]string{p.Key}, strings.Fields(sf.Tag.Get("also"))...), index: sf.Index, typ: sf.Type}
	for _, name := range f.names {
		if owner, taken := b.owners[name]; taken {
			b.refuse(name, "", "is declared by both %s and %s", owner, sf.Name)
		}
		if strings.ContainsAny(name, "=\x00 ") {
			b.refuse(name, "", "cannot be the name of a variable")
		}
		b.owners[name] = sf.Name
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
	allowed := b.bound(f, sf.Tag)
	value := b.defaults.FieldByIndex(f.index)
	b.setDefault(f, value, p.DefaultValue)

	v := Var{
		Name:        p.Key,
		Also:        f.names[1:],
		Category:    category,
		Type:        cmp.Or(sf.Tag.Get("type"), f.kind.name),
		Default:     f.kind.format(value),
		Description: sf.Tag.Get("desc"),
		Tag:         sf.Tag,
		field:       f,
	}
	if f.kind.name == "enum" {
		choices := choicesOf(value)
		v.Choices, allowed = spellings(choices), listChoices(choices)
	}
	v.Allowed = cmp.Or(sf.Tag.Get("allowed"), allowed)
	b.vars = append(b.vars, v)
}

func (b *builder) setDefault(f *field, value reflect.Value, text string) {
	var err error
	if text == "" {
		err = f.validate(value)
	} else {
		err = f.parse(value, text)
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

// bound sets the field's limits from its width and tags, and describes them.
func (b *builder) bound(f *field, tag reflect.StructTag) string {
	if f.kind.read == nil {
		if tag.Get("min")+tag.Get("max")+tag.Get("not") != "" {
			b.refuse(f.names[0], "", "min, max and not need a numeric type")
		}
		return ""
	}
	if f.limits = unsignedSpan(f.typ.Bits()); isSigned(f.typ) {
		f.limits = signedSpan(f.typ.Bits())
	}
	read := func(key string) *number {
		text := tag.Get(key)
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
	low := read("min")
	if low != nil {
		f.limits.min = *low
	}
	high := read("max")
	if high != nil {
		f.limits.max = *high
	}
	f.excluded = read("not")

	var words []string
	switch {
	case high != nil || f.typ.Bits() < 64:
		words = append(words, f.spell(f.limits.min)+" to "+f.spell(f.limits.max))
	case low != nil:
		words = append(words, "at least "+f.spell(*low))
	}
	if f.excluded != nil {
		words = append(words, "not "+f.spell(*f.excluded))
	}
	return strings.Join(words, ", ")
}
