package topology

import (
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// RoCEv2 is the type of GID that routers pass.
const RoCEv2 = "RoCE v2"

// GID is an address of a port.
type GID struct {
	Index   int        `json:"index"`
	Address netip.Addr `json:"address"` // an IPv4 address, if it stands for one
	Type    string     `json:"type"`    // "IB/RoCE v1" or "RoCE v2"; empty where it is not known
}

// Merit is higher for what routers pass: RoCE v2, on IPv4 before IPv6, and link-local addresses last.
func (g GID) Merit() int {
	switch {
	case g.Type != RoCEv2:
		return 0
	case g.Address.IsLinkLocalUnicast():
		return 1
	case !g.Address.Is4():
		return 2
	}
	return 3
}

// Examine reads the rest of what sysfs has on a NIC. That takes hundreds of files,
// which the start of a job can do without.
func (n *NIC) Examine() {
	dir := filepath.Join(n.sysfs, "class", "infiniband", n.Name)
	n.Part, n.Firmware = attribute(dir, "device", "device"), attribute(dir, "fw_ver")
	for i, p := range n.Ports {
		n.Ports[i].GIDs = gids(filepath.Join(dir, "ports", strconv.Itoa(p.Number)))
	}
}

func gids(port string) []GID {
	entries, _ := os.ReadDir(filepath.Join(port, "gids")) // a sandbox may leave the table out
	if len(entries) == 0 {
		return nil
	}
	all := []GID{}
	for _, entry := range entries {
		index, errIndex := strconv.Atoi(entry.Name())
		address, errAddress := netip.ParseAddr(attribute(port, "gids", entry.Name()))
		// An entry that is not in use is all zeros, or on InfiniBand the subnet's prefix alone.
		if bytes := address.As16(); errIndex == nil && errAddress == nil && [8]byte(bytes[8:]) != [8]byte{} {
			all = append(all, GID{index, address.Unmap(), attribute(port, "gid_attrs", "types", entry.Name())})
		}
	}
	slices.SortFunc(all, func(a, b GID) int { return a.Index - b.Index })
	return all
}
