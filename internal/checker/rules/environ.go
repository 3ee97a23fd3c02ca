package rules

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Pairs returns what a launch is known to set, as NAME=value in canonical spelling,
// under the names that its library reads.
func Pairs(launch job.Launch, o Options) ([]string, error) {
	var base []string
	for _, v := range launch.Vars {
		declared, ok := Declared(v.Name)
		switch {
		case !ok || v.Unresolved != "":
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
	return Environ(launch, o, base)
}

// isMisread reports whether any release misreads v, which an eval must then overwrite.
func isMisread(v job.Var) bool {
	declared, _ := Declared(v.Name)
	meant, _ := declared.Canonical(v.Text)
	return slices.ContainsFunc(release.Rows(v.Name), func(row *release.Row) bool { return row.Misreads(v.Text, meant) })
}

// Environ returns base, an environment that holds the launch's variables, with
// those as [Pairs] writes them.
func Environ(launch job.Launch, o Options, base []string) ([]string, error) {
	cfg, settings := uncutSettings(launch, o)
	written, err := cfg.Environ(base)
	if err != nil || o.Target == Go {
		return written, err
	}
	pairs := environ(written)
	for _, v := range launch.Vars {
		if declared, ok := Declared(v.Name); ok && v.Unresolved == "" {
			row := rowWithWord(declared, v.Name, v.Text)
			if !isOurs(v.Name) {
				row = o.rowFor(v.Name)
			}
			if value, err := canonical(declared, row, v.Text); err == nil && row != nil && row.Parser.Takes != "" && (!row.Parser.Presence || o.reads(v.Name)) {
				pairs.write(row, value)
			}
		}
	}
	for _, s := range settings {
		if o.Release == release.None || !s.Set || s.Unresolved != "" || s.Value == "" || !isOurs(s.Name) {
			continue
		}
		for _, old := range release.Replaced(s.Name) {
			if o.Certain() && !o.reads(old) && !environ(base).has(old) {
				pairs.unset(old)
			}
		}
		if names := o.Release.Setting(s.Name); len(names) > 0 {
			pairs.write(names[0], s.Value)
		}
	}
	return pairs, nil
}

// environ is NAME=value pairs.
type environ []string

func (e environ) index(name string) int {
	return slices.IndexFunc(e, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
}

func (e environ) has(name string) bool { return e.index(name) >= 0 }

func (e *environ) unset(name string) {
	*e = slices.DeleteFunc(*e, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
}

// write gives a row's name a canonical value.
func (e *environ) write(row *release.Row, value string) {
	switch i := e.index(row.Name); {
	case row.Parser.Presence && value == "0":
		e.unset(row.Name)
	case i >= 0:
		(*e)[i] = row.Name + "=" + value
	default:
		*e = append(*e, row.Name+"="+value)
	}
}
