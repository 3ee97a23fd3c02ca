package envvar

import (
	"reflect"

	"github.com/caarlos0/env/v11"
)

// LoadType is NewRegistryWithOptions and Load, for a type that is made at run time.
func LoadType(typ reflect.Type, options env.Options, source Source) (value reflect.Value, declarations, refusals []*Error) {
	s, declarations := declare(typ, &options)
	value = reflect.New(typ).Elem()
	if declarations != nil {
		return value, declarations, nil
	}
	l := loader{root: value}
	l.prepare(s, []Source{source})
	l.run(nil)
	return value, nil, l.errs
}
