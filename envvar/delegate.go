package envvar

import (
	"errors"
	"reflect"
	"time"

	"github.com/caarlos0/env/v11"
)

// This file holds the work that caarlos0/env does for this package. Each of its
// calls copies the process environment, so none is made for a field that does not
// need it.

// fieldParams resolves the name, default and options of each field of typ.
func fieldParams(typ reflect.Type, prefix string, given *env.Options) ([]env.FieldParams, error) {
	options := *given
	options.Prefix = prefix
	options.Environment = map[string]string{}
	options.UseFieldNameByDefault = true // or else fields with no name would be left out
	return env.GetFieldParamsWithOptions(reflect.New(typ).Interface(), options)
}

// expand returns the text of the variable name in environment, with each
// ${OTHER} replaced.
func expand(name string, environment map[string]string) (string, error) {
	var holder struct {
		Text string `env:",expand"`
	}
	err := env.ParseWithOptions(&holder, env.Options{Prefix: name, Environment: environment})
	return holder.Text, err
}

// parseDelegated reads a type for which this package has no rule of its own.
func parseDelegated[V any](_ *scalar, dst reflect.Value, text string) error {
	var holder struct {
		Value V `env:"VALUE"`
	}
	err := env.ParseWithOptions(&holder, env.Options{Environment: map[string]string{"VALUE": text}})
	if refused, ok := errors.AsType[env.ParseError](err); ok {
		return because(ErrSyntax, "%v", refused.Err)
	}
	dst.Set(reflect.ValueOf(holder.Value))
	return err
}

func parseLocation(s *scalar, dst reflect.Value, text string) error {
	// time.Local is loaded on first use, and a copy made before that acts as UTC.
	_ = time.Local.String()
	return parseDelegated[time.Location](s, dst, text)
}
