package envvar

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A schemaReader makes of a schema the groups that a struct would have declared, and a struct type
// to go with them. So one walker and one loader serve both.
type schemaReader struct {
	schema       *Schema
	emptyIsUnset bool
	mismatch     string // the x-mismatch of a variable that has none
	err          error
}

func (r *schemaReader) read(root *node) {
	if !root.is(jsonObject) {
		r.err = because(ErrDeclaration, `a schema must be an object with the key "properties"`)
		return
	}
	k, s := &keywords{node: root, err: &r.err}, r.schema
	if version := textOf(k.take("x-version", jsonNumber)); version != "" && version != schemaVersion {
		k.refuse("x-version", "is %s, but this release reads only version %s", version, schemaVersion)
	}
	s.Title, s.Prefixes = k.word("title"), k.words("x-prefix")
	if slices.ContainsFunc(s.Prefixes, func(prefix string) bool { return !isName(prefix) }) {
		k.refuse("x-prefix", "must be the start of a name, such as APP_")
	}
	s.Closed = textOf(k.take("additionalProperties", jsonBoolean)) == "false"
	if s.Closed && len(s.Prefixes) == 0 {
		k.refuse("additionalProperties", "needs x-prefix, since an environment also holds the names of other programs")
	}
	r.emptyIsUnset, r.mismatch = k.flag("x-empty-is-unset"), readMismatch(k)
	d := &declarations{options: Options{EmptyIsUnset: r.emptyIsUnset}, root: r.object(k)}
	d.variables, d.byName = d.root.documented(nil, ""), map[string]int{}
	for i, v := range d.variables {
		for _, name := range v.names {
			if other, taken := d.byName[v.prefix+name]; taken {
				k.refuse("properties."+v.fullName(), "has the name %s, which %s has too", name, d.variables[other].fullName())
			}
			d.byName[v.prefix+name] = i
		}
	}
	if len(d.variables) == 0 {
		k.refuse("properties", "must list a variable")
	}
	s.declarations = d
}

func isName(name string) bool { return name != "" && !strings.ContainsAny(name, "=\x00 ") }

func readMismatch(k *keywords) string {
	word := k.word("x-mismatch")
	if !slices.Contains([]string{"", "error", "warning", "note"}, word) {
		k.refuse("x-mismatch", "must be error, warning or note")
	}
	return word
}

// object reads the root, or an item.
func (r *schemaReader) object(k *keywords) *group {
	if word := k.word("type"); word != "" && word != "object" {
		k.refuse("type", `must be "object"`)
	}
	g, properties, required := new(group), k.object("properties"), k.words("required")
	for i, name := range properties.keys {
		p := properties.within(name, properties.items[i])
		section := g.section(p.word("x-section"))
		v := r.variable(name, p, slices.Contains(required, name))
		v.inSection = section != g
		section.members = append(section.members, member{variable: v})
	}
	for _, name := range required {
		if properties.get(name) == nil {
			k.refuse("required", "has %s, which properties lacks", name)
		}
	}
	addFileNames(g.documented(nil, ""))
	patterns := k.object("patternProperties")
	for i, pattern := range patterns.keys {
		r.pattern(g, pattern, patterns.within(pattern, patterns.items[i]))
	}
	k.done()
	g.makeType()
	return g
}

