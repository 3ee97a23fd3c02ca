package doctor

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func (e *exam) interfaces() {
	name, list := "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", e.cfg.Bootstrap.SocketIfname
	if _, err := netif.Choose(e.Addresses, e.cfg.Bootstrap); err != nil {
		if list == "" {
			name = "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY"
		}
		e.add(e.settings[name].Set, name, "%v", err)
		return
	}
	for _, item := range list.Names() {
		matches := func(a netif.Address) bool {
			return a.Interface == item || list[0] != '=' && strings.HasPrefix(a.Interface, item)
		}
		if list[0] != '^' && !slices.ContainsFunc(e.Addresses, matches) { // to exclude what is absent does no harm
			e.warn(name, "%q in %s matches no interface of this host", item, name)
		}
	}
}

// nics judges the settings that choose NICs. It returns those among which the job's library chooses, and those that gda would
// give to this host's PEs. There are none if the job uses another backend, or if the choice is not known.
func (e *exam) nics() (candidates, used []topology.NIC) {
	e.takeAsLibrary()
	candidates, err := topology.Allowed(e.NICs, e.cfg)
	if blamed, ok := errors.AsType[*topology.SettingError](err); !ok {
		e.namedNICs()
	} else {
		blamed.Variable = strings.Replace(blamed.Variable, hcaList, e.chosenBy, 1)
		e.add(e.mayUseGDA, blamed.Variable, "%v", blamed)
	}
	if err == nil && e.mayUseGDA {
		if !e.ours && e.Release.Providers() != nil { // it chooses with no heed of the provider
			candidates, _ = topology.Allowed(e.NICs, config.Config{HCAList: e.cfg.HCAList, UseIBHCA: e.cfg.UseIBHCA})
		}
		nearest := closest(e.GPUs, candidates, config.Config{})
		used = only(candidates, func(n topology.NIC) bool {
			isTaken := nearest == nil || e.chosenBy == forceMerge || slices.Contains(nearest, n.Name)
			return isTaken && e.known(useIBHCA, hcaList, provider, forceMerge)
		})
		e.lockedMemory(used)
		e.linkLayers(candidates, used)
		e.gids(used)
	}
	if e.ours {
		err = e.Backends[e.cfg.Backend]
	}
	if err != nil && (e.ours || e.wantsGDA) && finding.Count(e.found, finding.Error) == 0 { // or its cause has been told
		e.add(true, backend, "%s=%s cannot run here: %v", backend, e.cfg.Backend, err)
	}
	return candidates, used
}

// takeAsLibrary finds the variable by which the job's library chooses NICs, and puts into e.cfg what it makes of that.
func (e *exam) takeAsLibrary() {
	name, row := e.cfg.UseIBHCA, e.Release.Row(useIBHCA)
	e.chosenBy = hcaList
	if name != "" {
		e.chosenBy, e.cfg.HCAList = useIBHCA, ""
	} else if merged := slices.Concat(release.NICGroups(e.cfg.GDA.NetForceMerge)...); !e.ours && merged != nil {
		e.chosenBy, e.cfg.HCAList = forceMerge, config.NameList(strings.Join(merged, ","))
	}
	if !e.ours && name != "" && row != nil && row.Quirk == release.PartOfName && len(e.NICs) > 0 {
		i := slices.IndexFunc(e.NICs, func(n topology.NIC) bool { return strings.Contains(n.Name, name) })
		e.cfg.UseIBHCA = e.NICs[max(i, 0)].Name
		if i < 0 {
			e.warn(useIBHCA, "%q in %s matches no NIC, so %s takes the first; this host has %s",
				name, useIBHCA, e.Release.Title(), topology.Describe(e.NICs))
		}
	}
}

