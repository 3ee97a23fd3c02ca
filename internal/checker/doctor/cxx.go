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

// needs holds the C++ library's own needs against the host, and the NICs that it would use.
func (e *exam) needs(nics []topology.NIC) {
	const dmabuf = "ROCSHMEM_GDA_ENABLE_DMABUF"
	e.libraries(nics)
	if len(nics) == 0 || e.Release.Providers() == nil {
		return
	}
	e.vendors(nics)
	e.broadcom(nics)
	if e.cfg.GDA.EnableDMABuf && e.NoDMABuf != "" {
		e.warn(dmabuf, "%s is on, but %s, so %s leaves dmabuf off and says nothing", dmabuf, e.NoDMABuf, e.Release.Title())
	}
}

func ofVendor(name string, nics []topology.NIC) []topology.NIC {
	return only(nics, func(n topology.NIC) bool { return n.Provider == name })
}

// libraries tells of each object that the library would load by name, and not find. It only warns, since
// the job's program, modules or container may have a search path of their own.
func (e *exam) libraries(nics []topology.NIC) {
	const withMPI = "ROCSHMEM_UNIQUEID_WITH_MPI"
	for _, need := range only(e.Release.OrNewest().Needs(), func(n release.Need) bool { return e.Missing[n.Files[0]] }) {
		lacking := need.Files[0] + " does not load by that name, but " + e.Release.Title() + " needs it for"
		switch forGDA := need.For == "gda" && len(nics) > 0 || len(ofVendor(need.For, nics)) > 0; {
		case forGDA && e.wantsGDA(), need.For == "mpi" && e.cfg.Backend == config.BackendRO:
			e.warn(backend, "%s %s, and without it exits; install %s", lacking, e.cfg.Backend, need.From)
		case forGDA:
			e.warn(backend, "%s gda, and without it gives a job on several hosts ro instead; install %s", lacking, need.From)
		case need.For == "mpi" && e.cfg.UniqueIDWithMPI:
			e.warn(withMPI, "%s %s, and without it exits; install %s", lacking, withMPI, need.From)
		}
	}
}

// vendors holds each NIC against the provider that the library would drive it with: the one that
// is named, or else the first whose library loads.
func (e *exam) vendors(nics []topology.NIC) {
	loading := only(e.Release.Providers(), func(name string) bool {
		met := func(n release.Need) bool { return n.For == name && !e.Missing[n.Files[0]] }
		return slices.ContainsFunc(e.Release.OrNewest().Needs(), met)
	})
	taken := cmp.Or(append([]string{string(e.cfg.GDA.Provider)}, loading...)...)
	switch foreign := only(nics, func(n topology.NIC) bool { return n.Provider != taken }); {
	case taken == "" || len(foreign) == 0:
	case e.cfg.GDA.Provider != "" || len(foreign) < len(nics):
		e.warn(e.chosenBy, "%s drives all NICs as %s, but chooses them without regard to that, and would take %s (%s)",
			e.Release.Title(), taken, foreign[0].Name, foreign[0].Provider)
		e.fixList(ofVendor(taken, e.candidates()))
	case slices.Contains(loading, foreign[0].Provider):
		e.warn(provider, "%s takes the first vendor's library that loads, which here is %s's, but %s needs %s",
			e.Release.Title(), taken, foreign[0].Name, foreign[0].Provider)
		e.fix(provider, foreign[0].Provider)
	}
}

// broadcom tells only of the first NIC that the library refuses. That is sure for the newest release alone.
func (e *exam) broadcom(nics []topology.NIC) {
	const override = "ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK"
	fatal := e.wantsGDA() && e.Certain() && e.Release == release.Newest()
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
