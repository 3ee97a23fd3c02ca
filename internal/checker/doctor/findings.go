package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

const (
	heapSize   = "ROCSHMEM_HEAP_SIZE"
	hcaList    = "ROCSHMEM_HCA_LIST"
	backend    = "ROCSHMEM_BACKEND"
	provider   = "ROCSHMEM_GDA_PROVIDER"
	forceMerge = "ROCSHMEM_GDA_NET_FORCE_MERGE"
	maxTeams   = "ROCSHMEM_MAX_NUM_TEAMS"
	useIBHCA   = "ROCSHMEM_USE_IB_HCA"
	ifname     = "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME"
)

// Findings returns the ways in which a launch does not fit the host, which
// was probed with that launch's settings.
func (h Host) Findings(launch fact.Launch, o rocshmem.Options) []finding.Finding {
	e := exam{Host: h, launch: launch, choice: o.Choice, ours: o.Target == rocshmem.Go}
	if !e.ours && o.Release != release.None { // what it does not read need not fit, and has its own finding
		launch.Env = slices.DeleteFunc(slices.Clone(launch.Env), func(v fact.Variable) bool { return o.Release.Row(v.Name) == nil })
	}
	e.cfg, e.settings = rocshmem.Settings(launch, o)
	e.partOfNIC()
	e.heap()
	e.heapForTeams()
	e.interfaces()
	nics := e.usedNICs()
	e.lockedMemory(nics)
	e.linkLayers(nics)
	if e.nics() && e.gids(nics) {
		e.backend()
	}
	if !e.ours {
		e.forcedNICs()
		e.libraries(nics)
		e.vendors(nics)
		e.dmabuf(nics)
	}
	e.device()
	e.visibility()
	e.driverVariables()
	return e.found
}

type exam struct {
	Host
	launch   fact.Launch
	choice   release.Choice
	cfg      config.Config
	settings []rocshmem.Setting
	ours     bool // the job runs this module's runtime, and not the C++ library
	found    []finding.Finding
}

func (e *exam) setting(name string) rocshmem.Setting {
	if i := slices.IndexFunc(e.settings, func(s rocshmem.Setting) bool { return s.Name == name }); i >= 0 {
		return e.settings[i]
	}
	return rocshmem.Setting{}
}

// known reports whether the values of some variables are known, and no default stands in for one.
func (e *exam) known(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		s := e.setting(name)
		return s.Unresolved != "" || s.Err != nil
	})
}

// reads reports whether the job's library reads a variable of package config.
func (e *exam) reads(name string) bool { return e.ours || e.choice.Release.Row(name) != nil }

func (e *exam) add(severity finding.Severity, name, format string, args ...any) {
	e.addWithFix(severity, name, "", format, args...)
}

// addWithFix takes the value that the variable should have, or "". It says nothing of a variable that is not known.
func (e *exam) addWithFix(severity finding.Severity, name, better, format string, args ...any) {
	if !e.known(name) {
		return
	}
	f := finding.Finding{Severity: severity, Code: finding.Host, Name: name, Pos: finding.PosOf(e.launch.At), Message: fmt.Sprintf(format, args...)}
	f.Kind = finding.Kind(fmt.Sprint("fault ", len(e.found))) // no two say the same
	if better != "" {
		f.Fix = name + "=" + better
	}
	if i := slices.IndexFunc(e.launch.Env, func(v fact.Variable) bool { return v.Name == name }); i >= 0 {
		f.Pos = finding.PosOf(e.launch.Env[i].At)
	}
	e.found = append(e.found, f)
}

func errorIf(fatal bool) finding.Severity {
	if fatal {
		return finding.Error
	}
	return finding.Warning
}

func (e *exam) interfaces() {
	list := e.cfg.Bootstrap.SocketIfname
	if _, err := netif.Choose(e.Addresses, e.cfg.Bootstrap); err != nil {
		name := ifname
		if list == "" && e.cfg.Bootstrap.SocketFamily != config.SocketFamilyAny {
			name = "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY"
		}
		e.add(errorIf(e.setting(name).Set), name, "%v", err)
		return
	}
	if strings.HasPrefix(string(list), "^") { // to exclude what is absent does no harm
		return
	}
	var present []string
	for _, a := range e.Addresses {
		present = append(present, a.Interface)
	}
	present = slices.Compact(present)
	for _, name := range list.Names() {
		one := config.InterfaceList(name)
		if strings.HasPrefix(string(list), "=") {
			one = "=" + one
		}
		if !slices.ContainsFunc(present, one.Match) {
			e.add(finding.Warning, ifname, "%q in %s matches no interface; this host has %s", name, ifname, strings.Join(present, ", "))
		}
	}
}

// partOfNIC replaces the name of a NIC by the one that the release takes it for.
func (e *exam) partOfNIC() {
	s, part := e.setting(useIBHCA), e.cfg.UseIBHCA
	if e.ours || part == "" || s.CXX == nil || s.CXX.Row.Quirk != release.PartOfName || len(e.NICs) == 0 {
		return
	}
	i := slices.IndexFunc(e.NICs, func(n topology.NIC) bool { return strings.Contains(n.Name, part) })
	if i < 0 {
		e.add(finding.Warning, useIBHCA, "%q in %s matches no NIC, so %s takes the first; this host has %s",
			part, useIBHCA, s.Release.Title(), topology.Describe(e.NICs))
	}
	e.cfg.UseIBHCA = e.NICs[max(i, 0)].Name
}

// nics reports whether the settings that choose a NIC are free of blame.
func (e *exam) nics() bool {
	wanted := e.cfg.Backend == config.BackendGDA || e.cfg.Backend == config.BackendAuto
	_, err := e.Closest(e.cfg)
	if blamed, ok := errors.AsType[*topology.SettingError](err); ok {
		e.add(errorIf(wanted), blamed.Variable, "%v", err)
		return !wanted
	}
	pinned := e.cfg.UseIBHCA != ""
	if !pinned && !strings.HasPrefix(string(e.cfg.HCAList), "^") {
		for _, name := range e.cfg.HCAList.Names() {
			if !slices.ContainsFunc(e.NICs, func(n topology.NIC) bool { return n.Name == name }) {
				e.add(finding.Warning, hcaList, "%q in %s matches no NIC; this host has %s", name, hcaList, topology.Describe(e.NICs))
			}
		}
	}
	for _, nic := range e.NICs {
		name, allowed := hcaList, e.cfg.HCAList.Match(nic.Name)
		if pinned {
			name, allowed = useIBHCA, nic.Name == e.cfg.UseIBHCA
		}
		for _, port := range nic.Ports {
			if wanted && allowed && !port.Active && (e.cfg.GDA.Provider == "" || string(e.cfg.GDA.Provider) == nic.Provider) {
				e.add(finding.Warning, name, "port %d of %s is not active", port.Number, nic.Name)
			}
		}
	}
	return true
}

// backend holds only the hardware against the C++ library, whose own needs have other findings.
func (e *exam) backend() {
	var err error
	if e.ours {
		err = e.obstacle(e.cfg.Backend)
	} else if e.cfg.Backend == config.BackendGDA {
		_, err = e.Closest(e.cfg)
	}
	if err != nil {
		e.add(finding.Error, backend, "%s=%s cannot run here: %v", backend, e.cfg.Backend, err)
	}
}
