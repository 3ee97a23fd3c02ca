package release

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Mistake is a value that is legal, but nearly surely not what its author meant.
type Mistake struct {
	// Why follows NAME="value" in a sentence. It is empty if there is no mistake.
	Why string
	// FixName and FixValue are the setting to write instead, if there is one.
	FixName, FixValue string
}

const notNIC = "matches no NIC: names are whole and go between commas, with no quotes, $, *, = or :port"

// unexpanded has the marks of patterns and references, which the library takes as they stand.
const unexpanded = "*?[$"

// Unlikely judges one setting by its current name, its value in canonical spelling, and its text as written.
func Unlikely(name, value, raw string) Mistake {
	n, _ := strconv.ParseUint(value, 10, 64)
	switch short := strings.TrimPrefix(name, prefix); short {
	case "HEAP_SIZE":
		return unlikelyHeap(name, n, strings.TrimSpace(raw) == value)
	case "USE_IB_HCA", "HCA_LIST":
		return unlikelyNICs(name, value, short == "HCA_LIST")
	case "GDA_NET_FORCE_MERGE":
		return unlikelyGroups(name, value)
	case "BOOTSTRAP_SOCKET_IFNAME":
		return unlikelyInterfaces(name, value)
	case "GDA_SQ_SIZE":
		if n > 65535 {
			return Mistake{"wraps around in the C++ library on mlx5 NICs, and is more than ionic NICs take", name, "32768"}
		}
		if n > 32768 {
			return Mistake{"is over 32768, and wraps around in the C++ library on mlx5 NICs", name, "32768"}
		}
	}
	return Mistake{}
}

// unlikelyHeap guesses the unit of a bare number. One of AMD's manuals gave it as GB.
func unlikelyHeap(name string, size uint64, isBare bool) Mistake {
	if size > 512<<30 {
		return Mistake{Why: "is a heap of " + envvar.Size(size).String() + " for each PE, more than any GPU has: the unit is bytes"}
	}
	if size >= 1<<20 {
		return Mistake{}
	}
	switch why := fmt.Sprintf("is a heap of %v, too small for nearly any job", envvar.Size(size)); {
	case !isBare || size > 65536:
		return Mistake{Why: why}
	case size > 256:
		return Mistake{why + ": the unit is bytes, not MiB", name, strconv.FormatUint(size<<20, 10)}
	default:
		return Mistake{why + ": the unit is bytes, not GiB", name, strconv.FormatUint(size<<30, 10)}
	}
}

func unlikelyNICs(name, value string, isList bool) Mistake {
	switch bare := bareNICs(value); {
	case value == "" && !isList:
		return Mistake{Why: `is set but empty: the C++ library looks for a NIC named "" and exits`}
	case value == "^" && isList:
		return Mistake{Why: "excludes nothing"}
	case value != "" && bare == "" || strings.ContainsAny(value, unexpanded):
		return Mistake{Why: notNIC}
	case !isList && strings.ContainsAny(bare, ",^"):
		return Mistake{"is a list, but this variable takes one NIC", prefix + "HCA_LIST", bare}
	case value != bare:
		return Mistake{notNIC, name, bare}
	}
	return Mistake{}
}

func unlikelyGroups(name, value string) Mistake {
	var written, groups []string
	for group := range strings.SplitSeq(value, ";") {
		var names []string
		for item := range strings.SplitSeq(group, ",") {
			if item = strings.TrimSpace(item); item != "" {
				names = append(names, item)
			}
		}
		if list := strings.Join(names, ","); list != "" {
			written, groups = append(written, list), append(groups, bareNICs(list))
		}
	}
	switch {
	case value != "" && strings.Join(groups, "") == "":
		return Mistake{Why: notNIC}
	case !slices.Equal(written, groups):
		return Mistake{notNIC, name, strings.Join(groups, ";")}
	}
	return Mistake{}
}

func unlikelyInterfaces(name, value string) Mistake {
	names := strings.TrimPrefix(strings.TrimPrefix(value, "^"), "=")
	bare := strings.ReplaceAll(bareList(value), "*", "")
	for _, misplaced := range [][2]string{{"=^", "^="}, {",^", ","}, {",=", ","}} {
		bare = strings.ReplaceAll(bare, misplaced[0], misplaced[1])
	}
	isLong := func(item string) bool { return len(strings.Split(item, ":")[0]) > 15 }
	switch {
	case value != "" && names == "":
		return Mistake{Why: "names no interface, and the C++ library then finds none"}
	case value != bare:
		const why = "has a name that matches no interface: ^ and then = come once, at the start, and names have no quotes or *"
		return Mistake{why, name, bare}
	case strings.ContainsAny(value, unexpanded):
		return Mistake{Why: "has a pattern or a reference that nothing expands, so it matches no interface"}
	case slices.ContainsFunc(strings.Split(names, ","), isLong):
		return Mistake{Why: "has a name longer than any interface's, which is 15 bytes"}
	}
	return Mistake{}
}

// bareList rewrites a list that has quotes or other separators in it, curly or full-width ones too.
func bareList(list string) string {
	return strings.Join(strings.FieldsFunc(list, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) || strings.ContainsRune(",;，；、", r)
	}), ",")
}

// bareNICs also drops what NCCL_IB_HCA allows and rocSHMEM does not.
func bareNICs(list string) string {
	names := strings.Split(strings.ReplaceAll(bareList(list), "=", ""), ",")
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, ":")
		if i > 0 {
			names[i] = strings.TrimPrefix(names[i], "^")
		}
	}
	return strings.Join(names, ",")
}

// overrides lists the settings that do nothing beside another, or without it. Of one setting's rows the first counts.
var overrides = []struct {
	name, other string
	needsIt     bool
	where       string
}{
	{name: "HCA_LIST", other: "USE_IB_HCA"},
	{name: "GDA_MERGE_NICS", other: "USE_IB_HCA"},
	{name: "GDA_NET_FORCE_MERGE", other: "USE_IB_HCA"},
	{name: "GDA_MERGE_NICS", other: "GDA_NET_FORCE_MERGE"},
	{name: "HCA_LIST", other: "GDA_NET_FORCE_MERGE", where: " on the C++ library"},
	{name: "GDA_NET_MERGE_LEVEL", other: "GDA_MERGE_NICS", needsIt: true},
	{name: "SYNCLOG_EVENTS", other: "SYNCLOG_FILE", needsIt: true},
	{name: "SYNCLOG_SIZE", other: "SYNCLOG_FILE", needsIt: true},
}

// Overridden returns the settings that another makes pointless, with only Name and Why. changed reports
// whether a setting surely differs from its default, and whether that is known.
func Overridden(changed func(name string) (is, known bool)) []Breach {
	var all []Breach
	for _, o := range overrides {
		name, other := prefix+o.name, prefix+o.other
		if is, _ := changed(name); !is || slices.ContainsFunc(all, func(b Breach) bool { return b.Name == name }) {
			continue
		}
		switch is, known := changed(other); {
		case is && !o.needsIt:
			all = append(all, Breach{Name: name, Why: "has no effect" + o.where + ", because " + other + " is set"})
		case known && !is && o.needsIt:
			all = append(all, Breach{Name: name, Why: "has no effect without " + other})
		}
	}
	return all
}
