package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Pairs returns what a launch is known to set, as NAME=value in canonical spelling,
// under the names that its library reads.
func Pairs(launch fact.Launch, o Options) []string {
	var base []string
	for e := range known(Subjects(launch.Env)).All() {
		declared, _ := Declared(e.Name)
		meant, _ := declared.Canonical(e.Raw)
		// An eval must overwrite a value that any release misreads.
		misread := slices.ContainsFunc(release.Rows(e.Name), func(row *release.Row) bool { return row.Misreads(e.Raw, meant) })
		switch {
		case isOurs(e.Name) && (o.Target != Go && o.MayRead(e.Name) || misread):
			base = append(base, declared.Name+"=", e.Name+"=")
		case isOurs(e.Name):
			base = append(base, declared.Name+"=")
		case o.MayRead(e.Name):
			base = append(base, e.Name+"="+e.Raw)
		}
	}
	return Environ(launch, o, base)
}

// Environ returns base, an environment that holds the launch's variables, with those as [Pairs] writes them.
func Environ(launch fact.Launch, o Options, base []string) []string {
	source := known(Subjects(launch.Env))
	var values []envvar.Setting
	for e := range source.All() {
		// A variable that only C++ releases have is respelled if it is known how they read it.
		declared, _ := Declared(e.Name)
		row := o.rowFor(e.Name)
		if o.Target == Go || isOurs(e.Name) || row == nil || row.Parser.Takes == "" || row.Parser.Presence && !o.reads(e.Name) {
			continue
		}
		if value, err := canonical(declared, e.Raw, row); err == nil || row.Parser.Presence && strings.TrimSpace(e.Raw) == "" {
			values = append(values, envvar.Setting{Var: declared, Value: value})
		}
	}
	_, settings, _ := config.Registry().Inspect(source) // a refusal is a finding
	for _, s := range settings {
		if s.Err != nil {
			if word, err := canonical(s.Var, s.Err.Raw, release.Rows(s.Name)...); err == nil {
				s.Value = word
			}
		}
		if s.Set {
			values = append(values, s)
		}
	}
	if o.Target == Go {
		o.Choice = release.Name(release.Newest()) // it needs no older name either
	}
	return o.Environ(base, values)
}

// received returns the variables that the library of a launch finds, which
// "rocshmem-env exec" may have respelled on the way.
func received(launch fact.Launch, vars []rules.Subject) envvar.Source {
	if launch.Respelled == fact.AsWritten {
		return known(vars)
	}
	var entries []envvar.Entry
	for e := range envvar.Pairs("", Pairs(launch, Options{})).All() {
		i := slices.IndexFunc(vars, func(v rules.Subject) bool {
			return v.Name == e.Name || launch.Respelled == fact.Respelled && release.Current(v.Name) == release.Current(e.Name)
		})
		if i >= 0 {
			e.Origin = vars[i].Entry().Origin
			entries = append(entries, e)
		}
	}
	return envvar.Entries(entries...)
}
