package envvar

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Schema returns the variables as a JSON Schema, by which "rocshmem-env check --variables" checks the files
// that set them. It holds no default that must not be shown. The key x-unchecked marks what only the
// program can judge: a type with its own parser, and a struct's Validate.
func (r *Registry[T]) Schema() []byte {
	d, _ := r.declared()
	return d.schema()
}

func (d *declarations) schema() []byte {
	root := newObject()
	root.setText("$schema", "https://json-schema.org/draft/2020-12/schema")
	root.set("x-version", &node{shape: jsonNumber, text: schemaVersion})
	root.setText("type", "object")
	root.setText("x-prefix", d.options.Prefix)
	if d.options.Prefix != "" {
		root.set("additionalProperties", boolNode(false))
	}
	root.setFlag("x-empty-is-unset", d.options.EmptyIsUnset)
	writeObject(root, d.root, nil)
	var b bytes.Buffer
	root.write(&b, "")
	return append(b.Bytes(), '\n')
}

// These end the key of patternProperties for the items of a slice, and of a map.
const (
	indexPattern = "[0-9]+_"
	keyPattern   = ".+_"
)

// An objectWriter gathers the variables of the root, or of an item.
type objectWriter struct {
	properties, patterns *node
	required, validated  []string
	outer                []reflect.Type // the items around it
}

func writeObject(object *node, g *group, outer []reflect.Type) {
	w := objectWriter{properties: newObject(), patterns: newObject(), outer: outer}
	w.group(g, nil, "")
	if len(w.validated) > 0 {
		object.setText("x-unchecked", "the method Validate of "+strings.Join(w.validated, ", "))
	}
	object.setTexts("required", w.required)
	object.set("properties", w.properties)
	if len(w.patterns.keys) > 0 {
		object.set("patternProperties", w.patterns)
	}
}

// group adds the members of g. sections are the optional ones around it, and goPath leads to it from the last.
func (w *objectWriter) group(g *group, sections []string, goPath string) {
	if g.validates {
		w.validated = append(w.validated, g.goName)
	}
	for i := range g.members {
		m := &g.members[i]
		if m.variable != nil && len(m.variable.names) > 0 {
			w.variable(m.variable, strings.Join(sections, "/"))
		}
		switch field := goPath + g.typ.Field(m.index).Name; {
		case m.group == nil:
		case m.hasItems():
			w.items(m, strings.Join(sections, "/"))
		case m.holds == holdsSection:
			w.group(m.group, append(slices.Clip(sections), field), "")
		default:
			w.group(m.group, sections, field+".")
		}
	}
}

func (w *objectWriter) items(m *member, section string) {
	pattern := "^" + regexp.QuoteMeta(m.itemPrefix)
	for w.patterns.get(pattern+indexPattern) != nil || w.patterns.get(pattern+keyPattern) != nil {
		pattern = "^" + pattern // two fields may share a prefix, but not a key
	}
	if m.holds == holdsSlice {
		pattern += indexPattern
	} else {
		pattern += keyPattern
	}
	about := newObject()
	w.patterns.set(pattern, about)
	if slices.Contains(w.outer, m.group.typ) {
		about.setText("x-unchecked", "items that hold themselves")
		return
	}
	item := newObject()
	writeObject(item, m.group, append(slices.Clip(w.outer), m.group.typ))
	about.setText("x-section", section)
	about.set("x-item", item)
}

func (w *objectWriter) variable(v *variable, section string) {
	p := newObject()
	w.properties.set(v.name(), p)
	p.setText("description", v.description)
	writeCodec(p, v.codec)
	v.writeDefault(p)
	if v.secret || v.mayMask("any text") {
		p.setFlag("writeOnly", true)
		p.set("x-file-names", stringsNode(v.fileNames))
	} else if v.looksSecret() {
		p.set("writeOnly", boolNode(false))
	}
	p.setTexts("x-also", v.names[1:])
	if slices.Contains(v.deprecated, v.name()) {
		p.setFlag("deprecated", true)
	} else {
		p.setTexts("x-deprecated", v.deprecated)
	}
	p.setFlag("x-not-empty", v.notEmpty)
	p.setFlag("x-trim", v.trim)
	p.setFlag("x-file", v.file)
	p.setFlag("x-expand", v.expand)
	p.setFlag("x-unset", v.unset)
	p.setText("x-section", section)
	p.setFlag("x-required", v.mustBeSet() && section != "")
	if v.mustBeSet() && section == "" {
		w.required = append(w.required, v.name())
	}
	if v.category != "core" {
		p.setText("x-category", v.category)
	}
	p.setText("x-type", v.typeWord)
	p.setText("x-allowed", v.allowedText)
	if v.tag.Get("pes") == "any" {
		p.setText("x-mismatch", "note")
	}
}

