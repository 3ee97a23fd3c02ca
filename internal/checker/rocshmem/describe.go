package rocshmem

import (
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Describe puts a canonical value into words: "8 GiB", "120 seconds", "true".
func Describe(v envvar.Var, value string) string {
	switch v.Type {
	case "bool":
		return strconv.FormatBool(value == "1")
	case "size":
		n, _ := strconv.ParseUint(value, 10, 64)
		text := envvar.Size(n).String()
		if strings.HasPrefix(text, "~") {
			return value + " bytes (" + text + ")"
		}
		return text
	case "seconds", "microseconds":
		if value == "1" {
			return "1 " + strings.TrimSuffix(v.Type, "s")
		}
		return value + " " + v.Type
	}
	return quote.Word(value)
}

// Outcome completes the sentence "The C++ library ...", or "ROCm N ...".
func Outcome(v envvar.Var, r release.Reading) string {
	switch {
	case r.Refused && r.Value == release.Unknown:
		return "prints an error and uses its default"
	case r.Value == release.Unknown:
		return "is left with a value that cannot be foreseen"
	case r.Refused:
		return "prints an error and uses " + Describe(v, r.Value)
	case r.Fatal:
		return "takes " + Describe(v, r.Value) + " and aborts"
	case r.Meaning == release.Overflow && v.Type == "seconds":
		return "overflows when it converts that to microseconds"
	case v.Type == "debug level":
		return "takes " + r.Value + " with the flags " + r.Meaning
	case v.Type == "enum" && r.Meaning == "":
		return "ignores it and chooses by itself"
	}
	return "takes " + Describe(v, r.Meaning)
}
