package config

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Release names the release of AMD's C++ library that a launcher's child runs, as
// the flag --rocm does: "6.4", "7.2.1", "develop" or "hygon". Releases differ in
// their names, their parsers and their defaults.
//
// The methods refuse a name that is unknown or ambiguous, and list the choices. The
// empty Release names none: its methods are [Load] and [Config.Environ].
type Release string

// Load is [Load] for a child that runs r. A variable that is not set, or is refused,
// has the default of r, so an empty source such as envvar.Entries() gives those
// defaults. Where r lacks a variable, or its default is not established, the default
// is ours. A name that only r and its kin read, such as RO_NET_CPU_QUEUE, counts too.
func (r Release) Load(sources ...envvar.Source) (Config, error) {
	named, err := r.parse()
	if err != nil {
		return Default(), err
	}
	cfg, settings, refusals := forCaller().Inspect(sources...)
	if named == release.None {
		return cfg, refusals
	}
	var values []envvar.Entry
	for _, s := range settings {
		if !s.Set || s.Err != nil {
			s.Value = fallback(named, s, sources)
		}
		if s.Value != s.Default {
			values = append(values, envvar.Entry{Name: s.Name, Raw: s.Value})
		}
	}
	cfg, err = forCaller().Load(envvar.Entries(values...))
	if refusals != nil {
		return cfg, refusals
	}
	return cfg, err
}

// fallback returns the value in r of a setting to which none of our names gives one.
func fallback(r release.Release, s envvar.Setting, sources []envvar.Source) string {
	value, known := r.Default(s.Name)
	if !known {
		return s.Value
	}
	row := r.Setting(s.Name)[0]
	if _, ours := registry().Lookup(row.Name); ours {
		return value
	}
	old, _, set := ownEntries(sources).Lookup(row.Name)
	if !set || strings.TrimSpace(old) == "" {
		return value
	}
	if meant, err := s.Canonical(old); err == nil {
		return meant
	}
	return row.Read(old).Value
}

// Environ is [Config.Environ] for a child that runs r, and that is to have exactly
// the values of c: it also writes each value that is not the default of r.
//
// Beside those of [Config.Validate], the error joins an [*envvar.Error] for each
// value that r cannot take, which matches [errors.ErrUnsupported]. That is a value
// which r would refuse or alter, or one other than the default of a variable that r
// does not read. A Config from [Release.Load] has only those that its sources set.
func (r Release) Environ(c Config, base []string) ([]string, error) {
	named, err := r.parse()
	if err != nil {
		return nil, err
	}
	if err := forCaller().Validate(c); err != nil {
		return nil, err
	}
	if named == release.None {
		return c.environ(base, named), nil
	}
	_, file, line, _ := runtime.Caller(1)
	var refusals []error
	for _, s := range registry().Settings(c) {
		why := named.Takes(s)
		if why == nil {
			continue
		}
		if !s.Set {
			why = fmt.Errorf("%w; Release.Load gives the release's own default", why)
		}
		refusals = append(refusals, &envvar.Error{Name: s.Name, Raw: s.Value, Err: unsupported{why}, File: file, Line: line})
	}
	if len(refusals) > 0 {
		return nil, errors.Join(refusals...)
	}
	return c.environ(base, named), nil
}

func (r Release) parse() (release.Release, error) {
	if r == "" {
		return release.None, nil
	}
	return release.Parse(string(r))
}

// unsupported is a reason that matches [errors.ErrUnsupported].
type unsupported struct{ error }

func (unsupported) Is(target error) bool { return target == errors.ErrUnsupported }
