package config

import (
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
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
}

// Names returns the names, other than the current ones, that are known to occur
// beside rocSHMEM.
func Names() []NameInfo {
	all, _ := otherNames()
	return slices.Clone(all)
}

// Identify says what name is. Case matters, as it does in the environment.
func Identify(name string) NameInfo {
	if !mayBeOurs(name) {
		return NameInfo{Name: name, Kind: NameUnrelated}
	}
	if v, ok := registry().Lookup(name); ok && v.Name == name {
		return NameInfo{Name: name, Kind: NameCurrent, Current: name}
	}
	if _, others := otherNames(); others[name].Name != "" {
		return others[name]
	}
	if note := release.ForeignFamily(name); note != "" {
		return NameInfo{Name: name, Kind: NameForeign, Note: note}
	}
	rest, spelling := cutPrefix(strings.ToUpper(strings.TrimSpace(name)))
	if spelling == unlike {
		return NameInfo{Name: name, Kind: NameUnrelated}
	}
	exact := strings.HasPrefix(name, prefix)
	current := misspelled(rest)
	switch {
	case current == "" && guesses[rest] == "" && (isBuildName(rest) || isForeign(prefix+rest)):
		return NameInfo{Name: name, Kind: NameForeign, Note: "By its form, a name of a build or a test."}
	case current == "":
		current = reworded(rest)
	}
	if current == "" && !exact && (spelling != alike || name != strings.ToUpper(name)) {
		return NameInfo{Name: name, Kind: NameUnrelated}
	}
	return NameInfo{Name: name, Kind: NameUnknown, Current: current}
}

// mayBeOurs rules out most of an environment at a glance.
func mayBeOurs(name string) bool {
	name = strings.TrimSpace(name)
	return name != "" && (strings.IndexByte("RrOo", name[0]) >= 0 || strings.Contains(name, "OCSHMEM"))
}

// likeness is how well the start of a name resembles the prefix.
type likeness int

const (
	unlike  likeness = iota
	distant          // a mistake only if the rest is a setting's
	alike
)

// cutPrefix removes ROCSHMEM_, however it is spelled. The prefixes of NVSHMEM,
// OSHMEM and the other libraries of the family do not start with R.
func cutPrefix(name string) (rest string, spelling likeness) {
	for _, known := range []string{prefix, "ROC_SHMEM_", "ROCM_SHMEM_", "ROCMSHMEM_", "ORCSHMEM_", "OCSHMEM_", "ROCSHMEM"} {
		if rest, ok := strings.CutPrefix(name, known); ok && rest != "" {
			return strings.TrimLeft(rest, "_-."), alike
		}
	}
	first, rest, _ := strings.Cut(name, "_")
	if rest == "" || len(first) < 6 || first[0] != 'R' && !strings.Contains(first, "OCSHMEM") {
		return "", unlike
	}
	if _, near := nearest.Word(first, []string{"ROCSHMEM"}); near {
		return rest, distant
	}
	return "", unlike
}

// settingNames maps each name that stands for a setting, without its prefix, to
// the current name. Current names come first.
var settingNames = sync.OnceValues(func() (rests []string, current map[string]string) {
	current = map[string]string{}
	add := func(name, now string) {
		rest := strings.TrimPrefix(name, prefix)
		rests, current[rest] = append(rests, rest), now
	}
	for _, c := range registry().Categories() {
		for _, v := range c.Vars {
			add(v.Name, v.Name)
		}
	}
	others, _ := otherNames()
	for _, n := range others {
		switch _, ours := registry().Lookup(n.Current); {
		case !strings.HasPrefix(n.Name, prefix):
		case ours && n.Kind != NameFork:
			add(n.Name, n.Current)
		case release.Readers(n.Name) != 0: // a slip in such a name must not lead to another setting
			add(n.Name, n.Name)
		}
	}
	return rests, current
})

