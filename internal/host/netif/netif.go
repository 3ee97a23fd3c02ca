// Package netif chooses the network interface on which PEs meet.
package netif

import (
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
)

// Address is one address of an interface that is up.
type Address struct {
	Interface string
	IP        netip.Addr
}

// List returns the addresses of this host, in the system's order.
func List() ([]Address, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("listing network interfaces: %w", err)
	}
	var all []Address
	for _, ifc := range interfaces {
		if ifc.Flags&net.FlagUp == 0 {
			continue
		}
		addrs, err := ifc.Addrs()
		if err != nil {
			return nil, fmt.Errorf("listing the addresses of %s: %w", ifc.Name, err)
		}
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
				all = append(all, Address{ifc.Name, prefix.Addr()})
			}
		}
	}
	return all, nil
}

// Choose returns the first address that the settings allow. When they name no
// interface, Docker's come after the others, and loopback last.
//
// Link-local IPv6 addresses are never chosen: a peer cannot dial one without
// knowing which of its own interfaces leads there.
func Choose(all []Address, settings config.Bootstrap) (Address, error) {
	passes := []config.InterfaceList{settings.SocketIfname}
	if settings.SocketIfname == "" {
		passes = []config.InterfaceList{"^docker,lo", "docker", "lo"}
	}
	for _, names := range passes {
		for _, a := range all {
			if names.Match(a.Interface) && usable(a.IP, settings.SocketFamily) {
				return a, nil
			}
		}
	}
	return Address{}, fmt.Errorf(
		"no network interface fits ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME=%q and ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY=%s; this host has %s",
		settings.SocketIfname, settings.SocketFamily, describe(all))
}

func usable(ip netip.Addr, family config.SocketFamily) bool {
	if ip.Is4() {
		return family != config.SocketFamilyIPv6
	}
	return family != config.SocketFamilyIPv4 && !ip.IsLinkLocalUnicast()
}

func describe(all []Address) string {
	if len(all) == 0 {
		return "none"
	}
	words := make([]string, len(all))
	for i, a := range all {
		words[i] = fmt.Sprintf("%s (%s)", a.Interface, a.IP)
	}
	return strings.Join(words, ", ")
}
