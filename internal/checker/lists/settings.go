package lists

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// maxListed is the size of the longest list whose variables are all shown. Of a longer one, those are that are set.
const maxListed = 200

// Settings returns rocSHMEM's settings of a launch, and then those of a catalog's lists, and its tracked names.
func Settings(launch fact.Launch, o rocshmem.Options, in catalog.Catalog) []rocshmem.Setting {
	_, settings := rocshmem.Settings(launch, o)
	c, ok := in.(*combined)
	if !ok {
		return settings
	}
	vars := rules.Judge{Catalog: c}.Subjects(launch.Env)
	for _, l := range c.lists {
		all := l.settings(vars)
		for _, s := range all {
			if owner, _ := c.listed(s.Name); owner == l && (s.Set || len(all) <= maxListed) {
				settings = append(settings, s)
			}
		}
	}
	for _, v := range vars {
		if (readings{combined: c}).isTracked(v.Name) {
			s := envvar.Setting{Var: envvar.Var{Name: v.Name, Category: "tracked", Type: "string"}, Value: v.Text}
			settings = append(settings, withSubject(s, v))
		}
	}
	return settings
}

// source gives an unresolved variable some text, so that its section or item is there.
func source(vars []rules.Subject) envvar.Source {
	entries := make([]envvar.Entry, len(vars))
	for i, v := range vars {
		entries[i] = envvar.Entry{Name: v.Name, Raw: v.Full(), Origin: origin(v)}
		if v.Unresolved {
			entries[i].Raw = "?"
		}
	}
	return envvar.Entries(entries...)
}

func (l *List) settings(vars []rules.Subject) []rocshmem.Setting {
	byName := map[string]rules.Subject{}
	for _, v := range vars {
		byName[v.Name] = v
	}
	var settings []rocshmem.Setting
	for _, s := range l.Inspect(source(vars)) {
		s.Category = l.heading(s.Category)
		if !s.Set {
			s.Err = nil // that a required variable is not set is for the rule to say, which knows if that is sure
			settings = append(settings, rocshmem.Setting{Setting: s, Listed: true})
			continue
		}
		v := byName[s.From.Name]
		for _, name := range append(s.Also, s.Name) {
			if other := byName[name]; other.Unresolved || s.Err != nil && s.Err.Name == name && !v.Unresolved {
				v = other
			}
		}
		settings = append(settings, withSubject(s, v))
	}
	return settings
}

// withSubject gives a setting only as much of its text as a subject shows.
func withSubject(s envvar.Setting, v rules.Subject) rocshmem.Setting {
	s.Set, s.From = true, envvar.Entry{Name: v.Name, Raw: v.Text, Origin: origin(v)}
	switch {
	case v.Unresolved:
		s.Err = nil
		return rocshmem.Setting{Setting: s, Unresolved: v.Reason(), Listed: true}
	case v.Whole != "" && s.Err != nil:
		s.Err = &envvar.Error{Name: v.Name, Raw: v.Text, Origin: origin(v), Err: errors.New("is refused")}
	case v.Whole != "":
		s.Value = v.Text
	}
	return rocshmem.Setting{Setting: s, Whole: v.Whole, Listed: true}
}

func origin(s rules.Subject) string { return finding.PosOf(s.ValueAt()).String() }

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
	c, ok := in.(*combined)
	if !ok {
		return s, ""
	}
	upper := strings.ToUpper(strings.ReplaceAll(typed, "-", "_"))
	names := []string{typed, upper}
	for _, l := range c.lists {
		for _, prefix := range l.Prefixes {
			names = append(names, prefix+upper)
		}
	}
	for _, name := range names {
		if l, v := c.listed(name); l != nil {
			all := l.settings(rules.Judge{Catalog: c}.Subjects(launch.Env))
			if i := slices.IndexFunc(all, func(s rocshmem.Setting) bool { return s.Name == v.Name }); i >= 0 {
				return all[i], ""
			}
			s.Var, s.Category = v, l.heading(v.Category)
			return s, ""
		}
		if c.owns(name) {
			meant = cmp.Or(meant, c.Identify(name).Meant)
		}
	}
	return s, meant
}
