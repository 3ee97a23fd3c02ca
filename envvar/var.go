package envvar

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Var describes one declared variable.
type Var struct {
	Name        string
	Also        []string // other names that work like Name
	Category    string
	Type        string   // "bool", "unsigned", "size", "enum" and so on
	Default     string   // in canonical spelling
	Allowed     string   // the range or the choices, in words; empty for any value
	Choices     []string // of an enum: every spelling that is not empty
	Description string
	Tag         reflect.StructTag // all of the field's tags, the program's own too

	field *field
}

// Canonical returns the one spelling of the value that raw stands for: decimal
// numbers in the variable's unit, 0 or 1, an enum's first spelling, a list
// without spaces. Its error is an [*Error].
func (v Var) Canonical(raw string) (string, error) {
	if v.field == nil {
		return "", joinAtCaller([]*Error{{Name: v.Name, Err: because(ErrDeclaration, "is in no registry")}}, 0)
	}
	value, err := v.field.parsed(raw)
	if err != nil {
		return "", joinAtCaller([]*Error{{Name: v.Name, Raw: raw, Err: err}}, 0)
	}
	return v.field.kind.format(value), nil
}

// clone copies the slices of v, so that a caller cannot change the registry.
func (v Var) clone() Var {
	v.Also, v.Choices = slices.Clone(v.Also), slices.Clone(v.Choices)
	return v
}

// describe puts the declaration of f into words.
func (f *field) describe(defaultValue reflect.Value) Var {
	v := Var{
		Name:        f.names[0],
		Also:        f.names[1:],
		Category:    f.category,
		Type:        cmp.Or(f.tag.Get("type"), f.kind.name),
		Default:     f.kind.format(defaultValue),
		Description: f.tag.Get("desc"),
		Tag:         f.tag,
		field:       f,
	}
	var words []string
	switch {
	case f.kind.name == "enum":
		choices := choicesOf(defaultValue)
		v.Choices, words = spellings(choices), []string{listChoices(choices)}
	case f.kind.read == nil:
	case f.tag.Get("max") != "" || f.typ.Bits() < 64:
		words = []string{f.spell(f.limits.min) + " to " + f.spell(f.limits.max)}
	case f.tag.Get("min") != "":
		words = []string{"at least " + f.spell(f.limits.min)}
	}
	if f.excluded != nil {
		words = append(words, "not "+f.spell(*f.excluded))
	}
	v.Allowed = cmp.Or(f.tag.Get("allowed"), strings.Join(words, ", "))
	return v
}
