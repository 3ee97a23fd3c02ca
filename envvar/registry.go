package envvar

import (
	"reflect"
	"slices"
	"sync"
)

// Registry holds the variables that the struct T declares. It never changes, and
// is safe for concurrent use.
type Registry[T any] struct {
	fields   []field
	vars     func() []Var // one for each field, made on first use
	defaults T
	skip     int
}

// NewRegistry reads the declarations of T, with prefix before each name. An
// unsupported type, a duplicate name, a bad bound or a bad default is an
// [*Error] that matches [ErrDeclaration].
func NewRegistry[T any](prefix string) (*Registry[T], error) {
	r := new(Registry[T])
	fields, errs := declare(reflect.ValueOf(&r.defaults), prefix)
	if err := joinAtCaller(errs, 0); err != nil {
		return nil, err
	}
	r.fields = fields
	r.vars = sync.OnceValue(func() []Var {
		vars := make([]Var, len(fields))
		for i := range fields {
			vars[i] = fields[i].describe(reflect.ValueOf(&r.defaults).Elem().FieldByIndex(fields[i].index))
		}
		return vars
	})
	return r, nil
}

// WithCallerSkip returns a registry whose errors name a call n frames further
// up. A function that wraps Load passes 1, so that errors name its caller.
func (r *Registry[T]) WithCallerSkip(n int) *Registry[T] {
	wrapped := *r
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
	for _, v := range r.vars() {
		i := slices.IndexFunc(all, func(c Category) bool { return c.Name == v.Category })
		if i < 0 {
			i, all = len(all), append(all, Category{Name: v.Category})
		}
		all[i].Vars = append(all[i].Vars, v.clone())
	}
	return all
}

// Lookup finds a variable by any of its names.
func (r *Registry[T]) Lookup(name string) (Var, bool) {
	for i := range r.fields {
		if slices.Contains(r.fields[i].names, name) {
			return r.vars()[i].clone(), true
		}
	}
	return Var{}, false
}

// Default returns a T in which each variable has its default.
func (r *Registry[T]) Default() T { return *r.fresh() }

func (r *Registry[T]) fresh() *T {
	value := r.defaults
	for i := range r.fields {
		if f := &r.fields[i]; f.ownDefault != "" {
			// NewRegistry has parsed this text already.
			_ = f.parse(reflect.ValueOf(&value).Elem().FieldByIndex(f.index), f.ownDefault)
		}
	}
	return &value
}

// Validate checks a T that was built or changed in code: each value must be one
// that Load could have returned.
func (r *Registry[T]) Validate(value T) error {
	root := reflect.ValueOf(&value).Elem()
	var errs []*Error
	for i := range r.fields {
		f := &r.fields[i]
		v := root.FieldByIndex(f.index)
		if err := f.validate(v); err != nil {
			errs = append(errs, &Error{Name: f.names[0], Raw: f.kind.format(v), Err: err})
		}
	}
	return joinAtCaller(errs, r.skip)
}

// Settings returns the variables of value in declaration order. With no source
// to ask, a variable counts as set when it differs from its default.
func (r *Registry[T]) Settings(value T) []Setting {
	root := reflect.ValueOf(&value).Elem()
	settings := make([]Setting, len(r.fields))
	for i, v := range r.vars() {
		text := v.field.kind.format(root.FieldByIndex(v.field.index))
		settings[i] = Setting{Var: v.clone(), Value: text, Set: text != v.Default}
	}
	return settings
}
