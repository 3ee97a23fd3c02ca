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
	value, _ := strconv.Unquote(quoted) // tagPairs has checked it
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

// tagPairs yields the keys and quoted values of tag, up to the first that is malformed.
func tagPairs(tag reflect.StructTag) iter.Seq2[string, string] {
	return func(yield func(key, quoted string) bool) {
		for rest := string(tag); rest != ""; {
			key, after, _ := strings.Cut(strings.TrimLeft(rest, " "), ":")
			quoted, err := strconv.QuotedPrefix(after)
			if err != nil || !yield(key, quoted) {
				return
			}
			rest = after[len(quoted):]
		}
	}
}
