package release

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// NamesOf returns each name that v may have in an environment: its own, and those
// that older releases read in its place. The main name comes first.
func NamesOf(v envvar.Var) []string {
	names := append([]string{v.Name}, v.Also...)
	for _, old := range Replaced(v.Name) {
		if !slices.Contains(names, old) {
			names = append(names, old)
		}
	}
	return names
}

// Environ returns base, which is not changed, with the Value of each setting in
// place of whatever base says of it. Of two settings that share a name, the later wins.
//
// A value goes out under its main name, under each other name that base has, and
// under the name that each possible release reads. It is left out where absence is
// the only way to say it: if it is empty, or is "off" for a name that any text turns on.
func (c Choice) Environ(base []string, settings []envvar.Setting) []string {
	pairs := append([]string{}, base...) // never nil, which os/exec takes for "inherit"
	for _, s := range settings {
		for _, name := range NamesOf(s.Var) {
			before := len(pairs)
			pairs = slices.DeleteFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
			wanted := name == s.Name || len(pairs) < before || c.mayNeed(name)
			if wanted && s.Value != "" && (s.Value != "0" || !isOnByPresence(name)) {
				pairs = append(pairs, name+"="+s.Value)
			}
		}
	}
	return pairs
}

// mayNeed reports whether a possible release has no better name for the setting.
func (c Choice) mayNeed(name string) bool {
	return slices.ContainsFunc(c.Possible(), func(r Release) bool {
		rows := r.Setting(name)
		return len(rows) > 0 && rows[0].Name == name
	})
}

func isOnByPresence(name string) bool {
	return slices.ContainsFunc(Rows(name), func(row *Row) bool { return row.Parser.Presence })
}

// Default returns r's default of a setting. It reports false if r lacks the setting,
// or if the default is not established.
func (r Release) Default(name string) (string, bool) {
	rows := r.Setting(name)
	if len(rows) == 0 || rows[0].Default == Unknown {
		return "", false
	}
	return rows[0].Default, true
}

// Takes returns nil if r can run with the Value of s, and otherwise says why not.
// A release that lacks the setting takes only the setting's own Default.
func (r Release) Takes(s envvar.Setting) error {
	rows := r.Setting(s.Name)
	switch readers := settingReaders(s.Var); {
	case len(rows) > 0:
	case s.Value == s.Default:
		return nil
	case readers == 0:
		return errors.New("is read by rocshmem-go alone, and not by " + r.Title())
	default:
		return fmt.Errorf("is not read by %s, but only by %s", r.Title(), readers)
	}
	switch row := rows[0]; {
	case s.Value == "" || row.Parser.Presence || !row.Misreads(s.Value, s.Value):
		return nil
	case row.Read(s.Value).Refused:
		return fmt.Errorf("is refused by %s, which takes %s", r.Title(), row.Parser.Takes)
	default:
		return fmt.Errorf("does not fit %s, which would make %q of it", r.Title(), row.Read(s.Value).Meaning)
	}
}

// settingReaders returns the releases that read v under any name.
func settingReaders(v envvar.Var) Set {
	var all Set
	for _, name := range NamesOf(v) {
		all |= Readers(name)
	}
	return all
}

// Ending is what a release ends with for one setting.
type Ending struct {
	// Reading is zero if the release lacks the setting.
	Reading
	// From is the variable that the release read. It is zero if it found none.
	From envvar.Entry
}

// Ending is [Release.Effective], with the variable that decided.
func (r Release) Ending(name string, source envvar.Source) Ending {
	reading, _ := r.Effective(name, source)
	for _, row := range r.Setting(name) {
		if raw, origin, set := source.Lookup(row.Name); set && row.Read(raw).Value == reading.Value {
			return Ending{reading, envvar.Entry{Name: row.Name, Raw: raw, Origin: origin}}
		}
	}
	return Ending{Reading: reading}
}

// Canonical returns the value that the library acts on, as package config would
// spell it, but without the modifiers of a debug level. It may be Unknown.
func (r Reading) Canonical() string {
	if r.Row.Parser.Type == levelType || r.Meaning == Overflow {
		return r.Value
	}
	return r.Meaning
}
