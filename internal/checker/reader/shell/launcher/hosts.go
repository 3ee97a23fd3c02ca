package launcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// node is one entry of a host list or a host file.
type node struct {
	name  string // with a value.Hole if it is not known
	local bool   // it is surely the one that the launcher runs on
	slots int    // 0 if a host file gives none
}

type nodes []node

// otherHosts stands for those that a scheduler or an unread file gives.
var otherHosts = nodes{{name: value.Hole, slots: 1}}

// parseNode reads "name", "name:4" or "name slots=4".
func parseNode(words []value.Text) node {
	name, slots, _ := words[0].Cut(":")
	n := node{name: name.String(), slots: count(slots)}
	if isOneOf(name, "localhost", "127.0.0.1") || len(name) == 1 && name[0].Why.Cause == value.HostName {
		n.name, n.local = "localhost", true
	}
	for _, w := range words[1:] {
		if key, slots, _ := w.Cut("="); key.String() == "slots" {
			n.slots = count(slots)
		}
	}
	return n
}

func hostList(list value.Text) nodes {
	var all nodes
	for _, entry := range list.Split(",", "") {
		n := parseNode([]value.Text{entry})
		n.slots = max(n.slots, 1)
		all = append(all, n)
	}
	return all
}

// hostFile returns the hosts of a file. One that cannot be read is taken to name
// other hosts, since that is what such files are for.
func (h *Host) hostFile(name value.Text) nodes {
	if name.String() == "/dev/null" {
		return nil
	}
	text, why := h.Read(name)
	if why != known {
		return otherHosts
	}
	var all nodes
	for _, line := range text.Lines() {
		words := line.Words()
		if len(words) > 1 && words[0].String() == "rank" { // of a rank file: rank 0=name slot=1
			_, name, _ := words[1].Cut("=")
			words = []value.Text{name}
		}
		if len(words) > 0 {
			all = append(all, parseNode(words))
		}
	}
	return all
}

func isLocal(n node) bool  { return n.local }
func isRemote(n node) bool { return !n.local }

func (all nodes) known() bool {
	return !slices.ContainsFunc(all, func(n node) bool { return strings.Contains(n.name, value.Hole) })
}

// several reports whether two of the hosts are known to differ.
func (all nodes) several() bool {
	return slices.ContainsFunc(all, func(n node) bool { return n.name != all[0].name })
}

// merged adds up the slots of a host that is named more than once. If perHost is not 0, each has that many.
func (all nodes) merged(perHost int) nodes {
	var out nodes
	index := map[string]int{}
	for _, n := range all {
		i, seen := index[n.name]
		if seen {
			out[i].slots = max(out[i].slots, 1) + max(n.slots, 1)
		} else {
			i = len(out)
			index[n.name], out = i, append(out, n)
		}
		out[i].slots = cmp.Or(perHost, out[i].slots)
	}
	return out
}

// ranks are those of one program of a job. The zero value is ranks that are not known.
type ranks struct{ first, count int }

// holding returns the hosts that get some of the ranks, which fill one host after
// another. Ranks that are not known, or do not fit, may be on any.
func (all nodes) holding(r ranks) nodes {
	var out nodes
	filled := 0
	for _, n := range all {
		filled += max(n.slots, 1)
		if filled > r.first {
			out = append(out, n)
		}
		if r.count > 0 && filled >= r.first+r.count {
			return out
		}
	}
	return all
}
