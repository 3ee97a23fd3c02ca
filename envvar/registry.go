package envvar

import (
	"reflect"
	"slices"

	"github.com/caarlos0/env/v11"
)

// Registry holds the variables that the struct T declares. It never changes, and
// is safe for concurrent use.
//
// A nil or zero Registry has no variables. Its Load, Inspect, Validate and Flags
// return an error that matches [ErrDeclaration].
type Registry[T any] struct {
	*schema
	skip int
}

// A schema is what a struct type declares.
type schema struct {
	prefix    string
	template  reflect.Value // what each load starts from: the defaults that hold no pointer
	fields    []field
	variables []field // as they are documented
	features
}

// features says what a load must do besides reading each field.
type features struct{ hasItems, expands, unsets bool }

// NewRegistry reads the declarations of T, with prefix before each name. An
// unsupported type, a duplicate name, a bad bound, a bad default or a struct with
// no variable is an [*Error] that matches [ErrDeclaration].
func NewRegistry[T any](prefix string) (*Registry[T], error) {
	return newRegistry[T](&env.Options{Prefix: prefix})
}

// NewRegistryWithOptions is [NewRegistry] with the options of caarlos0/env: the
// prefix, parsers for the program's own types (FuncMap), other names for the tags,
// RequiredIfNoDef and UseFieldNameByDefault. Environment and OnSet must be nil:
// pass a [Source] to the load, and use [Registry.Inspect], in their place.
//
// A parser wins over any other way to read its type, also in a pointer, slice or
// map. It is given empty text too, and may be called by several goroutines at once.
func NewRegistryWithOptions[T any](options env.Options) (*Registry[T], error) {
	return newRegistry[T](&options)
}

func newRegistry[T any](options *env.Options) (*Registry[T], error) {
	s, errs := declare(reflect.TypeFor[T](), options)
	if err := joinAtCaller(errs, 1); err != nil {
		return nil, err
	}
	return &Registry[T]{schema: s}, nil
}

// check refuses a registry that NewRegistry did not make.
func (r *Registry[T]) check() []*Error {
	if r == nil || r.schema == nil {
		return []*Error{{Name: "Registry", Err: because(ErrDeclaration, "was not made by NewRegistry")}}
	}
	return nil
}

// declared returns an empty schema for a registry that NewRegistry did not make.
func (r *Registry[T]) declared() *schema {
	if r.check() != nil {
		return new(schema)
	}
	return r.schema
}

func (r *Registry[T]) callerSkip() int {
	if r == nil {
		return 0
	}
	return r.skip
}

// WithCallerSkip returns a registry whose errors name a call n frames further
// up. A function that wraps Load passes 1, so that errors name its caller.
func (r *Registry[T]) WithCallerSkip(n int) *Registry[T] {
	if r == nil {
		return nil
	}
	return &Registry[T]{r.schema, r.skip + n}
}

// Category is a named list of variables, in declaration order.
type Category struct {
	Name string
	Vars []Var
}

// Categories returns all variables. Categories are in the order of their first
// variable.
func (r *Registry[T]) Categories() []Category {
	var all []Category
	for _, f := range r.declared().variables {
		v := f.describe()
		i := slices.IndexFunc(all, func(c Category) bool { return c.Name == v.Category })
		if i < 0 {
			i, all = len(all), append(all, Category{Name: v.Category})
		}
		all[i].Vars = append(all[i].Vars, v)
	}
	return all
}

// Lookup finds a variable by any of the names that [Registry.Categories] lists.
func (r *Registry[T]) Lookup(name string) (Var, bool) {
	fields := r.declared().variables
	for i := range fields {
		if slices.Contains(fields[i].names, name) {
			return fields[i].describe(), true
		}
	}
	return Var{}, false
}

// Default returns a T in which each variable has its default: what Load makes of
// an empty environment.
func (r *Registry[T]) Default() T {
	var value T
	l := r.newLoader(&value, []Source{Entries()})
	l.run(nil)
	return value
}

// Validate checks a T that was built or changed in code: each value must be one
// that Load could have returned.
func (r *Registry[T]) Validate(value T) error {
	errs := r.check()
	r.eachValue(&value, func(f *field, v reflect.Value, hidden bool) {
		if err := f.validate(v); err != nil {
			errs = append(errs, f.refusal(Entry{Name: f.name(), Raw: f.codec.format(v)}, err, hidden))
		}
	})
	return joinAtCaller(errs, r.callerSkip())
}

// Settings returns the variables of value in declaration order. With no source
// to ask, a variable counts as set when it differs from its default.
func (r *Registry[T]) Settings(value T) []Setting {
	settings := make([]Setting, 0, len(r.declared().fields))
	r.eachValue(&value, func(f *field, v reflect.Value, hidden bool) {
		s := Setting{Var: f.describe(), Value: f.text(v, hidden)}
		s.Secret, s.Set = hidden, s.Value != s.Default
		if hidden {
			s.Set = f.codec.format(v) != f.defaultText()
		}
		settings = append(settings, s)
	})
	return settings
}

// eachValue visits the variables of value. Where there is a secret, a variable
// with the option expand is hidden too, since nothing tells what it has quoted.
func (r *Registry[T]) eachValue(value *T, visit func(f *field, v reflect.Value, hidden bool)) {
	root := reflect.ValueOf(value).Elem()
	fields := r.declared().fields
	if r.declared().hasItems {
		fields = withItems(fields, itemsInValue(root))
	}
	hasSecret := slices.ContainsFunc(fields, func(f field) bool { return f.secret })
	for i := range fields {
		if f := &fields[i]; len(f.names) > 0 {
			visit(f, f.valueIn(root), f.secret || f.Expand && hasSecret)
		}
	}
}