// namedNICs finds the NICs that a list names or allows, and that are absent or down.
func (e *exam) namedNICs() {
	for _, item := range e.cfg.HCAList.Names() {
		if e.cfg.HCAList[0] != '^' && !slices.Contains(namesOf(e.NICs), item) {
			e.add(e.chosenBy == forceMerge && e.wantsGDA, e.chosenBy, "%q in %s matches no NIC; this host has %s",
				item, e.chosenBy, topology.Describe(e.NICs))
		}
	}
	for _, nic := range e.NICs {
		allowed := e.cfg.HCAList.Match(nic.Name) && cmp.Or(e.cfg.UseIBHCA, nic.Name) == nic.Name &&
			cmp.Or(string(e.cfg.GDA.Provider), nic.Provider) == nic.Provider
		for _, port := range nic.Ports {
			if e.mayUseGDA && allowed && !port.Active {
				e.warn(e.chosenBy, "port %d of %s is not active", port.Number, nic.Name)
			}
		}
	}
}

// closest returns the name of the NIC that a PE on each GPU would get, or nil if the settings leave none.
func closest(gpus []topology.GPU, nics []topology.NIC, cfg config.Config) []string {
	var addresses []string
	for _, gpu := range gpus {
		addresses = append(addresses, gpu.Address)
	}
	chosen, _ := topology.Assign(nics, cfg, addresses)
	return namesOf(chosen)
}

func namesOf(nics []topology.NIC) (names []string) {
	for _, n := range nics {
		names = append(names, n.Name)
	}
	return names
}

// listOf returns the fix that allows only some NICs, if HCA_LIST would decide.
func (e *exam) listOf(nics []topology.NIC) string {
	if len(nics) == 0 || e.chosenBy != hcaList || !e.ours && e.Release.Row(hcaList) == nil {
		return ""
	}
	return hcaList + "=" + strings.Join(namesOf(nics), ",")
}

// linkLayers only warns, since the job may keep to the GPUs of one kind of NIC.
func (e *exam) linkLayers(candidates, used []topology.NIC) {
	of := func(layer string, nics []topology.NIC) []topology.NIC {
		return only(nics, func(n topology.NIC) bool { return n.LinkLayer() == layer })
	}
	commoner := of("Ethernet", candidates)
	if 2*len(commoner) <= len(candidates) {
		commoner = of("InfiniBand", candidates)
	}
	if ethernet, infiniBand := of("Ethernet", used), of("InfiniBand", used); len(ethernet) > 0 && len(infiniBand) > 0 {
		e.warn(e.chosenBy, "some PEs would get an Ethernet NIC (%s) and others an InfiniBand NIC (%s), which cannot connect",
			topology.Describe(ethernet), topology.Describe(infiniBand)).Fix = e.listOf(commoner)
	}
}

// gids tells of the first NIC that lacks the address which the job needs.
func (e *exam) gids(used []topology.NIC) {
	name := release.GIDIndex
	if e.ours {
		name = "ROCSHMEM_GDA_GID_INDEX"
	}
	index, err := strconv.Atoi(e.settings[name].Value)
	fits := func(g topology.GID) bool { return err != nil || !e.known(name) || index < 0 || g.Index == index }
	serves := func(p topology.Port) bool { return p.GIDs == nil || slices.ContainsFunc(p.GIDs, fits) }
	fatal := e.wantsGDA && (e.ours || e.Certain())
	for _, nic := range used {
		switch active := only(nic.Ports, func(p topology.Port) bool { return p.Active }); {
		case slices.ContainsFunc(active, serves):
			continue
		case len(active[0].GIDs) == 0:
			e.add(fatal, backend, "port %d of %s has no GID; on RoCE, its interface needs an IP address, and a container "+
				"needs that interface", active[0].Number, nic.Name)
		default:
			best := slices.MaxFunc(active[0].GIDs, func(a, b topology.GID) int { return a.Merit() - b.Merit() })
			kind := []string{"its first address", "link-local RoCE v2", "RoCE v2 on IPv6", "RoCE v2 on IPv4"}[best.Merit()]
			e.add(fatal, name, "%s is %d, but entry %[2]d of %s is empty; %s is entry %d",
				name, index, nic.Name, kind, best.Index).Fix = name + "=" + strconv.Itoa(best.Index)
		}
		return
	}
}
