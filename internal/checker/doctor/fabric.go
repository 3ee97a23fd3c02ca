package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// usedNICs returns the NICs that gda would give to this host's PEs. There are none if the job
// uses another backend, if no NIC is left, or if a setting that chooses them is not known.
func (e *exam) usedNICs() []topology.NIC {
	if e.cfg.Backend != config.BackendGDA && e.cfg.Backend != config.BackendAuto || !e.known(useIBHCA, hcaList, provider, forceMerge) {
		return nil
	}
	if _, err := e.Closest(e.cfg); err != nil {
		return nil
	}
	cfg, names := e.chooser(), e.forced()
	if names == nil {
		chosen, _ := e.Closest(cfg) // cfg allows no less than e.cfg
		if len(e.GPUs) == 0 {
			chosen, _ = topology.Allowed(e.NICs, cfg)
		}
		names = namesOf(chosen)
	}
	return slices.DeleteFunc(slices.Clone(e.NICs), func(n topology.NIC) bool { return !n.Active() || !slices.Contains(names, n.Name) })
}

// chooser returns the settings by which the job's library chooses its NICs.
func (e *exam) chooser() config.Config {
	cfg := e.cfg
	if !e.ours && e.choice.Release.Providers() != nil {
		cfg.GDA.Provider = ""
	}
	return cfg
}

// forced returns the NICs that the C++ library is told to merge.
func (e *exam) forced() []string {
	if e.ours || e.cfg.UseIBHCA != "" {
		return nil
	}
	return slices.Concat(release.NICGroups(e.cfg.GDA.NetForceMerge)...)
}

func (e *exam) forcedNICs() {
	active := namesOf(slices.DeleteFunc(slices.Clone(e.NICs), func(n topology.NIC) bool { return !n.Active() }))
	if i := slices.IndexFunc(e.forced(), func(name string) bool { return !slices.Contains(active, name) }); i >= 0 {
		e.add(errorIf(e.cfg.Backend == config.BackendGDA), forceMerge, "%q in %s matches no NIC with an active port; this host has %s",
			e.forced()[i], forceMerge, topology.Describe(e.NICs))
	}
}

func namesOf(nics []topology.NIC) []string {
	var names []string
	for _, n := range nics {
		names = append(names, n.Name)
	}
	return names
}

// listFor returns the value of HCA_LIST that leaves only some of the allowed NICs, or "" if that would not decide.
func (e *exam) listFor(keep func(topology.NIC) bool) string {
	if !e.reads(hcaList) || e.forced() != nil || e.cfg.UseIBHCA != "" {
		return ""
	}
	allowed, _ := topology.Allowed(e.NICs, e.chooser()) // with none, there is no list
	return strings.Join(namesOf(slices.DeleteFunc(allowed, func(n topology.NIC) bool { return !keep(n) })), ",")
}

// linkLayers only warns, since the job may keep to the GPUs of one kind of NIC.
func (e *exam) linkLayers(nics []topology.NIC) {
	on := func(layer string, all []topology.NIC) []string {
		return namesOf(slices.DeleteFunc(slices.Clone(all), func(n topology.NIC) bool { return n.LinkLayer() != layer }))
	}
	ethernet, infiniBand := on("Ethernet", nics), on("InfiniBand", nics)
	if ethernet == nil || infiniBand == nil {
		return
	}
	allowed, _ := topology.Allowed(e.NICs, e.chooser()) // with none, either kind will do
	commoner := "InfiniBand"
	if len(on("Ethernet", allowed)) > len(on("InfiniBand", allowed)) {
		commoner = "Ethernet"
	}
	name := hcaList
	if e.forced() != nil {
		name = forceMerge
	}
	e.addWithFix(finding.Warning, name, e.listFor(func(n topology.NIC) bool { return n.LinkLayer() == commoner }),
		"some PEs would get an Ethernet NIC (%s) and others an InfiniBand NIC (%s), which cannot connect",
		strings.Join(ethernet, ", "), strings.Join(infiniBand, ", "))
}

// gids reports whether each NIC has the address that the job needs. It tells only of the first that lacks it.
func (e *exam) gids(nics []topology.NIC) bool {
	name := release.GIDIndex
	if e.ours {
		name = "ROCSHMEM_GDA_GID_INDEX"
	}
	index, err := strconv.Atoi(e.setting(name).Value)
	if err != nil || !e.known(name) {
		index = -1
	}
	severity := errorIf(e.cfg.Backend == config.BackendGDA && (e.ours || e.choice.Certain()))
	for _, nic := range nics {
		active := slices.DeleteFunc(slices.Clone(nic.Ports), func(p topology.Port) bool { return !p.Active })
		serves := func(p topology.Port) bool {
			return p.GIDs == nil || slices.ContainsFunc(p.GIDs, func(g topology.GID) bool { return index < 0 || g.Index == index })
		}
		switch port := active[0]; {
		case slices.ContainsFunc(active, serves):
			continue
		case len(port.GIDs) == 0:
			e.add(severity, backend, "port %d of %s has no GID; on RoCE, its interface needs an IP address, and a container needs that interface", port.Number, nic.Name)
		default:
			best := slices.MaxFunc(port.GIDs, func(a, b topology.GID) int { return cmp.Compare(merit(a), merit(b)) })
			e.addWithFix(severity, name, strconv.Itoa(best.Index), "%s is %d, but entry %d of %s is empty; %s is entry %d",
				name, index, index, nic.Name, kindOf(best), best.Index)
		}
		return false
	}
	return true
}

// merit prefers what routers pass, as this module's runtime does.
func merit(g topology.GID) int {
	switch {
	case g.Type != "RoCE v2":
		return 0
	case g.Address.IsLinkLocalUnicast():
		return 1
	case !g.Address.Is4():
		return 2
	}
	return 3
}

func kindOf(g topology.GID) string {
	switch {
	case g.Type != "RoCE v2":
		return fmt.Sprint("its address ", g.Address)
	case g.Address.Is4():
		return "RoCE v2 on IPv4"
	}
	return "RoCE v2 on IPv6"
}
