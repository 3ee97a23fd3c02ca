package envvar

import (
	"cmp"
	"iter"
	"reflect"
	"strconv"
	"strings"
)

// ownTags holds the tags of this package that a load depends on. The others only
// describe a variable, and are read when that is asked for.
type ownTags struct{ also, secret, min, max, not, oneOf string }

func readTags(tag reflect.StructTag) (t ownTags) {
	for key, quoted := range tagPairs(tag) {
		switch key {
		case "also":
			t.also = unquote(quoted)
		case "secret":
			t.secret = cmp.Or(unquote(quoted), "true")
		case "min":
			t.min = unquote(quoted)
		case "max":
			t.max = unquote(quoted)
		case "not":
			t.not = unquote(quoted)
		case "oneOf":
			t.oneOf = unquote(quoted)
		}
	}
	return t
}

func unquote(quoted string) string {
	value, _ := strconv.Unquote(quoted) // a malformed value counts as empty
	return value
}

// withoutKey takes one key and its value out of tag.
func withoutKey(tag reflect.StructTag, unwanted string) reflect.StructTag {
	var kept []string
	for key, quoted := range tagPairs(tag) {
		if key != unwanted {
			kept = append(kept, key+":"+quoted)
		}
	}
	return reflect.StructTag(strings.Join(kept, " "))
}

// tagPairs yields the keys and quoted values of tag. Like [reflect.StructTag.Get],
// it passes over a value that Go cannot unquote, such as "^\d+$".
func tagPairs(tag reflect.StructTag) iter.Seq2[string, string] {
	return func(yield func(key, quoted string) bool) {
		for rest := string(tag); ; {
			key, value, _ := strings.Cut(rest, ":")
			end := 1
			for end < len(value) && value[end] != '"' {
				if value[end] == '\\' {
					end++
				}
				end++
			}
			if end >= len(value) || value[0] != '"' || !yield(strings.TrimSpace(key), value[:end+1]) {
				return
			}
			rest = value[end+1:]
		}
	}
}
