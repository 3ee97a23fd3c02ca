package launcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// host is one entry of a host list or a host file.
type host struct {
	name  string // with a word.Hole if it is not known
	local bool   // it is surely the one that the launcher runs on
	slots int    // 0 if a host file gives none
}

type hosts []host

// parseHost reads "name", "name:4" or "name slots=4".
func parseHost(words []word.Text) host {
	name, slots, _ := words[0].Cut(":")
	h := host{name: name.String(), slots: count(slots)}
	if h.local = word.Among(h.name, " localhost 127.0.0.1 ") || len(name) == 1 && name[0].Kind == word.ThisHost; h.local {
		h.name = "localhost"
	}
	for _, w := range words[1:] {
		if key, n, _ := w.Cut("="); key.String() == "slots" {
			h.slots = count(n)
		}
	}
	return h
}

func hostList(list word.Text) hosts {
	var all hosts
	for _, entry := range list.Split(",", "") {
		h := parseHost([]word.Text{entry})
		h.slots = max(h.slots, 1)
		all = append(all, h)
	}
	return all
}

// hostFile returns the hosts of a file. One that cannot be read is taken to name
// other hosts, since that is what such files are for.
func hostFile(sh Shell, name word.Text) hosts {
	if name.String() == "/dev/null" {
		return nil
	}
	text, err := sh.Open(name)
	if err != nil {
		return hosts{{name: word.Hole, slots: 1}}
	}
	var all hosts
	for _, line := range text.Lines() {
		words := line.Words()
		if len(words) > 1 && words[0].String() == "rank" { // of a rank file: rank 0=name slot=1
			_, name, _ := words[1].Cut("=")
			words = []word.Text{name}
		}
		if len(words) > 0 {
			all = append(all, parseHost(words))
		}
	}
	return all
}

func (all hosts) known() bool {
	return !slices.ContainsFunc(all, func(h host) bool { return strings.Contains(h.name, word.Hole) })
}

func (all hosts) anyLocal() bool {
	return slices.ContainsFunc(all, func(h host) bool { return h.local })
}

func (all hosts) anyRemote() bool {
	return slices.ContainsFunc(all, func(h host) bool { return !h.local })
}

// several reports whether two of the hosts are known to differ.
func (all hosts) several() bool {
	return slices.ContainsFunc(all, func(h host) bool { return h.name != all[0].name })
}

// merged adds up the slots of a host that is named more than once.
func (all hosts) merged() hosts {
	var out hosts
	places := map[string]int{}
	for _, h := range all {
		if i, seen := places[h.name]; seen {
			out[i].slots = max(out[i].slots, 1) + max(h.slots, 1)
		} else {
			places[h.name], out = len(out), append(out, h)
		}
	}
	return out
}

// withSlots gives each host n slots, unless n is 0.
func (all hosts) withSlots(n int) hosts {
	out := slices.Clone(all)
	for i := range out {
		out[i].slots = cmp.Or(n, out[i].slots)
	}
	return out
}

// span is the ranks of one program of a job. Its zero value is ranks that are not known.
type span struct{ first, count int }

// holding returns the hosts that get some of the ranks, which fill one host after
// another. Ranks that are not known, or do not fit, may be on any.
func (all hosts) holding(ranks span) hosts {
	var out hosts
	filled := 0
	for _, h := range all {
		if filled += max(h.slots, 1); filled > ranks.first {
			out = append(out, h)
		}
		if ranks.count > 0 && filled >= ranks.first+ranks.count {
			return out
		}
	}
	return all
}
