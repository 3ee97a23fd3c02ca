package output

import (
	"cmp"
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

	// These are for people.
	InterfaceText, PlatformText, LockedText string `json:"-"`
}

// GPU is one element of Host.GPUs.
type GPU struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Memory  uint64 `json:"memory"`
	NIC     string `json:"nic"`

	MemoryText string `json:"-"`
}

// NIC is one element of Host.NICs.
type NIC struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Address  string `json:"address"`
	Active   bool   `json:"active"`

	Ports []string `json:"-"`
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
		if gpu.NIC != "" {
			text += ", closest NIC " + gpu.NIC
		}
		gpus = append(gpus, entry{gpu.Address, text})
	}
	for _, nic := range h.NICs {
		nics = append(nics, entry{nic.Name, strings.Join(append([]string{nic.Provider, cmp.Or(nic.Address, "virtual")}, nic.Ports...), ", ")})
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
		s.section("Bootstrap", []entry{{"interface", h.InterfaceText}}) +
		s.section("Kernels of rocshmem-go", []entry{{"platform", h.PlatformText}}) +
		s.section("Backends of rocshmem-go", backends)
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
