package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// Allowance silences the findings of a code, or those about the names that a
// pattern matches, in any case and with or without the prefix. It is safe for
// concurrent use.
type Allowance struct {
	text string
	// plausible means that it is a code, or can match a name that is known or has the prefix.
	plausible bool
	used      atomic.Bool
}

// Allowances reads codes, names and patterns.
func Allowances(texts []string) ([]*Allowance, error) {
	var all []*Allowance
	for _, text := range texts {
		a := &Allowance{text: strings.TrimSpace(text)}
		if _, err := path.Match(a.text, ""); err != nil || a.text == "" {
			return nil, fmt.Errorf("cannot allow %q: it is no code, name or pattern", text)
		}
		head := strings.ToUpper(a.text[:strings.IndexAny(a.text+"*", "*?[")])
		_, isCode := rules.Lookup(a.text)
		a.plausible = isCode || strings.HasPrefix(head, rocshmem.Prefix) && !strings.ContainsAny(head, " =-") ||
			head == strings.ToUpper(a.text) && (rocshmem.Catalog{}).Identify(head).Kind.Followed() && !strings.ContainsAny(head, " =") || slices.ContainsFunc(knownNames(), a.matchesName)
		all = append(all, a)
	}
	return all, nil
}

func knownNames() []string {
	var names []string
	for _, s := range config.Registry().Settings(config.Default()) {
		names = append(names, s.Name)
	}
	for _, n := range config.Names() {
		names = append(names, n.Name)
	}
	return names
}

func (a *Allowance) matchesName(name string) bool {
	pattern, name := strings.ToUpper(a.text), strings.ToUpper(name)
	whole, _ := path.Match(pattern, name) // the pattern was tried when it was read
	short, _ := path.Match(rocshmem.Prefix+pattern, name)
	return name != "" && (whole || short)
}

// Silences reports whether any of all covers f.
func Silences(all []*Allowance, f finding.Finding) (silenced bool) {
	for _, a := range all {
		if strings.EqualFold(a.text, string(f.Code)) || a.matchesName(f.Name) {
			a.used.Store(true)
			silenced = true
		}
	}
	return silenced
}

// Verify returns an error for an allowance that is surely a slip: it names nothing
// that we know, has none of the prefixes, and has matched nothing.
func Verify(all []*Allowance, prefixes ...string) error {
	for _, a := range all {
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(a.text, prefix) }
		if !a.plausible && !a.used.Load() && !slices.ContainsFunc(prefixes, hasPrefix) {
			return fmt.Errorf("cannot allow %q: it is no code (%s), and matches no variable; write a name of your own with its prefix", a.text, strings.Join(rules.Codes(), ", "))
		}
	}
	return nil
}
