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
// former names and unlikely values.
func Warnings(sources ...envvar.Source) []Warning {
	cfg, list, _ := registry().Inspect(sources...) // refusals are for Load to report
	all := settings(list)
	var warnings []Warning
	for e := range ownEntries(sources).All() {
		if w, ok := all.aboutName(e); ok {
			warnings = append(warnings, w)
		}
	}
	return slices.Concat(warnings, all.suspicious(cfg), all.overridden(cfg))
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
	n := Identify(e.Name)
	if n.Kind == NameUnrelated || n.Kind == NameCurrent {
		return Warning{}, false
	}
	current := all.get(n.Current)
	value, valid := carriedOver(e, current)
	w := Warning{Entry: e}
	if valid {
		w.Fix = n.Current + "=" + value
	} else if n.Current != "" {
		w.Fix = n.Current + "=" + e.Raw
	}
	switch n.Kind {
	case NameAlias, NameFormer:
		w.Code, w.Message = "renamed", fmt.Sprintf("%s is now %s. %s", e.Name, n.Current, n.Note)
		if n.Current == "" {
			w.Message = fmt.Sprintf("%s is gone, with no successor. %s", e.Name, n.Note)
		}
		if current.Set && current.From.Name == n.Current {
			// The current name is set, and wins.
			w.Fix = ""
			return w, !valid || current.Err == nil && current.Value != value
		}
	case NameFork:
		w.Code, w.Message = "no-effect", fmt.Sprintf("%s is read by neither AMD's library nor rocshmem-go. %s", e.Name, n.Note)
	case NameUnknown:
		w.Code, w.Message = "unknown", quote.Word(e.Name)+" is not a rocSHMEM variable, so nothing reads it"
		if n.Current != "" {
			w.Message += "; did you mean " + n.Current + "?"
		}
	default:
		return Warning{}, false
	}
	return w, true
}

// carriedOver returns the canonical value under the current name that means
// what e meant.
func carriedOver(e envvar.Entry, current envvar.Setting) (value string, valid bool) {
	raw := strings.TrimSpace(release.Carried(e.Name, e.Raw))
	// HEAP_SIZE_MB=12288 and TIMEOUT_MS=5000 have their unit in their name.
	name := strings.ToLower(e.Name)
	if value, err := current.Canonical(raw + name[strings.LastIndexByte(name, '_')+1:]); err == nil && current.Default != "" {
		return value, true
	}
	value, err := current.Canonical(raw)
	negative := func(name string) bool { return strings.Contains(strings.ToLower(name), "_dis") }
	if err == nil && current.Type == "bool" && Identify(e.Name).Kind == NameUnknown && negative(name) != negative(current.Name) {
		value = map[string]string{"0": "1", "1": "0"}[value]
	}
	return value, err == nil
}
