package config

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Environ returns the environment of a child process that is to run with c:
// base, which is not changed, with its settings replaced by those of c in
// canonical spelling. With a nil base it returns only the NAME=value pairs.
//
// It writes each variable that differs from its default or that base names, but
// none that is empty: the C++ library takes an empty ROCSHMEM_USE_IB_HCA for the
// name of a NIC. A variable also goes out under another name of its own that older
// C++ releases read instead, and newer ones ignore. The error is that of [Config.Validate].
//
// Some C++ releases have other defaults than ours. To give every release a value that
// equals our default, name its variable in base, with any text.
func (c Config) Environ(base []string) ([]string, error) {
	if err := forCaller().Validate(c); err != nil {
		return nil, err
	}
	return c.environ(base), nil
}

func (c Config) environ(base []string) []string {
	pairs := make([]string, 0, len(base))
	named := map[string]bool{}
	for _, pair := range base {
		name, _, _ := strings.Cut(pair, "=")
		if _, ours := registry().Lookup(name); ours {
			named[name] = true
		} else {
			pairs = append(pairs, pair)
		}
	}
	for _, s := range registry().Settings(c) {
		wanted := s.Set || named[s.Name] || slices.ContainsFunc(s.Also, func(name string) bool { return named[name] })
		if !wanted || s.Value == "" {
			continue
		}
		pairs = append(pairs, s.Name+"="+s.Value)
		for _, name := range s.Also {
			if named[name] || slices.Contains(release.Replaced(s.Name), name) {
				pairs = append(pairs, name+"="+s.Value)
			}
		}
	}
	return pairs
}
