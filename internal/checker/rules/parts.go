package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// maxParts is how many parts with distinct variables are compared in one source.
const maxParts = 2000

// disagreements compares the launches that are parts of one job.
func (c *judge) disagreements(j job.Job) []finding.Finding {
	groups := map[string][]job.Launch{}
	var order []string
	for _, launch := range j.Launches {
		if launch.Group != "" && !launch.Minor {
			if groups[launch.Group] = append(groups[launch.Group], launch); len(groups[launch.Group]) == 2 {
				order = append(order, launch.Group)
			}
		}
	}
	var found []finding.Finding
	compared := 0
	for _, group := range order {
		parts := groups[group]
		if !slices.ContainsFunc(parts, func(l job.Launch) bool { return !l.SameSettings(parts[0]) || l.Respelled != parts[0].Respelled }) {
			continue
		}
		if compared += len(parts); compared > maxParts {
			return append(found, job.Unread("", parts[0].Pos, "past the limit of %d, the parts of a job are not compared", maxParts))
		}
		found = append(found, c.DoubtedBeside(c.compare(parts), Options{Target: c.Target}.compare(parts))...)
	}
	return found
}

// side is the parts of a job that agree on a setting.
type side struct {
	effect Effect
	words  string
	labels []string
	pos    finding.Pos // where the first of them sets it, or else starts
	set    bool
}

func (o Options) compare(parts []job.Launch) []finding.Finding {
	settings := make([][]Setting, len(parts))
	for i, part := range parts {
		_, settings[i] = Settings(job.Launch{Vars: o.AsPassedOn(part)}, o)
	}
	var found []finding.Finding
	for column, declared := range settings[0] {
		var sides []side
		unknown := -1 // a part that may or may not set it
		for i, part := range parts {
			s := settings[i][column]
			if part.Open && !s.Set {
				unknown = i
			}
			if s.Unresolved != "" || unknown == i {
				continue
			}
			effect := o.EffectOf(s)
			at := slices.IndexFunc(sides, func(other side) bool { return other.effect == effect })
			if at < 0 {
				at, sides = len(sides), append(sides, side{effect: effect, words: o.Words(s), pos: whereSet(part, s), set: s.Set})
			}
			sides[at].labels = append(sides[at].labels, partName(parts, i))
		}
		switch {
		case len(sides) > 1:
			found = append(found, mismatch(declared, sides))
		case unknown >= 0 && len(sides) == 1 && sides[0].set && declared.Tag.Get("pes") != "any" && sides[0].effect != o.EffectOf(settings[unknown][column]):
			found = append(found, job.Unread(declared.Name, sides[0].pos, "%s is %s in %s, but %s has it only if something that is not read sets it",
				declared.Name, sides[0].words, sides[0].labels[0], partName(parts, unknown)))
		}
	}
	return found
}

func whereSet(part job.Launch, s Setting) finding.Pos {
	for _, v := range part.Vars {
		if v.Name == s.Name || slices.Contains(s.Also, v.Name) {
			return v.Pos
		}
	}
	return part.Pos
}

// partName is a part's label, with its number if another has that label too.
func partName(parts []job.Launch, i int) string {
	same := func(l job.Launch) bool { return l.Label == parts[i].Label }
	if slices.ContainsFunc(parts[:i], same) || slices.ContainsFunc(parts[i+1:], same) {
		return fmt.Sprintf("%s (part %d)", parts[i].Label, i+1)
	}
	return parts[i].Label
}

// mismatch is placed on the last side that sets the variable.
func mismatch(s Setting, sides []side) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Code: finding.Mismatch, Name: s.Name, Pos: sides[0].pos}
	if s.Tag.Get("pes") == "any" {
		f.Severity = finding.Note
	}
	const most = 4
	var phrases []string
	for _, side := range sides[:min(len(sides), most)] {
		if len(side.labels) > most {
			side.labels = append(side.labels[:most], finding.Plural(len(side.labels)-most, "other"))
		}
		phrases, f.Related = append(phrases, side.words+" in "+strings.Join(side.labels, " and ")), append(f.Related, side.pos)
		if side.set {
			f.Pos = side.pos
		}
	}
	if len(sides) > most {
		phrases = append(phrases, "and "+finding.Plural(len(sides)-most, "more value"))
	}
	f.Related = slices.DeleteFunc(f.Related, func(pos finding.Pos) bool { return pos == f.Pos })
	f.Message = s.Name + " differs between the parts of one job: " + strings.Join(phrases, "; ")
	return f
}

// AsPassedOn returns the variables that a launch's program gets. They differ from the
// launch's where "rocshmem-env exec" respells them.
func (o Options) AsPassedOn(launch job.Launch) []job.Var {
	if !launch.Respelled {
		return launch.Vars
	}
	vars := slices.Clone(launch.Vars)
	for i, v := range vars {
		declared, ok := config.Registry().Lookup(v.Name)
		if !ok || v.Unresolved != "" {
			continue
		}
		if value, err := declared.Canonical(v.Text); err == nil {
			name := declared.Name
			if rows := o.Release.Setting(name); len(rows) > 0 && slices.Contains(declared.Also, rows[0].Name) {
				name = rows[0].Name
			}
			vars[i].Text = value
			if !slices.ContainsFunc(vars, func(other job.Var) bool { return other.Name == name }) {
				vars[i].Name = name
			}
		}
	}
	return vars
}
