package doctor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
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
	return s.Section("GPUs", h.reportGPUs(data, cfg)) + s.Section("NICs", h.reportNICs(data)) +
		s.Section("Locked memory", output.Fact("limit", limit)) +
		s.Section("Bootstrap", output.Fact("interface", iface)) +
		s.Section("Kernels of rocshmem-go", output.Fact("platform", platform)) +
		s.Section("Backends of rocshmem-go", h.reportBackends(data, pinned.Estimate(cfg))) +
		s.Section("Needs of AMD's C++ library", h.reportNeeds(data, cfg, r)), data
}

// ifKnown returns a part of a line, unless the fact in it is not known.
func ifKnown[T comparable](format string, fact T) string {
	if fact == *new(T) {
		return ""
	}
	return fmt.Sprintf(format, fact)
}

func (h Host) reportGPUs(data output.Object, cfg config.Config) (lines string) {
	type paired struct {
		topology.GPU
		NIC string `json:"nic"`
	}
	list, nics := []paired{}, make([]string, len(h.GPUs))
	copy(nics, closest(h.GPUs, h.NICs, cfg))
	for i, gpu := range h.GPUs {
		list = append(list, paired{gpu, nics[i]})
		text := gpu.Name + ifKnown(", %v", envvar.Size(gpu.Memory))
		if gpu.Used > 0 {
			text += ", " + layout.Size(gpu.Memory-gpu.Used) + " free"
		}
		lines += output.Fact(gpu.Address,
			text+ifKnown(", %s", gpu.ComputePartition)+ifKnown(", %s", gpu.MemoryPartition)+ifKnown(", closest NIC %s", nics[i]))
	}
	data["gpus"] = list
	return lines
}

func (h Host) reportNICs(data output.Object) (lines string) {
	type stated struct {
		topology.NIC
		Active bool `json:"active"`
	}
	list, states := []stated{}, map[bool]string{true: "active", false: "down"}
	for _, nic := range h.NICs {
		list = append(list, stated{nic, nic.Active()})
		text := nic.Provider + ", " + cmp.Or(nic.Address, "virtual") + ifKnown(", firmware %s", nic.Firmware)
		for _, p := range nic.Ports {
			text += fmt.Sprintf(", port %d %s (%s)", p.Number, states[p.Active], p.LinkLayer)
		}
		lines += output.Fact(nic.Name, text)
	}
	data["nics"] = list
	return lines
}

func (h Host) reportBackends(data output.Object, locked pinned.Memory) (lines string) {
	var list []output.Object
	for _, name := range []config.Backend{config.BackendIPC, config.BackendGDA, config.BackendRO} {
		reason, text := ifKnown("%v", h.Backends[name]), "can run"
		if reason != "" {
			text = "cannot run: " + reason
		} else if name == config.BackendGDA {
			text += fmt.Sprintf("; it locks %s at the start, %s for each context in use, and %s for each PE that a context talks to",
				layout.Size(locked.Start), layout.Size(locked.Context), layout.Size(locked.Pair))
		}
		lines += output.Fact(string(name), text)
		list = append(list, output.Object{"name": name, "usable": reason == "", "reason": reason})
	}
	data["backends"] = list
	data["locked"] = output.Object{"start": locked.Start, "context": locked.Context, "pair": locked.Pair}
	return lines
}

func (h Host) reportNeeds(data output.Object, cfg config.Config, r release.Release) (lines string) {
	list, states := []output.Object{}, map[bool]string{true: " is found", false: " is not found"}
	for _, need := range r.OrNewest().Needs() {
		if file := need.Files[0]; !slices.Contains(r.Providers(), need.For) || len(ofVendor(need.For, h.NICs)) > 0 {
			list = append(list, output.Object{"name": file, "for": need.For, "loads": !h.Missing[file]})
			lines += output.Fact("for "+need.For, file+states[!h.Missing[file]])
		}
	}
	nics, _ := topology.Allowed(h.NICs, cfg)
	perPeer, each := cxxPairs(cfg, r, nics)
	data["cxx"] = output.Object{
		"libraries": list, "dmabuf": h.NoDMABuf == "", "dmabuf_reason": h.NoDMABuf,
		"pairs_per_pe": perPeer, "pair_bytes": each,
	}
	if each > 0 {
		lines += output.Fact("queue pairs", fmt.Sprintf("%d to each PE, and each pins %s", perPeer, layout.Size(each)))
	}
	return lines + output.Fact("dmabuf", cmp.Or(h.NoDMABuf, "the kernel has it"))
}

// Library describes the installed C++ library: for people, and as the JSON key "library", which may be nil.
func Library(s output.Style, in release.Installation) (string, output.Object) {
	const title = "AMD's C++ library"
	name := "not known"
	switch {
	case in.Root == "":
		return s.Section(title, ""), nil
	case in.Certain():
		name = in.Release.Title()
	case in.Release != release.None:
		name = "probably " + in.Release.Title()
	}
	lines := output.Fact("release", name) + output.Fact("evidence", in.Reason) + output.Fact("built with", strings.Join(in.Switches, " "))
	return s.Section(title, lines), output.Object{
		"release": in.Release.String(), "version": in.Library, "rocm_version": in.ROCm, "root": in.Root,
		"build_options": append([]string{}, in.Switches...),
	}
}
