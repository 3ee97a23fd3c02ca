package envvar

import (
	"cmp"
	"reflect"
	"slices"
)

// Var describes one declared variable. In a slice of structs, the Name that a
// registry lists has "<n>" for the index, and that of a [Setting] has the index.
type Var struct {
	Name        string
	Also        []string // other names that work like Name
	Category    string
	Type        string   // "bool", "unsigned", "size", "enum", "list" and so on
	Default     string   // in canonical spelling; as written, with expand or file
	Allowed     string   // the range or the choices, in words; empty for any value
	Choices     []string // of an enum or a oneOf tag: every spelling that is not empty
	Description string
	Tag         reflect.StructTag // all of the field's tags, but for the default of a secret
	Required    bool              // a load fails if no source has the variable
	Secret      bool              // "[secret]" stands for its text, here and in errors

	field *field
}

// Canonical returns the one spelling of the value that raw stands for: decimal
// numbers in the variable's unit, 0 or 1, an enum's first spelling, a list
// without spaces. It expands nothing and reads no file. Its error is an [*Error].
func (v Var) Canonical(raw string) (string, error) {
	if v.field == nil {
		return "", joinAtCaller([]*Error{{Name: v.Name, Err: because(ErrDeclaration, "is in no registry")}}, 0)
	}
	value, err := v.field.parsed(raw)
	if err != nil {
		return "", joinAtCaller([]*Error{v.field.refusal(Entry{Name: v.Name, Raw: raw}, err, v.Secret || v.field.secret)}, 0)
	}
	return v.field.codec.format(value), nil
}

// describe puts the declaration of f into words. The result shares no slice with
// the registry.
func (f *field) describe() Var {
	f.described.Do(func() {
		f.about = &Var{
			Category:    cmp.Or(f.tag.Get("category"), f.category),
			Type:        cmp.Or(f.tag.Get("type"), f.codec.typeName()),
			Default:     f.defaultText(),
			Allowed:     f.allowed(true),
			Description: f.tag.Get("desc"),
			Tag:         f.tag,
			Required:    f.required(),
			Secret:      f.secret,
		}
		if f.secret {
			f.about.Default = hideIf(true, f.DefaultValue)
		}
		if choices := f.scalar.choices(); len(choices) > 0 {
			f.about.Choices = spellings(choices)
		}
	})
	v := *f.about
	v.Name, v.Also, v.Choices, v.field = f.names[0], slices.Clone(f.names[1:]), slices.Clone(v.Choices), f
	return v
}

// allowed returns the tag of that name, or else the limits in words.
func (f *field) allowed(wholeRange bool) string {
	return cmp.Or(f.tag.Get("allowed"), f.scalar.allowed(wholeRange))
}

// defaultText is the default, even that of a secret.
func (f *field) defaultText() string {
	switch {
	case f.DefaultValue == "":
		return f.codec.format(reflect.New(f.typ).Elem())
	case f.indirect():
		return f.DefaultValue
	}
	value, _ := f.parsed(f.DefaultValue) // NewRegistry has checked it
	return f.codec.format(value)
}
