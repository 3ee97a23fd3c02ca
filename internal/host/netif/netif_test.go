package netif_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
)

func address(name, ip string) netif.Address {
	return netif.Address{Interface: name, IP: netip.MustParseAddr(ip)}
}

var node = []netif.Address{
	address("lo", "127.0.0.1"),
	address("docker0", "192.0.2.1"),
	address("eth10", "192.0.2.10"),
	address("eth10", "fe80::1"),
	address("eth1", "192.0.2.11"),
	address("ib0", "2001:db8::1"),
	address("ib0", "192.0.2.12"),
}

func TestChoose(t *testing.T) {
	for _, tt := range []struct {
		why    string
		have   []netif.Address
		names  config.InterfaceList
		family config.SocketFamily
		want   string
	}{
		{"a real interface first", node, "", config.SocketFamilyAny, "192.0.2.10"},
		{"then Docker's", node[:2], "", config.SocketFamilyAny, "192.0.2.1"},
		{"then loopback", node[:1], "", config.SocketFamilyAny, "127.0.0.1"},
		{"a prefix", node, "eth1", config.SocketFamilyAny, "192.0.2.10"},
		{"a whole name", node, "=eth1", config.SocketFamilyAny, "192.0.2.11"},
		{"the system's order", node, "ib,eth", config.SocketFamilyAny, "192.0.2.10"},
		{"an exclusion", node, "^lo,docker,eth", config.SocketFamilyAny, "2001:db8::1"},
		{"IPv4", node, "ib", config.SocketFamilyIPv4, "192.0.2.12"},
		{"IPv6, not link-local", node, "", config.SocketFamilyIPv6, "2001:db8::1"},
	} {
		got, err := netif.Choose(tt.have, config.Bootstrap{SocketIfname: tt.names, SocketFamily: tt.family})
		require.NoError(t, err, tt.why)
		assert.Equal(t, tt.want, got.IP.String(), tt.why)
	}
}

func TestANamedInterfaceHasNoFallBack(t *testing.T) {
	_, err := netif.Choose(node[:2], config.Bootstrap{SocketIfname: "ib", SocketFamily: config.SocketFamilyAny})
	assert.EqualError(t, err, `no network interface fits ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME="ib" and `+
		`ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY=AF_UNSPEC; this host has lo (127.0.0.1), docker0 (192.0.2.1)`)
}
