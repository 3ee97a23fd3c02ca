package release

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Overflow is the Meaning of a time-out that does not fit in microseconds.
const Overflow = "overflow"

// use returns what the library does with a parsed value.
type use func(value, raw string) (meaning string, fatal bool)

// firstInside takes the first choice that occurs anywhere in the value, in any
// case. A choice may have other spellings after a "|".
func firstInside(choices ...string) use {
	return func(value, _ string) (string, bool) {
		value = lower(value)
		for _, choice := range choices {
			for spelling := range strings.SplitSeq(choice, "|") {
				if strings.Contains(value, spelling) {
					first, _, _ := strings.Cut(choice, "|")
					return first, false
				}
			}
		}
		return "", false
	}
}

// oneOf matches the whole value, untrimmed, in any case.
func oneOf(choices []string, value, otherwise string) string {
	if i := slices.IndexFunc(choices, func(c string) bool { return lower(c) == lower(value) }); i >= 0 {
		return choices[i]
	}
	return otherwise
}

func oneOfOrLast(choices ...string) use {
	return func(value, _ string) (string, bool) { return oneOf(choices, value, choices[len(choices)-1]), false }
}

func oneOfOrAsIs(choices []string) use {
	return func(value, _ string) (string, bool) { return oneOf(choices, value, value), false }
}

func oneOfOrAbort(choices []string) use {
	return func(value, _ string) (string, bool) {
		return oneOf(choices, value, value), value != "" && oneOf(choices, value, "") == ""
	}
}

func withinOrAbort(least, most int) use {
	return func(value, _ string) (string, bool) {
		n, _ := strconv.Atoi(value)
		return value, n < least || n > most
	}
}

func cutAt(bytes int) use {
	return func(value, _ string) (string, bool) { return value[:min(len(value), bytes)], false }
}

func trimmed(value, _ string) (string, bool) { return strings.Trim(value, " \t"), false }

func getOrCopy(value, _ string) (string, bool) {
	switch {
	case value == "":
		return "", false
	case strings.Contains(value, "GET"):
		return "GET", false
	}
	return "COPY", false
}

func timeout(value, _ string) (string, bool) {
	if n, _ := strconv.ParseInt(value, 10, 64); n > math.MaxInt64/1_000_000 || n < math.MinInt64/1_000_000 {
		return Overflow, false
	}
	return value, value == "0"
}

// withoutEmptyItems keeps spaces, as the library does. A list of nothing but
// commas is not the empty list: it matches no name.
func withoutEmptyItems(list, _ string) (string, bool) {
	kept := strings.Join(strings.FieldsFunc(list, func(r rune) bool { return r == ',' }), ",")
	if kept == "" {
		return list, false
	}
	return kept, false
}
