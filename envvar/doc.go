// Package envvar reads typed settings from environment variables.
//
// A variable is a tagged field of a struct. [NewRegistry] checks the
// declarations once, and [Registry.Load] fills the struct. A value is read
// whole or refused. A refused variable keeps its default, and all refusals come
// back together, each an [*Error] with the file and line of the call.
//
// The same declarations give help ([Registry.Help], [Registry.Markdown]), flags
// ([Registry.Flags]), the misspelled names in an environment ([Registry.Unknown]),
// and the effective settings with their origins ([Registry.Inspect], [Listing]).
//
// # Tags
//
// These are the tags of github.com/caarlos0/env, which resolves them:
//
//	env                 the name, after the prefixes, and then any options
//	envDefault          the default, read like any other value
//	envPrefix           on a struct: goes before the names inside it
//	envSeparator        between the items of a slice or map; "," by default
//	envKeyValSeparator  between a key and its value; ":" by default
//
// The options follow the name after commas:
//
//	required  the variable must be set, unless it has a default
//	notEmpty  the same, and its text must not be empty
//	file      the text is the path of a file that holds the value
//	expand    $NAME and ${NAME} in the text, or the default, are replaced
//	unset     a load from [Process] removes the variable from the environment
//	init      a pointer is never nil; one to a struct is followed only with this
//	-         the field is skipped
//
// This package adds:
//
//	desc      one sentence of help
//	min, max  inclusive bounds of a number, size or time
//	not       one number that is refused
//	oneOf     the words, separated by spaces, that a string may be
//	secret    "true": the text is never shown, and not trimmed; on a struct, all inside
//	also      other full names, separated by spaces, that work like the first
//	category  "core" by default; in a struct, that field's name in lower case
//	type      what to call the type, in place of the built-in word
//	allowed   what to say of the allowed values, in place of the derived text
//
// In a slice or map, min, max, not and oneOf hold for each value. If a string type
// has the method Names() []string, oneOf holds for each name that it returns.
//
// # Types
//
// A value is a bool, an integer or float of any width, a string, a [Size],
// [Seconds], [Microseconds], a [time.Duration], a [net/url.URL], a [time.Location],
// an [Enum], any type whose pointer is an [encoding.TextUnmarshaler], or one that
// has a parser in [NewRegistryWithOptions]. A field is a value, a slice or map of
// values, or a pointer to any of these.
//
// A struct groups variables. The items of a slice of structs have the prefixes
// PREFIX_0_, PREFIX_1_ and so on, up to the first under which nothing is set.
//
// White space around a value or an item is ignored. The empty string is a value,
// and replaces the default, for strings, slices, maps, URLs, locations and the enums
// that list it. A TextUnmarshaler or a parser decides for itself. For numbers and
// booleans it is an error.
package envvar
