package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Host is the key "host" of doctor's Document.
type Host struct {
	GPUs      []GPU     `json:"gpus"`
	NICs      []NIC     `json:"nics"`
	Interface string    `json:"interface"`
	Platform  string    `json:"platform"`
	Backends  []Backend `json:"backends"`
	// LockLimit is the bytes that a process may lock, or nil if there is no limit.
	LockLimit *uint64 `json:"lock_limit"`
	Locked    Locked  `json:"locked"`
	CXX       CXX     `json:"cxx"`

	// These are for people.
	InterfaceText, PlatformText, LockedText, LockLimitText string `json:"-"`
}

// GPU is one element of Host.GPUs.
type GPU struct {
	Name             string `json:"name"`
	Address          string `json:"address"`
	Memory           uint64 `json:"memory"`
	NIC              string `json:"nic"`
	Used             uint64 `json:"used_memory"`
	ComputePartition string `json:"compute_partition"`
	MemoryPartition  string `json:"memory_partition"`

	MemoryText, FreeText string `json:"-"`
}

// NIC is one element of Host.NICs.
type NIC struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Address  string `json:"address"`
	Active   bool   `json:"active"`
	Part     string `json:"part"`
	Firmware string `json:"firmware"`
	Ports    []Port `json:"ports"`
}

// Port is one element of NIC.Ports.
type Port struct {
	Number    int    `json:"number"`
	Active    bool   `json:"active"`
	LinkLayer string `json:"link_layer"`
	GIDs      []GID  `json:"gids"`
}

// GID is one element of Port.GIDs.
type GID struct {
	Index   int    `json:"index"`
	Address string `json:"address"`
	Type    string `json:"type"`
}

// Locked is the bytes that this module's GDA backend locks.
type Locked struct {
	Start   uint64 `json:"start"`
	Context uint64 `json:"context"`
	Pair    uint64 `json:"pair"`
}

// CXX is what the C++ library needs of a host.
type CXX struct {
	Libraries    []Needed `json:"libraries"`
	DMABuf       bool     `json:"dmabuf"`
	DMABufReason string   `json:"dmabuf_reason"`
	PairsPerPE   uint64   `json:"pairs_per_pe"`
	PairBytes    uint64   `json:"pair_bytes"`

	PairText string `json:"-"`
}

// Needed is one element of CXX.Libraries.
type Needed struct {
	Name  string `json:"name"`
	For   string `json:"for"`
	Loads bool   `json:"loads"`
}

// Backend is one element of Host.Backends.
type Backend struct {
	Name   string `json:"name"`
	Usable bool   `json:"usable"`
	Reason string `json:"reason"`
}

// entry is one labelled line of a section.
type entry struct{ label, text string }

// Host describes a host in 80 columns.
func (s Style) Host(h *Host) string {
	var gpus, nics, backends []entry
	for _, gpu := range h.GPUs {
		text := gpu.Name
		if gpu.Memory > 0 {
			text += ", " + gpu.MemoryText
		}
		if gpu.Used > 0 {
			text += ", " + gpu.FreeText + " free"
		}
		if modes := strings.TrimSpace(gpu.ComputePartition + " " + gpu.MemoryPartition); modes != "" {
			text += ", " + modes
		}
		if gpu.NIC != "" {
			text += ", closest NIC " + gpu.NIC
		}
		gpus = append(gpus, entry{gpu.Address, text})
	}
	for _, nic := range h.NICs {
		nics = append(nics, entry{nic.Name, nic.text()})
	}
	for _, b := range h.Backends {
		text := "can run"
		if !b.Usable {
			text = "cannot run: " + b.Reason
		} else if b.Name == string(config.BackendGDA) {
			text += "; it locks " + h.LockedText
		}
		backends = append(backends, entry{b.Name, text})
	}
	return s.section("GPUs", gpus) + s.section("NICs", nics) +
		s.section("Locked memory", []entry{{"limit", h.LockLimitText}}) +
		s.section("Bootstrap", []entry{{"interface", h.InterfaceText}}) +
		s.section("Kernels of rocshmem-go", []entry{{"platform", h.PlatformText}}) +
		s.section("Backends of rocshmem-go", backends) +
		s.section("Needs of AMD's C++ library", h.CXX.entries())
}

func (n NIC) text() string {
	parts := []string{n.Provider, cmp.Or(n.Address, "virtual")}
	if n.Firmware != "" {
		parts = append(parts, "firmware "+n.Firmware)
	}
	for _, p := range n.Ports {
		state := "down"
		if p.Active {
			state = "active"
		}
		parts = append(parts, fmt.Sprintf("port %d %s (%s)", p.Number, state, p.LinkLayer))
	}
	return strings.Join(parts, ", ")
}

func (c CXX) entries() []entry {
	names := map[bool][]string{}
	for _, library := range c.Libraries {
		names[library.Loads] = append(names[library.Loads], library.Name+" ("+library.For+")")
	}
	all := []entry{
		{"found", strings.Join(names[true], ", ")},
		{"not found", strings.Join(names[false], ", ")},
		{"dmabuf", cmp.Or(c.DMABufReason, "the kernel has it")},
	}
	all = slices.DeleteFunc(all, func(e entry) bool { return e.text == "" })
	if c.PairBytes > 0 {
		all = append(all, entry{"queue pairs", fmt.Sprintf("%d to each PE, and each pins %s", c.PairsPerPE, c.PairText)})
	}
	return all
}

func (s Style) section(title string, rows []entry) string {
	var b strings.Builder
	b.WriteString(s.paint(bold, title) + "\n")
	if len(rows) == 0 {
		b.WriteString("  none\n")
	}
	for _, row := range rows {
		label := quote.Terminal(row.label)
		b.WriteString(wrap("  "+label+pad(label, 14), quote.Terminal(row.text)))
	}
	return b.String() + "\n"
}
