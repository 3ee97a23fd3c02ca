package rocshmem

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// configWarnings is [config.Warnings] without the limits, which the checker judges by the job's own release.
func configWarnings(source envvar.Source) []config.Warning {
	return slices.DeleteFunc(config.Warnings(source), func(w config.Warning) bool { return w.Limit != "" })
}

// limits finds the settings that cannot go together.
func (e *expert) limits(env rules.Environment) []finding.Finding {
	if env.Launch.Role == fact.Helper {
		return nil
	}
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
		found = append(found, e.breach(b, env))
	}
	return found
}

func (e *expert) breach(b release.Breach, env rules.Environment) finding.Finding {
	verdict := suspicion(finding.Kind("limit: "+b.Limit), finding.Advice{})
	switch {
	case b.Harm == release.Useless:
		verdict.Code = finding.NoEffect
	case b.Harm == release.Fatal && b.Seen && e.Certain():
		verdict.Severity = finding.Error
	}
	s, _ := env.Get(e.nameFor(b.Name))
	f := s.AboutValue(verdict, "%s=%q %s", s.Name, s.Text, b.Why)
	for _, name := range b.Others {
		other, _ := env.Get(e.nameFor(name))
		f.Value += " " + other.Name + "=" + other.Text
		if other.At.Line > 0 {
			f.Related = append(f.Related, finding.PosOf(other.At))
		}
	}
	switch {
	case e.Target == Go || e.Release == release.None:
	case !e.Certain():
		f = f.With(e.doubt(s.Name))
	case !b.Seen:
		f = f.With(e.inferred())
	}
	return f
}

// givenTo returns what a release finds of a setting, as it was meant. A value that is refused, unlikely
// or not acted on counts as not known: it has its own finding, and the limit may be kept once that is mended.
func (e *expert) givenTo(r release.Release, setting string, env rules.Environment) release.Given {
	name, row := setting, (*release.Row)(nil)
	if e.Target != Go {
		rows := r.Setting(setting)
		if len(rows) == 0 {
			return release.Given{}
		}
		name, row = rows[0].Name, rows[0]
	}
	s, isSet := env.Get(name)
	given := release.Given{Varies: e.doubts.varies[name]}
	if !isSet {
		given.Unknown = env.Launch.IsOpen() || e.doubts.unfollowed[name]
		return given
	}
	if e.Target == Go && s.Declared.Tag.Get("readBy") == "cxx" {
		return release.Given{}
	}
	meant, err := canonical(s.Declared, row, s.Text)
	unlikely := func(w config.Warning) bool { return finding.Code(w.Code) == finding.Suspicious }
	if s.Unresolved || s.Whole != "" || err != nil || len(e.notActedOn(s)) > 0 || slices.ContainsFunc(e.warningsOf(s), unlikely) {
		return release.Given{Unknown: true}
	}
	given.Set, given.Value = true, meant
	given.Varies = given.Varies || slices.ContainsFunc(s.Pieces, func(p value.Piece) bool { return p.Has(value.Default) })
	return given
}

// doubts is what a whole source says of its names, beyond what one launch shows.
type doubts struct {
	// unfollowed holds those that something which was not followed may set.
	unfollowed map[string]bool
	// varies holds those on which the launches differ, as in a script that tries each backend.
	varies map[string]bool
}

func doubtsOf(f *fact.Facts) doubts {
	d := doubts{unfollowed: map[string]bool{}, varies: map[string]bool{}}
	for _, v := range f.WithDoubts(fact.Launch{}).Env {
		d.unfollowed[v.Name] = true
	}
	launches, having, first := 0, map[string]int{}, map[string]value.Value{}
	for _, launch := range f.Launches {
		isSetting := func(v fact.Variable) bool { return strings.HasPrefix(v.Name, "ROCSHMEM_") }
		if launch.Role != fact.Job && launch.Role != fact.Program || launch.Job == 0 && !slices.ContainsFunc(launch.Env, isSetting) {
			continue
		}
		launches++
		for _, v := range launch.Env {
			if having[v.Name]++; having[v.Name] == 1 {
				first[v.Name] = v.Value
			}
			if !slices.EqualFunc(first[v.Name].Texts, v.Value.Texts, value.Text.Equal) {
				d.varies[v.Name] = true
			}
		}
	}
	for name, count := range having {
		d.varies[name] = d.varies[name] || count < launches
	}
	return d
}
