package doctor

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func (e *exam) interfaces() {
	name, list := "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", e.cfg.Bootstrap.SocketIfname
	if _, err := netif.Choose(e.Addresses, e.cfg.Bootstrap); err != nil {
		if list == "" && e.cfg.Bootstrap.SocketFamily != config.SocketFamilyAny {
			name = "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY"
		}
		e.add(e.settings[name].Set, name, "%v", err)
		return
	}
	var present []string
	for _, a := range e.Addresses {
		present = append(present, a.Interface)
	}
	for _, item := range list.Names() {
		matches := func(iface string) bool { return iface == item || list[0] != '=' && strings.HasPrefix(iface, item) }
		if list[0] != '^' && !slices.ContainsFunc(present, matches) { // to exclude what is absent does no harm
			e.warn(name, "%q in %s matches no interface; this host has %s",
				item, name, strings.Join(slices.Compact(slices.Clone(present)), ", "))
		}
	}
}

// nics judges the settings that choose NICs, and then those that gda would give to this host's PEs,
// which it returns. There are none if the job uses another backend, or if the choice is not known.
// Whether the backend can run comes last, so that a fault is told by its cause.
func (e *exam) nics() (used []topology.NIC) {
	e.takeAsLibrary()
	_, err := topology.Allowed(e.NICs, e.cfg)
	if blamed, ok := errors.AsType[*topology.SettingError](err); ok {
		if blamed.Variable == hcaList {
			blamed.Variable = e.chosenBy
		}
		e.add(e.mayUseGDA(), blamed.Variable, "%v", blamed)
		if e.mayUseGDA() {
			return nil
		}
	} else {
		e.namedNICs()
	}
	if err == nil && e.mayUseGDA() {
		nearest := closest(e.GPUs, e.candidates(), config.Config{})
		used = only(e.candidates(), func(n topology.NIC) bool {
			isTaken := nearest == nil || e.chosenBy == forceMerge || slices.Contains(nearest, n.Name)
			return isTaken && e.known(useIBHCA, hcaList, provider, forceMerge)
		})
		e.lockedMemory(used)
		e.linkLayers(used)
	}
	if e.ours {
		err = e.Backends[e.cfg.Backend]
	}
	if e.gids(used) && err != nil && (e.ours || e.wantsGDA()) {
		e.add(true, backend, "%s=%s cannot run here: %v", backend, e.cfg.Backend, err)
	}
	return used
}

// takeAsLibrary finds the variable by which the job's library chooses NICs, and puts into e.cfg what it makes of that.
func (e *exam) takeAsLibrary() {
	name, cxx := e.cfg.UseIBHCA, e.settings[useIBHCA].CXX
	switch merged := slices.Concat(release.NICGroups(e.cfg.GDA.NetForceMerge)...); {
	case name != "":
		e.chosenBy, e.cfg.HCAList = useIBHCA, ""
	case !e.ours && merged != nil:
		e.chosenBy, e.cfg.HCAList = forceMerge, config.NameList(strings.Join(merged, ","))
	}
	if !e.ours && name != "" && cxx != nil && cxx.Row.Quirk == release.PartOfName && len(e.NICs) > 0 {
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
			e.add(e.chosenBy == forceMerge && e.wantsGDA(), e.chosenBy, "%q in %s matches no NIC; this host has %s",
				item, e.chosenBy, topology.Describe(e.NICs))
		}
	}
	for _, nic := range e.NICs {
		allowed := e.cfg.HCAList.Match(nic.Name) && cmp.Or(e.cfg.UseIBHCA, nic.Name) == nic.Name &&
			cmp.Or(string(e.cfg.GDA.Provider), nic.Provider) == nic.Provider
		for _, port := range nic.Ports {
			if e.mayUseGDA() && allowed && !port.Active {
				e.warn(e.chosenBy, "port %d of %s is not active", port.Number, nic.Name)
			}
		}
	}
}

// candidates returns the NICs among which the job's library chooses. That of C++ takes no heed of the provider.
func (e *exam) candidates() []topology.NIC {
	cfg := e.cfg
	if !e.ours && e.Release.Providers() != nil {
		cfg.GDA.Provider = ""
	}
	nics, _ := topology.Allowed(e.NICs, cfg) // if there are none, that has been told
	return nics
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

// fixList offers an HCA_LIST of these NICs, if that variable would decide.
func (e *exam) fixList(nics []topology.NIC) {
	if e.chosenBy == hcaList && (e.ours || e.Release.Row(hcaList) != nil) {
		e.fix(hcaList, strings.Join(namesOf(nics), ","))
	}
}

// linkLayers only warns, since the job may keep to the GPUs of one kind of NIC.
func (e *exam) linkLayers(used []topology.NIC) {
	split := func(nics []topology.NIC) (ethernet, infiniBand []topology.NIC) {
		return only(nics, func(n topology.NIC) bool { return n.LinkLayer() == "Ethernet" }),
			only(nics, func(n topology.NIC) bool { return n.LinkLayer() == "InfiniBand" })
	}
	ethernet, infiniBand := split(used)
	if len(ethernet) == 0 || len(infiniBand) == 0 {
		return
	}
	e.warn(e.chosenBy, "some PEs would get an Ethernet NIC (%s) and others an InfiniBand NIC (%s), which cannot connect",
		strings.Join(namesOf(ethernet), ", "), strings.Join(namesOf(infiniBand), ", "))
	if ethernet, infiniBand = split(e.candidates()); len(ethernet) > len(infiniBand) {
		e.fixList(ethernet)
	} else {
		e.fixList(infiniBand)
	}
}

// gids reports whether each NIC has the address that the job needs. It tells only of the first that lacks it.
func (e *exam) gids(used []topology.NIC) bool {
	name := release.GIDIndex
	if e.ours {
		name = "ROCSHMEM_GDA_GID_INDEX"
	}
	index, err := strconv.Atoi(e.settings[name].Value)
	fits := func(g topology.GID) bool { return err != nil || !e.known(name) || index < 0 || g.Index == index }
	serves := func(p topology.Port) bool { return p.GIDs == nil || slices.ContainsFunc(p.GIDs, fits) }
	fatal := e.wantsGDA() && (e.ours || e.Certain())
	for _, nic := range used {
		active := only(nic.Ports, func(p topology.Port) bool { return p.Active })
		if slices.ContainsFunc(active, serves) {
			continue
		}
		if len(active[0].GIDs) == 0 {
			e.add(fatal, backend, "port %d of %s has no GID; on RoCE, its interface needs an IP address, and a container "+
				"needs that interface", active[0].Number, nic.Name)
			return false
		}
		best := slices.MaxFunc(active[0].GIDs, func(a, b topology.GID) int { return a.Merit() - b.Merit() })
		kind := []string{"its first address", "link-local RoCE v2", "RoCE v2 on IPv6", "RoCE v2 on IPv4"}[best.Merit()]
		e.add(fatal, name, "%s is %d, but entry %[2]d of %s is empty; %s is entry %d",
			name, index, nic.Name, kind, best.Index)
		e.fix(name, strconv.Itoa(best.Index))
		return false
	}
	return true
}
