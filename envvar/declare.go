package envvar

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// A builder turns the tags of a struct type into fields.
type builder struct {
	options *env.Options
	items   map[itemKey]*item
	errs    []*Error
	features
}

// A scope is what a field inherits from the structs around it.
type scope struct {
	path        []int
	goPath      string // the Go names of those structs, each with a dot after it
	prefix      string
	category    string
	secret      bool
	byFieldName bool // a field with no name in its tag is named after itself
	inItem      bool // inside an item of a slice of structs
	ignored     bool
	template    reflect.Value // that of the schema; invalid where a copy of it does not reach
}

// declare reads the tags of the struct type typ.
func declare(typ reflect.Type, options *env.Options) (*schema, []*Error) {
	options.TagName = cmp.Or(options.TagName, "env")
	options.PrefixTagName = cmp.Or(options.PrefixTagName, "envPrefix")
	options.DefaultValueTagName = cmp.Or(options.DefaultValueTagName, "envDefault")
	b := &builder{options: options, items: map[itemKey]*item{}}
	if options.Environment != nil || options.OnSet != nil {
		b.refuse("Options", "Environment and OnSet are not used: pass a Source to Load, and use Inspect")
	}
	template := reflect.New(typ).Elem()
	fields := b.declare(typ, &scope{template: template, prefix: options.Prefix, category: "core", byFieldName: options.UseFieldNameByDefault})
	variables := documented(fields)
	if len(variables) == 0 && len(b.errs) == 0 {
		b.refuse(typeName(typ), "has no variable: a variable is an exported field with a tag such as %s:\"NAME\", "+
			"and a pointer to a struct is followed only with %[1]s:\",init\"", options.TagName)
	}
	b.checkNames(variables)
	return &schema{options.Prefix, template, fields, variables, b.features}, b.errs
}

func (b *builder) refuse(name, format string, args ...any) {
	b.errs = append(b.errs, &Error{Name: name, Err: because(ErrDeclaration, format, args...)})
}

func (b *builder) declare(typ reflect.Type, s *scope) []field {
	params, ok := b.resolve(typ, s)
	if !ok {
		return nil
	}
	w := walker{b, params, make([]field, 0, len(params))}
	w.walk(typ, *s)
	return w.fields
}

// A walker pairs each struct field with what caarlos0/env made of its tags. So it
// must visit the same fields as that library, in the same order.
type walker struct {
	*builder
	params []env.FieldParams // those not yet paired
	fields []field
}

func (w *walker) walk(typ reflect.Type, outer scope) {
	for i := range typ.NumField() {
		sf := typ.Field(i)
		if !sf.IsExported() {
			continue
		}
		key, options, _ := strings.Cut(sf.Tag.Get(w.options.TagName), ",")
		ignored := isIgnored(key, options)
		s, tags := outer, readTags(sf.Tag)
		s.path = append(slices.Clip(outer.path), i)
		s.secret = w.isSecret(sf.Name, tags.secret) || outer.secret
		s.ignored = ignored || outer.ignored
		switch {
		case isUnnamedStruct(sf.Type):
			w.enter(&sf, &s)
			w.walk(sf.Type, s)
		case !ignored:
			w.visit(&sf, key, &tags, &s)
		}
	}
}

// visit declares one struct field, and then the fields inside it.
func (w *walker) visit(sf *reflect.StructField, key string, tags *ownTags, s *scope) {
	if len(w.params) == 0 || key != "" && key != w.params[0].OwnKey {
		w.refuse(sf.Name, "is not the field that caarlos0/env lists next; use version 11.4 of that module")
		return
	}
	p := &w.params[0]
	w.params = w.params[1:]
	f := field{path: s.path, declaration: &declaration{
		FieldParams: p, goName: s.goPath + sf.Name, typ: sf.Type, tag: sf.Tag, category: s.category, secret: s.secret,
	}}
	if key != "" || s.byFieldName {
		f.names = append([]string{p.Key}, strings.Fields(tags.also)...)
	}
	wanted := key != "" || p.DefaultValue != "" || p.NotEmpty
	if (wanted || s.byFieldName) && !s.ignored {
		f.codec, f.scalar = newCodec(&f, w.options.FuncMap)
	}
	if f.codec != nil {
		w.addVariable(&f, tags, s)
		s.byFieldName = false // the fields of a URL or a time are no variables
	} else if p.Init && !s.ignored {
		w.fields = append(w.fields, newAllocation(sf.Type, s.path))
	}

	before, target := len(w.fields), sf.Type
	if target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	if target != sf.Type || f.codec != nil {
		s.template = reflect.Value{}
	}
	switch {
	case target.Kind() == reflect.Struct && (target == sf.Type || p.Init):
		w.enter(sf, s)
		w.walk(target, *s)
	case target.Kind() == reflect.Slice && target.Elem().Kind() == reflect.Struct && f.codec == nil && !s.ignored:
		w.enter(sf, s)
		w.addItems(target.Elem(), s)
	}
	if wanted && f.codec == nil && len(w.fields) == before && !s.ignored {
		w.refuse(f.name(), "field %s has the unsupported type %s", f.goName, typeName(sf.Type))
	}
}

// enter turns s into the scope of the fields within sf.
func (b *builder) enter(sf *reflect.StructField, s *scope) {
	s.goPath += sf.Name + "."
	s.prefix += sf.Tag.Get(b.options.PrefixTagName)
	if !sf.Anonymous {
		s.category = strings.ToLower(sf.Name)
	}
	s.category = cmp.Or(sf.Tag.Get("category"), s.category)
}

func (b *builder) isSecret(goName, text string) bool {
	if text == "" {
		return false
	}
	secret, err := readBool(text)
	if err != nil {
		b.refuse(goName, "bad secret tag: %v", err)
		return true
	}
	return secret
}

func (w *walker) addVariable(f *field, tags *ownTags, s *scope) {
	if len(f.names) > 1 && s.inItem {
		w.refuse(f.name(), "an item of a slice cannot have other names, since all items would share them")
	}
	if len(f.names) == 0 && f.NotEmpty && f.DefaultValue == "" {
		w.refuse(f.name(), "needs a name in its %s tag", w.options.TagName)
	}
	if raw, err := f.scalar.restrict(tags); err != nil {
		w.errs = append(w.errs, &Error{Name: f.name(), Raw: raw, Err: err})
	} else if err := f.prepareDefault(s.template); err != nil {
		e := f.refusal(Entry{Name: f.name(), Raw: f.DefaultValue}, err, f.secret)
		e.Err = because(errors.Join(ErrDeclaration, e.Err), "bad default: %v", e.Err)
		w.errs = append(w.errs, e)
	}
	w.expands, w.unsets = w.expands || f.Expand, w.unsets || f.Unset
	if f.secret {
		f.tag = withoutKey(f.tag, w.options.DefaultValueTagName)
	}
	w.fields = append(w.fields, *f)
}

// checkNames refuses a name that no environment can hold, or that two fields have.
func (b *builder) checkNames(variables []field) {
	owners := make(map[string]int, len(variables))
	for i, f := range variables {
		for _, name := range f.names {
			if other, taken := owners[name]; !taken {
				owners[name] = i
			} else if other != i {
				b.refuse(name, "is declared by both %s and %s", variables[other].goName, f.goName)
			}
			if strings.ContainsAny(name, "=\x00 ") {
				b.refuse(name, "cannot be the name of a variable")
			}
		}
	}
}
