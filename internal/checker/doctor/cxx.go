package doctor

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// libraries finds what the C++ library loads by name, and would not find. It only warns,
// since the job's program, modules or container may have a search path of their own.
func (e *exam) libraries(nics []topology.NIC) {
	const withMPI = "ROCSHMEM_UNIQUEID_WITH_MPI"
	outcome := "exits"
	if e.cfg.Backend == config.BackendAuto {
		outcome = "gives a job on several hosts ro instead, and says nothing"
	}
	var vendors []string
	for _, nic := range nics {
		if slices.Contains(e.choice.Release.Providers(), nic.Provider) && !slices.Contains(vendors, nic.Provider) {
			vendors = append(vendors, nic.Provider)
		}
	}
	if vendors != nil {
		e.lacking(backend, "gda", outcome, append(vendors, "gda"))
	}
	switch {
	case e.cfg.Backend == config.BackendRO:
		e.lacking(backend, "ro", "exits", []string{"mpi"})
	case e.cfg.UniqueIDWithMPI:
		e.lacking(withMPI, withMPI, "exits", []string{"mpi"})
	}
}

// lacking tells once of each object that some uses need. With no release known, it names those that need it.
func (e *exam) lacking(name, part, outcome string, uses []string) {
	told := map[string]bool{}
	for _, need := range e.choice.Release.Needs() {
		object, _, _ := strings.Cut(need.Files[0], ".")
		if e.Loads == nil || !slices.Contains(uses, need.For) || e.meets(need) || told[object] {
			continue
		}
		told[object] = true
		library := e.choice.Release.Title()
		if e.choice.Release == release.None && !need.In().Has(release.Newest()) {
			library += " of " + need.In().String()
		}
		e.add(finding.Warning, name, "%s does not load by that name, but %s needs it for %s, and without it %s; install %s",
			need.Files[0], library, part, outcome, need.From)
	}
}

// vendors holds each NIC against the provider that the C++ library would drive it with.
func (e *exam) vendors(nics []topology.NIC) {
	providers := e.choice.Release.Providers()
	if providers == nil || len(nics) == 0 {
		return
	}
	taken := string(e.cfg.GDA.Provider)
	if i := slices.IndexFunc(providers, e.providerLoads); taken == "" && i >= 0 {
		taken = providers[i]
	}
	foreign := slices.DeleteFunc(slices.Clone(nics), func(n topology.NIC) bool { return taken == "" || n.Provider == taken })
	switch {
	case len(foreign) == 0:
	case e.cfg.GDA.Provider != "" || len(foreign) < len(nics):
		e.addWithFix(finding.Warning, hcaList, e.listFor(func(n topology.NIC) bool { return n.Provider == taken }),
			"%s drives all NICs as %s, but chooses them without regard to that, and would take %s (%s)",
			e.choice.Release.Title(), taken, foreign[0].Name, foreign[0].Provider)
	case e.providerLoads(foreign[0].Provider):
		e.addWithFix(finding.Warning, provider, foreign[0].Provider, "%s takes the first vendor's library that loads, which here is %s's, but %s needs %s",
			e.choice.Release.Title(), taken, foreign[0].Name, foreign[0].Provider)
	}
	e.broadcom(nics)
}

func (e *exam) providerLoads(name string) bool {
	return slices.ContainsFunc(e.choice.Release.OrNewest().Needs(), func(n release.Need) bool { return n.For == name && e.meets(n) })
}

// broadcom tells only of the first NIC that the library refuses. That is sure for the newest release alone.
func (e *exam) broadcom(nics []topology.NIC) {
	const override = "ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK"
	severity := errorIf(e.cfg.Backend == config.BackendGDA && e.choice.Certain() && e.choice.Release == release.Newest())
	for _, nic := range nics {
		switch {
		case nic.Provider != "bnxt":
			continue
		case nic.Part != "" && nic.Part != release.BroadcomPart:
			e.add(severity, backend, "%s is Broadcom's part %s, but the gda of %s takes only %s, and exits; use ro",
				nic.Name, nic.Part, e.choice.Release.Title(), release.BroadcomPart)
		case isOlder(nic.Firmware, release.BroadcomFirmware) && !e.cfg.GDA.OverrideNICFirmwareCheck:
			cure := "update it"
			if e.reads(override) {
				cure += ", or risk " + override + "=1"
			}
			e.add(severity, override, "%s has the firmware %s, but the gda of %s needs %s or later, and exits; %s",
				nic.Name, nic.Firmware, e.choice.Release.Title(), release.BroadcomFirmware, cure)
		default:
			continue
		}
		return
	}
}

// isOlder compares versions that are numbers with dots. Any other is not older.
func isOlder(version, than string) bool {
	numbers := func(text string) []int {
		var all []int
		for part := range strings.SplitSeq(text, ".") {
			n, err := strconv.Atoi(part)
			if err != nil {
				return nil
			}
			all = append(all, n)
		}
		return all
	}
	return numbers(version) != nil && slices.Compare(numbers(version), numbers(than)) < 0
}

func (e *exam) dmabuf(nics []topology.NIC) {
	const name = "ROCSHMEM_GDA_ENABLE_DMABUF"
	if e.cfg.GDA.EnableDMABuf && e.DMABuf != nil && len(nics) > 0 {
		e.add(finding.Warning, name, "%s is on, but %v, so %s leaves dmabuf off and says nothing", name, e.DMABuf, e.choice.Release.Title())
	}
}

// CheckDMABuf says why the C++ library would not use dmabuf, given the file of the kernel's configuration.
func CheckDMABuf(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("%s cannot be read", file)
	}
	lacking := slices.DeleteFunc(slices.Clone(release.DMABufOptions), func(option string) bool { return strings.Contains(string(text), option) })
	if len(lacking) > 0 {
		return fmt.Errorf("%s lacks %s", file, strings.Join(lacking, " and "))
	}
	return nil
}
