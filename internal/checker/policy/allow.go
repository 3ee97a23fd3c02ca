package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// Allowed holds codes, names and patterns of names, whose findings are silenced. A name matches
// in any case, with or without the prefix.
type Allowed []string

// Silences reports whether any of them covers f.
func (all Allowed) Silences(f finding.Finding) bool {
	return slices.ContainsFunc(all, func(text string) bool {
		return strings.EqualFold(strings.TrimSpace(text), string(f.Code)) || matches(text, f.Name)
	})
}

func matches(pattern, name string) bool {
	pattern, name = strings.ToUpper(strings.TrimSpace(pattern)), strings.ToUpper(name)
	whole, _ := path.Match(pattern, name) // Verify refuses a malformed one
	short, _ := path.Match(rocshmem.Prefix+pattern, name)
	return name != "" && (whole || short)
}

// Verify returns an error for one that is surely a slip: it is no code, starts with no prefix
// of a list, and matches neither a name that we know nor one that was found.
func (all Allowed) Verify(prefixes, found []string) error {
	for _, text := range all {
		text = strings.TrimSpace(text)
		if _, err := path.Match(text, ""); err != nil || text == "" {
			return fmt.Errorf("cannot allow %q: it is no code, name or pattern", text)
		}
		_, isCode := rules.Lookup(text)
		head := strings.ToUpper(text[:strings.IndexAny(text+"*", "*?[")])
		isOurs := strings.HasPrefix(head, rocshmem.Prefix) || rocshmem.Catalog{}.Identify(head).Kind.Followed()
		switch {
		case isCode, isOurs && !strings.ContainsAny(head, " =-"):
		case slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) }):
		case slices.ContainsFunc(slices.Concat(found, knownNames()), func(name string) bool { return matches(text, name) }):
		default:
			return fmt.Errorf("cannot allow %q: it is no code (%s), and matches no variable; "+
				"write a name of your own with its prefix", text, strings.Join(rules.Codes(), ", "))
		}
	}
	return nil
}

func knownNames() (names []string) {
	for _, s := range config.Registry().Settings(config.Default()) {
		names = append(names, s.Name)
	}
	for _, n := range config.Names() {
		names = append(names, n.Name)
	}
	return names
}
