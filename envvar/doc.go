// Package envvar reads typed settings from environment variables.
//
// A variable is a tagged field of a struct. [Parse] fills the struct in one call, and
// reports the values, their origins and any misspelled names. A load reads the whole
// text of a variable or refuses it. A refused variable keeps its default, and all
// refusals come back together, each an [*Error] with the file and line of the call.
//
// A [Registry] holds the checked declarations of a struct, for any number of loads
// ([Registry.Load]). It also gives help ([Registry.Help], [Registry.Markdown]) and flags
// ([Registry.Flags]). Variables come from the process, or from any other [Source].
// [Registry.Schema] writes the declarations for tools, which read them with [ParseSchema].
//
// # Tags
//
// These tags mean what they mean in github.com/caarlos0/env:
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
//	init      A pointer is never nil.
//	-         The field is skipped.
//
// With expand, a name that is not set comes to nothing. What is probably no reference is
// refused: ${NAME:-default}, $$, $1, and an empty $name with a lower-case letter after other
// text, as in pa$word.
//
// This package adds these tags:
//
//	desc        one sentence of help
//	min, max    the inclusive bounds of a number, a size or a time
//	not         one number that is refused
//	oneOf       the words that a string may be, separated by spaces
//	secret      "true" for a value that must never be shown, "false" for one that may be
//	trim        "true" to drop the white space around a string
//	also        other names of the variable, separated by spaces
//	deprecated  other names that draw a warning, or "true" for the variable itself
//	category    the heading under which help and listings put the variable
//	type        what help calls the type, in place of the built-in word
//	allowed     what help says of the allowed values, in place of the derived text
//
// Other names follow the prefixes too, as a path follows folders. Under the prefixes APP_
// and DB_, also:"A ../B /C" gives APP_DB_A, APP_B and C.
//
// The category of a variable is "core", or the name in lower case of the struct field
// that holds it. On a struct, category, secret and trim apply to all variables inside.
//
// In a slice or map, min, max, not and oneOf hold for each value. If a string type
// has the method Names() []string, oneOf holds for each name that it returns.
//
// A key that is a slip from one of these, such as oneof or secrets, is an error. Any
// other key is left to other libraries.
//
// # Types
//
// A value is a bool, an integer or float of any width, a string, a [Size], [Seconds],
// [Microseconds], a [time.Duration], an [io/fs.FileMode] in octal, a [net/url.URL], a
// [time.Location], an [Enum], any type whose pointer is an [encoding.TextUnmarshaler], or
// one that has a parser in [Options]. A field is a value, a slice or map of values, a map
// of such slices, or a pointer to any of these. In a map of slices, each pair adds one
// item to its key: "a:1,a:2,b:3". Any other map refuses two values for one key, and no
// slice or map takes JSON.
//
// A string keeps its bytes. So does a type with its own parser, unless that refuses them:
// then it is given the text without the white space around it. Other types ignore that
// space. An item of a slice or map loses it, unless the item is nothing else. An empty
// item of a slice is dropped, or refused if it is to be a number or a boolean.
//
// Empty text is a value, and replaces the default, for strings, slices, maps and the enums
// that list it. For any other type it is an error. See also [Options.EmptyIsUnset].
//
// A text file of one line loses its line end and its byte order mark. Any other file is
// kept whole. A file may hold at most 64 MiB, and UTF-16 is refused.
//
// # Structs
//
// A struct groups variables. With the tag envPrefix:"DB_":
//
//   - A pointer to a struct is an optional section. It stays nil if none of its variables is
//     set, and is loaded and checked in full if one is.
//   - A slice of structs reads its items from DB_0_, DB_1_ and so on, and ends at the first
//     index that has no variable set.
//   - A map of structs takes its keys from the names: DB_MAIN_HOST sets HOST under "MAIN".
//
// Unexported fields are skipped, and so is an embedded struct of an unexported type.
//
// If a struct has the method Validate() error, a load calls it once all of the struct's
// variables are good, for inner structs first. It is called on a shallow copy, so it can
// check fields but not set them.
//
// # What is never shown
//
// Errors, settings, listings and help leave these out:
//
//   - The text and the default of a secret, and of a variable that quotes one through expand.
//     They show "[secret]". With secret:"true", NAME_FILE may give the path of a file instead.
//   - Likewise, with no tag secret, free text whose name ends in PASSWORD, PASSWD, PASSPHRASE,
//     SECRET, TOKEN, APIKEY, CREDENTIAL, COOKIE, _PASS, _PWD or _KEY, or in its plural.
//   - The text of a file. They show its path, or "[file]".
//   - The password of a URL, in any type, and a token as in https://TOKEN@host, ?api_key=TOKEN,
//     ?sig=TOKEN, -Ddb.password=TOKEN, "--password TOKEN" or "Bearer TOKEN". Likewise a long
//     path after "hook" in a URL. They show "xxxxx".
//   - The text of a type that masks itself through LogValue, MarshalText or String. They
//     show the type's own form, or "[secret]" for text that it has refused.
//   - What a refused value runs on into: 8GB,TOKEN=x is shown as "8GB,...".
//
// A parser may quote its input, so the reason for such a refusal is made from the tags.
package envvar
