package envvar

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// Var describes one declared variable. In a slice or map of structs, the Name that a
// registry lists has "<n>" for the index or "<key>" for the key, and that of a
// [Setting] has the real one.
type Var struct {
	Name        string
	Also        []string // other names that work like Name
	Deprecated  []string // those of Name and Also that should no longer be set
	Category    string
	Type        string   // "bool", "unsigned", "size", "enum", "list" and so on
	Default     string   // in canonical spelling; as written, with expand or file
	Allowed     string   // the range or the choices, in words; empty for any value
	Choices     []string // of an enum or a oneOf tag: every spelling that is not empty
	Description string
	Tag         reflect.StructTag // all of the field's tags, but for a default that must not be shown
	Required    bool              // a load fails if no source has the variable; false in an optional section
	Secret      bool              // "[secret]" stands for its text, here and in errors

	variable *variable
}

// Canonical returns the one spelling of the value that raw stands for: decimal
// numbers in the variable's unit, 0 or 1, an enum's first spelling, a list
// without spaces. It expands nothing and reads no file. Its error is an [*Error].
func (v Var) Canonical(raw string) (string, error) {
	if v.variable == nil {
		return "", joinAtCaller([]*Error{{Name: v.Name, Err: because(ErrDeclaration, "is in no registry")}}, 0)
	}
	switch {
	case v.variable.refers(raw):
		return raw, nil
	case v.variable.emptyIsUnset && v.variable.scalar.trim(raw) == "":
		return "", nil
	}
	r := v.variable.parsed(v.Name, raw)
	if r.err != nil {
		r.quotesSecret, r.isContent = v.Secret, v.variable.file
		return "", joinAtCaller([]*Error{v.variable.refusal(&r)}, 0)
	}
	return v.variable.format(r.value), nil
}

// describe puts the declaration of s into words. The result shares no slice with
// the registry.
func (s *slot) describe() Var {
	s.described.Do(s.describeOnce)
	v := *s.about
	v.Name = s.fullName()
	v.Also, v.Deprecated = withPrefix(s.prefix, s.names[1:]), withPrefix(s.prefix, s.deprecated)
	v.Choices = slices.Clone(v.Choices)
	return v
}

func withPrefix(prefix string, names []string) (all []string) {
	for _, name := range names {
		all = append(all, prefix+name)
	}
	return all
}

func (v *variable) describeOnce() {
	shownDefault, isWhole := v.shownDefault()
	v.about = &Var{
		Category:    v.category,
		Type:        cmp.Or(v.typeWord, v.codec.typeName()),
		Default:     shownDefault,
		Allowed:     v.allowed(true),
		Description: v.description,
		Tag:         v.tag,
		Required:    v.mustBeSet() && !v.inSection,
		Secret:      v.secret,
		variable:    v,
	}
	if !isWhole {
		v.about.Tag = withoutKey(v.tag, v.defaultKey)
	}
	if choices := v.scalar.choices(); len(choices) > 0 {
		v.about.Choices = spellings(choices)
	}
}

// shownDefault returns the default for people, and whether that hides nothing of it.
func (v *variable) shownDefault() (text string, isWhole bool) {
	redacted := v.scalar.withoutPasswords(v.defaultText)
	switch {
	case v.defaultShown != "" && !v.secret:
		return secret.Redact(v.defaultShown), true
	case v.defaultShown != "":
		return secretText, true
	case v.mayLackDefault && v.defaultText == "":
		return "", true
	case v.secret, v.expand && !v.file && v.mayMask(v.defaultText):
		return replace(v.defaultText, secretText), false
	case v.isIndirect() && v.defaultText != "":
		return redacted, redacted == v.defaultText
	}
	value := v.defaultValue()
	return v.shown(value), redacted == v.defaultText && (v.defaultText == "" || !v.isMasked(value))
}

// allowed returns the tag of that name, or else the limits in words.
func (v *variable) allowed(wholeRange bool) string {
	if v.allowedText != "" {
		return v.allowedText
	}
	return v.scalar.allowed(wholeRange)
}
