package envvar

import (
	"reflect"
	"slices"

	"github.com/caarlos0/env/v11"
)

// Registry holds the variables that the struct T declares. It never changes, and
// is safe for concurrent use.
//
// A nil or zero Registry has no variables, and each of its methods that can return
// an error does.
type Registry[T any] struct {
	prefix string
	fields []field
	skip   int
}

// NewRegistry reads the declarations of T, with prefix before each name. An
// unsupported type, a duplicate name, a bad bound, a bad default or a struct with
// no variable is an [*Error] that matches [ErrDeclaration].
func NewRegistry[T any](prefix string) (*Registry[T], error) {
	return newRegistry[T](env.Options{Prefix: prefix})
}

// NewRegistryWithOptions is [NewRegistry] with the options of caarlos0/env: the
// prefix, parsers for the program's own types (FuncMap), other names for the tags,
// RequiredIfNoDef and UseFieldNameByDefault. Environment and OnSet must be nil;
// a [Source] and [Registry.Inspect] do their work.
//
// A parser wins over any other way to read its type, also in a pointer, slice or
// map. It is given empty text too, and may be called by several goroutines at once.
func NewRegistryWithOptions[T any](options env.Options) (*Registry[T], error) {
	return newRegistry[T](options)
}

func newRegistry[T any](options env.Options) (*Registry[T], error) {
	fields, errs := declare(reflect.TypeFor[T](), options)
	if err := joinAtCaller(errs, 1); err != nil {
		return nil, err
	}
	return &Registry[T]{prefix: options.Prefix, fields: fields}, nil
}

// check refuses a registry that NewRegistry did not make.
func (r *Registry[T]) check() []*Error {
	if r == nil || r.fields == nil {
		return []*Error{{Name: "Registry", Err: because(ErrDeclaration, "was not made by NewRegistry")}}
	}
	return nil
}

// orZero lets the methods of a nil registry act as those of a zero one.
func (r *Registry[T]) orZero() Registry[T] {
	if r == nil {
		return Registry[T]{}
	}
	return *r
}

func (r *Registry[T]) callerSkip() int { return r.orZero().skip }

// WithCallerSkip returns a registry whose errors name a call n frames further
// up. A function that wraps Load passes 1, so that errors name its caller.
func (r *Registry[T]) WithCallerSkip(n int) *Registry[T] {
	wrapped := r.orZero()
	wrapped.skip += n
	return &wrapped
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
	for _, f := range documented(r.orZero().fields) {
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
	fields := r.orZero().fields
	if slices.ContainsFunc(fields, isSliceOfStructs) {
		fields = documented(fields)
	}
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
	r.newLoader(&value, []Source{Entries()}).run(nil)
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
	settings := make([]Setting, 0, len(r.orZero().fields))
	r.eachValue(&value, func(f *field, v reflect.Value, hidden bool) {
		s := Setting{Var: f.describe(), Value: f.text(v, hidden)}
		s.Secret, s.Set = hidden, f.codec.format(v) != f.defaultText()
		settings = append(settings, s)
	})
	return settings
}

// eachValue visits the variables of value. Where there is a secret, a variable
// with the option expand is hidden too, since nothing tells what it has quoted.
func (r *Registry[T]) eachValue(value *T, visit func(f *field, v reflect.Value, hidden bool)) {
	root := reflect.ValueOf(value).Elem()
	fields := withItems(r.orZero().fields, itemsInValue(root))
	hasSecret := slices.ContainsFunc(fields, func(f field) bool { return f.secret })
	for i := range fields {
		if f := &fields[i]; len(f.names) > 0 {
			visit(f, f.valueIn(root), f.secret || f.Expand && hasSecret)
		}
	}
}
