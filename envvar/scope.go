package envvar

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A scope is what a field inherits from the structs around it. Within an item of a
// slice or map, prefixes and structs start anew at the item.
type scope struct {
	goPath   string         // the Go names of those structs, each with a dot after it
	prefixes []string       // those that are not empty, outermost first
	structs  []reflect.Type // outermost first
	inItem   bool
	inherited
}

type inherited struct {
	category     string
	secret, trim bool
	hasSecretTag bool // even one that says "false"
	section      bool // a pointer that may stay nil leads here
	byFieldName  bool
}

func (s *scope) prefix() string { return strings.Join(s.prefixes, "") }

// inherit returns the scope of a field that has these tags.
func (s scope) inherit(t tags) (scope, error) {
	secret, secretErr := t.isOn("secret")
	trim, trimErr := t.isOn("trim")
	s.secret, s.trim = s.secret || secret, s.trim || trim
	_, tagged := t.lookup("secret")
	s.hasSecretTag = s.hasSecretTag || tagged
	s.category = cmp.Or(t.get("category"), s.category)
	return s, errors.Join(secretErr, trimErr)
}

// enter returns the scope of the fields within field.
func (s scope) enter(field *reflect.StructField, t tags) scope {
	s.goPath += field.Name + "."
	if t.get("envPrefix") != "" {
		s.prefixes = append(slices.Clip(s.prefixes), t.get("envPrefix"))
	}
	if !field.Anonymous && t.get("category") == "" {
		s.category = strings.ToLower(field.Name)
	}
	return s
}

// fullName resolves another name of a variable as if the prefixes were folders: it follows
// them all, but each "../" leaves one out, and "/" leaves out all.
func (s *scope) fullName(written string) (string, error) {
	prefixes, name := s.prefixes, written
	for strings.HasPrefix(name, "../") && len(prefixes) > 0 {
		prefixes, name = prefixes[:len(prefixes)-1], name[len("../"):]
	}
	switch {
	case strings.HasPrefix(name, "/") && s.inItem:
		return "", fmt.Errorf("cannot have the name %s, since all items would share it", written)
	case strings.HasPrefix(name, "/"):
		return name[1:], nil
	case strings.HasPrefix(name, "../"):
		return "", fmt.Errorf("has the name %s, which leaves out more prefixes than there are", written)
	case len(prefixes) > 0 && strings.HasPrefix(written, prefixes[0]):
		return "", fmt.Errorf("has the name %s, which would get its prefix twice: leave the prefix out, or write /%[1]s",
			written)
	}
	return strings.Join(prefixes, "") + strings.TrimPrefix(name, "./"), nil
}
