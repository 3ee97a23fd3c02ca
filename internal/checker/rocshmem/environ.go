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
func Pairs(launch fact.Launch, o Options) []string { return pairs(uncut(launch), o) }

func pairs(vars []rules.Subject, o Options) []string {
	var base []string
	for _, v := range vars {
		declared, ok := Declared(v.Name)
		switch {
		case !ok || v.Unresolved:
		case !isOurs(v.Name):
			if o.MayRead(v.Name) {
				base = append(base, v.Name+"="+v.Text)
			}
		case o.Target != Go && o.MayRead(v.Name) || isMisread(v):
			base = append(base, declared.Name+"=", v.Name+"=")
		default:
			base = append(base, declared.Name+"=")
		}
	}
	return environ(vars, o, base)
}

// isMisread reports whether any release misreads v, which an eval must then overwrite.
func isMisread(v rules.Subject) bool {
	declared, _ := Declared(v.Name)
	meant, _ := declared.Canonical(v.Text)
	return slices.ContainsFunc(release.Rows(v.Name), func(row *release.Row) bool { return row.Misreads(v.Text, meant) })
}

// Environ returns base, an environment that holds the launch's variables, with
// those as [Pairs] writes them.
func Environ(launch fact.Launch, o Options, base []string) []string {
	return environ(uncut(launch), o, base)
}

func environ(vars []rules.Subject, o Options, base []string) []string {
	source := known(vars)
	var values []envvar.Setting
	for e := range source.All() {
		if s, ok := o.ownValue(e); ok {
			values = append(values, s)
		}
	}
	_, settings, _ := config.Registry().Inspect(source) // a refusal is a finding
	for _, s := range settings {
		if s.Err != nil {
			if word, err := canonical(s.Var, rowWithWord(s.Var, s.Name, s.Err.Raw), s.Err.Raw); err == nil {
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

// ownValue respells a variable that only C++ releases have, if it is known how they read it.
func (o Options) ownValue(e envvar.Entry) (envvar.Setting, bool) {
	declared, _ := Declared(e.Name)
	row := o.rowFor(e.Name)
	if o.Target == Go || isOurs(e.Name) || row == nil || row.Parser.Takes == "" || row.Parser.Presence && !o.reads(e.Name) {
		return envvar.Setting{}, false
	}
	if row.Parser.Presence && strings.TrimSpace(e.Raw) == "" {
		return envvar.Setting{Var: declared}, true
	}
	value, err := canonical(declared, row, e.Raw)
	return envvar.Setting{Var: declared, Value: value}, err == nil
}

// received returns the variables that the library of a launch finds, which
// "rocshmem-env exec" may have respelled on the way.
func received(launch fact.Launch, vars []rules.Subject) envvar.Source {
	if launch.Respelled == fact.AsWritten {
		return known(vars)
	}
	var entries []envvar.Entry
	for e := range envvar.Pairs("", pairs(vars, Options{})).All() {
		i := slices.IndexFunc(vars, func(v rules.Subject) bool {
			return v.Name == e.Name || launch.Respelled == fact.Respelled && release.Current(v.Name) == release.Current(e.Name)
		})
		if i >= 0 {
			e.Origin = entry(vars[i]).Origin
			entries = append(entries, e)
		}
	}
	return envvar.Entries(entries...)
}

// uncut returns the variables of a launch with all of their text, which is for a program and not for people.
func uncut(launch fact.Launch) []rules.Subject {
	vars := Subjects(launch.Env)
	for i, v := range vars {
		if v.Whole != "" {
			vars[i].Text, vars[i].Whole = v.Whole, ""
		}
	}
	return vars
}
