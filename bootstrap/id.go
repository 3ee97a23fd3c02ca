//go:build linux

package bootstrap

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
)

type secret [16]byte

// ID is where the PEs of one job meet, and the secret that admits them. Its text
// is one word that needs no quoting in a shell. Other users of a host can read a
// command line, so pass it in the environment or in a file.
type ID struct {
	addr   netip.AddrPort
	secret secret
}

// NewID starts a server in this process, on the interface that
// ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME and ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY choose.
// It serves one job and then ends. The process need not be a PE; if it is not, it
// must outlive the job.
//
// With ROCSHMEM_UNIQUEID_WITH_MPI the PEs meet through MPI, so there is no server.
func NewID(cfg config.Config) (ID, error) {
	if err := cfg.Validate(); err != nil {
		return ID{}, err
	}
	if cfg.UniqueIDWithMPI {
		return ID{addr: netip.AddrPortFrom(netip.IPv4Unspecified(), 0)}, nil
	}
	return newID(cfg.Bootstrap)
}

func newID(settings config.Bootstrap) (ID, error) {
	all, err := netif.List()
	if err != nil {
		return ID{}, fmt.Errorf("bootstrap: %w", err)
	}
	chosen, err := netif.Choose(all, settings)
	if err != nil {
		return ID{}, fmt.Errorf("bootstrap: %w", err)
	}
	var id ID
	rand.Read(id.secret[:])
	if id.addr, err = startServer(chosen.IP, id.secret); err != nil {
		return ID{}, fmt.Errorf("bootstrap: on interface %s: %w", chosen.Interface, err)
	}
	return id, nil
}

// MarshalText writes SECRET@ADDRESS:PORT.
func (id ID) MarshalText() ([]byte, error) {
	if !id.addr.IsValid() {
		return nil, errors.New("bootstrap: the id is empty")
	}
	return fmt.Appendf(nil, "%x@%s:%d", id.secret, id.addr.Addr(), id.addr.Port()), nil
}

// UnmarshalText reads what MarshalText wrote. Its error does not quote the text,
// which may hold most of a secret.
func (id *ID) UnmarshalText(text []byte) error {
	malformed := errors.New("bootstrap: not a unique id: want SECRET@ADDRESS:PORT")
	digits, place, _ := strings.Cut(strings.TrimSpace(string(text)), "@")
	colon := strings.LastIndexByte(place, ':')
	if colon < 0 {
		return malformed
	}
	key, keyErr := hex.DecodeString(digits)
	ip, ipErr := netip.ParseAddr(place[:colon])
	port, portErr := strconv.ParseUint(place[colon+1:], 10, 16)
	if errors.Join(keyErr, ipErr, portErr) != nil || len(key) != len(id.secret) {
		return malformed
	}
	*id = ID{addr: netip.AddrPortFrom(ip, uint16(port)), secret: secret(key)}
	return nil
}
