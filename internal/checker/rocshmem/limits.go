package rocshmem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// overridden finds the settings that another one overrides, or that lack one which they need.
func (e *expert) overridden(env rules.Environment) []finding.Finding {
	changed := func(name string) (is, known bool) {
		s, isSet := env.Get(name)
		if !isSet || !e.reads(name) && release.Readers(name) != 0 { // what the release does not read overrides nothing
			return false, !env.Launch.IsOpen() && !e.unfollowed[name]
		}
		meant, err := s.Declared.Canonical(s.Full())
		known = err == nil && !s.Unresolved
		return known && meant != s.Declared.Default, known
	}
	var found []finding.Finding
	for _, b := range release.Overridden(changed) {
		s, _ := env.Get(b.Name)
		found = append(found, advised(s.NoEffect("overridden", "%s=%q %s", s.Name, s.Text, b.Why), e.removal(s.Name))...)
	}
	return found
}

// limits finds the settings that cannot go together.
func (e *expert) limits(env rules.Environment) []finding.Finding {
	_, namesRCCL := env.Get(release.RCCLSwitch)
	job := release.Job{
		Given:      func(r release.Release, name string) release.Given { return e.givenTo(r, name, env) },
		ManyHosts:  env.Launch.ManyHosts,
		WithoutMPI: slices.Contains(env.Launch.Via, "torchrun"),
		UnderRCCL:  namesRCCL && e.Target != Go,
	}
	breaches := e.Release.Breaches
	if e.Target == Go {
		breaches = release.OwnBreaches
	}
	var found []finding.Finding
	for _, b := range breaches(job) {
		s, _ := env.Get(e.nameFor(b.Name))
		verdict := s.Suspicious
		if b.Harm == release.Useless {
			verdict = s.NoEffect
		}
		f := verdict(finding.Kind("limit: "+b.Limit), "%s=%q %s", s.Name, s.Text, b.Why)
		if f.Value = s.Text; b.Harm == release.Fatal && b.Seen && e.Certain() {
			f.Severity = finding.Error
		}
		for _, name := range b.Others {
			other, _ := env.Get(e.nameFor(name))
			f = f.RelatedTo(other.At)
			f.Value += " " + other.Name + "=" + other.Text
		}
		found = append(found, e.doubted(f, !b.Seen))
	}
	return found
}

// givenTo returns what a release finds of a setting, as it was meant. A value that is refused, unlikely
// or not acted on counts as not known: it has its own finding, and the limit may be kept once that is mended.
func (e *expert) givenTo(r release.Release, name string, env rules.Environment) release.Given {
	rows := r.Setting(name)
	if e.Target != Go && len(rows) == 0 {
		return release.Given{}
	} else if e.Target != Go {
		name = rows[0].Name
	}
	s, isSet := env.Get(name)
	switch {
	case !isSet:
		return release.Given{Varies: e.varies[name], Unknown: env.Launch.IsOpen() || e.unfollowed[name]}
	case e.Target == Go && s.Declared.Tag.Get("readBy") == "cxx":
		return release.Given{}
	}
	meant, err := canonical(s.Declared, s.Text, rows...)
	isCut := s.Whole != "" && s.Text != value.Elision // text that is hidden whole is still some text
	if s.Unresolved || isCut || err != nil || e.notActedOn(s) != nil || release.Unlikely(s.Declared.Name, meant, s.Text).Why != "" {
		return release.Given{Unknown: true}
	}
	isDefault := slices.ContainsFunc(s.Pieces, func(p value.Piece) bool { return p.Has(value.Default) })
	return release.Given{Set: true, Value: meant, Varies: e.varies[name] || isDefault}
}

// varying returns the settings on which the launches that have any differ.
func varying(launches []fact.Launch) map[string]bool {
	varies := map[string]bool{}
	var first *fact.Launch
	for _, launch := range launches {
		launch.Env = slices.DeleteFunc(slices.Clone(launch.Env), func(v fact.Variable) bool { return !strings.HasPrefix(v.Name, Prefix) })
		if launch.Role != fact.Job && launch.Role != fact.Program || launch.Job == 0 && len(launch.Env) == 0 {
			continue
		}
		first = cmp.Or(first, &launch)
		for _, v := range slices.Concat(first.Env, launch.Env) {
			was, _ := first.Get(v.Name)
			is, _ := launch.Get(v.Name)
			varies[v.Name] = varies[v.Name] || !was.Same(is)
		}
	}
	return varies
}
