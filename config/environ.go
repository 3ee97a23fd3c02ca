package config

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Environ returns the environment of a child process that is to run with c:
// base, which is not changed, with its settings replaced by those of c in
// canonical spelling. With a nil base it returns only the NAME=value pairs.
//
// It writes each variable that differs from its default or that base names, but
// none that is empty: the C++ library takes an empty ROCSHMEM_USE_IB_HCA for the
// name of a NIC. A variable also goes out under each name that an older C++ release
// reads instead, and no older name in base is left to say otherwise. The error is
// that of [Config.Validate].
//
// Some C++ releases have other defaults than ours, and Environ leaves those alone.
// For a child that runs with exactly c, use [Release.Environ].
func (c Config) Environ(base []string) ([]string, error) {
	if err := forCaller().Validate(c); err != nil {
		return nil, err
	}
	return c.environ(base, release.None), nil
}

// environ also writes each value that r, unless it is None, might not have by default.
func (c Config) environ(base []string, r release.Release) []string {
	source := envvar.Pairs("", base)
	inBase := func(name string) bool {
		_, _, set := source.Lookup(name)
		return set
	}
	var wanted []envvar.Setting
	for _, s := range registry().Settings(c) {
		theirs, known := r.Default(s.Name)
		differs := r != release.None && len(r.Setting(s.Name)) > 0 && (!known || theirs != s.Value)
		if s.Set || differs || slices.ContainsFunc(release.NamesOf(s.Var), inBase) {
			wanted = append(wanted, s)
		}
	}
	return release.Name(r).Environ(base, wanted)
}
