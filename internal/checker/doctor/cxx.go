package doctor

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// needs holds the C++ library's own needs against the host, and the NICs that it would choose among and use.
func (e *exam) needs(candidates, used []topology.NIC) {
	const dmabuf = "ROCSHMEM_GDA_ENABLE_DMABUF"
	if e.ours {
		return
	}
	loading := e.libraries(used)
	if len(used) == 0 || e.Release.Providers() == nil {
		return
	}
	e.vendors(candidates, used, only(e.Release.Providers(), func(name string) bool { return loading[name] }))
	e.broadcom(used)
	if e.cfg.GDA.EnableDMABuf && e.NoDMABuf != "" {
		e.warn(dmabuf, "%s is on, but %s, so %s leaves dmabuf off and says nothing", dmabuf, e.NoDMABuf, e.Release.Title())
	}
}

func ofVendor(name string, nics []topology.NIC) []topology.NIC {
	return only(nics, func(n topology.NIC) bool { return n.Provider == name })
}

// libraries tells of each object that the library would load by name, and not find. It only warns, since the
// job's program, modules or container may have a search path of their own. It returns what the others are for.
func (e *exam) libraries(nics []topology.NIC) map[string]bool {
	loading := map[string]bool{}
	for _, need := range e.Release.OrNewest().Needs() {
		outcome := "exits"
		switch {
		case !e.Missing[need.Files[0]]:
			loading[need.For] = true
			continue
		case need.For == "mpi" && (e.cfg.Backend == config.BackendRO || e.cfg.UniqueIDWithMPI):
		case len(nics) == 0 || need.For != "gda" && len(ofVendor(need.For, nics)) == 0:
			continue
		case !e.wantsGDA:
			outcome = "gives a job on several hosts ro instead"
		}
		e.warn(backend, "%s does not load by that name, but %s needs it for %s, and without it %s; install %s",
			need.Files[0], e.Release.Title(), need.For, outcome, need.From)
	}
	return loading
}

// vendors holds each NIC against the provider that the library would drive it with: the one that
// is named, or else the first whose library loads.
func (e *exam) vendors(candidates, used []topology.NIC, loading []string) {
	taken := cmp.Or(string(e.cfg.GDA.Provider), cmp.Or(loading...))
	switch foreign := only(used, func(n topology.NIC) bool { return n.Provider != taken }); {
	case taken == "" || len(foreign) == 0:
	case e.cfg.GDA.Provider != "" || len(foreign) < len(used):
		e.warn(e.chosenBy, "%s drives all NICs as %s, but chooses them without regard to that, and would take %s (%s)",
			e.Release.Title(), taken, foreign[0].Name, foreign[0].Provider).Fix = e.listOf(ofVendor(taken, candidates))
	case slices.Contains(loading, foreign[0].Provider):
		e.warn(provider, "%s takes the first vendor's library that loads, which here is %s's, but %s needs %s",
			e.Release.Title(), taken, foreign[0].Name, foreign[0].Provider).Fix = provider + "=" + foreign[0].Provider
	}
}

// broadcom tells only of the first NIC that the library refuses. That is sure for the newest release alone.
func (e *exam) broadcom(nics []topology.NIC) {
	const override = "ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK"
	fatal := e.wantsGDA && e.Certain() && e.Release == release.Newest()
	for _, nic := range ofVendor("bnxt", nics) {
		if nic.Part != "" && nic.Part != release.BroadcomPart {
			e.add(fatal, backend, "%s is Broadcom's part %s, but the gda of %s takes only %s, and exits; use ro",
				nic.Name, nic.Part, e.Release.Title(), release.BroadcomPart)
			return
		}
		has := version(nic.Firmware)
		if has != nil && slices.Compare(has, version(release.BroadcomFirmware)) < 0 && !e.cfg.GDA.OverrideNICFirmwareCheck {
			cure := "update it"
			if e.Release.Row(override) != nil {
				cure += ", or risk " + override + "=1"
			}
			e.add(fatal, override, "%s has the firmware %s, but the gda of %s needs %s or later, and exits; %s",
				nic.Name, nic.Firmware, e.Release.Title(), release.BroadcomFirmware, cure)
			return
		}
	}
}

// version returns the numbers of a text such as 233.2.104.0, or nil for any other.
func version(text string) []int {
	n := make([]int, 4)
	if _, err := fmt.Sscanf(text, "%d.%d.%d.%d", &n[0], &n[1], &n[2], &n[3]); err != nil {
		return nil
	}
	return n
}

// WhyNoDMABuf says why the library would not use dmabuf, given the file of the kernel's configuration, or is empty.
func WhyNoDMABuf(file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		return file + " cannot be read"
	}
	lacking := only(release.DMABufOptions, func(option string) bool { return !strings.Contains(string(text), option) })
	if len(lacking) > 0 {
		return file + " lacks " + strings.Join(lacking, " and ")
	}
	return ""
}
