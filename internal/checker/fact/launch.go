package fact

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// FromEnviron returns the facts of a process with these NAME=value pairs, of which the last of a name counts.
func FromEnviron(pairs []string, c catalog.Catalog) *Facts {
	launch := Launch{Program: "environment", Role: Job, Sealed: true}
	for _, pair := range pairs {
		if name, text, ok := strings.Cut(pair, "="); ok && c.Identify(name).Kind.Followed() {
			launch.Set(Variable{Name: name, Value: value.Of(value.Computed(text, value.Span{}))})
		}
	}
	return &Facts{Launches: []Launch{launch}}
}

// Variables returns each that is assigned, and then those of each launch.
func (f *Facts) Variables() (all []*Variable) {
	for i := range f.Assignments {
		all = append(all, &f.Assignments[i].Variable)
	}
	for _, launch := range f.Launches {
		for i := range launch.Env {
			all = append(all, &launch.Env[i])
		}
	}
	return all
}

// IsFollowed reports whether a reader has seen where such a value goes.
func (p Path) IsFollowed() bool { return p != Unseen && p != Doubtful }

// Label names a launch for people: "srun ./app".
func (l Launch) Label() string {
	if l.Ranks.Noun != "" {
		return l.Ranks.String()
	}
	label := strings.TrimSpace(strings.Join(l.Via, " ") + " " + l.Program)
	if l.Part != "" && !strings.Contains(label, l.Part) {
		label += " (" + l.Part + ")"
	}
	return label
}

// IsOpen reports whether l may get variables that were not seen.
func (l Launch) IsOpen() bool { return l.Open != value.Reason{} }

// Get returns the variable of a name, and whether l has one.
func (l Launch) Get(name string) (Variable, bool) {
	if i := slices.IndexFunc(l.Env, func(v Variable) bool { return v.Name == name }); i >= 0 {
		return l.Env[i], true
	}
	return Variable{}, false
}

// Set adds v, or replaces the variable of that name.
func (l *Launch) Set(v Variable) {
	if i := slices.IndexFunc(l.Env, func(other Variable) bool { return other.Name == v.Name }); i >= 0 {
		l.Env[i] = v
	} else {
		l.Env = append(l.Env, v)
	}
}

// Same reports whether the same is known of two variables, wherever they were set.
func (v Variable) Same(w Variable) bool {
	return v.Name == w.Name && v.Value.MayBeUnset == w.Value.MayBeUnset &&
		slices.EqualFunc(v.Value.Texts, w.Value.Texts, value.Text.Equal)
}

// Major returns the launches that the source is for: its jobs, and those with the role of the main one.
func (f *Facts) Major() []Launch {
	role := f.Main().Role
	return slices.DeleteFunc(slices.Clone(f.Launches), func(l Launch) bool { return l.Role != role && l.Role != Job })
}

// Main returns the launch that stands for the source: the last job or program, or else its end or its last
// helper. For a source with none it makes one up, which sets nothing. Of a manifest's containers, one with a
// setting goes before a database or a sidecar that has none.
func (f *Facts) Main() Launch {
	isManifest := len(f.Files) > 0 && f.Files[0].Language.Form == language.YAML
	for _, launch := range slices.Backward(f.Launches) {
		if isManifest && launch.Role == Job && len(launch.Env) > 0 {
			return launch
		}
	}
	for _, roles := range [][]Role{{Job, Program}, {End}, {Helper}} {
		for _, launch := range slices.Backward(f.Launches) {
			if slices.Contains(roles, launch.Role) {
				return launch
			}
		}
	}
	launch := Launch{Program: "file", Role: Program}
	if len(f.Files) > 0 {
		launch.At = value.Span{File: f.Files[0].Name, Line: 1}
	}
	if i := slices.IndexFunc(f.Gaps, func(g Gap) bool { return g.Name == "" }); i >= 0 {
		launch.Open = value.NotFollowed.At(f.Gaps[i].At)
	}
	return launch
}

