package doctor

import (
	"cmp"
	"fmt"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
)

// Report gathers what a job with these settings would use.
func (h Host) Report(cfg config.Config) *output.Host {
	out := &output.Host{
		GPUs: []output.GPU{}, NICs: []output.NIC{}, InterfaceText: "none fits", LockedText: lockedText(cfg),
		Platform: h.Device.Platform, PlatformText: h.Device.Platform + ": " + h.Device.Name,
	}
	closest, _ := h.Closest(cfg) // the findings and the backends give the reason
	for i, gpu := range h.GPUs {
		out.GPUs = append(out.GPUs, output.GPU{Name: gpu.Name, Address: gpu.Address, Memory: gpu.Memory, MemoryText: amount(gpu.Memory)})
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
		out.NICs = append(out.NICs, output.NIC{Name: nic.Name, Provider: nic.Provider, Address: nic.Address, Active: nic.Active(), Ports: ports})
	}
	if a, err := netif.Choose(h.Addresses, cfg.Bootstrap); err == nil {
		out.Interface, out.InterfaceText = a.Interface, fmt.Sprintf("%s (%s)", a.Interface, a.IP)
	}
	if h.Device.Err != nil {
		out.PlatformText = fmt.Sprintf("%s cannot run: %v", cmp.Or(string(cfg.HIP.Platform), "the GPU"), h.Device.Err)
	}
	for _, b := range h.Backends {
		backend := output.Backend{Name: string(b.Name), Usable: b.Err == nil}
		if b.Err != nil {
			backend.Reason = b.Err.Error()
		}
		out.Backends = append(out.Backends, backend)
	}
	return out
}
