package config

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
)

// This file is the table of spellings of docs/variables.md, which a test holds
// against it. It alone may decide from its letters that a name is a mistake for a
// setting, or belongs to a build. All names here are in capitals, without the prefix.

// prefixes are the ways to write ROCSHMEM_. Those of NVSHMEM, OSHMEM and the other
// libraries of the family do not start with R.
var prefixes = []string{prefix, "ROC_SHMEM_", "ROCM_SHMEM_", "ROCMSHMEM_", "ORCSHMEM_", "OCSHMEM_", "ROCSHMEM"}

// habits holds names that other libraries lead people to write.
var habits = map[string]string{
	"SYMMETRIC_SIZE": "HEAP_SIZE", "HEAP": "HEAP_SIZE", "LOG_LEVEL": "DEBUG_LEVEL", "PROVIDER": "GDA_PROVIDER",
	"TIMEOUT": "BOOTSTRAP_TIMEOUT", "IB_HCA": "HCA_LIST", "IB_TC": "GDA_TRAFFIC_CLASS",
	"IB_TRAFFIC_CLASS": "GDA_TRAFFIC_CLASS", "BOOTSTRAP_UID_SOCK_IFNAME": "BOOTSTRAP_SOCKET_IFNAME",
	"BOOTSTRAP_UID_SOCK_FAMILY": "BOOTSTRAP_SOCKET_FAMILY", "SYNCLOG_PATH": "SYNCLOG_FILE",
	"SYNCLOG_DIR": "SYNCLOG_FILE", "SANITIZE": "HIP_SANITIZE",
}

// opposites holds names that say the opposite of a switch.
var opposites = map[string]string{
	"ENABLE_IPC": "DISABLE_MIXED_IPC", "ENABLE_MIXED_IPC": "DISABLE_MIXED_IPC", "MIXED_IPC": "DISABLE_MIXED_IPC",
	"SDMA_DISABLED": "SDMA_ENABLED", "GDA_DISABLE_DMABUF": "GDA_ENABLE_DMABUF",
}

// units maps the last word of a name such as HEAP_SIZE_MB to the unit of a value, by
// the type of the setting.
var units = map[string]map[string]string{
	"size": {
		"BYTES": "", "K": "K", "KB": "K", "KIB": "K", "M": "M", "MB": "M", "MIB": "M", "G": "G", "GB": "G", "GIB": "G",
	},
	"seconds":      timeUnits,
	"microseconds": timeUnits,
}

var timeUnits = map[string]string{"US": "us", "MS": "ms", "S": "s", "SEC": "s", "SECS": "s", "SECONDS": "s"}

// fillers are the words that a name can lose and still mean the same.
var fillers = []string{"BOOTSTRAP", "RO", "GDA", "SDMA", "HIP", "MAX", "NUM", "NET", "TYPE"}

// A name of a build or a test starts or ends with one of these words.
var (
	buildStarts = []string{"TEST", "TESTS", "BUILD", "INSTALL", "CMAKE", "GIT"}
	buildEnds   = []string{
		"DIR", "DIRS", "PATH", "HOME", "ROOT", "PREFIX", "SRC", "BIN", "LIB", "LIBS", "LIBDIR", "LIBRARY", "LIBRARIES",
		"INC", "INCLUDE", "REPO", "URL", "BRANCH", "COMMIT", "TAG", "REF", "SHA", "VERSION", "IMAGE", "BUILD",
		"INSTALL", "CFLAGS", "CXXFLAGS", "LDFLAGS",
	}
)

// A mistake is a name that the table ties to a setting. The zero mistake is none.
type mistake struct {
	meant    string // the setting's current name, with its prefix
	slip     bool   // only letters are wrong
	opposite bool   // on means off
	unit     string // of the value, if the name has it
}

// mistakeOf applies the rows of the table in order.
func mistakeOf(name string) mistake {
	if m := withUnit(name); m.meant != "" {
		return m
	}
	return plainMistake(name)
}

