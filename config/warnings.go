package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Warning is something that [Load] accepts or ignores, but that is probably not
// what its author meant.
type Warning struct {
	// Code is "unknown" (no such variable), "renamed" (a former name),
	// "no-effect" (a fork's name, or an overridden setting) or "suspicious".
	Code string
	// Entry is the variable as its source holds it.
	Entry envvar.Entry
	// Message is complete without the other fields, and safe on a terminal.
	Message string
	// Fix is the NAME=value to write instead, unquoted. It is empty where
	// the variable should go, or where nothing can be advised. It suits this module
	// and the newest C++ library: a name that Message says an older release or a
	// fork reads should stay beside it, if the job may run that one.
	Fix string
}

func (w Warning) withFix(name, value string) Warning {
	w.Fix = name + "=" + value
	return w
}

// String returns the origin, the message and the fix in one line.
func (w Warning) String() string {
	text := w.Message
	if w.Entry.Origin != "" {
		text = w.Entry.Origin + ": " + text
	}
	if w.Fix != "" {
		text += " (write " + quote.Word(w.Fix) + ")"
	}
	return text
}

// Warnings looks through what Load would read, given the same sources, for typos,
// former names, unlikely values, and settings that cannot go together in any release
// of the C++ library that reads them.
func Warnings(sources ...envvar.Source) []Warning {
	_, list, _ := registry().Inspect(sources...) // refusals are for Load to report
	all := settings(list)
	var warnings []Warning
	for e := range ownEntries(sources).All() {
		if w, ok := all.aboutName(e); ok {
			warnings = append(warnings, w)
		}
	}
	unlikely := all.suspicious()
	return slices.Concat(warnings, unlikely, all.overridden(), all.beyondLimits(unlikely))
}

// ownEntries merges the sources that Load would read, and keeps what may concern rocSHMEM.
func ownEntries(sources []envvar.Source) envvar.Source {
	if len(sources) == 0 {
		sources = []envvar.Source{envvar.Process()}
	}
	var entries []envvar.Entry
	for _, source := range sources {
		if source == nil {
			continue // for Load to report
		}
		for e := range source.All() {
			if mayBeOurs(e.Name) {
				entries = append(entries, e)
			}
		}
	}
	return envvar.Entries(entries...)
}

type settings []envvar.Setting

// get returns the zero Setting for a name that is not a main one.
func (all settings) get(name string) envvar.Setting {
	for i := range all {
		if all[i].Name == name {
			return all[i]
		}
	}
	return envvar.Setting{}
}

func (all settings) aboutName(e envvar.Entry) (Warning, bool) {
	n, m := identify(e.Name)
	switch n.Kind {
	case NameAlias, NameFormer:
		return all.renamed(e, n.Current)
	case NameFork:
		w := Warning{Code: "no-effect", Entry: e}
		w.Message = fmt.Sprintf("%s is read by neither AMD's library nor rocshmem-go. %s", e.Name, n.Note)
		return all.moved(w, n.Current, e.Raw), true
	case NameUnknown:
		return all.unknown(e, n.Current, m), true
	}
	return Warning{}, false
}

// renamed has no warning for a former name that stands beside the current one and agrees with it.
func (all settings) renamed(e envvar.Entry, now string) (Warning, bool) {
	reads := func(name string) bool {
		_, ours := registry().Lookup(name)
		return ours
	}
	w := Warning{Code: "renamed", Entry: e, Message: release.Renamed(e.Name, "rocshmem-go", reads)}
	text, current := release.Carried(e.Name, e.Raw), all.get(now)
	if !current.Set || current.From.Name != now {
		return all.moved(w, now, text), true
	}
	value, err := current.Canonical(text)
	return w, err != nil || current.Err == nil && current.Value != value
}

// unknown has a fix only for a mistake of the table of spellings, and only if the
// value can keep its meaning: HEAP_SIZE_MB=$N must not become HEAP_SIZE=$N.
func (all settings) unknown(e envvar.Entry, near string, m mistake) Warning {
	w := Warning{Code: "unknown", Entry: e}
	w.Message = quote.Word(e.Name) + " is not a rocSHMEM variable, so nothing reads it"
	if near != "" {
		w.Message += "; did you mean " + near + "?"
	}
	if m.unit == "" && !m.opposite {
		return all.moved(w, m.meant, e.Raw)
	}
	value, err := all.get(m.meant).Canonical(strings.TrimSpace(e.Raw) + m.unit)
	switch {
	case err != nil:
		return w
	case m.opposite:
		return w.withFix(m.meant, map[string]string{"0": "1", "1": "0"}[value])
	}
	return w.withFix(m.meant, value)
}

// moved returns w with the fix of giving text to a name, if there is one: in
// canonical spelling, or else as it is.
func (all settings) moved(w Warning, name, text string) Warning {
	if name == "" {
		return w
	}
	if value, err := all.get(name).Canonical(text); err == nil {
		text = value
	}
	return w.withFix(name, text)
}
