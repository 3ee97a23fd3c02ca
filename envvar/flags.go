package envvar

import (
	"flag"
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

// Flags defines a flag in set for each variable. It returns a source that holds the
// flags of the command line once set is parsed. Pass that source last, so that it wins:
//
//	value, err := registry.Load(envvar.Process(), flags)
//
// A flag is named after its variable, without the registry's prefix: that of
// APP_DB_HOST is -db-host. The load checks its text, and parsing set does not.
//
// A variable with secret:"true" has no flag unless it has the option file, since other users can
// read a command line. The items of a slice or map of structs have none either. If set
// already has a flag of the same name, that flag stays, and the error matches [ErrDeclaration].
func (r *Registry[T]) Flags(set *flag.FlagSet) (Source, error) {
	given := &table{index: map[string]int{}}
	d, errs := r.declared()
	if set == nil {
		errs = append(errs, &Error{Name: "FlagSet", Err: because(ErrDeclaration, "is nil")})
	}
	if errs != nil {
		return given, joinAtCaller(errs, d.options.CallerSkip)
	}
	for _, s := range d.variables {
		if s.prefix != "" || s.secret && !s.onlyHidden && !s.file {
			continue
		}
		name := strings.ToLower(strings.TrimPrefix(s.name(), d.options.Prefix))
		name = strings.TrimLeft(strings.ReplaceAll(name, "_", "-"), "-")
		if name == "" || set.Lookup(name) != nil {
			taken := because(ErrDeclaration, "cannot have the flag -%s, which is taken", name)
			errs = append(errs, &Error{Name: s.name(), Err: taken})
			continue
		}
		s.defineFlag(set, name, func(raw string) error {
			given.set(Entry{Name: s.name(), Raw: raw, Origin: "flag -" + name})
			return nil
		})
	}
	return given, joinAtCaller(errs, d.options.CallerSkip)
}

func (s *slot) defineFlag(set *flag.FlagSet, name string, record func(string) error) {
	v := s.describe()
	usage := v.Description
	if allowed := s.allowed(false); allowed != "" {
		usage += " Allowed: " + allowed + "."
	}
	if v.Required {
		usage += " Required."
	}
	// Package flag takes the first word in back quotes for the name of the argument.
	usage = strings.TrimLeft(strings.ReplaceAll(usage, "`", "'")+" ", " ")
	switch {
	case s.file:
		set.Func(name, fmt.Sprintf("%s(%s=`path`)", usage, v.Name), record)
	case s.codec.typeName() == "bool":
		set.BoolFunc(name, fmt.Sprintf("%s(%s)", usage, v.Name), record)
	default:
		set.Func(name, fmt.Sprintf("%s(%s=`%s`)", usage, v.Name, v.Type), record)
	}
	if s.defaultText != "" {
		set.Lookup(name).DefValue = layout.Value(v.Type, v.Default)
	}
}