// writeDefault gives "default" only a value of the variable's JSON type. A number or a boolean with no default has zero.
func (v *variable) writeDefault(p *node) {
	zero := newValue(v.typ)
	takesZero := isPlain(v.typ) && !isString(v.typ) && !v.scalar.isCustom() && v.parsed("", v.format(zero)).err == nil
	if v.defaultText == "" && (!takesZero || v.mustBeSet() || v.secret || v.isIndirect()) {
		return
	}
	shown, isWhole := v.shownDefault()
	_, isSingle := withoutPointer(v.codec).(*scalar)
	switch t, known := v.scalar.schemaType(); {
	case !isWhole || v.isIndirect():
		p.setText("x-default-shown", shown)
	case !known:
		p.setText("x-default", v.defaultText)
	case !isSingle:
		p.setText("x-default", v.format(v.defaultValue()))
	default:
		setValue(p, "default", t, v.format(v.defaultValue()))
	}
}

// setValue writes a canonical text as a value of type t, or under x-KEY if JSON has no such value.
func setValue(p *node, key string, t schemaType, text string) {
	switch {
	case t.jsonType == "boolean":
		p.set(key, boolNode(text == "1"))
	case t.jsonType == "string" && key == "default":
		p.set(key, stringNode(text))
	case t.jsonType == "string" || !json.Valid([]byte(text)):
		p.setText("x-"+key, text)
	case key == "not":
		not := newObject()
		not.set("const", &node{shape: jsonNumber, text: text})
		p.set(key, not)
	default:
		p.set(key, &node{shape: jsonNumber, text: text})
	}
}

func writeCodec(p *node, c codec) {
	inner := func(key string, in *node) *node {
		n := newObject()
		in.set(key, n)
		return n
	}
	switch c := withoutPointer(c).(type) {
	case *scalar:
		c.writeSchema(p)
	case list:
		p.setText("type", "array")
		c.scalar.writeSchema(inner("items", p))
		p.setText("x-separator", c.separator)
	case mapping:
		p.setText("type", "object")
		c.key.writeSchema(inner("x-keys", p))
		values := inner("additionalProperties", p)
		if c.ofLists {
			values.setText("type", "array")
			values = inner("items", values)
		}
		c.scalar.writeSchema(values)
		p.setText("x-separator", c.separator)
		p.setText("x-pair-separator", c.pairSeparator)
	}
}

func (s *scalar) writeSchema(p *node) {
	t, known := s.schemaType()
	if !known {
		p.setText("type", "string")
		p.setText("x-unchecked", "the type "+strconv.Quote(typeName(s.typ)))
		return
	}
	p.setText("type", t.jsonType)
	p.setText("format", t.format)
	for i, bound := range []reflect.Value{s.min, s.max, s.not} {
		if bound.IsValid() {
			setValue(p, []string{"minimum", "maximum", "not"}[i], t, s.canonical(bound))
		}
	}
	if s.name != "enum" {
		p.setTexts("enum", s.oneOf)
		return
	}
	var words []string
	others := newObject()
	for _, choice := range s.enumChoices() {
		word := strings.Split(choice, "|")
		if !slices.Contains(words, word[0]) && (len(s.oneOf) == 0 || slices.Contains(s.oneOf, word[0])) {
			words = append(words, word[0])
			others.setTexts(word[0], word[1:])
		}
	}
	p.set("enum", stringsNode(words))
	p.setFlag("x-any-case", true)
	if len(others.keys) > 0 {
		p.set("x-spellings", others)
	}
}
