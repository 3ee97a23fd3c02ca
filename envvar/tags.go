package envvar

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// tags holds the tags of one field that this package reads, under their usual keys.
type tags map[string]string

// tagKeys has the usual keys. Options can replace the first three.
var tagKeys = []string{
	"env", "envPrefix", "envDefault", "envSeparator", "envKeyValSeparator",
	"desc", "min", "max", "not", "oneOf", "secret", "trim", "also", "deprecated", "category", "type", "allowed",
}

// keysOf returns tagKeys as a struct must write them under these options.
func keysOf(o *Options) []string {
	keys := slices.Clone(tagKeys)
	for i, key := range []string{o.TagName, o.PrefixTagName, o.DefaultValueTagName} {
		keys[i] = cmp.Or(key, keys[i])
	}
	return keys
}

func (t tags) name() string {
	name, _, _ := strings.Cut(t["env"], ",")
	return name
}

// options returns the words that follow the name.
func (t tags) options() []string {
	if _, options, found := strings.Cut(t["env"], ","); found {
		return strings.Split(options, ",")
	}
	return nil
}

func (t tags) hasOption(option string) bool { return slices.Contains(t.options(), option) }

func (t tags) isSkipped() bool { return t.name() == "-" || t.hasOption("-") }

// isOn reads a tag such as secret:"true". An empty one is on.
func (t tags) isOn(key string) (bool, error) {
	text, ok := t[key]
	if !ok || text == "" {
		return ok, nil
	}
	on, err := readBool(text)
	if err != nil {
		return false, fmt.Errorf("bad %s tag: %w", key, err)
	}
	return on, nil
}

// readTags refuses a tag that was surely meant to be one of keys, and that would do
// nothing. Its errors quote no value, which may be the default of a secret.
func readTags(tag reflect.StructTag, keys []string) (tags, error) {
	t := tags{}
	for key, quoted := range tagPairs(tag) {
		i := slices.Index(keys, key)
		if i < 0 {
			if meant := meantKey(key, keys); meant != "" && tag.Get(meant) == "" {
				return t, fmt.Errorf("has the tag %s, which nothing reads; did you mean %s?", key, meant)
			}
			if key == "envExpand" {
				return t, fmt.Errorf(`has the tag envExpand, which nothing reads: write %s:"NAME,expand"`, keys[0])
			}
			continue
		}
		value, err := strconv.Unquote(quoted)
		if err != nil {
			return t, fmt.Errorf(`has a malformed tag %s: write %[1]s:"text", with \\ for a backslash`, key)
		}
		if _, repeated := t[tagKeys[i]]; repeated {
			return t, fmt.Errorf("has the tag %s twice", key)
		}
		t[tagKeys[i]] = value
	}
	return t, nil
}

// meantKey returns the one of keys that key is a slip from, or "". Short keys are near
// to many words (min to ini, xml and bin), so they must keep all their letters.
func meantKey(key string, keys []string) string {
	if strings.HasPrefix(key, "env-") { // those of ilyakaznacheev/cleanenv
		return ""
	}
	key = lowerASCII(strings.TrimLeft(key, ",;"))
	for _, ours := range keys {
		if gap := len(key) - len(ours); gap < -1 || gap > 1 {
			continue
		}
		extra, missing := difference(key, lowerASCII(ours))
		switch swapped := len(extra) == 2 && missing == extra[1:]+extra[:1]; {
		case swapped, missing == "" && (extra == "" || extra == "s"):
			return ours
		case len(ours) > 4 && len(extra) <= 1 && len(missing) <= 1:
			return ours
		}
	}
	return ""
}

// difference returns a and b without the start and the end that they share.
func difference(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// withoutKey takes one key and its value out of tag.
func withoutKey(tag reflect.StructTag, unwanted string) reflect.StructTag {
	var kept []string
	for key, quoted := range tagPairs(tag) {
		if key != unwanted && quoted != "" {
			kept = append(kept, key+":"+quoted)
		}
	}
	return reflect.StructTag(strings.Join(kept, " "))
}

// tagPairs yields the keys and quoted values of tag, which package reflect cannot list.
// A value that is not in quotes is yielded as "".
func tagPairs(tag reflect.StructTag) iter.Seq2[string, string] {
	return func(yield func(key, quoted string) bool) {
		for rest := string(tag); ; {
			before, after, found := strings.Cut(rest, ":")
			key := strings.TrimSpace(before)
			key = key[strings.LastIndexByte(key, ' ')+1:]
			end := quotedLength(after)
			if !found || !yield(key, after[:end]) {
				return
			}
			rest = after[end:]
		}
	}
}

// quotedLength returns the length of the text in double quotes that s starts with, or 0.
func quotedLength(s string) int {
	for i := 1; i < len(s) && s[0] == '"'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 0
}
