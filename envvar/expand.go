package envvar

import (
	"os"
	"slices"
	"strings"
)

func (l *loader) prepareExpansion() {
	l.texts, l.secrets, l.literal = map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, f := range l.fields {
		for _, name := range f.names {
			l.secrets[name], l.literal[name] = f.secret, f.secret && !f.Expand
		}
	}
}

// remember keeps the text of f for later variables that refer to it.
func (l *loader) remember(f *field, text string) {
	if l.texts != nil && len(f.names) > 0 {
		l.texts[f.name()] = f.scalar.trim(text)
		l.literal[f.name()] = l.hides(f)
	}
}

// These names are given to caarlos0/env. No variable can have "=" in its own.
const (
	unnamed = "="       // a field with no name
	dollar  = "=dollar" // stands for a "$" that starts no reference
)

// maxExpansion bounds the text that one expansion goes through. A few variables that
// quote each other many times would otherwise take hours, or all memory.
const maxExpansion = 1 << 20

func (l *loader) expand(f *field, raw string) (string, error) {
	if !strings.Contains(raw, "$") {
		return raw, nil
	}
	key := unnamed
	if len(f.names) > 0 {
		key = f.name()
	}
	environment := map[string]string{}
	left := l.addReferences(environment, raw, []string{key}, maxExpansion)
	for name := range environment {
		if l.secrets[name] {
			l.secrets[f.name()] = true
		}
	}
	if left < 0 {
		return "", because(ErrRange, "expands to more than %v", Size(maxExpansion))
	}
	environment[key], environment[dollar] = raw, "$"
	return expand(key, environment)
}

// addReferences adds the variables that text refers to, directly or through others,
// to found. It passes over a reference back to one of outer, which comes to nothing.
// It takes the length of their texts from budget, and stops when that is negative.
func (l *loader) addReferences(found map[string]string, text string, outer []string, budget int) (left int) {
	os.Expand(text, func(name string) string {
		if budget >= 0 && !slices.Contains(outer, name) {
			found[name] = l.textOf(name)
			budget = l.addReferences(found, found[name], append(outer, name), budget-len(found[name]))
		}
		return ""
	})
	return budget
}

// textOf returns what a reference to name is replaced by, before that is expanded in
// its turn. A "$" in a password is escaped, since it would cut the password short.
func (l *loader) textOf(name string) string {
	text, loaded := l.texts[name]
	for i := len(l.sources) - 1; i >= 0 && !loaded; i-- {
		text, _, loaded = l.sources[i].Lookup(name)
	}
	switch {
	case !loaded:
		return ""
	case l.literal[name]:
		return strings.ReplaceAll(text, "$", "${"+dollar+"}")
	}
	return text
}
