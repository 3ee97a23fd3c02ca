package envvar

import "reflect"

// LoadType is NewRegistryWithOptions and Load, for a type that is made at run time.
func LoadType(typ reflect.Type, options Options, source Source) (value reflect.Value, declarations, refusals []*Error) {
	d, declarations := declare(typ, options)
	value = newValue(typ)
	if declarations != nil {
		return value, declarations, nil
	}
	l := d.newLoader(value, []Source{source})
	l.run()
	return value, nil, l.errs
}

// SchemaOfType is Registry.Schema, for a type that is made at run time and declares no mistake.
func SchemaOfType(typ reflect.Type, options Options) []byte {
	d, _ := declare(typ, options)
	return d.schema()
}
