package output

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/doctor"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Host is the key "host" of doctor's Document.
type Host struct {
	GPUs      []GPU     `json:"gpus"`
	NICs      []NIC     `json:"nics"`
	Interface string    `json:"interface"`
	Platform  string    `json:"platform"`
	Backends  []Backend `json:"backends"`

	interfaceText, platformText, lockedText string
}

// GPU is one element of Host.GPUs.
type GPU struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Memory  uint64 `json:"memory"`
	NIC     string `json:"nic"`
}

// NIC is one element of Host.NICs.
type NIC struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Address  string `json:"address"`
	Active   bool   `json:"active"`

	ports []string
}

// Backend is one element of Host.Backends.
type Backend struct {
	Name   string `json:"name"`
	Usable bool   `json:"usable"`
	Reason string `json:"reason"`
}

// NewHost gathers what a job with these settings would use.
func NewHost(h doctor.Host, cfg config.Config) *Host {
	out := &Host{
		GPUs: []GPU{}, NICs: []NIC{}, interfaceText: "none fits", lockedText: doctor.Locked(cfg),
		Platform: h.Device.Platform, platformText: h.Device.Platform + ": " + h.Device.Name,
	}
	closest, _ := h.Closest(cfg) // the findings and the backends give the reason
	for i, gpu := range h.GPUs {
		out.GPUs = append(out.GPUs, GPU{Name: gpu.Name, Address: gpu.Address, Memory: gpu.Memory})
		if closest != nil {
			out.GPUs[i].NIC = closest[i].Name
		}
	}
	for _, nic := range h.NICs {
		var ports []string
		for _, p := range nic.Ports {
			state := "down"
			if p.Active {
				state = "active"
			}
			ports = append(ports, fmt.Sprintf("port %d %s (%s)", p.Number, state, p.LinkLayer))
		}
		out.NICs = append(out.NICs, NIC{nic.Name, nic.Provider, nic.Address, nic.Active(), ports})
	}
	if a, err := netif.Choose(h.Addresses, cfg.Bootstrap); err == nil {
		out.Interface, out.interfaceText = a.Interface, fmt.Sprintf("%s (%s)", a.Interface, a.IP)
	}
	if h.Device.Err != nil {
		out.platformText = fmt.Sprintf("%s cannot run: %v", cmp.Or(string(cfg.HIP.Platform), "the GPU"), h.Device.Err)
	}
	for _, b := range h.Backends {
		backend := Backend{Name: string(b.Name), Usable: b.Err == nil}
		if b.Err != nil {
			backend.Reason = b.Err.Error()
		}
		out.Backends = append(out.Backends, backend)
	}
	return out
}

// Host describes a host in 80 columns.
func (s Style) Host(h *Host) string {
	var gpus, nics, backends []fact
	for _, gpu := range h.GPUs {
		text := gpu.Name
		if gpu.Memory > 0 {
			text += ", " + doctor.Amount(gpu.Memory)
		}
		if gpu.NIC != "" {
			text += ", closest NIC " + gpu.NIC
		}
		gpus = append(gpus, fact{gpu.Address, text})
	}
	for _, nic := range h.NICs {
		nics = append(nics, fact{nic.Name, strings.Join(append([]string{nic.Provider, cmp.Or(nic.Address, "virtual")}, nic.ports...), ", ")})
	}
	for _, b := range h.Backends {
		text := "can run"
		if !b.Usable {
			text = "cannot run: " + b.Reason
		} else if b.Name == string(config.BackendGDA) {
			text += "; it locks " + h.lockedText
		}
		backends = append(backends, fact{b.Name, text})
	}
	return s.section("GPUs", gpus) + s.section("NICs", nics) +
		s.section("Bootstrap", []fact{{"interface", h.interfaceText}}) +
		s.section("Kernels of rocshmem-go", []fact{{"platform", h.platformText}}) +
		s.section("Backends of rocshmem-go", backends)
}

func (s Style) section(title string, rows []fact) string {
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
