package envvar

import (
	"flag"
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

const flagOrigin = "flag -"

// Flags defines a flag in set for each variable. It returns a source that holds the
// flags of the command line once set is parsed. Pass that source last, so that it wins:
//
//	value, err := registry.Load(envvar.Process(), flags)
//
// A flag is named after its variable, without the registry's prefix: that of
// APP_DB_HOST is -db-host. The load checks its text, and parsing set does not.
//
// A secret has no flag unless it has the option file, since other users can read a
// command line. The items of a slice of structs have none either. If set already has
// a flag of the same name, that flag stays, and the error matches [ErrDeclaration].
func (r *Registry[T]) Flags(set *flag.FlagSet) (Source, error) {
	given := &table{index: map[string]int{}}
	errs := r.check()
	if set == nil {
		errs = append(errs, &Error{Name: "FlagSet", Err: because(ErrDeclaration, "is nil")})
	}
	if errs != nil {
		return given, joinAtCaller(errs, r.callerSkip())
	}
	for _, f := range r.fields {
		if len(f.names) == 0 || f.secret && !f.LoadFile {
			continue
		}
		name := strings.ToLower(strings.TrimPrefix(f.name(), r.prefix))
		name = strings.TrimLeft(strings.ReplaceAll(name, "_", "-"), "-")
		if name == "" || set.Lookup(name) != nil {
			errs = append(errs, &Error{Name: f.name(), Err: because(ErrDeclaration, "cannot have the flag -%s, which is taken", name)})
			continue
		}
		f.defineFlag(set, name, func(raw string) error {
			given.set(Entry{Name: f.name(), Raw: raw, Origin: flagOrigin + name})
			return nil
		})
	}
	return given, joinAtCaller(errs, r.skip)
}

func (f *field) defineFlag(set *flag.FlagSet, name string, record func(string) error) {
	v := f.describe()
	usage := v.Description
	if allowed := f.allowed(false); allowed != "" {
		usage += " Allowed: " + allowed + "."
	}
	if v.Required {
		usage += " Required."
	}
	// Package flag takes the first word in back quotes for the name of the argument.
	usage = strings.TrimLeft(strings.ReplaceAll(usage, "`", "'")+" ", " ")
	switch {
	case f.LoadFile:
		set.Func(name, fmt.Sprintf("%s(%s=`path`)", usage, v.Name), record)
	case f.codec.typeName() == "bool":
		set.BoolFunc(name, fmt.Sprintf("%s(%s)", usage, v.Name), record)
	default:
		set.Func(name, fmt.Sprintf("%s(%s=`%s`)", usage, v.Name, v.Type), record)
	}
	if f.DefaultValue != "" {
		set.Lookup(name).DefValue = layout.Value(v.Type, v.Default)
	}
}
