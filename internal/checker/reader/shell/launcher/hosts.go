package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// hosts has a name for each slot, in the order in which ranks fill them. One that is not known has a hole.
type hosts []string

const thisHost = "localhost"

func isRemote(host string) bool { return host != thisHost }

// several reports whether two of the hosts are known to differ.
func (h hosts) several() bool {
	return slices.ContainsFunc(h, func(host string) bool { return host != h[0] })
}

func (c *call) slots(host string, n int) hosts {
	n = min(max(n, 1), 1<<16)
	c.Machine.Spend(n)
	return slices.Repeat(hosts{host}, n)
}

// host reads "name" or "name:4".
func (c *call) host(entry value.Text) hosts {
	name, slots, _ := entry.Cut(":")
	if name.String() == "127.0.0.1" || len(name) == 1 && name[0].Is(value.HostName) {
		return c.slots(thisHost, count(slots))
	}
	return c.slots(name.String(), count(slots))
}

// hostFile reads lines such as "a slots=4", or "rank 0=a slot=1". A file that cannot be read
// is taken to name other hosts, since that is what such files are for.
func (c *call) hostFile(name value.Text) (all hosts) {
	if name.Size() == 0 || name.String() == "/dev/null" {
		return nil
	}
	text, why := c.read(name)
	if why != known {
		return hosts{value.Hole}
	}
	for _, line := range text.Lines() {
		switch words := value.Concat(line.Words(), "=").Split("=", ""); {
		case len(words) > 2 && words[0].String() == "rank":
			all = append(all, c.host(words[2])...)
		case len(words) > 2 && words[1].String() == "slots":
			all = append(all, c.slots(c.host(words[0])[0], count(words[2]))...)
		case len(words) > 0:
			all = append(all, c.host(words[0])...)
			if !isRemote(all[len(all)-1]) && !strings.Contains(words[0].String(), ":") {
				c.Hidden = c.dependsOn("how many cores this host has") // Open MPI gives it a slot for each
			}
		}
	}
	return all
}

// mpiHosts returns those that an MPI launcher is given. A list picks from a file, and Open MPI fills its own host first.
func (c *call) mpiHosts(kind fact.BarrierKind) hosts {
	lists := c.Values("H", "host", "hosts")
	file, given := c.Last("hostfile", "machinefile", "default-hostfile", "f", "rankfile", "rf")
	switch {
	case given || lists != nil:
	case kind == fact.Hydra:
		file, _ = c.variable("HYDRA_HOST_FILE")
	default:
		lists, file = []value.Text{c.mca("orte_default_dash_host")}, c.mca("orte_default_hostfile")
	}
	var all hosts
	for _, entry := range items(lists...) {
		all = append(all, c.host(entry)...)
	}
	if all == nil {
		all = c.hostFile(file)
	}
	if kind == fact.Hydra {
		return all
	}
	remote := slices.DeleteFunc(slices.Clone(all), func(host string) bool { return !isRemote(host) })
	if c.Has("nolocal") {
		return remote
	}
	return append(slices.DeleteFunc(all, isRemote), remote...)
}

// perHost returns how many ranks each host gets in turn, or 0 if it gets one for
// each slot. That is not sure for an option that counts sockets or names ranks.
func (c *call) perHost() (n int, sure bool) {
	if number, given := c.Last("N", "npernode", "ppn", "perhost"); given {
		return count(number), number.Known()
	}
	policy, _ := c.Last("map-by")
	fields := policy.Split(":", "")
	switch node := indexOf(fields, "node"); {
	case c.Has("pernode", "bynode") || node == 0:
		return 1, true
	case node == 2 && indexOf(fields, "ppr") == 0:
		return count(fields[1]), fields[1].Known()
	}
	spreads := max(indexOf(fields, "ppr"), indexOf(fields, "seq"), indexOf(fields, "span")) >= 0
	return 0, policy.Known() && !spreads && !c.Has("npersocket", "ppr", "rankfile", "rf")
}

// place returns the hosts of n ranks, from some first one on. Ranks that are not known, or do not fit, may be on any.
func (c *call) place(all hosts, first, n int) hosts {
	each, sure := c.perHost()
	if each > 0 {
		names := slices.Compact(slices.Clone(all))
		all = nil
		for _, host := range names {
			all = append(all, c.slots(host, each)...)
		}
	}
	if n == 0 || first < 0 || n > len(all)-first || !sure && first+n > 1 {
		return all
	}
	return all[first : first+n]
}
