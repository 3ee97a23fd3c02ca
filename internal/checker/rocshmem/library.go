package rocshmem

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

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

// isRight reports whether a name needs no change. With no release known, one that
// the newest has deprecated does.
func (o Options) isRight(name string) bool {
	return o.reads(name) && (o.Target != Go && o.Release != release.None || release.Current(name) == name)
}

// nameFor returns the name under which the library reads the setting that name
// stands for, or "".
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

// rowFor returns the row that a value is judged by: the release's own, or else that
// of the latest release which the job may run and which reads the name.
func (o Options) rowFor(name string) *release.Row {
	if row := o.Release.Row(name); row != nil || o.Certain() {
		return row
	}
	history := release.Rows(name)
	for _, row := range slices.Backward(history) {
		if !row.In.List()[0].IsFork() {
			return row
		}
	}
	if len(history) > 0 {
		return history[0]
	}
	return nil
}

// reader names the library that reads by a row, as the subject of a sentence.
func (o Options) reader(row *release.Row) string {
	if row.In.Has(o.Release) {
		return o.Release.Title()
	}
	return libraryOf(row.In)
}

func libraryOf(releases release.Set) string {
	if all := releases.List(); len(all) == 1 {
		return all[0].Title()
	}
	return "the C++ library of " + releases.String()
}

// doubt says why what the release does with a name is not sure, or returns "".
func (o Options) doubt(name string) string {
	firmness := o.Release.Firmness()
	if row := o.Release.Row(name); row != nil {
		firmness = row.Firmness(o.Release)
	}
	switch {
	case o.Release == release.None || o.Target == Go:
		return ""
	case !o.Certain():
		return "This rests on a hint: " + o.Reason
	case firmness == release.Inferred:
		return o.inferred()
	}
	return ""
}

func (o Options) inferred() string {
	return "For " + o.Release.Title() + " this is inferred, and not confirmed by its own source or manual"
}

// Doubted makes a finding that holds for only some releases say what it rests on, and fail
// no check if that is not sure.
func (o Options) Doubted(f finding.Finding) finding.Finding {
	doubt := o.doubt(f.Name)
	if doubt == "" {
		return f
	}
	if f.Severity == finding.Error {
		f.Severity = finding.Warning
	}
	return f.With(doubt)
}

// severityFor returns the severity of a fault in a value. That of a name which only
// another release reads may not matter.
func (o Options) severityFor(name string) finding.Severity {
	if isOurs(name) || o.reads(name) {
		return finding.Error
	}
	return finding.Warning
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

// mayReadBy returns the rows of a name for the releases that the job may run.
func (o Options) mayReadBy(name string) []*release.Row {
	if o.Target == Go {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(release.Rows(name)), func(row *release.Row) bool { return o.Certain() && !row.In.Has(o.Release) })
}

// removal is the advice to remove a setting that does nothing. There is none if
// another release that the job may run could need it.
func (o Options) removal(name string) finding.Advice {
	if o.Target != Go && o.MayRead(name) && (!o.Certain() || !o.reads(name)) {
		return finding.Advice{}
	}
	return remove
}
