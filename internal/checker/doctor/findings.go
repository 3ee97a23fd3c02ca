package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
)

const (
	heapSize = "ROCSHMEM_HEAP_SIZE"
	hcaList  = "ROCSHMEM_HCA_LIST"
	useIBHCA = "ROCSHMEM_USE_IB_HCA"
	ifname   = "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME"
)

// Findings returns the ways in which a launch does not fit the host, which
// was probed with that launch's settings.
func (h Host) Findings(launch fact.Launch, o rocshmem.Options) []finding.Finding {
	e := exam{Host: h, launch: launch, ours: o.Target == rocshmem.Go}
	if !e.ours && o.Release != release.None { // what it does not read need not fit, and has its own finding
		launch.Env = slices.DeleteFunc(slices.Clone(launch.Env), func(v fact.Variable) bool { return o.Release.Row(v.Name) == nil })
	}
	e.cfg, e.settings = rocshmem.Settings(launch, o)
	e.partOfNIC()
	e.heap()
	e.lockedMemory()
	e.interfaces()
	if e.nics() {
		e.backend()
	}
	e.device()
	e.visibility()
	e.driverVariables()
	return e.found
}

type exam struct {
	Host
	launch   fact.Launch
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

// add says nothing of a variable whose default only stands in for its value.
func (e *exam) add(severity finding.Severity, name, format string, args ...any) {
	if s := e.setting(name); s.Unresolved != "" || s.Err != nil {
		return
	}
	f := finding.Finding{Severity: severity, Code: finding.Host, Name: name, Pos: finding.PosOf(e.launch.At), Message: fmt.Sprintf(format, args...)}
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

func (e *exam) heap() {
	severity, room, of := finding.Error, e.Device.Memory, "the "+e.Device.Name
	switch {
	case e.ours && e.Device.Platform == "cpu":
		of = "this host"
	case e.ours:
	case !e.setting(heapSize).Set: // a laptop's graphics may have less than the default
		return
	case len(e.GPUs) == 0: // perhaps a login node
		severity, room, of = finding.Warning, e.Memory, "this host, which has no GPU"
	default:
		room = 0
		for _, gpu := range e.GPUs {
			if gpu.Memory > room {
				room, of = gpu.Memory, "the "+gpu.Name
			}
		}
	}
	if room > 0 && uint64(e.cfg.HeapSize) > room {
		e.add(severity, heapSize, "%s is %v, more than the %s of %s", heapSize, e.cfg.HeapSize, amount(room), of)
	}
}

// amount rounds a size of memory for people.
func amount(bytes uint64) string {
	if bytes < 1<<30 {
		return envvar.Size(bytes).String()
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(bytes)/(1<<30)), ".0") + " GiB"
}

// lockedMemory only warns the C++ library, whose heap the GPU's driver may pin instead.
func (e *exam) lockedMemory() {
	_, noNIC := e.Closest(e.cfg)
	asked := e.cfg.Backend == config.BackendGDA
	if noNIC != nil || !asked && e.cfg.Backend != config.BackendAuto {
		return
	}
	const advice = "raise it with 'ulimit -l unlimited'"
	locked := pinned.Estimate(e.cfg)
	least := locked.Start + locked.Context + locked.Pair // one context that talks to one PE
	switch {
	case !e.ours && e.LockLimit < uint64(e.cfg.HeapSize):
		e.add(finding.Warning, heapSize, "the gda backend locks the heap of %v (%s), but the locked-memory limit is %s; %s",
			e.cfg.HeapSize, heapSize, amount(e.LockLimit), advice)
	case e.ours && e.LockLimit < least:
		e.add(errorIf(asked), heapSize, "the gda backend locks at least %s, with the heap of %v (%s), but the locked-memory limit is %s; %s",
			amount(least), e.cfg.HeapSize, heapSize, amount(e.LockLimit), advice)
	case e.ours:
		// The job's size is not known here, so the limit is held against a large one.
		const manyPEs = 512
		contexts := 1 + uint64(e.cfg.MaxNumContexts) + uint64(e.cfg.MaxNumHostContexts)
		share := (e.LockLimit - locked.Start) / contexts
		if pes := (share - min(share, locked.Context)) / locked.Pair; pes < manyPEs {
			e.add(finding.Warning, heapSize, "the gda backend locks %s, so the locked-memory limit of %s runs out once each of %d contexts talks to over %d PEs; %s",
				lockedText(e.cfg), amount(e.LockLimit), contexts, pes, advice)
		}
	}
}

// lockedText says how much memory this module's GDA backend locks.
func lockedText(cfg config.Config) string {
	m := pinned.Estimate(cfg)
	return fmt.Sprintf("%s at the start, %s for each context in use, and %s for each PE that a context talks to",
		amount(m.Start), amount(m.Context), amount(m.Pair))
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

// backend holds only the hardware against the C++ library, which finds its
// libraries in its own way.
func (e *exam) backend() {
	var err error
	if e.ours {
		err = e.obstacle(e.cfg.Backend)
	} else if e.cfg.Backend == config.BackendGDA {
		_, err = e.Closest(e.cfg)
	}
	if err != nil {
		e.add(finding.Error, "ROCSHMEM_BACKEND", "ROCSHMEM_BACKEND=%s cannot run here: %v", e.cfg.Backend, err)
	}
}
