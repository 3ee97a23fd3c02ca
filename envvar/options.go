package envvar

import (
	"reflect"

	"github.com/caarlos0/env/v11"
)

// Options says how a struct is declared and loaded. The zero value is valid. The fields
// from Prefix to DefaultValueTagName are named after those of caarlos0/env.
type Options struct {
	// Prefix goes before each name exactly as it is written, so end it with "_".
	Prefix string

	// FuncMap has parsers for the program's own types. A parser wins over any other
	// way to read its type, also in a pointer, slice or map. Several goroutines may
	// call it at once.
	FuncMap map[reflect.Type]env.ParserFunc

	// RequiredIfNoDef makes each variable required that has no default.
	RequiredIfNoDef bool

	// UseFieldNameByDefault names a field with no name in its tag after itself:
	// HTTPPort reads HTTP_PORT.
	UseFieldNameByDefault bool

	// These replace the tag keys env, envPrefix and envDefault.
	TagName, PrefixTagName, DefaultValueTagName string

	// EmptyIsUnset makes a load pass over an empty variable, as if its source did not
	// have it. Compose sets such a variable for X=${X} when the host has no X.
	EmptyIsUnset bool

	// SkipValidate keeps the registry from calling the structs' own Validate methods.
	SkipValidate bool

	// CallerSkip makes the errors of a load name a call that many frames further up.
	// A function that wraps Load sets it to 1, so that errors name its caller.
	CallerSkip int
}
