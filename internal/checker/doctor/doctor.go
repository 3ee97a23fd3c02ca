// Package doctor holds settings against a host. [Probe] gathers the facts, [Host.Findings] judges
// them, and [Host.Report] shows them.
package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Host is what a machine offers to a job with certain settings.
type Host struct {
	GPUs       []topology.GPU    // those that a process would see
	Filters    []topology.Filter // the variables that hide or reorder AMD's GPUs
	SlowCopies []string          // the variables by which the user makes AMD's driver copy with kernels
	NICs       []topology.NIC
	Addresses  []netif.Address
	Device     Device
	Backends   map[config.Backend]error // why each of this module's cannot run
	Memory     uint64                   // in bytes
	LockLimit  uint64                   // bytes that a process may lock; the largest value if there is no limit
	Missing    map[string]bool          // each [release.Need] that does not load, by its first file
	NoDMABuf   string                   // why the C++ library would not use dmabuf
}

// Device is where this module's runtime would run kernels.
type Device struct {
	Platform, Name string
	Memory         uint64
	Err            error // why there is none
	Unfit          error // why the device, though it opens, cannot run a kernel
}

// The variables that several findings name.
const (
	heapSize   = "ROCSHMEM_HEAP_SIZE"
	hcaList    = "ROCSHMEM_HCA_LIST"
	backend    = "ROCSHMEM_BACKEND"
	provider   = "ROCSHMEM_GDA_PROVIDER"
	forceMerge = "ROCSHMEM_GDA_NET_FORCE_MERGE"
	useIBHCA   = "ROCSHMEM_USE_IB_HCA"
)

// exam holds one launch against a host.
type exam struct {
	Host
	release.Choice
	ours     bool // the job runs this module's runtime, and not the C++ library
	launch   fact.Launch
	cfg      config.Config
	settings map[string]rocshmem.Setting
	// wantsGDA means that the settings name that backend, and mayUseGDA that they allow it.
	wantsGDA, mayUseGDA bool
	chosenBy            string // the variable that chooses the NICs
	found               []finding.Finding
}

// Findings returns the ways in which a launch does not fit the host, which was probed with its settings.
func (h Host) Findings(launch fact.Launch, o rocshmem.Options) []finding.Finding {
	e := exam{Host: h, Choice: o.Choice, ours: o.Target == rocshmem.Go, launch: launch, settings: map[string]rocshmem.Setting{}}
	if !e.ours && o.Release != release.None { // what it does not read need not fit, and has its own finding
		launch.Env = only(launch.Env, func(v fact.Variable) bool { return o.Release.Row(v.Name) != nil })
	}
	for _, s := range rocshmem.Settings(launch, o) {
		e.settings[s.Name] = s
	}
	e.cfg = rocshmem.Config(launch)
	e.wantsGDA = e.cfg.Backend == config.BackendGDA
	e.mayUseGDA = e.wantsGDA || e.cfg.Backend == config.BackendAuto
	e.needs(e.nics())
	e.gpus()
	e.heap()
	e.interfaces()
	return e.found
}

// known reports whether no default stands in for the value of any of these variables.
func (e *exam) known(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		return e.settings[name].Unresolved != "" || e.settings[name].Err != nil
	})
}

// add reports an error if fatal is set, or else a warning, on the line that sets a variable. It says
// nothing of a variable that is not known. The caller may give the finding a fix.
func (e *exam) add(fatal bool, name, format string, args ...any) *finding.Finding {
	v, _ := e.launch.Get(name)
	f := finding.Finding{Severity: finding.Warning, Code: finding.Host, Name: name, Pos: finding.PosOf(cmp.Or(v.At, e.launch.At))}
	f.Message, f.Value = fmt.Sprintf(format, args...), strconv.Itoa(len(e.found)) // no two have one cause
	if fatal {
		f.Severity = finding.Error
	}
	if !e.known(name) {
		return &f
	}
	e.found = append(e.found, f)
	return &e.found[len(e.found)-1]
}

func (e *exam) warn(name, format string, args ...any) *finding.Finding {
	return e.add(false, name, format, args...)
}

func (e *exam) gpus() {
	const platform = "ROCSHMEM_HIP_PLATFORM"
	switch d := e.Device; {
	case d.Err != nil && e.cfg.HIP.Platform == "": // the C++ library may be linked to another ROCm than was tried
		e.add(e.ours, platform, "this host has a GPU that does not work: %v", d.Err)
	case !e.ours:
	case d.Err != nil:
		e.add(true, platform, "%s=%s cannot run here: %v", platform, e.cfg.HIP.Platform, d.Err)
	case d.Unfit != nil:
		e.add(true, platform, "kernels cannot run on the %s: %v", d.Name, d.Unfit)
	case d.Platform == "amd":
		for _, pair := range e.SlowCopies {
			name, _, _ := strings.Cut(pair, "=")
			e.warn(name, "%s makes copies run as kernels, so a full grid that waits for the host would hang", pair)
		}
	}
	for _, f := range e.Filters {
		switch {
		case f.Of == 0: // an earlier filter has been blamed
		case f.Kept == 0: // this module's runtime can use the CPU
			e.add(!e.ours, f.Variable, "%s=%q hides all %d of the AMD GPUs that it chooses among", f.Variable, f.Value, f.Of)
		case f.Ignored != "":
			e.warn(f.Variable, "%s=%q leaves %d of %d GPUs: ROCm stops reading at %q",
				f.Variable, f.Value, f.Kept, f.Of, f.Ignored)
		}
	}
}

// only returns a new slice, of the items that keep accepts.
func only[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}
