package lists

import (
	"cmp"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// Comparator returns one that also compares the names of a catalog's lists, and those that it tracks.
func Comparator(own diff.Comparator, in catalog.Catalog) diff.Comparator {
	if c, ok := in.(*combined); ok {
		own.Readings = readings{c, diff.Declared{Judge: rules.Judge{Catalog: c}}, own.Readings}
	}
	return own
}

// readings is a [diff.Readings] that leaves each name to its owner.
type readings struct {
	*combined
	declared diff.Declared
	rocshmem diff.Readings
}

func (r readings) of(name string) diff.Readings {
	if r.owns(name) {
		return r.declared
	}
	return r.rocshmem
}

func (r readings) isTracked(name string) bool {
	l, _ := r.listed(name)
	return l == nil && r.owns(name) && r.Identify(name).Kind == catalog.Setting
}

// Setting implements [diff.Readings].
func (r readings) Setting(name string) diff.Setting {
	if r.isTracked(name) {
		return diff.Setting{Name: name, Severity: finding.Warning}
	}
	s := r.of(name).Setting(name)
	if l, v := r.listed(name); l != nil {
		s.Severity = cmp.Or(finding.Severity(v.Tag.Get("mismatch")), s.Severity)
	}
	return s
}

// Subjects implements [diff.Readings]. The variables are those of one setting.
func (r readings) Subjects(vars []fact.Variable) []rules.Subject {
	if len(vars) == 0 {
		return nil
	}
	return r.of(vars[0].Name).Subjects(vars)
}

// Effect implements [diff.Readings].
func (r readings) Effect(g diff.Given) diff.Effect {
	if r.isTracked(g.Setting) {
		return diff.AsText(g, "")
	}
	return r.of(g.Setting).Effect(g)
}

// Review implements [diff.Readings].
func (r readings) Review(f finding.Finding, sides []diff.Given) finding.Finding {
	return r.of(f.Name).Review(f, sides)
}
