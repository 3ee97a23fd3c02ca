package doctor

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
)

// Report gathers what a job with these settings would use.
func (h Host) Report(cfg config.Config, r release.Release) *output.Host {
	out := &output.Host{
		GPUs: []output.GPU{}, NICs: []output.NIC{}, InterfaceText: "none fits", LockedText: lockedText(cfg),
		Platform: h.Device.Platform, PlatformText: h.Device.Platform + ": " + h.Device.Name,
		Locked: output.Locked(pinned.Estimate(cfg)), CXX: h.forCXX(cfg, r), LockLimitText: "none",
	}
	if h.LockLimit != math.MaxUint64 {
		out.LockLimit, out.LockLimitText = &h.LockLimit, amount(h.LockLimit)
	}
	closest, _ := h.Closest(cfg) // the findings and the backends give the reason
	for i, gpu := range h.GPUs {
		out.GPUs = append(out.GPUs, output.GPU{
			Name: gpu.Name, Address: gpu.Address, Memory: gpu.Memory, Used: gpu.Used,
			ComputePartition: gpu.ComputePartition, MemoryPartition: gpu.MemoryPartition,
			MemoryText: amount(gpu.Memory), FreeText: amount(gpu.Memory - gpu.Used),
		})
		if closest != nil {
			out.GPUs[i].NIC = closest[i].Name
		}
	}
	for _, nic := range h.NICs {
		out.NICs = append(out.NICs, reportNIC(nic))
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

func reportNIC(nic topology.NIC) output.NIC {
	out := output.NIC{
		Name: nic.Name, Provider: nic.Provider, Address: nic.Address, Active: nic.Active(),
		Part: nic.Part, Firmware: nic.Firmware, Ports: []output.Port{},
	}
	for _, p := range nic.Ports {
		port := output.Port{Number: p.Number, Active: p.Active, LinkLayer: p.LinkLayer, GIDs: []output.GID{}}
		for _, gid := range p.GIDs {
			port.GIDs = append(port.GIDs, output.GID{Index: gid.Index, Address: gid.Address.String(), Type: gid.Type})
		}
		out.Ports = append(out.Ports, port)
	}
	return out
}

func (h Host) forCXX(cfg config.Config, r release.Release) output.CXX {
	out := output.CXX{Libraries: []output.Needed{}, DMABuf: h.DMABuf == nil}
	if h.DMABuf != nil {
		out.DMABufReason = h.DMABuf.Error()
	}
	for _, need := range r.OrNewest().Needs() {
		isVendors := slices.Contains(r.Providers(), need.For)
		if isVendors && !slices.ContainsFunc(h.NICs, func(n topology.NIC) bool { return n.Provider == need.For }) {
			continue
		}
		out.Libraries = append(out.Libraries, output.Needed{Name: need.Files[0], For: need.For, Loads: h.meets(need)})
	}
	if nics, err := topology.Allowed(h.NICs, cfg); err == nil && r.Providers() != nil {
		out.PairsPerPE, out.PairBytes = cxxPairs(cfg, r, nics)
		out.PairText = amount(out.PairBytes)
	}
	return out
}