// withUnit returns no mistake if the unit does not suit the setting, as in MAX_NUM_TEAMS_MB.
func withUnit(name string) mistake {
	at := strings.LastIndexByte(name, '_')
	word := name[at+1:]
	_, ofSize := units["size"][word]
	_, ofTime := timeUnits[word]
	if at < 0 || !ofSize && !ofTime {
		return mistake{}
	}
	meant := plainMistake(name[:at]).meant
	v, _ := registry().Lookup(meant)
	if unit, suits := units[v.Type][word]; suits {
		return mistake{meant: meant, unit: unit}
	}
	return mistake{}
}

func plainMistake(name string) mistake {
	if meant, ok := habits[name]; ok {
		return mistake{meant: prefix + meant}
	}
	if meant, ok := opposites[name]; ok {
		return mistake{meant: prefix + meant, opposite: true}
	}
	all, current := settingNames()
	if near := nearestName(name); isSlip(name, near) && (!isBuildName(name) || isBuildName(near)) {
		return mistake{meant: current[near], slip: true}
	}
	var meant []string
	for _, full := range all {
		if lacksFillers(name, full) && !slices.Contains(meant, current[full]) {
			meant = append(meant, current[full])
		}
	}
	if len(meant) == 1 {
		return mistake{meant: meant[0]}
	}
	return mistake{}
}

// isSlip reports whether name is right but for a few letters. A word more is no slip,
// however short: GDA_NO_MERGE_NICS does not mean GDA_MERGE_NICS.
func isSlip(name, right string) bool {
	if strings.ReplaceAll(name, "_", "") == strings.ReplaceAll(right, "_", "") {
		return right != ""
	}
	_, near := nearest.Word(name, []string{right})
	gap := len(name) - len(right)
	return near && max(gap, -gap) < 3 && strings.Count(name, "_") <= strings.Count(right, "_")
}

// lacksFillers reports whether name is full without some of its fillers. One word
// is too little to go by.
func lacksFillers(name, full string) bool {
	words := strings.Split(name, "_")
	if len(words) < 2 {
		return false
	}
	for word := range strings.SplitSeq(full, "_") {
		switch {
		case len(words) > 0 && word == words[0]:
			words = words[1:]
		case !slices.Contains(fillers, word):
			return false
		}
	}
	return len(words) == 0
}

func isBuildName(name string) bool {
	words := strings.Split(name, "_")
	return slices.Contains(buildStarts, words[0]) || slices.Contains(buildEnds, words[len(words)-1])
}

// likeness is how well the start of a name resembles the prefix.
type likeness int

const (
	unlike  likeness = iota
	distant          // a mistake only if the rest is a setting's
	alike
)

// cutPrefix removes ROCSHMEM_, however it is spelled.
func cutPrefix(name string) (rest string, spelling likeness) {
	for _, known := range prefixes {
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

// settingNames returns each name that stands for a setting, current ones first, and
// maps it to the current name with its prefix.
var settingNames = sync.OnceValues(func() (all []string, current map[string]string) {
	current = map[string]string{}
	add := func(name, now string) {
		rest := strings.TrimPrefix(name, prefix)
		all, current[rest] = append(all, rest), now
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
	return all, current
})

// searched holds answers of nearestName. The search is slow, and a repository repeats the same few hundred names.
var searched struct {
	sync.Map
	stores atomic.Uint32
}

// nearestName returns the one of [settingNames] that name is most like, or "".
func nearestName(name string) string {
	const longest, most = 200, 1 << 14
	if near, known := searched.Load(name); known {
		return near.(string)
	}
	if searched.stores.Add(1)%most == 0 {
		searched.Clear()
	}
	near := searchNames(name)
	if len(name) <= longest {
		searched.Store(strings.Clone(name), near) // a part of a file would keep all of it in memory
	}
	return near
}

func searchNames(name string) string {
	all, _ := settingNames()
	if slices.Contains(all, name) {
		return name
	}
	if i := slices.IndexFunc(all, func(right string) bool { return nearest.OneSlip(name, right) }); i >= 0 {
		return all[i] // even in a short word, or across two
	}
	near, _ := nearest.Name(name, all)
	if swapsAnAcronym(name, near) {
		others := slices.DeleteFunc(slices.Clone(all), func(other string) bool { return swapsAnAcronym(name, other) })
		near, _ = nearest.Name(name, others)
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
		_, slip := nearest.Word("_"+have[i], []string{"_" + want[i]})
		if !slip && max(len(have[i]), len(want[i])) < 5 {
			return true
		}
	}
	return false
}
