package config

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/release"
)

const prefix = "ROCSHMEM_"

// NameKind says what the name of an environment variable is to rocSHMEM.
type NameKind string

// The kinds of name.
const (
	NameUnrelated  NameKind = "unrelated"  // nothing to do with rocSHMEM
	NameCurrent    NameKind = "current"    // the main name of a setting
	NameAlias      NameKind = "alias"      // a former name that Load still reads
	NameFormer     NameKind = "former"     // a former name that Load does not read
	NameFork       NameKind = "fork"       // a setting of a fork of the C++ library
	NameUnreleased NameKind = "unreleased" // a setting of its development versions
	NameForeign    NameKind = "foreign"    // belongs to a build, a test or another program
	NameUnknown    NameKind = "unknown"    // looks like a setting, and is none
)

// NameInfo is what is known of one name.
type NameInfo struct {
	Name string
	Kind NameKind
	// Current is the name to use: a former name's successor, or the setting
	// that an unknown name is near. It is empty if there is none.
	Current string
	Note    string // in whole sentences; may be empty
	// Slip means that an unknown name is Current but for its case, its prefix or a few letters.
	Slip bool
	// Guess means that an unknown name only shares words with Current, and may mean something else.
	Guess bool
}

// Names returns the names, other than the current ones, that are known to occur
// beside rocSHMEM.
func Names() []NameInfo {
	all, _ := otherNames()
	return slices.Clone(all)
}

// Identify says what name is. Case matters, as it does in the environment. A name
// that is not recorded is judged by the table of spellings in docs/variables.md.
func Identify(name string) NameInfo {
	info, _ := identify(name)
	return info
}

// identify also returns the mistake that an unknown name is, if the table has it.
func identify(name string) (NameInfo, mistake) {
	if info, ok := listed(name); ok {
		return info, mistake{}
	}
	rest, spelling := cutPrefix(strings.ToUpper(strings.TrimSpace(name)))
	if spelling == unlike {
		return NameInfo{Name: name, Kind: NameUnrelated}, mistake{}
	}
	if m := mistakeOf(rest); m.meant != "" {
		return NameInfo{Name: name, Kind: NameUnknown, Current: m.meant, Slip: m.slip}, m
	}
	info := NameInfo{Name: name, Kind: NameUnrelated}
	switch respelled, _ := listed(prefix + rest); {
	case isBuildName(rest), respelled.Kind == NameForeign:
		info.Kind, info.Note = NameForeign, "By its form, a name of a build or a test."
	case strings.HasPrefix(name, prefix), spelling == alike && name == strings.ToUpper(name):
		info.Kind, info.Current = NameUnknown, suggestion(rest)
		info.Guess = info.Current != ""
	}
	return info, mistake{}
}

// listed answers for the names that need no look at their spelling.
func listed(name string) (NameInfo, bool) {
	if !mayBeOurs(name) {
		return NameInfo{Name: name, Kind: NameUnrelated}, true
	}
	if v, ok := registry().Lookup(name); ok && v.Name == name {
		return NameInfo{Name: name, Kind: NameCurrent, Current: name}, true
	}
	if _, others := otherNames(); others[name].Name != "" {
		return others[name], true
	}
	if note := release.ForeignNote(name); note != "" {
		return NameInfo{Name: name, Kind: NameForeign, Note: note}, true
	}
	return NameInfo{}, false
}

// mayBeOurs rules out most of an environment at a glance.
func mayBeOurs(name string) bool {
	name = strings.TrimSpace(name)
	return name != "" && (strings.IndexByte("RrOo", name[0]) >= 0 || strings.Contains(name, "OCSHMEM"))
}

// suggestion returns the setting that a name without its prefix shares most words
// with, or "". It is a guess, which serves only to ask "did you mean?".
func suggestion(rest string) string {
	_, current := settingNames()
	if near := nearestName(rest); strings.Contains(rest, "_") && strings.Contains(near, "_") {
		return current[near]
	}
	return "" // one word is too little to go by
}
