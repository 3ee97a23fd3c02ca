package launcher

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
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

// hostLine matches "a", "a:4", "a slots=4" or "rank 0=a slot=1".
var hostLine = lazy.Regexp(`(?m)^[ \t]*(?:(?P<rank>rank)\s[^=]*=)?(?P<name>[^\s:#]+)(?:(?::|[ \t]+slots=)(?P<slots>\S*))?.*`)

// host returns the slots of a line.
func (c *call) host(line map[string]value.Text) hosts {
	if name := line["name"]; name.String() != "127.0.0.1" && (len(name) > 1 || !name[0].Is(value.HostName)) {
		return c.slots(name.String(), count(line["slots"]))
	}
	return c.slots(thisHost, count(line["slots"]))
}

// hostFile reads one. If it cannot, it is taken to name other hosts, since that is what such files are for.
func (c *call) hostFile(name value.Text) (all hosts) {
	if name.Size() == 0 || name.String() == "/dev/null" {
		return nil
	}
	text, why := c.read(name)
	if why != known {
		return hosts{value.Hole}
	}
	for line := range text.Matches(hostLine()) {
		all = append(all, c.host(line)...)
		if all[len(all)-1] == thisHost && len(line) == 1 { // Open MPI gives it a slot for each core
			c.Hidden = c.dependsOn("how many cores this host has")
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
		file = c.getenv("HYDRA_HOST_FILE")
	default:
		lists, file = []value.Text{c.mca("orte_default_dash_host")}, c.mca("orte_default_hostfile")
	}
	var all hosts
	for line := range value.Concat(items(lists...), "\n").Matches(hostLine()) {
		all = append(all, c.host(line)...)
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

// The policies of --map-by that give each host some ranks in turn, and those that spread them in other ways.
var (
	inTurn = lazy.Regexp(`(?i)^(?:node|ppr:(?P<n>[^:]*):node)\b`)
	spread = lazy.Regexp(`(?i)\b(ppr|seq|span)\b`)
)

// perHost returns how many ranks each host gets in turn, or 0 if it gets one for
// each slot. That is not sure for an option that counts sockets or names ranks.
func (c *call) perHost() (n int, sure bool) {
	policy := c.Value("map-by")
	_, _, groups := policy.Cursor().Groups(inTurn())
	if number := slices.Concat(c.Value("N", "npernode", "ppn", "perhost"), groups["n"]); number != nil {
		return count(number), number.Known()
	}
	if groups != nil || c.Has("pernode", "bynode") {
		return 1, true
	}
	return 0, policy.Known() && !spread().MatchString(policy.String()) && !c.Has("npersocket", "ppr", "rankfile", "rf")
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
