// Package envvar reads typed settings from environment variables.
//
// A variable is a tagged field of a struct. [NewRegistry] checks the
// declarations once, and [Registry.Load] fills the struct. A value is read
// whole or refused. A refused variable keeps its default, and all refusals come
// back together, each an [*Error] with the file and line of the call.
//
// # Tags
//
// The first three are those of github.com/caarlos0/env, which resolves them.
//
//	env         the name, after the prefixes; options such as ",file" are refused
//	envDefault  the default, read like any other value
//	envPrefix   on a struct: goes before the names inside it
//	desc        one sentence of help
//	min, max    inclusive bounds of a number, size or time
//	not         one number that is refused
//	also        other full names, separated by spaces, that work like the first
//	category    "core" by default; in a struct, that field's name in lower case
//	type        what to call the type, in place of the built-in word
//	allowed     what to say of the allowed values, in place of the derived text
//
// # Types
//
// A field is a bool, an integer of any width, a string, a []string (items
// between commas), a [Size], [Seconds], [Microseconds], a [time.Duration], an
// [Enum], or any type whose pointer is an [encoding.TextUnmarshaler].
//
// White space around a value is ignored. The empty string is a value, and
// replaces the default, for strings, lists and the enums that list it. A
// TextUnmarshaler decides for itself. For all other types it is an error.
package envvar
