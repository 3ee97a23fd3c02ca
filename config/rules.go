package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// advice gathers warnings of one code about settings that are set and valid.
type advice struct {
	all      settings
	code     string
	warnings []Warning
}

// add warns about the setting prefix+name. Only its first warning is kept.
func (a *advice) add(when bool, name, fix, why string) {
	s := a.all.named(name)
	w := Warning{Code: a.code, Entry: s.From}
	if fixed, value, ok := strings.Cut(fix, "="); ok {
		w = w.withFix(a.all.named(fixed).Name, value)
	}
	warned := slices.ContainsFunc(a.warnings, func(other Warning) bool { return other.Entry == s.From })
	if when && s.Set && s.Err == nil && !warned {
		w.Message = fmt.Sprintf("%s=%q %s", s.From.Name, s.From.Raw, why)
		a.warnings = append(a.warnings, w)
	}
}

// named returns the setting prefix+name. A name that is none is a bug in a rule.
// Every rule resolves its names whether it applies or not, so any test finds that.
func (all settings) named(name string) envvar.Setting {
	s := all.get(prefix + name)
	if s.Name == "" {
		panic("config: a rule names " + prefix + name + ", which is no variable")
	}
	return s
}

// suspicious finds values that are legal, but nearly surely mistakes.
func (all settings) suspicious(c Config) []Warning {
	a := advice{all: all, code: "suspicious"}

	fix, why := smallHeap(c.HeapSize, all.named("HEAP_SIZE").From.Raw)
	a.add(c.HeapSize < 1<<20, "HEAP_SIZE", fix, why)
	a.add(c.HeapSize > 512<<30, "HEAP_SIZE", "", fmt.Sprintf("is a heap of %v for each PE, more than any GPU has: the unit is bytes", c.HeapSize))
	a.add(c.UseIBHCA == "", "USE_IB_HCA", "", `is set but empty: the C++ library looks for a NIC named "" and exits`)
	a.add(bareNICs(c.UseIBHCA) == "" || strings.ContainsAny(c.UseIBHCA, "*?"), "USE_IB_HCA", "", notNIC)
	a.add(strings.ContainsAny(bareNICs(c.UseIBHCA), ",^"), "USE_IB_HCA", "HCA_LIST="+bareNICs(c.UseIBHCA), "is a list, but this variable takes one NIC")
	a.add(c.UseIBHCA != bareNICs(c.UseIBHCA), "USE_IB_HCA", "USE_IB_HCA="+bareNICs(c.UseIBHCA), notNIC)
	a.add(c.HCAList == "^", "HCA_LIST", "", "excludes nothing")
	a.add(c.HCAList != "" && bareNICs(string(c.HCAList)) == "" || strings.ContainsAny(string(c.HCAList), "*?"), "HCA_LIST", "", notNIC)
	a.add(string(c.HCAList) != bareNICs(string(c.HCAList)), "HCA_LIST", "HCA_LIST="+bareNICs(string(c.HCAList)), notNIC)
	var written, groups []string
	for group := range strings.SplitSeq(c.GDA.NetForceMerge, ";") {
		if names := strings.Join(items(group), ","); names != "" {
			written, groups = append(written, names), append(groups, bareNICs(names))
		}
	}
	a.add(c.GDA.NetForceMerge != "" && strings.Join(groups, "") == "", "GDA_NET_FORCE_MERGE", "", notNIC)
	a.add(!slices.Equal(written, groups), "GDA_NET_FORCE_MERGE", "GDA_NET_FORCE_MERGE="+strings.Join(groups, ";"), notNIC)

	const ifname = "BOOTSTRAP_SOCKET_IFNAME"
	list := c.Bootstrap.SocketIfname
	bare := strings.NewReplacer("=^", "^=", ",^", ",", ",=", ",", "*", "").Replace(bareList(string(list)))
	a.add(list != "" && len(list.Names()) == 0, ifname, "", "names no interface, and the C++ library then finds none")
	a.add(string(list) != bare, ifname, ifname+"="+bare, "has a name that matches no interface: ^ and then = come once, at the start, and names have no quotes or *")
	a.add(slices.ContainsFunc(list.Names(), func(n string) bool { return len(n) > 15 }), ifname, "", "has a name longer than any interface's, which is 15 bytes")

	a.add(c.GDA.SQSize > 65535, "GDA_SQ_SIZE", "GDA_SQ_SIZE=32768", "wraps around in the C++ library on mlx5 NICs, and is more than ionic NICs take")
	a.add(c.GDA.SQSize > 32768, "GDA_SQ_SIZE", "GDA_SQ_SIZE=32768", "is over 32768, and wraps around in the C++ library on mlx5 NICs")
	return a.warnings
}

// smallHeap guesses the unit of a bare number. One of AMD's manuals gave it as GB.
func smallHeap(size envvar.Size, raw string) (fix, why string) {
	why = fmt.Sprintf("is a heap of %v, too small for nearly any job", size)
	switch {
	case strings.TrimSpace(raw) != fmt.Sprint(uint64(size)) || size > 65536:
		return "", why
	case size > 256:
		return fmt.Sprintf("HEAP_SIZE=%d", uint64(size)<<20), why + ": the unit is bytes, not MiB"
	}
	return fmt.Sprintf("HEAP_SIZE=%d", uint64(size)<<30), why + ": the unit is bytes, not GiB"
}

const notNIC = "matches no NIC: names are whole and go between commas, with no quotes, *, = or :port"

// bareList rewrites a list that has quotes or other separators in it.
func bareList(list string) string {
	return strings.Join(strings.FieldsFunc(list, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,;"'`, r)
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

// overridden finds settings that another one makes pointless.
func (all settings) overridden(c Config) []Warning {
	a := advice{all: all, code: "no-effect"}
	loses := func(when bool, name, winner string) {
		a.add(when, name, "", "has no effect, because "+all.named(winner).Name+" is set")
	}
	needs := func(when bool, name, other string) {
		a.add(when, name, "", "has no effect without "+all.named(other).Name)
	}
	pinned, forced := c.UseIBHCA != "", c.GDA.NetForceMerge != ""
	loses(pinned && c.HCAList != "", "HCA_LIST", "USE_IB_HCA")
	loses(pinned && c.GDA.MergeNICs, "GDA_MERGE_NICS", "USE_IB_HCA")
	loses(pinned && forced, "GDA_NET_FORCE_MERGE", "USE_IB_HCA")
	loses(forced && c.GDA.MergeNICs, "GDA_MERGE_NICS", "GDA_NET_FORCE_MERGE")
	a.add(forced && c.HCAList != "", "HCA_LIST", "", "has no effect on the C++ library, because "+all.named("GDA_NET_FORCE_MERGE").Name+" is set")

	defaults := Default()
	needs(!c.GDA.MergeNICs && c.GDA.NetMergeLevel != defaults.GDA.NetMergeLevel, "GDA_NET_MERGE_LEVEL", "GDA_MERGE_NICS")
	needs(c.SyncLog.File == "" && c.SyncLog.Events != "", "SYNCLOG_EVENTS", "SYNCLOG_FILE")
	needs(c.SyncLog.File == "" && c.SyncLog.Size != defaults.SyncLog.Size, "SYNCLOG_SIZE", "SYNCLOG_FILE")
	return a.warnings
}
