// Package envvar reads typed settings from environment variables.
//
// A variable is a tagged field of a struct. [NewRegistry] checks the
// declarations once, and [Registry.Load] fills the struct. A load reads the whole
// text of a variable or refuses it. A refused variable keeps its default, and all
// refusals come back together, each an [*Error] with the file and line of the call.
//
// The same declarations give help ([Registry.Help], [Registry.Markdown]), flags
// ([Registry.Flags]), the misspelled names in an environment ([Registry.Unknown]),
// and the effective settings with their origins ([Registry.Inspect], [Listing]).
//
// # Tags
//
// These tags mean what they mean in github.com/caarlos0/env, which resolves them:
//
//	env                 the name, which follows the prefixes, and then any options
//	envDefault          the default, which is read like any other value
//	envPrefix           on a struct, the text that goes before the names inside it
//	envSeparator        what stands between the items of a slice or map ("," if empty)
//	envKeyValSeparator  what stands between a key and its value (":" if empty)
//
// Options follow the name after commas, as in env:"KEY,required,file":
//
//	required  The variable must be set, unless it has a default.
//	notEmpty  The variable is required, and its text must not be empty.
//	file      The text is the path of a file that holds the value.
//	expand    $NAME and ${NAME} are replaced in the text or in the default.
//	unset     A load from [Process] removes the variable, so a later load misses it.
//	init      A pointer is never nil. The variables behind a pointer to a struct
//	          are read only with this option.
//	-         The field is skipped.
//
// This package adds these tags:
//
//	desc      one sentence of help
//	min, max  the inclusive bounds of a number, a size or a time
//	not       one number that is refused
//	oneOf     the words that a string may be, separated by spaces
//	secret    "true" for a value that must never be shown
//	also      other names of the variable, with their prefixes, separated by spaces
//	category  the heading under which help and listings put the variable
//	type      what help calls the type, in place of the built-in word
//	allowed   what help says of the allowed values, in place of the derived text
//
// The category of a variable is "core", or the name in lower case of the struct field
// that holds it. On a struct, category and secret apply to all variables inside.
//
// In a slice or map, min, max, not and oneOf hold for each value. If a string type
// has the method Names() []string, oneOf holds for each name that it returns.
//
// # Secrets
//
// Errors, settings, listings and help show "[secret]" in place of the text and the
// default of a secret. White space around a secret is kept, unless it is a number or
// a boolean.
//
// # Types
//
// A value is a bool, an integer or float of any width, a string, a [Size],
// [Seconds], [Microseconds], a [time.Duration], a [net/url.URL], a [time.Location],
// an [Enum], any type whose pointer is an [encoding.TextUnmarshaler], or one that
// has a parser in [NewRegistryWithOptions]. A field is a value, a slice or map of
// values, or a pointer to any of these.
//
// A struct groups variables. A slice of structs with the tag envPrefix:"DB_" reads its
// items from DB_0_, DB_1_ and so on, and ends at the first index that has no variable
// set. Unexported fields are skipped, and so is an embedded struct of an unexported type.
//
// White space around a value or an item is ignored. The empty string is a value,
// and replaces the default, for strings, slices, maps, URLs, locations and the enums
// that list it. A TextUnmarshaler or a parser decides for itself. For numbers and
// booleans it is an error.
package envvar
