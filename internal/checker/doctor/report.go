package doctor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

// Report describes what a job with these settings would use of the host: for people, and as the JSON key "host".
func (h Host) Report(s output.Style, cfg config.Config, r release.Release) (string, output.Object) {
	limit, iface, platform := "none", "none fits", h.Device.Platform+": "+h.Device.Name
	data := output.Object{"platform": h.Device.Platform, "interface": "", "lock_limit": nil}
	if h.LockLimit != math.MaxUint64 {
		data["lock_limit"], limit = h.LockLimit, layout.Size(h.LockLimit)
	}
	if a, err := netif.Choose(h.Addresses, cfg.Bootstrap); err == nil {
		data["interface"], iface = a.Interface, fmt.Sprintf("%s (%s)", a.Interface, a.IP)
	}
	if h.Device.Err != nil {
		platform = fmt.Sprintf("%s cannot run: %v", cmp.Or(string(cfg.HIP.Platform), "the GPU"), h.Device.Err)
	}
	return s.Section("GPUs", h.reportGPUs(data, cfg)...) + s.Section("NICs", h.reportNICs(data)...) +
		s.Section("Locked memory", layout.Fact{Label: "limit", Text: limit}) +
		s.Section("Bootstrap", layout.Fact{Label: "interface", Text: iface}) +
		s.Section("Kernels of rocshmem-go", layout.Fact{Label: "platform", Text: platform}) +
		s.Section("Backends of rocshmem-go", h.reportBackends(data, pinned.Estimate(cfg))...) +
		s.Section("Needs of AMD's C++ library", h.reportNeeds(data, cfg, r)...), data
}

func (h Host) reportGPUs(data output.Object, cfg config.Config) (facts []layout.Fact) {
	list, nics := []output.Object{}, closest(h.GPUs, h.NICs, cfg)
	for i, gpu := range h.GPUs {
		nic, text := "", gpu.Name
		if gpu.Memory > 0 {
			text += ", " + layout.Size(gpu.Memory)
		}
		if gpu.Used > 0 {
			text += ", " + layout.Size(gpu.Memory-gpu.Used) + " free"
		}
		if modes := strings.TrimSpace(gpu.ComputePartition + " " + gpu.MemoryPartition); modes != "" {
			text += ", " + modes
		}
		if nics != nil {
			nic, text = nics[i], text+", closest NIC "+nics[i]
		}
		facts = append(facts, layout.Fact{Label: gpu.Address, Text: text})
		list = append(list, output.Object{
			"name": gpu.Name, "address": gpu.Address, "memory": gpu.Memory, "used_memory": gpu.Used, "nic": nic,
			"compute_partition": gpu.ComputePartition, "memory_partition": gpu.MemoryPartition,
		})
	}
	data["gpus"] = list
	return facts
}

func (h Host) reportNICs(data output.Object) (facts []layout.Fact) {
	list := []output.Object{}
	for _, nic := range h.NICs {
		ports, text := []output.Object{}, nic.Provider+", "+cmp.Or(nic.Address, "virtual")
		if nic.Firmware != "" {
			text += ", firmware " + nic.Firmware
		}
		for _, p := range nic.Ports {
			gids, state := []output.Object{}, map[bool]string{true: "active", false: "down"}[p.Active]
			for _, g := range p.GIDs {
				gids = append(gids, output.Object{"index": g.Index, "address": g.Address, "type": g.Type})
			}
			text += fmt.Sprintf(", port %d %s (%s)", p.Number, state, p.LinkLayer)
			port := output.Object{"number": p.Number, "active": p.Active, "link_layer": p.LinkLayer, "gids": gids}
			ports = append(ports, port)
		}
		facts = append(facts, layout.Fact{Label: nic.Name, Text: text})
		list = append(list, output.Object{
			"name": nic.Name, "provider": nic.Provider, "address": nic.Address, "active": nic.Active(),
			"part": nic.Part, "firmware": nic.Firmware, "ports": ports,
		})
	}
	data["nics"] = list
	return facts
}

func (h Host) reportBackends(data output.Object, locked pinned.Memory) (facts []layout.Fact) {
	var list []output.Object
	for _, name := range []config.Backend{config.BackendIPC, config.BackendGDA, config.BackendRO} {
		reason, text := "", "can run"
		if err := h.Backends[name]; err != nil {
			reason, text = err.Error(), "cannot run: "+err.Error()
		} else if name == config.BackendGDA {
			text += "; it locks " + describeLocked(locked)
		}
		facts = append(facts, layout.Fact{Label: string(name), Text: text})
		list = append(list, output.Object{"name": name, "usable": reason == "", "reason": reason})
	}
	data["backends"] = list
	data["locked"] = output.Object{"start": locked.Start, "context": locked.Context, "pair": locked.Pair}
	return facts
}

func (h Host) reportNeeds(data output.Object, cfg config.Config, r release.Release) []layout.Fact {
	list, loading := []output.Object{}, map[bool][]string{}
	for _, need := range r.OrNewest().Needs() {
		loads := !h.Missing[need.Files[0]]
		if !slices.Contains(r.Providers(), need.For) || len(ofVendor(need.For, h.NICs)) > 0 {
			list = append(list, output.Object{"name": need.Files[0], "for": need.For, "loads": loads})
			loading[loads] = append(loading[loads], need.Files[0]+" ("+need.For+")")
		}
	}
	facts := []layout.Fact{
		{Label: "found", Text: strings.Join(loading[true], ", ")},
		{Label: "not found", Text: strings.Join(loading[false], ", ")},
		{Label: "dmabuf", Text: cmp.Or(h.NoDMABuf, "the kernel has it")},
	}
	var perPeer, each uint64
	if nics, err := topology.Allowed(h.NICs, cfg); err == nil && r.Providers() != nil {
		perPeer, each = cxxPairs(cfg, r, nics)
	}
	if each > 0 {
		text := fmt.Sprintf("%d to each PE, and each pins %s", perPeer, layout.Size(each))
		facts = append(facts, layout.Fact{Label: "queue pairs", Text: text})
	}
	data["cxx"] = output.Object{
		"libraries": list, "dmabuf": h.NoDMABuf == "", "dmabuf_reason": h.NoDMABuf,
		"pairs_per_pe": perPeer, "pair_bytes": each,
	}
	return facts
}

// Library describes the installed C++ library: for people, and as the JSON key "library", which may be nil.
func Library(s output.Style, in release.Installation) (string, output.Object) {
	title, name := "AMD's C++ library", "not known"
	if in.Root == "" {
		return s.Section(title), nil
	}
	if in.Certain() {
		name = in.Release.Title()
	} else if in.Release != release.None {
		name = "probably " + in.Release.Title()
	}
	text := s.Section(title, layout.Fact{Label: "release", Text: name}, layout.Fact{Label: "evidence", Text: in.Reason},
		layout.Fact{Label: "built with", Text: cmp.Or(strings.Join(in.Switches, " "), "not known")})
	return text, output.Object{
		"release": in.Release.String(), "version": in.Library, "rocm_version": in.ROCm, "root": in.Root,
		"build_options": append([]string{}, in.Switches...),
	}
}
