package envvar

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// readType gives a schema's variable its Go type and its limits.
func (v *variable) readType(k *keywords) {
	switch jsonType(k) {
	case "array":
		v.separator = k.word("x-separator")
		v.typ = reflect.SliceOf(v.readInner(k.object("items")))
	case "object":
		v.separator, v.pairSeparator = k.word("x-separator"), k.word("x-pair-separator")
		var key variable
		keyType := key.readInner(k.object("x-keys"))
		if key.min+key.max+key.not != "" || key.oneOf != nil || key.among != nil {
			k.refuse("x-keys", "takes no bounds, and an enum only with x-any-case")
		}
		if !keyType.Comparable() { // such a key can only have been behind a pointer
			keyType = reflect.TypeFor[unchecked]()
		}
		v.keyChoices = key.choices
		if values := k.object("additionalProperties"); jsonType(values) == "array" {
			v.typ = reflect.MapOf(keyType, reflect.SliceOf(v.readInner(values.object("items"))))
			values.done()
		} else {
			v.typ = reflect.MapOf(keyType, v.readInner(values))
		}
	default:
		t := v.readScalar(k)
		v.typ, v.typeWord = t.typ, t.word
		if isString(v.typ) && textOf(k.get("minLength")) == "1" { // no other length is supported
			v.notEmpty = k.take("minLength", jsonNumber) != nil
		}
	}
}

// jsonType passes over "null", since any variable that is not required may be absent.
func jsonType(k *keywords) string {
	types := slices.DeleteFunc(k.words("type"), func(t string) bool { return t == "null" })
	if len(types) > 1 {
		k.refuse("type", "must be one type")
	}
	return strings.Join(types, "")
}

// readInner reads the type of the items, keys or values of v.
func (v *variable) readInner(k *keywords) reflect.Type {
	defer k.done()
	return v.readScalar(k).typ
}

func (v *variable) readScalar(k *keywords) schemaType {
	enum := k.take("enum", jsonArray)
	name, format := cmp.Or(jsonType(k), typeOfEnum(enum)), k.word("format")
	t, found := findType(name, format)
	switch _, isType := findType(name, ""); {
	case !isType:
		k.refuse("type", "must be string, integer, number or boolean; or, for a whole variable, array or object")
	case !found:
		k.refuse("format", "is not supported; the formats of this type are: %s", formatsOf(name))
	case k.get("x-unchecked") != nil && t.typ == reflect.TypeFor[string]():
		t.typ = reflect.TypeFor[unchecked]()
	}
	if isNumber(t.typ) {
		v.min, v.max, v.not = k.value("minimum"), k.value("maximum"), k.word("x-not")
		if not := k.object("not"); k.get("not") != nil {
			if v.not = not.value("const"); v.not == "" {
				k.refuse("not", "is supported only with const")
			}
			not.done()
		}
	}
	if enum != nil {
		t.typ = v.readEnum(k, k.texts("enum", enum), t.typ)
	}
	return t
}

// findType returns the row of a plain string if there is no such pair.
func findType(name, format string) (schemaType, bool) {
	i := slices.IndexFunc(schemaTypes, func(t schemaType) bool { return t.jsonType == name && t.format == format })
	return schemaTypes[max(i, 0)], i >= 0
}

func formatsOf(name string) string {
	var formats []string
	for _, t := range schemaTypes {
		if t.jsonType == name && t.format != "" {
			formats = append(formats, t.format)
		}
	}
	return cmp.Or(strings.Join(formats, ", "), "none")
}

// typeOfEnum is the type of a variable that states none.
func typeOfEnum(enum *node) string {
	if enum == nil || slices.ContainsFunc(enum.items, func(n *node) bool { return !n.is(jsonNumber) }) {
		return "string"
	}
	if slices.ContainsFunc(enum.items, func(n *node) bool { return strings.ContainsAny(n.text, ".eE") }) {
		return "number"
	}
	return "integer"
}

func (v *variable) readEnum(k *keywords, words []string, typ reflect.Type) reflect.Type {
	switch {
	case len(words) == 0:
		k.refuse("enum", "must list a value")
	case isNumber(typ):
		v.among = words
	case !is[string](typ):
		k.refuse("enum", "is supported only for a number or a plain string")
	case !k.flag("x-any-case"):
		v.oneOf = words
	default:
		spellings := k.object("x-spellings")
		for _, word := range words {
			if strings.Contains(word, "|") {
				k.refuse("enum", "cannot hold a | with x-any-case")
			}
			v.choices = append(v.choices, strings.Join(append([]string{word}, spellings.words(word)...), "|"))
		}
		spellings.done()
		return reflect.TypeFor[listedEnum]()
	}
	if k.get("x-spellings") != nil {
		k.refuse("x-spellings", "needs x-any-case")
	}
	return typ
}
