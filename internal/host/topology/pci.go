package topology

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
)

// A place is the way to a device in the PCI tree: a root complex such as
// "pci0000:00", then the address of each bridge, then the device's own.
// It is empty for a device that is not on the bus.
type place []string

// placeOf follows a link of sysfs to a device.
func placeOf(link string) place {
	path, err := filepath.EvalSymlinks(link)
	if err != nil {
		return nil
	}
	var p place
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		_, isDevice := busOf(part)
		if isDevice || strings.HasPrefix(part, "pci") && strings.Contains(part, ":") {
			p = append(p, part)
		}
	}
	return p
}

// locate finds an address as the vendors' libraries spell it: in either case,
// and with a domain of any width, or none.
func locate(sysfs, address string) place {
	address = strings.ToLower(address)
	if strings.Count(address, ":") == 1 {
		address = "0:" + address
	}
	var domain, bus, device, function int
	if _, err := fmt.Sscanf(address, "%x:%x:%x.%x", &domain, &bus, &device, &function); err != nil {
		return nil
	}
	address = fmt.Sprintf("%04x:%02x:%02x.%x", domain, bus, device, function)
	for _, candidate := range []string{address, WholeDevice(address)} {
		if p := placeOf(filepath.Join(sysfs, "bus", "pci", "devices", candidate)); p != nil {
			return p
		}
	}
	return place{address}
}

// WholeDevice returns the address of function 0 of a device. The partitions of an
// AMD GPU have the other functions, which are not on the bus.
func WholeDevice(address string) string {
	device, _, _ := strings.Cut(address, ".")
	return device + ".0"
}

func (p place) address() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

// shared returns the depth of the deepest common ancestor.
func (p place) shared(q place) int {
	n := 0
	for n < min(len(p), len(q)) && p[n] == q[n] {
		n++
	}
	return n
}

// gap returns the distance between bus numbers, or the largest if one is unknown.
func (p place) gap(q place) int {
	a, okA := busOf(p.address())
	b, okB := busOf(q.address())
	if !okA || !okB {
		return math.MaxInt
	}
	return max(a-b, b-a)
}

// busOf numbers the buses of all domains in one sequence.
func busOf(address string) (int, bool) {
	var domain, bus, device, function int
	_, err := fmt.Sscanf(address, "%x:%x:%x.%x", &domain, &bus, &device, &function)
	return domain<<8 | bus, err == nil
}
