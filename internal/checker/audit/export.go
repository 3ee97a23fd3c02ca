package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
)

// Exported returns the lenient findings of a command that passes the values of the source's
// one launch on, in canonical spelling. Each says what becomes of its value.
func (s Source) Exported(o rocshmem.Options) []finding.Finding {
	launch := s.Main()
	launch.Respelled = fact.AsWritten
	s.Facts = s.Only(launch)
	j := o.Judge(s.Facts, s.Catalog)
	j.NeedsValues = true
	all := slices.DeleteFunc(lenient(listed(s.judge(j, o))), func(f finding.Finding) bool {
		return f.Kind == rocshmem.MisreadByOlder // respelled, it suits that release too
	})
	for i := range all {
		switch f := &all[i]; {
		case f.Code == finding.Unresolved:
			f.Severity, f.Held = finding.Warning, "it is not passed on"
		case f.Code == finding.Misread && f.Advice.Action == finding.Remove:
			*f = f.With("It is left out")
		case f.Code == finding.Misread && f.Advice.Action != finding.None, f.Code == finding.NoEffect && f.Advice.Action == finding.Add:
			*f = f.With("It is passed on as in the fix")
		}
	}
	return all
}

// Over puts the source's one launch over an environment, and returns both as they are then.
// A setting of the source replaces that of the environment under each of its names.
func (s Source) Over(environ []string) (Source, []string) {
	mainName := func(name string) string {
		v, _ := s.Catalog.Lookup(name)
		return cmp.Or(v.Name, name)
	}
	launch := s.Main()
	own := launch.Env
	environ = slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(own, func(v fact.Variable) bool { return mainName(v.Name) == mainName(name) })
	})
	launch.Env = slices.Concat(fact.FromEnviron(environ, s.Catalog).Main().Env, own)
	for _, v := range own {
		if text, resolved := v.Value.Resolved(); resolved {
			environ = append(environ, v.Name+"="+text.String())
		}
	}
	s.Facts = s.Only(launch)
	return s, environ
}
