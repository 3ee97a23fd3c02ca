package rocshmem

import (
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Target is the library that will read the settings.
type Target string

// The targets.
const (
	CXX Target = "cxx"
	Go  Target = "go"
)

// Options says which library a job runs. The zero value is the C++ library, of a release that is not known.
type Options struct {
	Target Target
	release.Choice
	// weak means that the release rests on one name alone. Those who guess at a name may hit on a fork's,
	// so any other hint counts for more.
	weak bool
	// distant means that the hint is from files that set nothing. An image's ROCm says little of a job
	// elsewhere in the tree, whose authors often build a later library on it.
	distant bool
}

// reads reports whether the library that the job is judged by reads a name.
func (o Options) reads(name string) bool {
	if o.Target == Go {
		return isOurs(name)
	}
	return o.Release.Row(name) != nil
}

// MayRead reports whether any library that the job may run reads a name. No advice
// takes such a name away. The copies of a fork stem from different releases.
func (o Options) MayRead(name string) bool {
	if o.Target == Go || o.Certain() && !o.Release.IsFork() {
		return o.reads(name)
	}
	return release.Readers(name) != 0
}

// isRight reports whether a name needs no change. With no release known, one that the newest has deprecated does.
func (o Options) isRight(name string) bool {
	return o.reads(name) && (o.Target != Go && o.Release != release.None || release.Current(name) == name)
}

// nameFor returns the name under which the library reads the setting that name stands for, or "".
func (o Options) nameFor(name string) string {
	if o.Target == Go {
		v, _ := config.Registry().Lookup(release.Current(name))
		return v.Name
	}
	if names := o.Release.Setting(name); len(names) > 0 {
		return names[0].Name
	}
	return ""
}

// rowFor returns the row that a value is judged by: the release's own, or else that of the
// latest release which the job may run and which reads the name. A fork comes last of all.
func (o Options) rowFor(name string) *release.Row {
	row := o.Release.Row(name)
	if row == nil && !o.Certain() {
		for _, other := range release.Rows(name) {
			if row == nil || !other.In.List()[0].IsFork() {
				row = other
			}
		}
	}
	return row
}

// mayReadBy returns the rows of a name for the releases that the job may run.
func (o Options) mayReadBy(name string) []*release.Row {
	return where(release.Rows(name), func(row *release.Row) bool {
		return o.Target != Go && (!o.Certain() || row.In.Has(o.Release))
	})
}

// library names the one that the job is judged by.
func (o Options) library() string {
	switch {
	case o.Target == Go:
		return "rocshmem-go"
	case o.Release == release.None:
		return "AMD's newest library"
	}
	return o.Release.Title()
}

// reader names the library that reads by a row, as the subject of a sentence.
func (o Options) reader(row *release.Row) string {
	if row.In.Has(o.Release) {
		return o.Release.Title()
	}
	return "the C++ library of " + row.In.String()
}

// Doubted makes a finding that holds for only some releases say what it rests on, and fail
// no check if that is not sure.
func (o Options) Doubted(f finding.Finding) finding.Finding {
	return o.doubted(f, o.isInferred(f.Name))
}

// isInferred reports whether that is all that is known of what the release does with a name.
func (o Options) isInferred(name string) bool {
	if row := o.Release.Row(name); row != nil {
		return row.Firmness(o.Release) == release.Inferred
	}
	return o.Release.Firmness() == release.Inferred
}

func (o Options) doubted(f finding.Finding, inferred bool) finding.Finding {
	if o.Release == release.None || o.Target == Go || o.Certain() && !inferred {
		return f
	}
	if f.Severity == finding.Error {
		f.Severity = finding.Warning
	}
	if !o.Certain() {
		return f.With("This rests on a hint: " + o.Reason)
	}
	return f.With("For " + o.Release.Title() + " this is inferred, and not confirmed by its own source or manual")
}

// removal is the advice to remove a setting that does nothing. There is none if
// another release that the job may run could need it.
func (o Options) removal(name string) finding.Advice {
	if o.Target != Go && o.MayRead(name) && (!o.Certain() || !o.reads(name)) {
		return keep
	}
	return remove
}