// pattern reads the items of a slice or map, or else names that are allowed whatever their values.
func (r *schemaReader) pattern(g *group, pattern string, k *keywords) {
	defer k.done()
	if k.get("x-item") == nil {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			k.refuse("", "%v", err)
			return
		}
		r.schema.others[g] = append(r.schema.others[g], compiled)
		return
	}
	holds := holdsSlice
	start, found := strings.CutSuffix(strings.TrimLeft(pattern, "^"), indexPattern)
	if !found {
		holds = holdsMap
		start, found = strings.CutSuffix(start, keyPattern)
	}
	prefix := strings.ReplaceAll(start, `\`, "")
	if !found || regexp.QuoteMeta(prefix) != start {
		k.refuse("", "has x-item, so it must be ^PREFIX%s or ^PREFIX%s", indexPattern, keyPattern)
	}
	section := g.section(k.word("x-section"))
	section.members = append(section.members, member{group: r.object(k.object("x-item")), holds: holds, itemPrefix: prefix})
}

// section returns the optional section at a path such as "TLS/Client", which it adds if it is new.
func (g *group) section(path string) *group {
	if path == "" {
		return g
	}
	name, rest, _ := strings.Cut(path, "/")
	i := slices.IndexFunc(g.members, func(m member) bool { return m.holds == holdsSection && m.group.goName == name })
	if i < 0 {
		i, g.members = len(g.members), append(g.members, member{group: &group{goName: name}, holds: holdsSection})
	}
	return g.members[i].group.section(rest)
}

// makeType gives g and its sections a struct type with a field for each member.
func (g *group) makeType() {
	fields := make([]reflect.StructField, len(g.members))
	for i := range g.members {
		m, field := &g.members[i], &fields[i]
		m.index, field.Name = i, "F"+strconv.Itoa(i)
		switch {
		case m.variable != nil:
			field.Type = m.variable.typ
		case m.holds == holdsSlice:
			field.Type = reflect.SliceOf(m.group.typ)
		case m.holds == holdsMap:
			field.Type = reflect.MapOf(reflect.TypeFor[string](), m.group.typ)
		default:
			m.group.makeType()
			field.Type = reflect.PointerTo(m.group.typ)
		}
	}
	g.typ = reflect.StructOf(fields)
}

func (r *schemaReader) variable(name string, k *keywords, required bool) *variable {
	v := &variable{spec: spec{
		names: []string{name}, fileNames: k.words("x-file-names"), deprecated: k.words("x-deprecated"),
		secret: k.flag("writeOnly"), trim: k.flag("x-trim"), notEmpty: k.flag("x-not-empty"),
		description: k.word("description"), category: cmp.Or(k.word("x-category"), "core"), allowedText: k.word("x-allowed"),
	}}
	v.required = k.flag("x-required") || required
	v.schemaOnly = schemaOnly{
		mayRefer: k.flag("x-expand"), defaultShown: k.word("x-default-shown"), mayBeUnset: !v.required,
		emptyIsUnset: r.emptyIsUnset, mayLackDefault: true,
	}
	for _, other := range slices.Concat(k.words("x-also"), v.deprecated) {
		if !slices.Contains(v.names, other) {
			v.names = append(v.names, other)
		}
	}
	if k.flag("deprecated") {
		v.deprecated = v.names
	}
	if slices.ContainsFunc(v.names, func(name string) bool { return !isName(name) }) {
		k.refuse("", "has a name that no environment can hold")
	}
	if mismatch := cmp.Or(readMismatch(k), r.mismatch); mismatch != "" {
		v.tag = reflect.StructTag("mismatch:" + strconv.Quote(mismatch))
	}
	v.readType(k)
	v.readDefault(k)
	if k.flag("x-file") { // the type is that of the file's text
		v.min, v.max, v.not, v.oneOf, v.choices, v.among, v.trim = "", "", "", nil, nil, nil, true
		v.typ, v.typeWord = reflect.TypeFor[unchecked](), ""
	}
	k.done()
	if err := v.complete(); err != nil {
		k.refuse("", "%v", err.Err)
	}
	v.onlyHidden = !v.secret || k.get("x-file-names") != nil || k.get("x-file") != nil
	if k.get("writeOnly") == nil && k.get("x-file") == nil && v.looksSecret() {
		v.secret = true
	}
	if v.secret || len(v.fileNames) > 0 {
		path := &variable{spec: spec{secret: true, category: v.category}, typ: reflect.TypeFor[unchecked]()}
		path.names, path.description = []string{name}, "The path of a file that holds "+name+"."
		_ = path.complete() // it has no limit and no default
		r.schema.paths[v] = path
	}
	return v
}

// complete gives a schema's variable its codec.
func (v *variable) complete() *Error {
	v.codec, v.scalar = newCodec(v.typ, &v.spec, nil)
	if m, ok := v.codec.(mapping); ok {
		m.key.listed = v.keyChoices
	}
	v.scalar.listed = v.choices
	return v.checkSpec()
}

func (v *variable) readDefault(k *keywords) {
	switch n := k.take("default", jsonString, jsonNumber, jsonBoolean, jsonNull, jsonArray, jsonObject); {
	case n == nil:
		v.defaultText = k.word("x-default")
	case n.is(jsonArray) && v.typ.Kind() == reflect.Slice, n.is(jsonObject) && v.typ.Kind() == reflect.Map:
		items := k.texts("default", n)
		for i, key := range n.keys {
			items[i] = key + cmp.Or(v.pairSeparator, ":") + items[i]
		}
		v.defaultText = strings.Join(items, cmp.Or(v.separator, ","))
	case n.is(jsonArray), n.is(jsonObject):
		k.refuse("default", "must not be %s", n.shape)
	default:
		v.defaultText = n.text
	}
}
