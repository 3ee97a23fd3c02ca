package config

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// NameList picks names: "a,b" picks those, "^a,b" all others, and the empty list
// all.
type NameList string

// Names returns the names that l mentions.
func (l NameList) Names() []string { return items(strings.TrimPrefix(string(l), "^")) }

// Match reports whether l picks name.
func (l NameList) Match(name string) bool {
	return l == "" || slices.Contains(l.Names(), name) != strings.HasPrefix(string(l), "^")
}

// UnmarshalText drops empty items, and the spaces around the others.
func (l *NameList) UnmarshalText(text []byte) error {
	*l = NameList(tidyList(text, "^"))
	return nil
}

// MarshalText returns the list as it is.
func (l NameList) MarshalText() ([]byte, error) { return []byte(l), nil }

// InterfaceList picks network interfaces by the start of their names: "eth,ib".
// A leading "=" asks for whole names, a "^" before all picks the others, and the
// empty list picks all. A ":port" after a name is ignored.
type InterfaceList string

// Names returns the names, or starts of names, that l mentions.
func (l InterfaceList) Names() []string {
	names := items(strings.TrimPrefix(strings.TrimPrefix(string(l), "^"), "="))
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, ":")
	}
	return names
}

// Match reports whether l picks the interface.
func (l InterfaceList) Match(name string) bool {
	rest, inverted := strings.CutPrefix(string(l), "^")
	exact := strings.HasPrefix(rest, "=")
	return l == "" || inverted != slices.ContainsFunc(l.Names(), func(item string) bool {
		return name == item || !exact && strings.HasPrefix(name, item)
	})
}

// UnmarshalText drops empty items, and the spaces around the others.
func (l *InterfaceList) UnmarshalText(text []byte) error {
	*l = InterfaceList(tidyList(text, "^="))
	return nil
}

// MarshalText returns the list as it is.
func (l InterfaceList) MarshalText() ([]byte, error) { return []byte(l), nil }

// tidyList respells a list that may start with marks, in that order.
func tidyList(text []byte, marks string) string {
	var tidy strings.Builder
	tidy.Grow(len(text))
	for _, mark := range []byte(marks) {
		text = bytes.TrimLeftFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if len(text) > 0 && text[0] == mark {
			tidy.WriteByte(mark)
			text = text[1:]
		}
	}
	separator := ""
	for item := range bytes.SplitSeq(text, []byte(",")) {
		if item = bytes.TrimSpace(item); len(item) > 0 {
			tidy.WriteString(separator)
			tidy.Write(item)
			separator = ","
		}
	}
	return tidy.String()
}

func items(text string) []string {
	var all []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			all = append(all, item)
		}
	}
	return all
}
