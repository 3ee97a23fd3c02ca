// Package topology finds the GPUs and RDMA NICs of a host in sysfs, and pairs them.
package topology

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// NIC is an RDMA device.
type NIC struct {
	Name     string `json:"name"`
	Provider string `json:"provider"` // "mlx5", "bnxt", "ionic", or another such as "rxe"
	Address  string `json:"address"`  // on the PCI bus; empty for a virtual device
	Ports    []Port `json:"ports"`
	// Part is the PCI device id, such as "0x1760". It and Firmware are empty before [NIC.Examine], and where not known.
	Part     string `json:"part"`
	Firmware string `json:"firmware"`
	sysfs    string // the tree in which to look for GPUs
	place    place
}

// Port is one port of a NIC.
type Port struct {
	Number    int    `json:"number"`
	Active    bool   `json:"active"`
	LinkLayer string `json:"link_layer"` // "InfiniBand" or "Ethernet"
	// GIDs are the entries of its table that are in use. It is nil before [NIC.Examine], and if the table cannot be read.
	GIDs []GID `json:"gids"`
}

// Active reports whether any port of the NIC is active.
func (n NIC) Active() bool {
	return slices.ContainsFunc(n.Ports, func(p Port) bool { return p.Active })
}

// LinkLayer returns that of the first active port, or "".
func (n NIC) LinkLayer() string {
	if i := slices.IndexFunc(n.Ports, func(p Port) bool { return p.Active }); i >= 0 {
		return n.Ports[i].LinkLayer
	}
	return ""
}

// NICs returns the RDMA devices under sysfs, which is "/sys" but in tests. They
// are in the order of their names, with mlx5_2 before mlx5_10.
func NICs(sysfs string) ([]NIC, error) {
	class := filepath.Join(sysfs, "class", "infiniband")
	entries, err := os.ReadDir(class)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing RDMA devices: %w", err)
	}
	var nics []NIC
	for _, entry := range entries {
		dir := filepath.Join(class, entry.Name())
		at := placeOf(filepath.Join(dir, "device"))
		nics = append(nics, NIC{Name: entry.Name(), Provider: provider(dir), Address: at.address(), Ports: ports(dir), sysfs: sysfs, place: at})
	}
	slices.SortStableFunc(nics, func(a, b NIC) int {
		stemA, stemB := strings.TrimRight(a.Name, digits), strings.TrimRight(b.Name, digits)
		return cmp.Or(strings.Compare(stemA, stemB), len(a.Name)-len(b.Name))
	})
	return nics, nil
}

const digits = "0123456789"

// provider returns the family of a NIC's driver. It trusts the device's name last,
// since udev renames devices.
func provider(dir string) string {
	driver, _ := os.Readlink(filepath.Join(dir, "device", "driver"))
	vendor := attribute(dir, "device", "vendor")
	switch {
	case driver != "":
		name, _, _ := strings.Cut(filepath.Base(driver), "_")
		return name
	case vendor == "0x15b3":
		return "mlx5"
	case vendor == "0x14e4":
		return "bnxt"
	case vendor == "0x1dd8":
		return "ionic"
	case attribute(dir, "node_desc") == "rxe":
		return "rxe"
	}
	name, _, _ := strings.Cut(filepath.Base(dir), "_")
	return strings.TrimRight(name, digits)
}

func ports(dir string) []Port {
	entries, _ := os.ReadDir(filepath.Join(dir, "ports")) // a NIC without any is not active
	var all []Port
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			port := filepath.Join(dir, "ports", entry.Name())
			all = append(all, Port{Number: number, Active: attribute(port, "state") == "4: ACTIVE", LinkLayer: attribute(port, "link_layer")})
		}
	}
	slices.SortFunc(all, func(a, b Port) int { return a.Number - b.Number })
	return all
}

// attribute returns the text of a file, or "" if it cannot be read.
func attribute(path ...string) string {
	text, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(text))
}
