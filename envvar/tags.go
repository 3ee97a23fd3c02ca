package envvar

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
)

// tags holds the tags of one field that this package reads, under their usual keys.
type tags []tagPair

type tagPair struct{ key, value string }

// tagKeys has the usual keys. Options can replace the first three.
var tagKeys = []string{
	"env", "envPrefix", "envDefault", "envSeparator", "envKeyValSeparator",
	"desc", "min", "max", "not", "oneOf", "secret", "trim", "also", "deprecated", "category", "type", "allowed",
}

func (t tags) lookup(key string) (value string, ok bool) {
	for _, pair := range t {
		if pair.key == key {
			return pair.value, true
		}
	}
	return "", false
}

func (t tags) get(key string) string {
	value, _ := t.lookup(key)
	return value
}

func (t tags) name() string {
	name, _, _ := strings.Cut(t.get("env"), ",")
	return name
}

// options returns the words that follow the name.
func (t tags) options() []string {
	if _, options, found := strings.Cut(t.get("env"), ","); found {
		return strings.Split(options, ",")
	}
	return nil
}

func (t tags) hasOption(option string) bool { return slices.Contains(t.options(), option) }

func (t tags) isSkipped() bool { return t.name() == "-" || t.hasOption("-") }

// isOn reads a tag such as secret:"true". An empty one is on.
func (t tags) isOn(key string) (bool, error) {
	text, ok := t.lookup(key)
	if !ok || text == "" {
		return ok, nil
	}
	on, err := readBool(text)
	if err != nil {
		return false, fmt.Errorf("bad %s tag: %w", key, err)
	}
	return on, nil
}

// A tagReader reads the tags of the fields of one registry.
type tagReader struct {
	env, prefix, defaultKey string   // the keys that Options can replace
	keys                    []string // tagKeys, with those three
	foreign                 []string // the keys seen so far that are far from all of ours
}

func newTagReader(o *Options) tagReader {
	r := tagReader{
		env:        cmp.Or(o.TagName, "env"),
		prefix:     cmp.Or(o.PrefixTagName, "envPrefix"),
		defaultKey: cmp.Or(o.DefaultValueTagName, "envDefault"),
	}
	r.keys = append([]string{r.env, r.prefix, r.defaultKey}, tagKeys[3:]...)
	return r
}

// appendTags adds those of tag to t. It refuses one that was surely meant to be ours,
// and that would do nothing. Its errors quote no value, which may be a secret.
func (r *tagReader) appendTags(t tags, tag reflect.StructTag) (tags, error) {
	for key, quoted := range tagPairs(tag) {
		i := slices.Index(r.keys, key)
		if i < 0 {
			if err := r.checkForeign(key, tag); err != nil {
				return t, err
			}
			continue
		}
		value, err := strconv.Unquote(quoted)
		if err != nil {
			return t, fmt.Errorf(`has a malformed tag %s: write %[1]s:"text", with \\ for a backslash`, key)
		}
		if _, repeated := t.lookup(tagKeys[i]); repeated {
			return t, fmt.Errorf("has the tag %s twice", key)
		}
		t = append(t, tagPair{tagKeys[i], value})
	}
	return t, nil
}

// checkForeign accepts a key that may be another library's.
func (r *tagReader) checkForeign(key string, tag reflect.StructTag) error {
	if slices.Contains(r.foreign, key) {
		return nil
	}
	switch meant := meantKey(key, r.keys); {
	case key == "envExpand": // of older versions of caarlos0/env
		return fmt.Errorf(`has the tag envExpand, which nothing reads: write %s:"NAME,expand"`, r.env)
	case meant == "":
		r.foreign = append(r.foreign, key)
	case tag.Get(meant) == "":
		return fmt.Errorf("has the tag %s, which nothing reads; did you mean %s?", key, meant)
	}
	return nil
}

// meantKey returns the one of keys that key is a slip from, or "". Short keys are near
// to many words (min to ini, xml and bin), so they must keep all their letters.
func meantKey(key string, keys []string) string {
	if strings.HasPrefix(key, "env-") { // those of ilyakaznacheev/cleanenv
		return ""
	}
	key = strings.ToLower(strings.TrimLeft(key, ",;"))
	for _, ours := range keys {
		letters := strings.ToLower(ours)
		keepsLetters := key == letters+"s" || len(key) == len(ours) && strings.Trim(letters, key) == ""
		if (len(ours) > 4 || keepsLetters) && nearest.OneSlip(key, ours) {
			return ours
		}
	}
	return ""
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
	if !strings.HasPrefix(s, `"`) {
		return 0
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 0
}