// Pick returns the launch with a number, or with a word or else a part of its label. With neither it returns the main one.
func (f *Facts) Pick(which string) (Launch, error) {
	n, notNumber := strconv.Atoi(which)
	switch {
	case which == "":
		return f.Main(), nil
	case n >= 1 && n <= len(f.Launches):
		return f.Launches[n-1], nil
	case len(f.Launches) == 0:
		return Launch{}, fmt.Errorf("there is no launch %q, and none is known", which)
	}
	spaced := strings.NewReplacer(":", " ").Replace
	for _, part := range []string{" " + which + " ", which} {
		for _, launch := range slices.Backward(f.Launches) {
			if notNumber != nil && strings.Contains(spaced(" "+launch.Label()+" "), spaced(part)) {
				return launch, nil
			}
		}
	}
	return Launch{}, fmt.Errorf("there is no launch %q; choose from: %s", which, f.Choices())
}

// HasChoice reports whether the major launches differ in their settings.
func (f *Facts) HasChoice() bool {
	major := f.Major()
	return slices.ContainsFunc(major, func(l Launch) bool { return !slices.EqualFunc(l.Env, major[0].Env, Variable.Same) })
}

// Choices lists the launches for a person.
func (f *Facts) Choices() string {
	var all []string
	for i, launch := range f.Launches[:min(len(f.Launches), 10)] {
		all = append(all, fmt.Sprintf("%d (%s, line %d)", i+1, launch.Label(), launch.At.Line))
	}
	if len(f.Launches) > len(all) {
		all = append(all, fmt.Sprintf("and on to %d", len(f.Launches)))
	}
	return strings.Join(all, ", ")
}

// Origin identifies one alternative of a variable, in the assignment that makes it and in each launch that gets it.
type Origin struct {
	Name, Text string
	At         value.Span
}

// OriginOf returns that of one of a name's texts.
func OriginOf(name string, t value.Text) Origin {
	origin := Origin{Name: name, Text: t.String()}
	if len(t) > 0 {
		origin.At = t[0].At
	}
	return origin
}

// Only returns the facts that bear on one launch.
func (f *Facts) Only(launch Launch) *Facts {
	gets := map[Origin]bool{}
	for _, v := range launch.Env {
		for _, t := range v.Value.Texts {
			gets[OriginOf(v.Name, t)] = true
		}
	}
	only := *f
	only.Launches, only.Assignments, only.Table = []Launch{launch}, nil, Table{}
	for _, a := range f.Assignments {
		if a.Path.IsFollowed() {
			lacks := func(t value.Text) bool { return !gets[OriginOf(a.Name, t)] }
			a.Value.Texts = slices.DeleteFunc(slices.Clone(a.Value.Texts), lacks)
		}
		if a.Value.IsSet() {
			only.Assignments = append(only.Assignments, a)
		}
	}
	isOthers := func(l Loss) bool { return l.Launch != launch.At && l.Launch != value.Span{} }
	only.Losses = slices.DeleteFunc(slices.Clone(f.Losses), isOthers)
	return &only
}

// WithDoubts returns a launch as its settings are to be shown or compared. A name that it lacks, and that
// something which was not followed may set, is unresolved there, so that it passes for no default.
func (f *Facts) WithDoubts(launch Launch) Launch {
	has := map[string]bool{}
	for _, v := range launch.Env {
		has[v.Name] = true
	}
	launch.Env = slices.Clip(launch.Env)
	doubt := func(name string, at value.Span) {
		if name != "" && !has[name] {
			has[name] = true
			unknown := value.Unknown(value.NotFollowed.At(at))
			launch.Env = append(launch.Env, Variable{Name: name, At: at, Value: value.Of(unknown)})
		}
	}
	for _, a := range f.Assignments {
		if !a.Path.IsFollowed() || a.Path == Guarded || len(f.Launches) == 0 {
			doubt(a.Name, a.At)
		}
	}
	for _, g := range f.Gaps {
		doubt(g.Name, g.At)
	}
	return launch
}
