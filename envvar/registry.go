package envvar

import (
	"reflect"
	"slices"
)

// Registry holds the variables that the struct T declares. It never changes, and
// is safe for concurrent use.
//
// A nil or zero Registry has no variables. Its Load, Inspect, Parse, Validate and
// Flags return an error that matches [ErrDeclaration].
type Registry[T any] struct {
	declarations *declarations
}

// NewRegistry reads the declarations of T, with prefix before each name. An
// unsupported type, a duplicate name, a bad bound, a bad default, a misspelled tag
// or a struct with no variable is an [*Error] that matches [ErrDeclaration].
func NewRegistry[T any](prefix string) (*Registry[T], error) {
	r, errs := newRegistry[T](Options{Prefix: prefix})
	return r, joinAtCaller(errs, 0)
}

// NewRegistryWithOptions is [NewRegistry] with more options than the prefix.
func NewRegistryWithOptions[T any](options Options) (*Registry[T], error) {
	r, errs := newRegistry[T](options)
	return r, joinAtCaller(errs, 0)
}

func newRegistry[T any](options Options) (*Registry[T], []*Error) {
	d, errs := declare(reflect.TypeFor[T](), options)
	if errs != nil {
		return nil, errs
	}
	return &Registry[T]{d}, nil
}

// declared returns no variables, and an error, for a registry that NewRegistry did not make.
func (r *Registry[T]) declared() (*declarations, []*Error) {
	if r == nil || r.declarations == nil {
		unmade := &Error{Name: "Registry", Err: because(ErrDeclaration, "was not made by NewRegistry")}
		return &declarations{root: new(group)}, []*Error{unmade}
	}
	return r.declarations, nil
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
	d, _ := r.declared()
	for _, s := range d.variables {
		v := s.describe()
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
	d, _ := r.declared()
	i, ok := d.byName[name]
	if !ok {
		return Var{}, false
	}
	return d.variables[i].describe(), true
}
