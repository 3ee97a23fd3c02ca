package lists

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// maxListed is the size of the longest list whose variables are all shown. Of a longer one, those are that are set.
const maxListed = 200

// Settings returns a launch's settings: those of a catalog's lists, its tracked names, and then rocSHMEM's.
func Settings(launch fact.Launch, o rocshmem.Options, in catalog.Catalog) []rocshmem.Setting {
	var settings []rocshmem.Setting
	c := added(in)
	vars := rules.Judge{Catalog: c}.Subjects(launch.Env)
	for _, l := range c.lists {
		all := l.Inspect(vars.Source())
		for _, s := range all {
			if owner, _ := c.listed(s.Name); owner == l && (s.Set || len(all) <= maxListed) {
				settings = append(settings, shown(s, l.heading(s.Category), vars))
			}
		}
	}
	for _, v := range vars {
		if v.Is == (catalog.Name{Kind: catalog.Setting}) && v.Declared.Name == "" {
			s := envvar.Setting{Var: envvar.Var{Name: v.Name, Type: "string"}, Value: v.Text, Set: true, From: v.Entry()}
			settings = append(settings, shown(s, "tracked", vars))
		}
	}
	return append(settings, rocshmem.Settings(launch, o)...)
}

func shown(loaded envvar.Setting, category string, vars rules.Vars) rocshmem.Setting {
	s := rocshmem.Shown(loaded, vars)
	s.Listed, s.Category = true, category
	if !s.Set {
		s.Err = nil // that a required variable is not set is for the rule to say, which knows if that is sure
	}
	return s
}

// heading tells the categories of a list from rocSHMEM's: "shop", and "shop log".
func (l *List) heading(category string) string {
	name := l.Title
	if len(l.Prefixes) > 0 {
		name = cmp.Or(name, strings.TrimRight(l.Prefixes[0], "_"))
	}
	return strings.TrimSuffix(strings.ToLower(cmp.Or(name, "list"))+" "+category, " core")
}

// Find returns the setting of a launch that someone typed in any case, with or without its prefix.
// If no list has it, it returns the name that may have been meant.
func Find(typed string, launch fact.Launch, in catalog.Catalog) (s rocshmem.Setting, meant string) {
	c, upper := added(in), strings.ToUpper(strings.ReplaceAll(typed, "-", "_"))
	names := []string{typed, upper}
	for _, prefix := range c.starts {
		names = append(names, prefix+upper)
	}
	for _, name := range names {
		if l, v := c.listed(name); l != nil {
			all := Settings(launch, rocshmem.Options{}, c)
			if i := slices.IndexFunc(all, func(s rocshmem.Setting) bool { return s.Name == v.Name }); i >= 0 {
				return all[i], ""
			}
			return shown(envvar.Setting{Var: v, Value: v.Default}, l.heading(v.Category), nil), ""
		}
		if near := c.Identify(name); near.Owner == "" {
			meant = cmp.Or(meant, near.Meant)
		}
	}
	return s, meant
}