// nearestSetting returns the name of [settingNames] that rest is most like, or "".
func nearestSetting(rest string) string {
	rests, _ := settingNames()
	near, _ := nearest.Name(rest, rests)
	if swapsAnAcronym(rest, near) {
		near, _ = nearest.Name(rest, slices.DeleteFunc(slices.Clone(rests), func(other string) bool { return swapsAnAcronym(rest, other) }))
	}
	return near
}

// swapsAnAcronym reports whether two names differ in a short word by more than one
// slip. DISABLE_IB is two letters from DISABLE_IPC, but it is about another thing.
func swapsAnAcronym(a, b string) bool {
	have, want := strings.Split(a, "_"), strings.Split(b, "_")
	if len(have) != len(want) {
		return false
	}
	for i := range have {
		// With the underscore, even a word of two letters is long enough to be allowed a slip.
		if _, slip := nearest.Word("_"+have[i], []string{"_" + want[i]}); !slip && max(len(have[i]), len(want[i])) < 5 {
			return true
		}
	}
	return false
}

// misspelled returns the setting that rest is a few letters from.
func misspelled(rest string) string {
	_, current := settingNames()
	near := nearestSetting(rest)
	if _, slip := nearest.Word(rest, []string{near}); !slip || isBuildName(rest) && !isBuildName(near) {
		return ""
	}
	return current[near]
}

// reworded returns the setting that rest is a word or two from: HEAP_SIZE_MB,
// MAX_CONTEXTS, or TRAFFIC_CLASS without its GDA.
func reworded(rest string) string {
	if guess, ok := guesses[rest]; ok {
		return prefix + guess
	}
	_, current := settingNames()
	near := nearestSetting(rest)
	if !strings.Contains(rest, "_") || near == "DEBUG" { // one word is too little to go by
		return ""
	}
	return current[near]
}

// guesses holds names that habits from other libraries produce.
var guesses = map[string]string{
	"SYMMETRIC_SIZE": "HEAP_SIZE", "HEAP": "HEAP_SIZE", "LOG_LEVEL": "DEBUG_LEVEL", "PROVIDER": "GDA_PROVIDER",
	"TIMEOUT": "BOOTSTRAP_TIMEOUT", "IB_HCA": "HCA_LIST", "IB_TC": "GDA_TRAFFIC_CLASS",
	"IB_TRAFFIC_CLASS": "GDA_TRAFFIC_CLASS", "BOOTSTRAP_UID_SOCK_IFNAME": "BOOTSTRAP_SOCKET_IFNAME",
	"BOOTSTRAP_UID_SOCK_FAMILY": "BOOTSTRAP_SOCKET_FAMILY", "SYNCLOG_PATH": "SYNCLOG_FILE", "SYNCLOG_DIR": "SYNCLOG_FILE",
	"ENABLE_IPC": "DISABLE_MIXED_IPC", "ENABLE_MIXED_IPC": "DISABLE_MIXED_IPC", "SDMA_DISABLED": "SDMA_ENABLED",
}

func isForeign(name string) bool {
	_, others := otherNames()
	return others[name].Kind == NameForeign
}

// isBuildName recognizes what scripts call their own paths and revisions.
func isBuildName(rest string) bool {
	words := strings.Split(rest, "_")
	return slices.Contains([]string{"TEST", "TESTS", "BUILD", "INSTALL", "CMAKE", "GIT"}, words[0]) ||
		slices.Contains([]string{
			"DIR", "DIRS", "PATH", "HOME", "ROOT", "PREFIX", "SRC", "BIN", "LIB", "LIBS", "LIBDIR", "LIBRARY", "LIBRARIES",
			"INC", "INCLUDE", "REPO", "URL", "BRANCH", "COMMIT", "TAG", "REF", "SHA", "VERSION", "IMAGE", "BUILD", "INSTALL",
			"CFLAGS", "CXXFLAGS", "LDFLAGS",
		}, words[len(words)-1])
}
